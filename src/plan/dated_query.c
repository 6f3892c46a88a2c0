/* A query that takes a run date gives one partition of its table. A rebuild would erase the rest,
 * and an append would double the rows on a rerun; only replacing that partition is right. */
#include "plan/planner.h"
#include "resolve/outputs.h"
#include "syntax/spelling.h"

static bool is_named_like_a_date(Str name) {
    for (size_t start = 0, end = 0; end <= name.len; end++) {
        bool starts_word = end < name.len && end > start &&
                           name.ptr[end] != to_lower(name.ptr[end]) &&
                           name.ptr[end - 1] != to_upper(name.ptr[end - 1]);
        if (end < name.len && name.ptr[end] != '_' && name.ptr[end] != '-' && !starts_word)
            continue;
        if (str_is_among(
                str_slice(name, start, end),
                "date ds dt ts day today yesterday month partition timestamp YYYY YYYYMM YYYYMMDD"))
            return true;
        start = end + !starts_word;
    }
    return false;
}

const char *why_query_is_dated(const Planner *planner, TokenRange range) {
    const Source *source = planner->tokens->source;
    for (uint32_t at = range.first; at < range.end; at++) {
        if (token_kind(planner->tokens, at) == TK_PARAMETER)
            return str_format(planner->scratch, "it takes %.*s",
                              STR_ARG(token_text(planner->tokens, at)))
                .ptr;
    }
    for (uint32_t i = 0; i < source->placeholders.count; i++) {
        const Placeholder *placeholder = &source->placeholders.items[i];
        if (placeholder->is_in_comment ||
            !(placeholder->is_run_value || is_named_like_a_date(placeholder->name)))
            continue;
        return str_format(planner->scratch, "it takes %.*s",
                          STR_ARG(source_text(source, placeholder->span)))
            .ptr;
    }
    return NULL;
}

/* Whether the expression is the run's one value and nothing more. */
static bool is_run_date(const Planner *planner, const Expr *expr) {
    expr = without_parens(expr);
    TokenRange range = expr->range;
    bool is_call_of_date = expr->kind == EXPR_CALL &&
                           token_kind(planner->tokens, range.first) == KW_DATE &&
                           range_length(range) == 4;
    if (is_call_of_date) range = expr->operands.last->range;
    Span span = range_span(planner->tokens, range);
    EditVec edits = planner->action->edits;
    for (uint32_t i = 0; i < edits.count; i++) {
        if (edits.items[i].span.start == span.start && edits.items[i].span.end == span.end)
            return template_is_one_mark(str_trim(edits.items[i].sql));
    }
    return false;
}

static bool is_same_sql(const Tokens *tokens, TokenRange a, TokenRange b) {
    for (uint32_t i = 0; i < range_length(a) && range_length(a) == range_length(b); i++) {
        Str left = token_text(tokens, a.first + i), right = token_text(tokens, b.first + i);
        if (!(kind_is_word(token_kind(tokens, a.first + i)) ? str_equal_fold(left, right)
                                                            : str_equal(left, right)))
            return false;
    }
    return range_length(a) == range_length(b);
}

/* The token that names the output column which has this value. */
static uint32_t column_with_value(const Planner *planner, const Select *select, const Expr *value) {
    for (uint32_t i = 0; i < select->list.items.count; i++) {
        SelectItem item = select->list.items.items[i];
        bool is_plain_star = item.value->kind == EXPR_STAR && range_length(item.value->range) == 1;
        if (is_plain_star && value->kind == EXPR_PATH && range_length(value->range) == 1)
            return value->range.first;
        if (item_name_token(item) && is_same_sql(planner->tokens, item.value->range, value->range))
            return item_name_token(item);
    }
    return 0;
}

static uint32_t column_fixed_by_where(const Planner *planner, const Select *select) {
    ExprVec terms = select->where ? conjuncts_of(planner->scratch, select->where) : (ExprVec){0};
    for (uint32_t i = 0; i < terms.count; i++) {
        const Expr *term = terms.items[i];
        if (!is_equality(term)) continue;
        const Expr *left = term->operands.first, *right = term->operands.last;
        uint32_t column = is_run_date(planner, right)  ? column_with_value(planner, select, left)
                          : is_run_date(planner, left) ? column_with_value(planner, select, right)
                                                       : 0;
        if (column) return column;
    }
    return 0;
}

/* The token that names a column which is the run date in every row, or 0. */
static uint32_t find_date_column(const Planner *planner, const Query *query) {
    while (query->terms.count == 1 && !query->pipes.count && query->terms.items[0].parenthesized)
        query = query->terms.items[0].parenthesized;
    const Select *select = query->terms.items[0].select;
    if (query->terms.count > 1 || query->pipes.count || select->list.makes_values) return 0;
    /* These add rows in which a column is NULL. */
    for (uint32_t at = select->alias_scope.first; at < select->alias_scope.end; at++) {
        if (KIND_IN(token_kind(planner->tokens, at), KW_ROLLUP, KW_CUBE, KW_GROUPING)) return 0;
    }
    uint32_t column = column_fixed_by_where(planner, select);
    for (uint32_t i = 0; i < select->list.items.count && !column; i++) {
        if (is_run_date(planner, select->list.items.items[i].value))
            column = select->list.items.items[i].alias;
    }
    return column;
}

static Refusal check_one_run_date(const Planner *planner, TokenRange range) {
    StrVec values = planner->action->run_values;
    bool is_known = values.count == 1 &&
                    run_value_is(find_run_value(planner->options, values.items[0], false), "DATE");
    for (uint32_t at = range.first; at < range.end; at++) {
        is_known &= token_kind(planner->tokens, at) != TK_PARAMETER ||
                    parameter_value(planner, at).name.len;
    }
    return is_known ? PROVEN
                    : (Refusal){"it does not take exactly one run-time value, of type DATE",
                                range.first};
}

Refusal replace_partition(const Planner *planner, TokenRange range, const Query *query,
                          Candidate *candidate) {
    Refusal why = check_one_run_date(planner, range);
    if (!why.reason) why = check_query_can_nest(query);
    if (why.reason) return why;
    Str column = planner->options->partition_column;
    uint32_t token = column.len ? 0 : find_date_column(planner, query);
    if (token)
        column =
            text_without_comments(planner->keep, planner->tokens, (TokenRange){token, token + 1});
    if (!column.len)
        return (Refusal){"no column is plainly that date; name one with partition-column",
                         range.first};
    if (token && token_kind(planner->tokens, token - 1) == TK_DOT &&
        token_kind(planner->tokens, token) == TK_WORD &&
        !kind_is_identifier(keyword_lookup(planner->keywords, column))) {
        column = str_format(planner->keep, "`%.*s`", STR_ARG(column));
    }
    Buf condition = {.arena = planner->keep};
    buf_add_format(&condition, "%.*s = ", STR_ARG(column));
    template_add_mark(&condition, MARK_RUN_VALUE, planner->action->run_values.items[0]);
    candidate->type = ACTION_INCREMENTAL;
    candidate->config.is_protected = true;
    candidate->config.partition_by = column;
    candidate->replaced_rows = buf_str(&condition);
    return PROVEN;
}
