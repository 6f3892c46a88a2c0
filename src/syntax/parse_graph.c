/* Property graphs: their definition, and GQL queries over them. */
#include "syntax/grammar.h"

/* properties: NO PROPERTIES | PROPERTIES ( [ARE] ALL COLUMNS [EXCEPT name_list] | "(" expr alias
 * options, ... ")" ) */
static bool accept_properties(Parser *p, ExprList *list) {
    if (ACCEPT(p, KW_NO, KW_PROPERTIES)) return true;
    if (!accept(p, KW_PROPERTIES)) return false;
    if (!accept(p, TK_LPAREN)) {
        accept(p, KW_ARE);
        EXPECT(p, KW_ALL, KW_COLUMNS);
        if (accept(p, KW_EXCEPT)) parse_name_list(p);
        return true;
    }
    do {
        parse_expr_into(p, list);
        if (accept(p, KW_AS)) expect_identifier(p);
        parse_options(p, list);
    } while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
    return true;
}

static bool accept_element_clause(Parser *p, ExprList *list) {
    if (accept(p, KW_KEY) || ACCEPT(p, KW_DYNAMIC, KW_LABEL) ||
        ACCEPT(p, KW_DYNAMIC, KW_PROPERTIES)) {
        parse_name_list(p);
    } else if (ACCEPT_ANY(p, KW_SOURCE, KW_DESTINATION)) {
        expect(p, KW_KEY);
        parse_name_list(p);
        expect(p, KW_REFERENCES); /* an element of this graph, not a table */
        expect_identifier(p);
        if (at(p, TK_LPAREN)) parse_name_list(p);
    } else if (ACCEPT_ANY(p, KW_LABEL, KW_AS)) {
        expect_identifier(p);
    } else if (at(p, KW_OPTIONS)) {
        parse_options(p, list);
    } else {
        return ACCEPT(p, KW_DEFAULT, KW_LABEL) || accept_properties(p, list);
    }
    return true;
}

/* elements: TABLES "(" object_path { element_clause } { "," ... } [","] ")" */
static void parse_element_tables(Parser *p, ExprList *list) {
    EXPECT(p, KW_TABLES, TK_LPAREN);
    do {
        expr_append(list, parse_object(p, EXPR_TABLE));
        while (accept_element_clause(p, list)) continue;
    } while (accept(p, TK_COMMA) && !at(p, TK_RPAREN));
    expect(p, TK_RPAREN);
}

/* property_graph: options NODE elements [EDGE elements] options */
void parse_property_graph(Parser *p, Statement *statement) {
    parse_options(p, &statement->options);
    expect(p, KW_NODE);
    parse_element_tables(p, &statement->clauses);
    if (accept(p, KW_EDGE)) parse_element_tables(p, &statement->clauses);
    parse_options(p, &statement->options);
}

/* labels: { "!" } ( identifier | "%" | "(" labels ")" ) { ("|" | "&") ... } */
void parse_labels(Parser *p) {
    descend(p);
    do {
        while (accept(p, TK_BANG)) continue;
        if (accept(p, TK_LPAREN)) {
            parse_labels(p);
            expect(p, TK_RPAREN);
        } else if (!accept(p, TK_PERCENT)) {
            expect_identifier(p);
        }
    } while (ACCEPT_ANY(p, TK_BAR, TK_AMPERSAND));
    ascend(p);
}

/* filler: [identifier] [(":" | IS) labels] ["{" identifier ":" expr, ... "}"] [WHERE expr] [COST
 * expr] */
static void parse_filler(Parser *p, ExprList *list) {
    parse_hint(p);
    if (at_identifier(p)) p->at++;
    if (ACCEPT_ANY(p, TK_COLON, KW_IS)) parse_labels(p);
    if (accept(p, TK_LBRACE)) {
        do {
            expect_identifier(p);
            expect(p, TK_COLON);
            parse_expr_into(p, list);
        } while (accept(p, TK_COMMA));
        expect(p, TK_RBRACE);
    }
    if (accept(p, KW_WHERE)) parse_expr_into(p, list);
    if (accept(p, KW_COST)) parse_expr_into(p, list);
}

static bool at_path_element(const Parser *p) {
    return AT_ANY(p, TK_LPAREN, TK_MINUS, TK_ARROW, TK_LESS);
}

static void parse_path_pattern(Parser *p, ExprList *list);

/* element: "(" filler ")" | "(" path_pattern [WHERE expr] ")" | ["<"] ("-" | "->") ["[" filler "]"
 * ("-" | "->")] */
