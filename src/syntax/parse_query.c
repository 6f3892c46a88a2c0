/* Queries in standard syntax. */
#include "syntax/grammar.h"

bool at_query(const Parser *p) {
    return at(p, KW_SELECT) || at(p, KW_FROM) || (at(p, KW_WITH) && peek_at(p, 1) != TK_LPAREN);
}

Query *parse_query_in_parens(Parser *p) {
    expect(p, TK_LPAREN);
    Query *query = parse_query(p);
    expect(p, TK_RPAREN);
    return query;
}

/* with: WITH [RECURSIVE] identifier AS "(" query ")" { "," ... } [","] */
void parse_with(Parser *p, With *with) {
    expect(p, KW_WITH);
    with->is_recursive = accept(p, KW_RECURSIVE);
    do {
        Cte table = {.name = expect_identifier(p)};
        expect(p, KW_AS);
        table.query = parse_query_in_parens(p);
        VEC_PUSH(p->arena, &with->tables, table);
    } while (accept(p, TK_COMMA) && at_identifier(p));
}

/* item: "*" star_modifiers | expr alias */
static SelectItem parse_select_item(Parser *p) {
    if (!at(p, TK_STAR)) {
        Expr *value = parse_expr(p);
        return (SelectItem){value, parse_alias(p)};
    }
    Expr *star = expr_new(p, EXPR_STAR, p->at++);
    parse_star_modifiers(p, &star->operands);
    star->range.end = p->at;
    return (SelectItem){star, 0};
}

/* What can follow the comma that a list may end with. */
static bool at_list_end(const Parser *p) {
    return at(p, TK_END_OF_FILE) || at_set_operator(p) ||
           AT_ANY(p, KW_FROM, TK_RPAREN, TK_SEMICOLON, TK_PIPE, KW_WHERE, KW_GROUP, KW_HAVING,
                  KW_QUALIFY, KW_WINDOW, KW_ORDER, KW_LIMIT);
}

/* items: item { "," item } [","] */
void parse_select_items(Parser *p, SelectList *list) {
    do {
        SelectItem item = parse_select_item(p);
        VEC_PUSH(p->arena, &list->items, item);
    } while (accept(p, TK_COMMA) && (at_identifier(p) || !at_list_end(p)));
}

/* select_list: SELECT [WITH identifier options] [ALL | DISTINCT] [AS (STRUCT | path)] items */
void parse_select_list(Parser *p, SelectList *list, ExprList *clauses) {
    expect(p, KW_SELECT);
    parse_hint(p);
    if (at(p, KW_WITH) && peek_at(p, 1) != TK_LPAREN) {
        p->at++;
        expect_identifier(p);
        parse_options(p, clauses);
    }
    if (!accept(p, KW_ALL)) accept(p, KW_DISTINCT);
    list->makes_values = accept(p, KW_AS);
    if (list->makes_values && !accept(p, KW_STRUCT)) parse_path(p);
    parse_select_items(p, list);
}

/* grouping_item: "(" ")" | (ROLLUP | CUBE | GROUPING SETS) "(" grouping_items ")" | expr */
void parse_grouping_item(Parser *p, ExprList *list) {
    if (ACCEPT(p, TK_LPAREN, TK_RPAREN)) return;
    if (!ACCEPT_ANY(p, KW_ROLLUP, KW_CUBE) && !ACCEPT(p, KW_GROUPING, KW_SETS)) {
        parse_expr_into(p, list);
        return;
    }
    descend(p);
    expect(p, TK_LPAREN);
    do parse_grouping_item(p, list);
    while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
    ascend(p);
}

/* group_by: [ GROUP BY ( ALL | grouping_item { "," grouping_item } ) ] */
static void parse_group_by(Parser *p, ExprList *list) {
    if (!accept(p, KW_GROUP)) return;
    parse_hint(p);
    expect(p, KW_BY);
    if (accept(p, KW_ALL)) return;
    do parse_grouping_item(p, list);
    while (accept(p, TK_COMMA));
}

/* named_windows: [ WINDOW identifier AS window { "," ... } ] */
void parse_named_windows(Parser *p, ExprList *list) {
    if (!accept(p, KW_WINDOW)) return;
    do {
        expect_identifier(p);
        expect(p, KW_AS);
        parse_window(p, list);
    } while (accept(p, TK_COMMA));
}

/* limit: [ LIMIT expr [OFFSET expr] ] */
void parse_limit(Parser *p, ExprList *list) {
    if (!accept(p, KW_LIMIT)) return;
    if (!accept(p, KW_ALL)) parse_expr_into(p, list);
    if (accept(p, KW_OFFSET)) parse_expr_into(p, list);
}

/* select: FROM from
 *       | select_list [FROM from] [WHERE expr] group_by [HAVING expr] [QUALIFY expr] named_windows
 */
