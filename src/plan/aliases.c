/* The proof that a column list can move into its query as aliases. */
#include "base/map.h"
#include "plan/planner.h"
#include "resolve/outputs.h"
#include "syntax/spelling.h"

/* A placeholder outside a string could be a comma, an alias or a name that is renamed. */
static Refusal check_text_is_known(const Planner *planner, TokenRange range) {
    for (uint32_t at = range.first; at < range.end && planner->tokens->source->placeholders.count;
         at++) {
        if (kind_is_identifier(token_kind(planner->tokens, at)) &&
            template_has_marks(name_of(planner, at))) {
            return (Refusal){"a placeholder could change the columns or their names", at};
        }
    }
    return PROVEN;
}

static Refusal check_list_names_columns(const Planner *planner, const Query *query,
                                        QueryOutput output) {
    uint32_t first = query->range.first;
    if (!output.list)
        return (Refusal){"the query does not end in a select list that names its columns", first};
    if (output.matches_by_name) return (Refusal){"a set operation matches columns BY NAME", first};
    if (output.list->makes_values)
        return (Refusal){"SELECT AS STRUCT and SELECT AS VALUE have no columns to name", first};
    for (uint32_t i = 0; i < output.list->items.count; i++) {
        SelectItem item = output.list->items.items[i];
        const Expr *value = item.value;
        Refusal why = check_text_is_known(
            planner,
            (TokenRange){value->range.first, item.alias ? item.alias + 1 : value->range.end});
        if (why.reason) return why;
        if (value->kind == EXPR_STAR)
            return (Refusal){"the columns that * expands to are not known", value->range.first};
    }
    return PROVEN;
}

/* Dataform writes each column of an incremental between backticks, unescaped. */
static Refusal check_names_are_usable(const Planner *planner, IndexVec names, ActionType type) {
    Map seen = {.arena = planner->scratch, .ignores_case = true};
    for (uint32_t i = 0; i < names.count; i++) {
        Str name = name_of(planner, names.items[i]);
        if (template_has_marks(name))
            return check_text_is_known(planner, (TokenRange){names.items[i], names.items[i] + 1});
        if (map_count(&seen, name) > 1)
            return refuse(planner, names.items[i], "the column name %.*s is a duplicate",
                          STR_ARG(name));
        if (type == ACTION_INCREMENTAL && !dataform_can_name((NameParts){.name = name}, true)) {
            return refuse(
                planner, names.items[i],
                "the name of column %u holds a backtick, a backslash or a control character",
                i + 1);
        }
    }
    return PROVEN;
}

Refusal derive_column_names(const Planner *planner, const Query *query, IndexVec *names) {
    QueryOutput output = query_output(planner->scratch, query);
    Refusal why = check_list_names_columns(planner, query, output);
    if (why.reason) return why;
    for (uint32_t i = 0; i < output.list->items.count; i++) {
        SelectItem item = output.list->items.items[i];
        if (!item_name_token(item))
            return refuse(planner, item.value->range.first,
                          "column %u is an expression with no name", i + 1);
        VEC_PUSH(planner->scratch, names, item_name_token(item));
    }
    return check_names_are_usable(planner, *names, ACTION_INCREMENTAL);
}

static Refusal check_arity(const Planner *planner, const Query *query, const SelectList *list,
                           ColumnVec columns) {
    if (list->items.count == columns.count) return PROVEN;
    return refuse(planner, query->range.first,
                  "the column list has %u names and the select list has %u items", columns.count,
                  list->items.count);
}

/* In `INTERVAL 1 DAY`, a reader cannot tell the unit from an alias. */
static Refusal check_item_end_is_plain(SelectItem item) {
    const Expr *last = item.value;
    while (last->kind == EXPR_OPERATOR) last = last->operands.last;
    if (item.alias || last->kind != EXPR_INTERVAL) return PROVEN;
    return (Refusal){"an item ends in an INTERVAL whose unit could be taken for an alias",
                     last->range.first};
}

/* GROUP BY and its kin prefer an alias to a column, so a name there would change its meaning. */
static Refusal check_later_clauses(const Planner *planner, RangeVec clauses,
                                   const Map *changed_names) {
    const Tokens *tokens = planner->tokens;
    for (uint32_t i = 0; i < clauses.count; i++) {
        Refusal why =
            changed_names->count ? check_text_is_known(planner, clauses.items[i]) : PROVEN;
        if (why.reason) return why;
        for (uint32_t at = clauses.items[i].first; at < clauses.items[i].end; at++) {
            bool is_field_or_function =
                token_kind(tokens, at - 1) == TK_DOT || token_kind(tokens, at + 1) == TK_LPAREN;
            if (!kind_is_identifier(token_kind(tokens, at)) || is_field_or_function ||
                !map_has(changed_names, name_of(planner, at)))
                continue;
            return refuse(
                planner, at,
                "a later clause names %.*s, an alias that the rewrite would add or remove",
                STR_ARG(name_of(planner, at)));
        }
    }
    return PROVEN;
}

static Edit alias_edit(const Planner *planner, SelectItem item, uint32_t column) {
    const Tokens *tokens = planner->tokens;
    uint32_t last = item.alias ? item.alias : item.value->range.end - 1;
    Span span = tokens->items[last].span;
    if (!item.alias) span.start = span.end;
    Str sql = str_format(planner->scratch, "%s%.*s", item.alias ? "" : " AS ",
                         STR_ARG(token_template(planner->scratch, tokens, column)));
    return (Edit){span, EDIT_SQL,
                  .sql = spaced_apart(planner, (TokenRange){last + !item.alias, last + 1}, sql)};
}

static Refusal rename_item(const Planner *planner, SelectItem item, uint32_t column,
                           Candidate *candidate, Map *changed_names) {
    Str old_name = item_name_token(item) ? name_of(planner, item_name_token(item)) : STR("");
    Str new_name = name_of(planner, column);
    bool is_same_name = str_equal_fold(old_name, new_name);
    /* Case means nothing to an INSERT, but a view shows its columns as its list spells them. */
    if (is_same_name && (candidate->type != ACTION_VIEW || str_equal(old_name, new_name)))
        return PROVEN;
    if (!is_same_name) {
        map_count(changed_names, old_name);
        map_count(changed_names, new_name);
    }
    VEC_PUSH(planner->keep, &candidate->edits, alias_edit(planner, item, column));
    return check_item_end_is_plain(item);
}

Refusal rename_columns(const Planner *planner, const Query *query, ColumnVec columns,
                       Candidate *candidate) {
    QueryOutput output = query_output(planner->scratch, query);
    Refusal why = check_list_names_columns(planner, query, output);
    if (!why.reason) why = check_arity(planner, query, output.list, columns);
    Map changed_names = {.arena = planner->scratch, .ignores_case = true};
    IndexVec names = {0};
    for (uint32_t i = 0; i < columns.count && !why.reason; i++) {
        VEC_PUSH(planner->scratch, &names, columns.items[i].name);
        why = rename_item(planner, output.list->items.items[i], columns.items[i].name, candidate,
                          &changed_names);
    }
    if (!why.reason) why = check_names_are_usable(planner, names, candidate->type);
    return why.reason ? why : check_later_clauses(planner, output.later_clauses, &changed_names);
}
