/* Each parse function gives what is wrong with the value, in words that can follow the option's
 * name, or an empty string. */
#include "project/options/option_text.h"

#include "base/os/path.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "project/options/diagnostic.h"
#include "project/options/path_pattern.h"
#include "project/options/schedule.h"

static Str wanted(Arena *arena, const char *what, Str value) {
    return str_format(arena, "takes %s, not '%s'", what, utf8_printable(arena, value).ptr);
}

Str parse_choice(Arena *arena, const char *choices, Str value, unsigned *choice) {
    Suggestion nearest = {.given = value};
    Str rest = str_from(choices);
    for (unsigned i = 0; rest.len; i++) {
        Str name = str_cut(&rest, '|');
        suggestion_offer(&nearest, name);
        if (!same_key(name, value)) continue;
        *choice = i;
        return STR("");
    }
    return str_format(arena, "%s; did you mean '%.*s'?", wanted(arena, choices, value).ptr,
                      STR_ARG(nearest.best));
}

Str parse_count(Arena *arena, Str value, unsigned *count) {
    enum { MOST_DIGITS = 9 }; /* so that it cannot overflow */
    unsigned number = 0;
    size_t digits = 0;
    while (digits < value.len && digits < MOST_DIGITS && is_digit(value.ptr[digits])) {
        number = number * 10 + (unsigned)(value.ptr[digits] - '0');
        digits++;
    }
    if (!digits || digits < value.len) return wanted(arena, "a whole number, 0 or more", value);

    *count = number;
    return STR("");
}

static StrVec parse_list(Arena *arena, Str value) {
    StrVec items = {0};
    while (value.len) {
        Str item = str_trim(str_cut(&value, ','));
        if (item.len) VEC_PUSH(arena, &items, str_copy(arena, item));
    }
    return items;
}

/* An example with no name in it, such as ${}, goes by how it opens. */
static const Syntax *syntax_of_opening(Str text) {
    static const struct {
        const char *opening;
        SyntaxKind kind;
    } openings[] = {{"{{.", SYNTAX_GO},    {"{{ .", SYNTAX_GO},  {"{{", SYNTAX_JINJA},
                    {"${", SYNTAX_DOLLAR}, {"{", SYNTAX_BRACES}, {"@", SYNTAX_AT},
                    {"[", SYNTAX_BRACKETS}};
    for (size_t i = 0; i < text.len; i++) {
        if (is_letter(text.ptr[i])) return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (str_starts_with(text, str_from(openings[i].opening)))
            return named_syntax(openings[i].kind);
    }
    return NULL;
}

/* By its name, or by an example of it. `none` gives NULL. */
static Str parse_syntax(Arena *arena, Str text, const Syntax **syntax) {
    *syntax = syntax_of_example(arena, text);
    if (!*syntax) *syntax = syntax_of_opening(text);
    if (*syntax) return STR("");

    if (!is_letter(text.ptr[0])) {
        Str what = str_format(arena,
                              "a pattern such as <NAME>: up to %d ASCII characters, with some "
                              "before the name, and no quote, backslash, semicolon or comment",
                              LONGEST_PATTERN);
        return wanted(arena, what.ptr, text);
    }

    Buf names = {.arena = arena};
    for (SyntaxKind kind = 0; kind < SYNTAX_PATTERN; kind++)
        buf_add_format(&names, "%s|", named_syntax(kind)->label.ptr);
    buf_add_text(&names, "none");

    unsigned choice = 0;
    Str problem = parse_choice(arena, buf_str(&names).ptr, text, &choice);
    if (!problem.len && choice < SYNTAX_PATTERN) *syntax = named_syntax(choice);
    return problem;
}

/* All text can be plain. But not all that has a pattern's shape can be a placeholder, so there
 * `all` is the six that have names. */