static Select *parse_select(Parser *p) {
    Select *select = ARENA_NEW(p->arena, Select);
    if (!at(p, KW_FROM)) parse_select_list(p, &select->list, &select->clauses);
    if (accept(p, KW_FROM)) select->from = parse_from(p);
    if (!select->list.items.count) return select;
    if (accept(p, KW_WHERE)) select->where = parse_expr_into(p, &select->clauses);
    uint32_t first = p->at;
    parse_group_by(p, &select->clauses);
    if (accept(p, KW_HAVING)) parse_expr_into(p, &select->clauses);
    if (accept(p, KW_QUALIFY)) parse_expr_into(p, &select->clauses);
    parse_named_windows(p, &select->clauses);
    select->alias_scope = range_since(p, first);
    return select;
}

static Alias parse_alias_before_pipe(Parser *p) {
    return at(p, KW_AS) && peek_at(p, 2) == TK_PIPE ? parse_alias(p) : 0;
}

/* A graph query has no select list that we could rename, and its operands are its clauses. */
static Select *parse_graph_term(Parser *p) {
    Select *select = ARENA_NEW(p->arena, Select);
    parse_graph_query(p, &select->clauses);
    return select;
}

/* term: select | graph_query | "(" query ")" [AS identifier] */
static void parse_term(Parser *p, Query *query) {
    QueryTerm term = {0};
    if (at(p, TK_LPAREN)) term.parenthesized = parse_query_in_parens(p);
    else if (at(p, KW_SELECT) || at(p, KW_FROM)) term.select = parse_select(p);
    else if (at(p, KW_GRAPH)) term.select = parse_graph_term(p);
    else fail(p, "a query");
    if (term.parenthesized) term.alias = parse_alias_before_pipe(p);
    VEC_PUSH(p->arena, &query->terms, term);
}

static uint32_t set_operator_prefix_length(const Parser *p) {
    if (at(p, KW_FULL) || at(p, KW_LEFT)) return peek_at(p, 1) == KW_OUTER ? 2 : 1;
    return at(p, KW_INNER) || at(p, KW_OUTER);
}

bool at_set_operator(const Parser *p) {
    TokenKind kind = peek_at(p, set_operator_prefix_length(p));
    return kind == KW_UNION || kind == KW_INTERSECT || kind == KW_EXCEPT;
}

/* set_operator: [INNER | (FULL | LEFT) [OUTER] | OUTER] (UNION | INTERSECT | EXCEPT) (ALL |
 * DISTINCT) [ BY NAME [ON name_list] | [STRICT] CORRESPONDING [BY name_list] ] */
bool parse_set_operator(Parser *p) {
    p->at += set_operator_prefix_length(p) + 1;
    parse_hint(p);
    if (!ACCEPT_ANY(p, KW_ALL, KW_DISTINCT)) fail(p, "ALL or DISTINCT");
    accept(p, KW_STRICT);
    if (!ACCEPT(p, KW_BY, KW_NAME) && !accept(p, KW_CORRESPONDING)) return false;
    if (ACCEPT_ANY(p, KW_ON, KW_BY)) parse_name_list(p);
    return true;
}

static Query *parse_after_first_term(Parser *p, Query *query, uint32_t first) {
    while (at_set_operator(p)) {
        query->matches_by_name |= parse_set_operator(p);
        parse_term(p, query);
    }
    uint32_t tail = p->at;
    parse_order_by(p, &query->clauses);
    parse_limit(p, &query->clauses);
    while (at(p, TK_PIPE)) {
        Pipe pipe = parse_pipe(p);
        VEC_PUSH(p->arena, &query->pipes, pipe);
    }
    query->tail = range_since(p, tail);
    query->range = range_since(p, first);
    return query;
}

/* query: [with] term { set_operator term } order_by limit { pipe } */
Query *parse_query(Parser *p) {
    descend(p);
    uint32_t first = p->at;
    Query *query = ARENA_NEW(p->arena, Query);
    if (at(p, KW_WITH)) parse_with(p, &query->with);
    parse_term(p, query);
    parse_after_first_term(p, query, first);
    ascend(p);
    return query;
}

Query *parse_query_after_parens(Parser *p, QueryTerm inner, uint32_t first) {
    if (!inner.alias) inner.alias = parse_alias_before_pipe(p);
    bool continues = at_set_operator(p) || AT_ANY(p, TK_RPAREN, KW_ORDER, KW_LIMIT);
    if (!at(p, TK_PIPE) && (inner.alias || !continues)) return NULL;
    Query *query = ARENA_NEW(p->arena, Query);
    VEC_PUSH(p->arena, &query->terms, inner);
    return parse_after_first_term(p, query, first);
}
