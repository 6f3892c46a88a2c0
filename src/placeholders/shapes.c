#include "placeholders/shapes.h"

static char char_at(Str text, size_t at) { return (char)(at < text.len ? text.ptr[at] : 0); }

static size_t skip_blanks(Str text, size_t at) {
    while (char_at(text, at) == ' ' || char_at(text, at) == '\t') at++;
    return at;
}

/* Past a name, in which `joiner` may stand between two word characters. */
static size_t skip_name(Str text, size_t at, char joiner) {
    if (!is_word_start(char_at(text, at))) return at;
    while (is_word_char(char_at(text, at)) ||
           (joiner && char_at(text, at) == joiner && is_word_char(char_at(text, at + 1))))
        at++;
    return at;
}

static Shape closed_by(Str text, Syntax syntax, size_t start, size_t end, size_t closer_at,
                       Str closer) {
    bool matches = end > start && str_starts_with(str_after(text, closer_at), closer);
    return (Shape){syntax, matches ? closer_at + closer.len : 0, str_slice(text, start, end)};
}

static Shape double_braces(Str text) {
    size_t start = skip_blanks(text, 2);
    bool is_go = char_at(text, start) == '.';
    start += is_go;
    size_t end = skip_name(text, start, '.');
    return closed_by(text, is_go ? SYNTAX_GO : SYNTAX_JINJA, start, end, skip_blanks(text, end),
                     STR("}}"));
}

static Shape capitals_in_brackets(Str text) {
    size_t end = skip_name(text, 1, 0);
    for (size_t i = 1; i < end; i++) {
        if (text.ptr[i] != to_upper(text.ptr[i])) return (Shape){0};
    }
    return closed_by(text, SYNTAX_BRACKETS, 1, end, end, STR("]"));
}

Shape shape_at(Str text) {
    if (str_starts_with(text, STR("{{"))) return double_braces(text);
    if (text.ptr[0] == '[') return capitals_in_brackets(text);
    if (str_starts_with(text, STR("${"))) {
        size_t end = skip_name(text, 2, '-');
        return closed_by(text, SYNTAX_DOLLAR, 2, end, end, STR("}"));
    }
    size_t end = skip_name(text, 1, text.ptr[0] == '{' ? '.' : 0);
    if (text.ptr[0] == '{') return closed_by(text, SYNTAX_BRACES, 1, end, end, STR("}"));
    return text.ptr[0] == '@' ? closed_by(text, SYNTAX_AT, 1, end, end, STR("")) : (Shape){0};
}

bool starts_jinja_logic(Str text, bool is_code) {
    char second = char_at(text, 1);
    if (text.ptr[0] != '{' || (second != '{' && second != '%' && second != '#')) return false;
    if (is_code) return true;
    size_t start = skip_blanks(text, char_at(text, 2) == '-' || char_at(text, 2) == '+' ? 3 : 2),
           end = skip_name(text, start, 0);
    if (second == '%')
        return str_is_among(
            str_slice(text, start, end),
            "if elif else endif for endfor set include import from macro raw endraw");
    if (second == '#')
        return char_at(text, 2) == ' ' &&
               str_contains(str_slice(text, 0, text.len < 200 ? text.len : 200), STR("#}"));
    if (start > 2 && end == start)
        return char_at(text, start) && strchr("'\"(", char_at(text, start));
    /* An expression is a name and then more; {{a: 1}} and {{1, 2}} are data. */
    char after = char_at(text, skip_blanks(text, end));
    return end > start && after && strchr("|([.~+-*/}", after);
}
