#include "project/settings/settings_nodes.h"

#include "base/formats/json_as_yaml.h"
#include "base/map.h"
#include "base/os/path.h"
#include "base/suggest.h"

Str read_document(SettingsReader *reader, Str text, void (*read_root)(void *), void *context) {
    Arena *arena = reader->arena;
    Str yaml = json_as_yaml(arena, text);
    YamlError error = yaml_document_use(arena, yaml, &reader->document, read_root, context);
    if (error.what)
        return str_format(arena, "%s:%zu: not valid YAML: %s", reader->path.ptr, error.line,
                          error.what);

    if (!reader->problem.len) return STR("");
    return str_format(arena, "%s%s", reader->problem.ptr,
                      yaml_cause_of_misreading(arena, text).ptr);
}

void reject(SettingsReader *reader, SettingsNode node, const char *format, ...) {
    if (reader->problem.len) return;

    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(reader->arena, format, arguments);
    va_end(arguments);
    reader->problem =
        str_format(reader->arena, "%s:%u: %s", reader->path.ptr, line_of(node), text.ptr);
}

void reject_key(SettingsReader *reader, Setting member, const char *other_keys,
                bool offers_options) {
    Suggestion nearest = {.given = member.key};
    for (Str rest = str_from(other_keys); rest.len;)
        suggestion_offer(&nearest, str_cut(&rest, ' '));
    if (offers_options) {
        for (OptionId id = 0; id < OPT_COUNT; id++)
            suggestion_offer(&nearest, str_from(option_row(id)->name));
    }

    reject(reader, member.key_node, "unknown key '%s'; did you mean '%.*s'?", member.key.ptr,
           STR_ARG(nearest.best));
}

static SettingsNode node_at(SettingsReader *reader, int index) {
    return yaml_document_get_node(&reader->document, index);
}

static bool is_plain_scalar(SettingsNode node) {
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

bool is_null(SettingsNode node) {
    if (!is_plain_scalar(node)) return false;
    return str_is_among(str_from((const char *)node->data.scalar.value), "~ null") ||
           !node->data.scalar.length;
}

SettingsNodeVec items_of(SettingsReader *reader, SettingsNode node) {
    SettingsNodeVec items = {0};
    if (node->type != YAML_SEQUENCE_NODE) {
        VEC_PUSH(reader->arena, &items, node);
        return items;
    }

    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        VEC_PUSH(reader->arena, &items, node_at(reader, *item));
    return items;
}

/* A word processor puts these where quotes were typed, and YAML takes them for part of the text. */
static bool starts_with_curly_quote(Str text) {
    return str_starts_with(text, STR("\u201c")) || str_starts_with(text, STR("\u201d")) ||
           str_starts_with(text, STR("\u2018")) || str_starts_with(text, STR("\u2019")) ||
           str_starts_with(text, STR("\u201e"));
}

/* Always the text as written, so that 010, 1.10 and no are not read as something else. */
Str text_of(SettingsReader *reader, SettingsNode node, const char *key) {
    if (node->type != YAML_SCALAR_NODE) {
        reject(reader, node,
               "%s takes a single value; put quotes round one that starts with { or [", key);
        return STR("");
    }

    Str text = str_copy(reader->arena,
                        (Str){(const char *)node->data.scalar.value, node->data.scalar.length});
    if (strlen(text.ptr) < text.len) reject(reader, node, "%s cannot hold a NUL", key);
    if (is_plain_scalar(node) && starts_with_curly_quote(text))
        reject(reader, node, "%s has curly quotes, which YAML keeps as text; retype them as \"",
               key);
    return text;
}

StrVec texts_of(SettingsReader *reader, SettingsNode node, const char *key) {
    SettingsNodeVec items = items_of(reader, node);
    StrVec texts = {0};
    for (uint32_t i = 0; i < items.count; i++)
        VEC_PUSH(reader->arena, &texts, text_of(reader, items.items[i], key));
    return texts;
}

StrVec paths_of(SettingsReader *reader, SettingsNode node, const char *key) {
    StrVec paths = texts_of(reader, node, key);
    for (uint32_t i = 0; i < paths.count; i++)
        paths.items[i] = path_from_user(reader->arena, paths.items[i]);
    return paths;
}

SettingVec members_of(SettingsReader *reader, SettingsNode node, const char *what) {
    SettingVec members = {0};
    if (node->type != YAML_MAPPING_NODE) {
        if (!is_null(node)) reject(reader, node, "%s takes lines of `key: value`", what);
        return members;
    }

    Map lines = {.arena = reader->arena};
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        SettingsNode key = node_at(reader, pair->key);
        Setting member = {text_of(reader, key, "a key"), key, node_at(reader, pair->value)};

        uint32_t *line = map_slot(&lines, member.key);
        if (*line != NO_INDEX)
            reject(reader, member.key_node, "'%s' is also set on line %u", member.key.ptr, *line);
        *line = line_of(member.key_node);
        VEC_PUSH(reader->arena, &members, member);
    }
    return members;
}