static Str parse_syntaxes(Arena *arena, Str value, bool is_plain_text, Syntaxes *syntaxes) {
    StrVec items = parse_list(arena, value);
    Syntaxes list = {0};
    unsigned patterns = 0;
    for (uint32_t i = 0; i < items.count; i++) {
        const Syntax *syntax = NULL;
        Str problem = parse_syntax(arena, items.items[i], &syntax);
        if (problem.len) return problem;
        if (!syntax) continue;

        if (syntax->kind == SYNTAX_PATTERN) patterns++;
        if (patterns > MOST_PATTERNS)
            return str_format(arena, "takes at most %d patterns", MOST_PATTERNS);

        if (syntax->kind == SYNTAX_EVERY && !is_plain_text) {
            for (SyntaxKind kind = 0; kind <= SYNTAX_BRACKETS; kind++)
                list = syntaxes_with(arena, list, named_syntax(kind));
        } else {
            list = syntaxes_with(arena, list, syntax);
        }
    }
    *syntaxes = list;
    return STR("");
}

/* The codes come first, and then the severities. */
static Str code_or_severity(unsigned index) {
    if (index < DIAG_CODE_COUNT) return str_from(diagnostic_name(index));
    return str_from(severity_name(index - DIAG_CODE_COUNT));
}

/* Gives the item its usual spelling. */
static Str parse_code(Arena *arena, Str *item) {
    Suggestion nearest = {.given = *item};
    for (unsigned i = 0; i < (unsigned)DIAG_CODE_COUNT + SEVERITY_COUNT; i++) {
        Str name = code_or_severity(i);
        suggestion_offer(&nearest, name);
        if (!same_key(name, *item)) continue;
        *item = name;
        return STR("");
    }
    return str_format(arena, "%s; did you mean '%s'?",
                      wanted(arena, "warning codes or severities", *item).ptr, nearest.best.ptr);
}

/* It adds to the list, so that a repeated flag cannot quietly drop a code that was to fail the run.
 */
static Str parse_codes(Arena *arena, Str value, StrVec *codes) {
    StrVec items = parse_list(arena, value);
    for (uint32_t i = 0; i < items.count; i++) {
        Str problem = parse_code(arena, &items.items[i]);
        if (problem.len) return problem;
    }
    for (uint32_t i = 0; i < items.count; i++) VEC_PUSH(arena, codes, items.items[i]);
    return STR("");
}

/* What the text should have been, or NULL if it is sound. */
static const char *flaw_of_text(Arena *arena, OptionKind kind, Str value) {
    switch (kind) {
    case OPTION_PATTERN: return path_pattern_flaw(value);
    case OPTION_NAME: return destination_flaw(arena, value);
    case OPTION_SCHEDULE: return schedule_flaw(arena, value);
    case OPTION_TIMEZONE: return timezone_flaw(value);
    default: return NULL;
    }
}

static Str parse_text(Arena *arena, OptionKind kind, Str value, Str *text) {
    if (!str_trim(value).len) return wanted(arena, "a value", value);
    const char *flaw = flaw_of_text(arena, kind, value);
    if (flaw) return wanted(arena, flaw, value);
    *text = str_copy(arena, value);
    return STR("");
}

Str parse_flag(Arena *arena, Str value, bool *flag) {
    if (same_key(value, STR("yes")) || same_key(value, STR("on"))) value = STR("true");
    if (same_key(value, STR("no")) || same_key(value, STR("off"))) value = STR("false");

    unsigned choice = 0;
    Str problem = parse_choice(arena, "false|true", value, &choice);
    if (!problem.len) *flag = choice == 1;
    return problem;
}

