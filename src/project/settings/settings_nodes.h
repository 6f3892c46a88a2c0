/* The nodes of a settings or task file as text, lists and members, with errors that give the line.
 * Reading goes on after an error, with an empty value, and only the first error is kept. */
#ifndef SQL2SQLX_PROJECT_SETTINGS_SETTINGS_NODES_H
#define SQL2SQLX_PROJECT_SETTINGS_SETTINGS_NODES_H

#include "base/formats/yaml_document.h"
#include "project/settings/settings.h"

typedef struct {
    Str path;
    Settings *settings; /* NULL for a task file */
    yaml_document_t document;
    Arena *arena;
    Str problem;
} SettingsReader;

typedef const yaml_node_t *SettingsNode;
typedef VEC(SettingsNode) SettingsNodeVec;

/* One `key: value` of a mapping. */
typedef struct {
    Str key;
    SettingsNode key_node, value;
} Setting;

typedef VEC(Setting) SettingVec;

static inline uint32_t line_of(SettingsNode node) { return (uint32_t)node->start_mark.line + 1; }

/* Loads the text and calls `read_root` with `context`. Gives the first problem, with its place, or
 * an empty string. */
Str read_document(SettingsReader *reader, Str text, void (*read_root)(void *), void *context);

void reject(SettingsReader *reader, SettingsNode node, const char *format, ...) PRINTF_LIKE(3, 4);
/* Suggests the nearest of `other_keys`, which spaces part, and perhaps of the options. */
void reject_key(SettingsReader *reader, Setting member, const char *other_keys,
                bool offers_options);

bool is_null(SettingsNode node);
/* Those of a list, or else the node itself. */
SettingsNodeVec items_of(SettingsReader *reader, SettingsNode node);

/* `key` and `what` name the node in an error. */
Str text_of(SettingsReader *reader, SettingsNode node, const char *key);
StrVec texts_of(SettingsReader *reader, SettingsNode node, const char *key);
/* For paths and globs, which on Windows may have backslashes. */
StrVec paths_of(SettingsReader *reader, SettingsNode node, const char *key);
SettingVec members_of(SettingsReader *reader, SettingsNode node, const char *what);

#endif
