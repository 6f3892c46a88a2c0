/* The expressions that no operator joins. */
#include "syntax/grammar.h"

/* subquery: "(" query ")" */
Expr *parse_subquery(Parser *p) {
    Expr *expr = expr_new(p, EXPR_SUBQUERY, p->at);
    expr->query = parse_query_in_parens(p);
    expr->range.end = p->at;
    return expr;
}

/* parenthesized: subquery | "(" expr { "," expr } ")"
 * After "((SELECT 1)" either may follow, so the inner one is parsed first and the next token
 * decides. */
Expr *parse_parenthesized(Parser *p) {
    Expr *expr = expr_new(p, EXPR_PARENS, p->at);
    expect(p, TK_LPAREN);
    if (at_query(p)) {
        expr->query = parse_query(p);
    } else {
        parse_expr_list(p, &expr->operands);
        const Expr *only = expr->operands.first->next ? NULL : expr->operands.first;
        if (only && only->kind == EXPR_SUBQUERY)
            expr->query = parse_query_after_parens(p, (QueryTerm){.parenthesized = only->query},
                                                   only->range.first);
    }
    if (expr->query) {
        expr->kind = EXPR_SUBQUERY;
        expr->operands = (ExprList){0};
    }
    expect(p, TK_RPAREN);
    expr->range.end = p->at;
    return expr;
}

/* star_modifiers: [EXCEPT name_list] [REPLACE "(" expr AS identifier { "," ... } ")"] */
void parse_star_modifiers(Parser *p, ExprList *list) {
    if (AT(p, KW_EXCEPT, TK_LPAREN)) {
        p->at++;
        parse_name_list(p);
    }
    if (!ACCEPT(p, KW_REPLACE, TK_LPAREN)) return;
    do {
        parse_expr_into(p, list);
        if (!parse_alias(p)) fail(p, "AS");
    } while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
}

/* elements: "[" [ expr { "," expr } ] "]" */
static void parse_elements(Parser *p, ExprList *list) {
    expect(p, TK_LBRACKET);
    if (!at(p, TK_RBRACKET)) parse_expr_list(p, list);
    expect(p, TK_RBRACKET);
}

/* array: ARRAY ( subquery | [fields] elements | "{" graph_query "}" ) */
static void parse_array(Parser *p, ExprList *list) {
    if (peek_at(p, 1) == TK_LESS) parse_type(p);
    else p->at++;
    if (at(p, TK_LPAREN)) expr_append(list, parse_subquery(p));
    else if (at(p, TK_LBRACE)) parse_graph_query(p, list);
    else parse_elements(p, list);
}

/* struct: STRUCT [fields] "(" [ expr [AS identifier] { "," ... } ] ")" */
static void parse_struct(Parser *p, ExprList *list) {
    if (peek_at(p, 1) == TK_LPAREN) p->at++;
    else parse_type(p);
    parse_arguments(p, list);
}

/* case: CASE [expr] WHEN expr THEN expr { WHEN expr THEN expr } [ELSE expr] END */
static void parse_case(Parser *p, ExprList *list) {
    p->at++;
    if (!at(p, KW_WHEN)) parse_expr_into(p, list);
    do {
        expect(p, KW_WHEN);
        parse_expr_into(p, list);
        expect(p, KW_THEN);
        parse_expr_into(p, list);
    } while (at(p, KW_WHEN));
    if (accept(p, KW_ELSE)) parse_expr_into(p, list);
    expect(p, KW_END);
}

static void parse_time_zone_and_close(Parser *p, ExprList *list) {
    if (ACCEPT(p, KW_AT, KW_TIME, KW_ZONE)) parse_expr_into(p, list);
    expect(p, TK_RPAREN);
}

/* cast: (CAST | SAFE_CAST) "(" expr AS type [FORMAT expr] [AT TIME ZONE expr] ")" */
static void parse_cast(Parser *p, ExprList *list) {
    p->at++;
    expect(p, TK_LPAREN);
    parse_expr_into(p, list);
    expect(p, KW_AS);
    parse_type(p);
    if (accept(p, KW_FORMAT)) parse_expr_into(p, list);
    parse_time_zone_and_close(p, list);
}

/* extract: EXTRACT "(" expr FROM expr [AT TIME ZONE expr] ")" */
static void parse_extract(Parser *p, ExprList *list) {
    EXPECT(p, KW_EXTRACT, TK_LPAREN);
    parse_expr_into(p, list);
    expect(p, KW_FROM);
    parse_expr_into(p, list);
    parse_time_zone_and_close(p, list);
}