Str option_set_pair(Options *options, const OptionRow *row, Variable pair, Arena *arena) {
    Str spelling = str_trim(pair.name);
    if (str_starts_with(pair.name, STR("@"))) spelling = str_after(spelling, 1);

    Variable variable = {variable_name(arena, spelling), pair.value};
    if (!is_variable_name(variable.name))
        return wanted(arena, "a name of letters, digits and underscores", pair.name);
    if (row->id == OPT_PARAM && !str_trim(pair.value).len)
        return str_format(arena, "needs SQL for %s", variable.name.ptr);

    /* A variable may be listed with no value, which is not the same as an empty one. */
    if (pair.value.ptr) variable.value = str_copy(arena, pair.value);
    variables_set(option_field(options, row), variable, arena);
    option_mask_add(&options->given, row->id);
    return STR("");
}

/* NAME=VALUE */
static Str parse_pair(Options *options, const OptionRow *row, Str value, Arena *arena) {
    size_t equals = str_find(value, STR("="));
    if (equals == value.len) return wanted(arena, row->value, value);

    Variable pair = {str_slice(value, 0, equals), str_after(value, equals + 1)};
    return option_set_pair(options, row, pair, arena);
}

static Str parse_value(Options *options, const OptionRow *row, Str value, Arena *arena) {
    void *field = option_field(options, row);
    switch (row->kind) {
    case OPTION_CHOICE: return parse_choice(arena, row->value, value, field);
    case OPTION_COUNT: return parse_count(arena, value, field);
    case OPTION_SYNTAXES: return parse_syntaxes(arena, value, row->id == OPT_PLAIN_TEXT, field);
    case OPTION_FLAG: return parse_flag(arena, value, field);
    case OPTION_LIST: *(StrVec *)field = parse_list(arena, value); return STR("");
    case OPTION_CODES: return parse_codes(arena, value, field);
    case OPTION_ASSERTIONS: return wanted(arena, "a mapping, in the settings file", value);
    case OPTION_PAIRS: return parse_pair(options, row, value, arena);
    default: return parse_text(arena, row->kind, value, field);
    }
}

static bool takes_paths(const OptionRow *row) {
    bool takes_globs = row->id == OPT_INCLUDE || row->id == OPT_EXCLUDE;
    return takes_globs || row->kind == OPTION_PATH || row->kind == OPTION_PATTERN;
}

Str option_set(Options *options, const OptionRow *row, Str value, Arena *arena) {
    if (row->kind != OPTION_PATH && utf8_valid_length(value) < value.len)
        return wanted(arena, "UTF-8 text", value);

    if (takes_paths(row)) value = path_from_user(arena, value);

    /* To say that there are none is to say that whatever looks like one is text. */
    if (row->id == OPT_PLACEHOLDERS && same_key(str_trim(value), STR("none"))) {
        options->plain_text = syntaxes_with(arena, (Syntaxes){0}, named_syntax(SYNTAX_EVERY));
        option_mask_add(&options->given, OPT_PLAIN_TEXT);
    }

    Str problem = parse_value(options, row, value, arena);
    if (!problem.len) option_mask_add(&options->given, row->id);
    return problem;
}

static Str joined(Arena *arena, StrVec items) {
    Buf text = {.arena = arena};
    for (uint32_t i = 0; i < items.count; i++)
        buf_add_format(&text, "%s%.*s", i ? "," : "", STR_ARG(items.items[i]));
    return buf_str(&text);
}

Str option_get(Options *options, const OptionRow *row, Arena *arena) {
    const void *field = option_field(options, row);
    switch (row->kind) {
    case OPTION_CHOICE: return str_copy(arena, choice_name(row->value, *(const unsigned *)field));
    case OPTION_COUNT: return str_format(arena, "%u", *(const unsigned *)field);
    case OPTION_FLAG: return *(const bool *)field ? STR("true") : STR("false");
    case OPTION_LIST:
    case OPTION_CODES: return joined(arena, *(const StrVec *)field);
    case OPTION_SYNTAXES: return joined(arena, syntax_labels(arena, *(const Syntaxes *)field));
    case OPTION_PAIRS:
    case OPTION_ASSERTIONS: return STR("");
    default: return str_copy(arena, *(const Str *)field);
    }
}
