/* PIVOT, UNPIVOT, MATCH_RECOGNIZE and TABLESAMPLE, after a FROM item or as pipe operators. */
#include "syntax/grammar.h"

bool at_table_operator(const Parser *p) {
    if (at(p, KW_UNPIVOT)) return KIND_IN(peek_at(p, 1), TK_LPAREN, KW_INCLUDE, KW_EXCLUDE);
    return at(p, KW_TABLESAMPLE) || AT(p, KW_PIVOT, TK_LPAREN) ||
           AT(p, KW_MATCH_RECOGNIZE, TK_LPAREN);
}

static void parse_aliased_exprs(Parser *p, ExprList *list) {
    do {
        parse_expr_into(p, list);
        parse_alias(p);
    } while (accept(p, TK_COMMA));
}

/* pivot: PIVOT "(" aliased_exprs FOR expr IN "(" aliased_exprs ")" ")" */
static void parse_pivot(Parser *p, ExprList *list) {
    expect(p, TK_LPAREN);
    parse_aliased_exprs(p, list);
    expect(p, KW_FOR);
    expr_append(list, parse_arithmetic(p));
    EXPECT(p, KW_IN, TK_LPAREN);
    parse_aliased_exprs(p, list);
    EXPECT(p, TK_RPAREN, TK_RPAREN);
}

static void parse_name_or_names(Parser *p) {
    if (at(p, TK_LPAREN)) parse_name_list(p);
    else parse_path(p);
}

/* unpivot: UNPIVOT [(INCLUDE | EXCLUDE) NULLS]
 *          "(" names FOR path IN "(" names [[AS] literal] { "," ... } ")" ")" */
static void parse_unpivot(Parser *p) {
    if (ACCEPT_ANY(p, KW_INCLUDE, KW_EXCLUDE)) expect(p, KW_NULLS);
    expect(p, TK_LPAREN);
    parse_name_or_names(p);
    expect(p, KW_FOR);
    parse_path(p);
    EXPECT(p, KW_IN, TK_LPAREN);
    do {
        parse_name_or_names(p);
        if (accept(p, KW_AS) || AT_ANY(p, TK_STRING, TK_INTEGER)) parse_arithmetic(p);
    } while (accept(p, TK_COMMA));
    EXPECT(p, TK_RPAREN, TK_RPAREN);
}

/* quantifier: "*" | "+" | "?" | "{" [bound] ["," [bound]] "}" */
bool accept_quantifier(Parser *p) {
    if (ACCEPT_ANY(p, TK_STAR, TK_PLUS, TK_QUESTION)) return true;
    if (!accept(p, TK_LBRACE)) return false;
    if (!accept(p, TK_INTEGER)) accept(p, TK_PARAMETER);
    if (accept(p, TK_COMMA) && !accept(p, TK_INTEGER)) accept(p, TK_PARAMETER);
    expect(p, TK_RBRACE);
    return true;
}

/* row_pattern: "(" { (identifier | "^" | "$" | row_pattern) { quantifier } | "|" } ")" */
static void parse_row_pattern(Parser *p) {
    descend(p);
    expect(p, TK_LPAREN);
    while (!accept(p, TK_RPAREN)) {
        if (ACCEPT_ANY(p, TK_BAR, TK_CONCAT)) continue;
        if (at(p, TK_LPAREN)) parse_row_pattern(p);
        else if (!ACCEPT_ANY(p, TK_CARET, TK_DOLLAR)) expect_identifier(p);
        while (accept_quantifier(p)) continue;
    }
    ascend(p);
}

/* match_recognize: MATCH_RECOGNIZE "(" [PARTITION BY exprs] order_by MEASURES expr AS identifier,
 * ... [AFTER MATCH SKIP (PAST LAST ROW | TO NEXT ROW)] PATTERN row_pattern DEFINE identifier AS
 * expr { "," ... } options ")" */
static void parse_match_recognize(Parser *p, ExprList *list) {
    expect(p, TK_LPAREN);
    if (ACCEPT(p, KW_PARTITION, KW_BY)) parse_expr_list(p, list);
    parse_order_by(p, list);
    expect(p, KW_MEASURES);
    parse_aliased_exprs(p, list);
    if (ACCEPT(p, KW_AFTER, KW_MATCH, KW_SKIP) && !ACCEPT(p, KW_TO, KW_NEXT, KW_ROW))
        EXPECT(p, KW_PAST, KW_LAST, KW_ROW);
    expect(p, KW_PATTERN);
    parse_row_pattern(p);
    expect(p, KW_DEFINE);
    do {
        expect_identifier(p);
        expect(p, KW_AS);
        parse_expr_into(p, list);
    } while (accept(p, TK_COMMA));
    parse_options(p, list);
    expect(p, TK_RPAREN);
}

/* sample: TABLESAMPLE identifier "(" expr (PERCENT | ROWS) ")" [REPEATABLE "(" expr ")"] */
static void parse_sample(Parser *p, ExprList *list) {
    expect_identifier(p);
    expect(p, TK_LPAREN);
    parse_expr_into(p, list);
    if (!accept(p, KW_ROWS)) expect(p, KW_PERCENT);
    expect(p, TK_RPAREN);
    if (accept(p, KW_REPEATABLE)) parse_arguments(p, list);
}

Alias parse_table_operator(Parser *p, ExprList *list) {
    TokenKind op = token_kind(p->tokens, p->at++);
    if (op == KW_PIVOT) parse_pivot(p, list);
    else if (op == KW_UNPIVOT) parse_unpivot(p);
    else if (op == KW_MATCH_RECOGNIZE) parse_match_recognize(p, list);
    else parse_sample(p, list);
    return at_table_operator(p) ? 0 : parse_alias(p);
}
