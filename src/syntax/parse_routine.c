/* What follows the name in CREATE FUNCTION, TABLE FUNCTION and PROCEDURE. */
#include "syntax/grammar.h"

static bool at_parameter_mode(const Parser *p) {
    if (at(p, KW_IN)) return true;
    /* In `out INT64,` the word is the parameter's name. */
    return AT_ANY(p, KW_OUT, KW_INOUT) && kind_is_identifier(peek_at(p, 1)) &&
           kind_is_word(peek_at(p, 2));
}

/* parameter: [IN | OUT | INOUT] identifier type [NOT AGGREGATE] [DEFAULT expr] */
static void parse_parameter(Parser *p, Statement *statement) {
    if (at_parameter_mode(p)) p->at++;
    uint32_t name = expect_identifier(p);
    if (at(p, KW_TABLE) || AT(p, KW_ANY, KW_TABLE))
        VEC_PUSH(p->arena, &statement->create->table_parameters, name);
    parse_type(p);
    ACCEPT(p, KW_NOT, KW_AGGREGATE);
    if (accept(p, KW_DEFAULT)) parse_expr_into(p, &statement->options);
}

/* body: AS ( string | "(" expr ")" | query ) */
static void parse_body(Parser *p, Statement *statement) {
    if (at(p, TK_STRING)) parse_primary(p);
    else if (statement->entity == ENTITY_TABLE_FUNCTION) statement->query = parse_query(p);
    else expr_append(&statement->clauses, parse_parenthesized(p));
}

static bool accept_routine_clause(Parser *p, Statement *statement) {
    if (accept(p, KW_RETURNS)) parse_type(p);
    else if (accept(p, KW_LANGUAGE) || ACCEPT(p, KW_SQL, KW_SECURITY) ||
             ACCEPT(p, KW_EXTERNAL, KW_SECURITY))
        expect_identifier(p);
    else if (accept(p, KW_WITH)) parse_connection(p);
    else if (at(p, KW_OPTIONS)) parse_options(p, &statement->options);
    else return ACCEPT_ANY(p, KW_REMOTE, KW_DETERMINISTIC) || ACCEPT(p, KW_NOT, KW_DETERMINISTIC);
    return true;
}

/* routine: "(" [ parameter { "," parameter } ] ")" { clause } ( [body] { clause } | begin_end ) */
void parse_routine(Parser *p, Statement *statement) {
    expect(p, TK_LPAREN);
    for (bool more = !at(p, TK_RPAREN); more; more = accept(p, TK_COMMA))
        parse_parameter(p, statement);
    expect(p, TK_RPAREN);
    while (accept_routine_clause(p, statement)) continue;
    if (statement->entity == ENTITY_PROCEDURE && accept(p, KW_BEGIN)) {
        parse_begin_end(p, statement);
        return;
    }
    if (accept(p, KW_AS)) parse_body(p, statement);
    while (accept_routine_clause(p, statement)) continue;
}
