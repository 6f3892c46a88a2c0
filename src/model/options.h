/* Every option of a conversion, declared once. The API, the flags and --help all read this table.
 */
#ifndef SQL2SQLX_MODEL_OPTIONS_H
#define SQL2SQLX_MODEL_OPTIONS_H

#include "names/object_name.h"

/* X(name, kind, field, value, help). For a CHOICE, `value` lists the choices, the default first,
 * in the order of the field's enum. For the other kinds it is what --help calls the value. */
// clang-format off
#define OPTIONS(X) \
    X("default-project", TEXT, defaults.project, "ID", "project of names that give none") \
    X("default-dataset", TEXT, defaults.dataset, "ID", "dataset of names that give none") \
    X("default-location", TEXT, default_location, "LOCATION", "location for workflow_settings.yaml (default: US)") \
    X("order", CHOICE, order, "path|flow", "order files by sorted path, or by the flow of data") \
    X("order-file", TEXT, order_file, "FILE", "order files as FILE lists them, a path a line") \
    X("layout", CHOICE, layout, "mirror|flat", "keep the input's folders, or write to one") \
    X("insert-strategy", CHOICE, insert_strategy, "operations|incremental", "what INSERT ... SELECT becomes") \
    X("merge-strategy", CHOICE, merge_strategy, "operations|incremental-when-safe", "what MERGE becomes") \
    X("plain-create", CHOICE, plain_create, "operations|declaration", "what CREATE TABLE without a query becomes") \
    X("if-not-exists", CHOICE, if_not_exists, "operations|table", "what CREATE ... IF NOT EXISTS ... AS becomes") \
    X("declare-external", FLAG, declare_external, NULL, "declare the tables that are read and never created") \
    X("no-protected", FLAG, no_protected, NULL, "let a full refresh rebuild incremental tables") \
    X("no-annotate", FLAG, no_annotate, NULL, "leave out the '-- source:' comments") \
    X("tags", LIST, tags, "TAG,...", "tags for every action") \
    X("include", TEXT, include, "GLOB", "which files of a folder to read (default: *.sql)") \
    X("encoding", TEXT, encoding, "NAME", "encoding of the input (default: utf-8)") \
    X("jobs", COUNT, jobs, "N", "threads to use (default: 0, one per core)") \
    X("overwrite", FLAG, overwrite, NULL, "replace earlier output, and remove what is stale") \
    X("init-project", FLAG, init_project, NULL, "also write workflow_settings.yaml")
// clang-format on

/* What workflow_settings.yaml says where no option does. */
#define SCAFFOLD_PROJECT "your-gcp-project"
#define SCAFFOLD_DATASET "dataform"

enum { ORDER_PATH, ORDER_FLOW };
enum { LAYOUT_MIRROR, LAYOUT_FLAT };
/* For the four strategies, whose second choice is the typed action. */
enum { STRATEGY_OPERATIONS, STRATEGY_TYPED };

typedef struct {
    NameParts defaults;
    Str default_location, order_file, include, encoding;
    unsigned order, layout, insert_strategy, merge_strategy, plain_create, if_not_exists, jobs;
    bool declare_external, no_protected, no_annotate, overwrite, init_project;
    StrVec tags;
} Options;

Options options_default(void);

static inline bool orders_by_path(const Options *options) {
    return options->order == ORDER_PATH && !options->order_file.len;
}

/* Gives what is wrong with the name or the value, or an empty string. A flag's value is "true",
 * "false" or NULL, which means true. */
Str options_set(Options *options, Arena *arena, Str name, const char *value);

/* The defaults that the generated project is expected to run under. */
NameParts options_project_defaults(const Options *options);

#endif