/* interval: INTERVAL expr identifier [TO identifier] */
static void parse_interval(Parser *p, ExprList *list) {
    p->at++;
    parse_expr_into(p, list);
    if (!at_identifier(p)) fail(p, "a date or time part");
    p->at++;
    if (accept(p, KW_TO)) expect_identifier(p);
}

/* with_expression: WITH "(" { identifier AS expr "," } expr ")" */
static void parse_with_expression(Parser *p, ExprList *list) {
    EXPECT(p, KW_WITH, TK_LPAREN);
    while (at_identifier(p) && peek_at(p, 1) == KW_AS) {
        p->at += 2;
        parse_expr_into(p, list);
        expect(p, TK_COMMA);
    }
    parse_expr_into(p, list);
    expect(p, TK_RPAREN);
}

/* exists: EXISTS ( subquery | "{" graph_query "}" ) */
static void parse_exists(Parser *p, ExprList *list) {
    p->at++;
    parse_hint(p);
    if (at(p, TK_LBRACE)) parse_graph_query(p, list);
    else expr_append(list, parse_subquery(p));
}

/* Adjacent strings are one literal. */
static void parse_strings(Parser *p, TokenKind kind) {
    expect(p, kind);
    while (accept(p, kind)) continue;
}

static bool accept_literal(Parser *p) {
    switch (peek(p)) {
    case TK_STRING:
    case TK_BYTES: parse_strings(p, peek(p)); return true;
    case TK_INTEGER:
    case TK_FLOAT:
    case KW_NULL:
    case KW_TRUE:
    case KW_FALSE: return accept(p, peek(p));
    case KW_RANGE:
        if (peek_at(p, 1) != TK_LESS) return false;
        parse_type(p);
        break;
    case KW_DATE:
    case KW_TIME:
    case KW_DATETIME:
    case KW_TIMESTAMP:
    case KW_JSON:
    case KW_NUMERIC:
    case KW_DECIMAL:
    case KW_BIGNUMERIC:
    case KW_BIGDECIMAL:
        if (peek_at(p, 1) != TK_STRING) return false;
        p->at++;
        break;
    default: return false;
    }
    parse_strings(p, TK_STRING);
    return true;
}

static ExprKind parse_name(Parser *p, ExprList *list) {
    if (AT(p, KW_VALUE, TK_LBRACE)) {
        p->at++;
        parse_graph_query(p, list);
        return EXPR_OTHER;
    }
    bool is_reserved_function =
        peek_at(p, 1) == TK_LPAREN &&
        AT_ANY(p, KW_IF, KW_LEFT, KW_RIGHT, KW_GROUPING, KW_COLLATE, KW_RANGE);
    if (is_reserved_function) p->at++;
    else if (at_identifier(p)) parse_path(p);
    else fail(p, "an expression");
    return EXPR_PATH;
}

typedef void (*FormParser)(Parser *, ExprList *);

static const struct {
    FormParser parse;
    ExprKind kind;
} FORMS[TOKEN_KIND_COUNT] = {
    [TK_LBRACKET] = {parse_elements, EXPR_ARRAY},
    [KW_ARRAY] = {parse_array, EXPR_OTHER},
    [KW_STRUCT] = {parse_struct, EXPR_OTHER},
    [KW_CASE] = {parse_case, EXPR_OTHER},
    [KW_CAST] = {parse_cast, EXPR_OTHER},
    [KW_SAFE_CAST] = {parse_cast, EXPR_OTHER},
    [KW_EXTRACT] = {parse_extract, EXPR_OTHER},
    [KW_INTERVAL] = {parse_interval, EXPR_INTERVAL},
    [KW_WITH] = {parse_with_expression, EXPR_OTHER},
    [KW_EXISTS] = {parse_exists, EXPR_OTHER},
};

static ExprKind parse_form(Parser *p, ExprList *list) {
    TokenKind first = peek(p);
    if (FORMS[first].parse && (first != KW_SAFE_CAST || peek_at(p, 1) == TK_LPAREN)) {
        FORMS[first].parse(p, list);
        return FORMS[first].kind;
    }
    if (accept_literal(p)) return EXPR_LITERAL;
    if (ACCEPT_ANY(p, TK_PARAMETER, TK_SYSTEM_VARIABLE, TK_QUESTION)) return EXPR_OTHER;
    return parse_name(p, list);
}

Expr *parse_primary(Parser *p) {
    if (at(p, TK_LPAREN)) return parse_parenthesized(p);
    Expr *expr = expr_new(p, EXPR_OTHER, p->at);
    expr->kind = parse_form(p, &expr->operands);
    expr->range.end = p->at;
    return expr;
}