static void parse_path_element(Parser *p, ExprList *list) {
    if (accept(p, TK_LPAREN)) {
        bool has_prefix = AT_ANY(p, KW_ANY, KW_ALL) ||
                          (at_identifier(p) && KIND_IN(peek_at(p, 1), TK_LPAREN, TK_EQUAL, TK_MINUS,
                                                       TK_ARROW, TK_LESS));
        if (at_path_element(p) || has_prefix) parse_path_pattern(p, list);
        parse_filler(p, list);
        expect(p, TK_RPAREN);
        return;
    }
    accept(p, TK_LESS);
    if (ACCEPT(p, TK_MINUS, TK_LBRACKET)) {
        parse_filler(p, list);
        expect(p, TK_RBRACKET);
    }
    if (!accept(p, TK_ARROW)) expect(p, TK_MINUS);
}

/* path_pattern: [identifier "="] { prefix word, as in ANY SHORTEST } element [quantifier] { ... }
 */
static void parse_path_pattern(Parser *p, ExprList *list) {
    descend(p);
    if (at_identifier(p) && peek_at(p, 1) == TK_EQUAL) p->at += 2;
    while (ACCEPT_ANY(p, KW_ANY, KW_ALL, TK_WORD, TK_INTEGER, TK_PARAMETER)) continue;
    if (!at_path_element(p)) fail(p, "a graph pattern");
    while (at_path_element(p)) {
        parse_path_element(p, list);
        accept_quantifier(p);
        parse_hint(p);
    }
    ascend(p);
}

/* graph_pattern: path_pattern { "," path_pattern } [WHERE expr] */
static void parse_graph_pattern(Parser *p, ExprList *list) {
    do {
        parse_hint(p);
        parse_path_pattern(p, list);
    } while (accept(p, TK_COMMA));
    if (accept(p, KW_WHERE)) parse_expr_into(p, list);
}

/* results: [ALL | DISTINCT] ("*" | expr [AS identifier]) { "," ... } [GROUP BY (ALL | exprs)] */
static void parse_results(Parser *p, ExprList *list) {
    if (!accept(p, KW_ALL)) accept(p, KW_DISTINCT);
    do {
        if (!accept(p, TK_STAR)) parse_expr_into(p, list);
        if (accept(p, KW_AS)) expect_identifier(p);
    } while (accept(p, TK_COMMA));
    if (ACCEPT(p, KW_GROUP, KW_BY) && !accept(p, KW_ALL)) parse_expr_list(p, list);
}

static bool accept_graph_statement(Parser *p, ExprList *list) {
    if (accept(p, KW_MATCH) || ACCEPT(p, KW_OPTIONAL, KW_MATCH)) {
        parse_graph_pattern(p, list);
    } else if (ACCEPT_ANY(p, KW_RETURN, KW_WITH)) {
        parse_results(p, list);
    } else if (ACCEPT(p, KW_FILTER, KW_WHERE) ||
               ACCEPT_ANY(p, KW_FILTER, KW_LET, KW_LIMIT, KW_OFFSET, KW_SKIP)) {
        parse_expr_list(p, list); /* LET's `a = 1` has the shape of an expression */
    } else if (accept(p, KW_FOR)) {
        expect_identifier(p);
        expect(p, KW_IN);
        parse_expr_into(p, list);
        if (ACCEPT(p, KW_WITH, KW_OFFSET) && accept(p, KW_AS)) expect_identifier(p);
    } else if (at(p, KW_ORDER)) {
        parse_order_by(p, list);
    } else if (at_set_operator(p)) {
        parse_set_operator(p);
    } else {
        return accept(p, KW_NEXT);
    }
    return true;
}

static void parse_graph_statements(Parser *p, ExprList *list) {
    if (!accept_graph_statement(p, list)) fail(p, "a graph query");
    while (accept_graph_statement(p, list)) continue;
}

/* graph_table: GRAPH_TABLE "(" object_path statements [COLUMNS arguments] ")" */
void parse_graph_table(Parser *p, ExprList *list) {
    EXPECT(p, KW_GRAPH_TABLE, TK_LPAREN);
    expr_append(list, parse_object(p, EXPR_GRAPH));
    parse_graph_statements(p, list);
    if (accept(p, KW_COLUMNS)) parse_arguments(p, list);
    expect(p, TK_RPAREN);
}

/* graph_query: GRAPH object_path statements | "{" [GRAPH object_path] (statements | graph_pattern)
 * "}" */
void parse_graph_query(Parser *p, ExprList *list) {
    bool is_subquery = accept(p, TK_LBRACE);
    if (accept(p, KW_GRAPH)) expr_append(list, parse_object(p, EXPR_GRAPH));
    if (is_subquery && at_path_element(p)) parse_graph_pattern(p, list);
    else parse_graph_statements(p, list);
    if (is_subquery) expect(p, TK_RBRACE);
}
