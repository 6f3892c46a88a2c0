/* Paths, aliases and other runs of names. */
#include "syntax/grammar.h"
#include "syntax/spelling.h"

/* path: identifier { "." identifier } */
TokenRange parse_path(Parser *p) {
    uint32_t first = expect_identifier(p);
    while (at(p, TK_DOT) && kind_is_identifier(peek_at(p, 1))) p->at += 2;
    return range_since(p, first);
}

static bool is_glued_fragment(const Parser *p, uint32_t ahead) {
    TokenKind kind = peek_at(p, ahead);
    return token_is_glued(p->tokens, p->at + ahead) &&
           (kind_is_number(kind) || (kind_is_word(kind) && kind != TK_QUOTED_NAME));
}

/* The lexer reads a-42.t as `a`, `-`, `42.` and `t`: the dot hides in the number. */
static bool follows_dot(const Parser *p) {
    return str_ends_with(token_text(p->tokens, p->at - 1), STR("."));
}

static bool accept_path_piece(Parser *p) {
    if (follows_dot(p)) {
        if (!kind_is_word(peek(p)) && !kind_is_number(peek(p)) && !at(p, TK_STAR))
            fail(p, "a name");
        return accept(p, peek(p));
    }
    if (accept(p, TK_DOT)) return true;
    if (token_kind(p->tokens, p->at - 1) == TK_QUOTED_NAME || !token_is_glued(p->tokens, p->at))
        return false;
    bool continues =
        at(p, TK_MINUS) ? is_glued_fragment(p, 1) : at(p, TK_STAR) || is_glued_fragment(p, 0);
    return continues && accept(p, peek(p));
}

/* object_path: a path whose parts may hold dashes, start with a digit or end in "*" */
TokenRange parse_object_path(Parser *p) {
    uint32_t first = expect_identifier(p);
    while (accept_path_piece(p)) continue;
    return range_since(p, first);
}

Expr *parse_object(Parser *p, ExprKind kind) {
    return expr_new(p, kind, parse_object_path(p).first);
}

/* name_list: "(" path { "," path } ")" */
void parse_name_list(Parser *p) {
    expect(p, TK_LPAREN);
    do parse_path(p);
    while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
}

/* alias: [ [AS] identifier ] */
Alias parse_alias(Parser *p) {
    return accept(p, KW_AS) || at_identifier(p) ? expect_identifier(p) : 0;
}

/* connection: CONNECTION ( DEFAULT | object_path ) */
void parse_connection(Parser *p) {
    expect(p, KW_CONNECTION);
    if (!accept(p, KW_DEFAULT)) parse_object_path(p);
}

/* hint: [ "@" "{" path "=" expr { "," path "=" expr } "}" ] */
void parse_hint(Parser *p) {
    if (!ACCEPT(p, TK_AT, TK_LBRACE)) return;
    do {
        parse_path(p);
        expect(p, TK_EQUAL);
        parse_expr(p);
    } while (accept(p, TK_COMMA));
    expect(p, TK_RBRACE);
}

bool is_in_session(const Parser *p, TokenRange path) {
    Str text = path_text(p->arena, p->tokens, path);
    return str_equal_fold(str_cut(&text, '.'), STR("_SESSION")) && text.len;
}
