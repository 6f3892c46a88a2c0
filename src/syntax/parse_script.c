/* The procedural language. Each function starts after the statement's first word. */
#include "syntax/grammar.h"

/* declare: DECLARE identifier { "," identifier } [type] [DEFAULT expr] */
static void parse_declare(Parser *p, Statement *statement) {
    do expect_identifier(p);
    while (accept(p, TK_COMMA));
    if (!at(p, KW_DEFAULT)) parse_type(p);
    if (accept(p, KW_DEFAULT)) parse_expr_into(p, &statement->clauses);
}

/* set: SET ( variable | "(" variables ")" ) "=" expr */
static void parse_set(Parser *p, Statement *statement) {
    statement->set.column = parse_arithmetic(p);
    expect(p, TK_EQUAL);
    statement->set.value = parse_expr_into(p, &statement->clauses);
}

/* call: CALL object_path arguments */
static void parse_procedure_call(Parser *p, Statement *statement) {
    statement->entity = ENTITY_PROCEDURE;
    statement->target = parse_object_path(p);
    parse_arguments(p, &statement->clauses);
}

/* execute: EXECUTE IMMEDIATE expr [INTO identifiers] [USING expr [AS identifier] { "," ... }] */
static void parse_execute(Parser *p, Statement *statement) {
    expect(p, KW_IMMEDIATE);
    parse_expr_into(p, &statement->clauses);
    for (bool more = accept(p, KW_INTO); more; more = accept(p, TK_COMMA)) expect_identifier(p);
    for (bool more = accept(p, KW_USING); more; more = accept(p, TK_COMMA)) {
        parse_expr_into(p, &statement->clauses);
        parse_alias(p);
    }
}

/* assert: ASSERT expr [AS string] */
static void parse_assert(Parser *p, Statement *statement) {
    parse_expr_into(p, &statement->clauses);
    if (accept(p, KW_AS)) parse_expr_into(p, &statement->clauses);
}

/* transaction: (BEGIN | COMMIT | ROLLBACK) [TRANSACTION] */
static void parse_transaction(Parser *p, Statement *statement) {
    statement->kind = STATEMENT_TRANSACTION;
    accept(p, KW_TRANSACTION);
}

/* jump: (BREAK | LEAVE | CONTINUE | ITERATE) [label] | RETURN | RAISE [USING MESSAGE "=" expr] */
static void parse_jump(Parser *p, Statement *statement) {
    if (ACCEPT(p, KW_USING, KW_MESSAGE, TK_EQUAL)) parse_expr_into(p, &statement->clauses);
    else if (at_identifier(p)) p->at++;
}

/* begin_end: BEGIN block [EXCEPTION WHEN ERROR THEN block] END */
void parse_begin_end(Parser *p, Statement *statement) {
    parse_block(p, statement);
    if (accept(p, KW_EXCEPTION)) {
        EXPECT(p, KW_WHEN, KW_ERROR, KW_THEN);
        parse_block(p, statement);
    }
    expect(p, KW_END);
}

static void parse_begin(Parser *p, Statement *statement) {
    if (AT_ANY(p, KW_TRANSACTION, TK_SEMICOLON) || at(p, TK_END_OF_FILE))
        parse_transaction(p, statement);
    else parse_begin_end(p, statement);
}

static void parse_condition_and_block(Parser *p, Statement *statement, TokenKind separator) {
    parse_expr_into(p, &statement->clauses);
    expect(p, separator);
    parse_block(p, statement);
}

/* if: IF expr THEN block { ELSEIF expr THEN block } [ELSE block] END IF */
static void parse_if(Parser *p, Statement *statement) {
    do parse_condition_and_block(p, statement, KW_THEN);
    while (accept(p, KW_ELSEIF));
    if (accept(p, KW_ELSE)) parse_block(p, statement);
    EXPECT(p, KW_END, KW_IF);
}

