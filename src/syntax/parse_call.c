/* Arguments, aggregate modifiers and windows. */
#include "syntax/grammar.h"

/* TABLE, MODEL, GRAPH and CONNECTION are also fine names for a column. */
static bool at_object_argument(const Parser *p, TokenKind keyword) {
    return at(p, keyword) && kind_is_identifier(peek_at(p, 1));
}

/* object: (TABLE | MODEL | GRAPH) object_path | TABLE object_path call */
static Expr *parse_object_argument(Parser *p) {
    ExprKind kind = at(p, KW_TABLE) ? EXPR_TABLE : at(p, KW_MODEL) ? EXPR_MODEL : EXPR_GRAPH;
    p->at++;
    Expr *object = parse_object(p, kind);
    if (!at(p, TK_LPAREN)) return object;
    object->kind = EXPR_PATH;
    descend(p);
    Expr *call = parse_call(p, object);
    ascend(p);
    return call;
}

/* value: object | connection | INPUT TABLE | "*" | expr | (expr | "(" ")") "->" expr */
static void parse_argument_value(Parser *p, ExprList *list) {
    if (at_object_argument(p, KW_TABLE) || at_object_argument(p, KW_MODEL) ||
        at_object_argument(p, KW_GRAPH)) {
        expr_append(list, parse_object_argument(p));
    } else if (at_object_argument(p, KW_CONNECTION) || AT(p, KW_CONNECTION, KW_DEFAULT)) {
        parse_connection(p);
    } else if (!accept(p, TK_STAR) && !ACCEPT(p, KW_INPUT, KW_TABLE)) {
        if (!ACCEPT(p, TK_LPAREN, TK_RPAREN)) parse_expr_into(p, list);
        else if (!at(p, TK_ARROW)) fail(p, "an expression");
        if (accept(p, TK_ARROW)) parse_expr_into(p, list);
    }
}

/* argument: [identifier "=>"] value [AS identifier] */
static void parse_argument(Parser *p, ExprList *list) {
    if (kind_is_word(peek(p)) && peek_at(p, 1) == TK_NAMED_ARROW) p->at += 2;
    parse_argument_value(p, list);
    if (accept(p, KW_AS)) expect_identifier(p);
}

static void parse_null_handling(Parser *p) {
    if (ACCEPT_ANY(p, KW_IGNORE, KW_RESPECT)) expect(p, KW_NULLS);
}

/* modifiers: [(IGNORE | RESPECT) NULLS] [WHERE expr] [HAVING (MAX | MIN) expr]
 *            [GROUP BY exprs [HAVING expr]] [CLAMPED BETWEEN expr AND expr] order_by limit */
static void parse_aggregate_modifiers(Parser *p, ExprList *list) {
    parse_null_handling(p);
    if (accept(p, KW_WHERE)) parse_expr_into(p, list);
    if (ACCEPT(p, KW_HAVING, KW_MAX) || ACCEPT(p, KW_HAVING, KW_MIN)) parse_expr_into(p, list);
    if (ACCEPT(p, KW_GROUP, KW_BY)) {
        parse_expr_list(p, list);
        if (accept(p, KW_HAVING)) parse_expr_into(p, list);
    }
    if (AT(p, KW_CLAMPED, KW_BETWEEN)) parse_expr_into(p, list);
    parse_order_by(p, list);
    parse_limit(p, list);
}

/* arguments: "(" [DISTINCT] [ argument { "," argument } ] modifiers ")" */
void parse_arguments(Parser *p, ExprList *list) {
    expect(p, TK_LPAREN);
    if (accept(p, TK_RPAREN)) return;
    accept(p, KW_DISTINCT);
    if (!AT_ANY(p, TK_RPAREN, KW_IGNORE, KW_RESPECT, KW_WHERE, KW_HAVING, KW_GROUP, KW_ORDER,
                KW_LIMIT)) {
        do parse_argument(p, list);
        while (accept(p, TK_COMMA));
    }
    if (!at(p, TK_RPAREN)) parse_aggregate_modifiers(p, list);
    expect(p, TK_RPAREN);
}

/* bound: CURRENT ROW | (UNBOUNDED | expr) (PRECEDING | FOLLOWING) */
static void parse_frame_bound(Parser *p, ExprList *list) {
    if (ACCEPT(p, KW_CURRENT, KW_ROW)) return;
    if (!accept(p, KW_UNBOUNDED)) parse_expr_into(p, list);
    if (!ACCEPT_ANY(p, KW_PRECEDING, KW_FOLLOWING)) fail(p, "PRECEDING or FOLLOWING");
}

/* frame: [ (ROWS | RANGE) ( bound | BETWEEN bound AND bound ) ] */
static void parse_frame(Parser *p, ExprList *list) {
    if (!ACCEPT_ANY(p, KW_ROWS, KW_RANGE)) return;
    if (accept(p, KW_BETWEEN)) {
        parse_frame_bound(p, list);
        expect(p, KW_AND);
    }
    parse_frame_bound(p, list);
}

/* window: identifier | "(" [identifier] [PARTITION BY exprs] order_by frame ")" */
void parse_window(Parser *p, ExprList *list) {
    if (!accept(p, TK_LPAREN)) {
        expect_identifier(p);
        return;
    }
    if (at_identifier(p)) p->at++;
    if (ACCEPT(p, KW_PARTITION, KW_BY)) parse_expr_list(p, list);
    parse_order_by(p, list);
    parse_frame(p, list);
    expect(p, TK_RPAREN);
}

/* call: arguments [OVER window] */
Expr *parse_call(Parser *p, Expr *callee) {
    Expr *call = expr_new(p, EXPR_CALL, callee->range.first);
    expr_append(&call->operands, callee);
    parse_arguments(p, &call->operands);
    parse_hint(p);
    if (accept(p, KW_OVER)) parse_window(p, &call->operands);
    call->range.end = p->at;
    return call;
}
