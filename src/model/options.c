#include "model/options.h"

#include "base/utf8.h"

typedef enum { OPTION_TEXT, OPTION_CHOICE, OPTION_FLAG, OPTION_LIST, OPTION_COUNT } OptionKind;

typedef struct {
    const char *name;
    OptionKind kind;
    size_t offset;
    const char *choices;
} OptionRow;

static const OptionRow ROWS[] = {
#define X(name, kind, field, value, help) {name, OPTION_##kind, offsetof(Options, field), value},
    OPTIONS(X)
#undef X
};

Options options_default(void) {
    return (Options){
        .default_location = STR("US"), .include = STR("*.sql"), .encoding = STR("utf-8")};
}

NameParts options_project_defaults(const Options *options) {
    NameParts defaults = options->defaults;
    if (!defaults.project.len) defaults.project = STR(SCAFFOLD_PROJECT);
    if (!defaults.dataset.len) defaults.dataset = STR(SCAFFOLD_DATASET);
    return defaults;
}

static bool parse_choice(Str choices, Str value, unsigned *choice) {
    for (unsigned i = 0; choices.len; i++) {
        if (!str_equal(str_cut(&choices, '|'), value)) continue;
        *choice = i;
        return true;
    }
    return false;
}

static bool parse_count(Str value, unsigned *count) {
    unsigned number = 0;
    for (size_t i = 0; i < value.len; i++) {
        if (!is_digit(value.ptr[i]) || i >= 9) return false;
        number = number * 10 + (unsigned)(value.ptr[i] - '0');
    }
    if (value.len) *count = number;
    return value.len > 0;
}

static StrVec parse_list(Arena *arena, Str value) {
    StrVec items = {0};
    while (value.len) {
        Str item = str_trim(str_cut(&value, ','));
        if (item.len) VEC_PUSH(arena, &items, str_copy(arena, item));
    }
    return items;
}

/* Gives what the value should have been, or NULL. */
static const char *store(const OptionRow *row, void *field, Arena *arena, Str value) {
    unsigned choice;
    switch (row->kind) {
    case OPTION_CHOICE:
        return parse_choice(str_from(row->choices), value, field) ? NULL : row->choices;
    case OPTION_COUNT: return parse_count(value, field) ? NULL : "a whole number, 0 or more";
    case OPTION_FLAG:
        if (!parse_choice(STR("false|true"), value, &choice)) return "true|false";
        *(bool *)field = choice;
        return NULL;
    case OPTION_LIST:
    case OPTION_TEXT:
        if (utf8_valid_length(value) < value.len) return "UTF-8 text";
        if (row->kind == OPTION_TEXT && !str_trim(value).len) return "a value";
        if (row->kind == OPTION_LIST) *(StrVec *)field = parse_list(arena, value);
        else *(Str *)field = str_copy(arena, value);
        return NULL;
    }
    return NULL;
}

Str options_set(Options *options, Arena *arena, Str name, const char *value) {
    for (const OptionRow *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
        if (!str_equal(str_from(row->name), name)) continue;
        if (!value && row->kind != OPTION_FLAG)
            return str_format(arena, "--%s needs a value", row->name);
        Str text = value ? str_from(value) : STR("true");
        const char *wanted = store(row, (char *)options + row->offset, arena, text);
        return wanted ? str_format(arena, "--%s takes %s, not '%s'", row->name, wanted,
                                   utf8_printable(arena, text).ptr)
                      : STR("");
    }
    return str_format(arena, "unknown option '%s'", utf8_printable(arena, name).ptr);
}