/* case: CASE [expr] WHEN expr THEN block { WHEN ... } [ELSE block] END CASE */
static void parse_case(Parser *p, Statement *statement) {
    if (!at(p, KW_WHEN)) parse_expr_into(p, &statement->clauses);
    expect(p, KW_WHEN);
    do parse_condition_and_block(p, statement, KW_THEN);
    while (accept(p, KW_WHEN));
    if (accept(p, KW_ELSE)) parse_block(p, statement);
    EXPECT(p, KW_END, KW_CASE);
}

/* loop: LOOP block END LOOP */
static void parse_loop(Parser *p, Statement *statement) {
    parse_block(p, statement);
    EXPECT(p, KW_END, KW_LOOP);
}

/* while: WHILE expr DO block END WHILE */
static void parse_while(Parser *p, Statement *statement) {
    parse_condition_and_block(p, statement, KW_DO);
    EXPECT(p, KW_END, KW_WHILE);
}

/* repeat: REPEAT block UNTIL expr END REPEAT */
static void parse_repeat(Parser *p, Statement *statement) {
    parse_block(p, statement);
    expect(p, KW_UNTIL);
    parse_expr_into(p, &statement->clauses);
    EXPECT(p, KW_END, KW_REPEAT);
}

/* for: FOR identifier IN subquery DO block END FOR */
static void parse_for(Parser *p, Statement *statement) {
    expect_identifier(p);
    expect(p, KW_IN);
    parse_condition_and_block(p, statement, KW_DO);
    EXPECT(p, KW_END, KW_FOR);
}

static const struct {
    void (*parse)(Parser *, Statement *);
    StatementKind kind;
} STATEMENTS[TOKEN_KIND_COUNT] = {
    [KW_DECLARE] = {parse_declare, STATEMENT_DECLARE},
    [KW_SET] = {parse_set, STATEMENT_SET},
    [KW_CALL] = {parse_procedure_call, STATEMENT_CALL},
    [KW_EXECUTE] = {parse_execute, STATEMENT_EXECUTE},
    [KW_ASSERT] = {parse_assert, STATEMENT_ASSERT},
    [KW_COMMIT] = {parse_transaction, STATEMENT_TRANSACTION},
    [KW_ROLLBACK] = {parse_transaction, STATEMENT_TRANSACTION},
    [KW_BEGIN] = {parse_begin, STATEMENT_BLOCK},
    [KW_IF] = {parse_if, STATEMENT_BRANCH},
    [KW_CASE] = {parse_case, STATEMENT_BRANCH},
    [KW_LOOP] = {parse_loop, STATEMENT_LOOP},
    [KW_WHILE] = {parse_while, STATEMENT_LOOP},
    [KW_REPEAT] = {parse_repeat, STATEMENT_LOOP},
    [KW_FOR] = {parse_for, STATEMENT_LOOP},
    [KW_BREAK] = {parse_jump, STATEMENT_JUMP},
    [KW_LEAVE] = {parse_jump, STATEMENT_JUMP},
    [KW_CONTINUE] = {parse_jump, STATEMENT_JUMP},
    [KW_ITERATE] = {parse_jump, STATEMENT_JUMP},
    [KW_RETURN] = {parse_jump, STATEMENT_JUMP},
    [KW_RAISE] = {parse_jump, STATEMENT_JUMP},
};

/* procedural: [label ":"] statement [label] */
bool parse_procedural(Parser *p, Statement *statement) {
    bool is_labelled = at_identifier(p) && peek_at(p, 1) == TK_COLON;
    if (is_labelled) p->at += 2;
    if (is_labelled && !AT_ANY(p, KW_BEGIN, KW_LOOP, KW_WHILE, KW_REPEAT, KW_FOR))
        fail(p, "a block or a loop");
    TokenKind first = peek(p);
    if (!STATEMENTS[first].parse) return false;
    p->at++;
    statement->kind = STATEMENTS[first].kind;
    p->opened_block = statement->kind == STATEMENT_BRANCH || statement->kind == STATEMENT_LOOP;
    STATEMENTS[first].parse(p, statement);
    if (is_labelled && at_identifier(p)) p->at++;
    return true;
}
