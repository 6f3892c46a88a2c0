/* The statements that move rows: DML, LOAD DATA and EXPORT. */
#include "syntax/grammar.h"

static void parse_target(Parser *p, Statement *statement, StatementKind kind) {
    statement->kind = kind;
    statement->entity = ENTITY_TABLE;
    statement->target = parse_object_path(p);
}

static void parse_where(Parser *p, Statement *statement) {
    if (accept(p, KW_WHERE)) parse_expr_into(p, &statement->clauses);
}

/* insert_columns: [ "(" identifier { "," identifier } ")" ] */
static void parse_insert_columns(Parser *p, Insert *insert) {
    if (!at(p, TK_LPAREN) || !kind_is_identifier(peek_at(p, 1))) return;
    p->at++;
    do {
        Column column = {.name = expect_identifier(p)};
        VEC_PUSH(p->arena, &insert->columns, column);
    } while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
}

/* values: VALUES row { "," row }; row: "(" (expr | DEFAULT) { "," ... } ")" */
static void parse_values(Parser *p, Statement *statement, Insert *insert) {
    expect(p, KW_VALUES);
    do {
        /* In a MERGE, values see the source but not the target. */
        Expr *row = expr_append(statement->from ? &statement->from->clauses : &statement->clauses,
                                expr_new(p, EXPR_OTHER, p->at));
        expect(p, TK_LPAREN);
        do parse_expr_or_default(p, &row->operands);
        while (accept(p, TK_COMMA));
        expect(p, TK_RPAREN);
        if (!insert->values) insert->values = row;
    } while (statement->kind == STATEMENT_INSERT && accept(p, TK_COMMA));
}

/* insert: INSERT [INTO] object_path insert_columns (values | query) */
void parse_insert(Parser *p, Statement *statement) {
    p->at++;
    accept(p, KW_INTO);
    parse_target(p, statement, STATEMENT_INSERT);
    statement->insert = ARENA_NEW(p->arena, Insert);
    parse_insert_columns(p, statement->insert);
    if (at(p, KW_VALUES)) parse_values(p, statement, statement->insert);
    else statement->query = parse_query(p);
}

/* assignments: SET column "=" (expr | DEFAULT) { "," ... } */
static AssignmentVec parse_assignments(Parser *p, Statement *statement) {
    AssignmentVec assignments = {0};
    expect(p, KW_SET);
    do {
        Assignment assignment = {.column = expr_append(&statement->clauses, parse_arithmetic(p))};
        expect(p, TK_EQUAL);
        assignment.value = parse_expr_or_default(p, &statement->clauses);
        VEC_PUSH(p->arena, &assignments, assignment);
    } while (accept(p, TK_COMMA));
    return assignments;
}

/* update: UPDATE object_path alias assignments [FROM from] [WHERE expr] */
void parse_update(Parser *p, Statement *statement) {
    p->at++;
    parse_target(p, statement, STATEMENT_UPDATE);
    statement->target_alias = parse_alias(p);
    parse_assignments(p, statement);
    if (accept(p, KW_FROM)) statement->from = parse_from(p);
    parse_where(p, statement);
}

/* delete: DELETE [FROM] object_path alias [WHERE expr] */
void parse_delete(Parser *p, Statement *statement) {
    p->at++;
    accept(p, KW_FROM);
    parse_target(p, statement, STATEMENT_DELETE);
    statement->target_alias = parse_alias(p);
    parse_where(p, statement);
}

/* truncate: TRUNCATE TABLE object_path [WHERE expr] */
void parse_truncate(Parser *p, Statement *statement) {
    EXPECT(p, KW_TRUNCATE, KW_TABLE);
    parse_target(p, statement, STATEMENT_TRUNCATE);
    parse_where(p, statement);
}

/* when: WHEN ( MATCHED | NOT MATCHED [BY TARGET | BY SOURCE] ) */
static MergeWhen parse_when(Parser *p) {
    expect(p, KW_WHEN);
    if (accept(p, KW_MATCHED)) return WHEN_MATCHED;
    EXPECT(p, KW_NOT, KW_MATCHED);
    if (ACCEPT(p, KW_BY, KW_SOURCE)) return WHEN_NOT_MATCHED_BY_SOURCE;
    ACCEPT(p, KW_BY, KW_TARGET);
    return WHEN_NOT_MATCHED_BY_TARGET;
}

/* clause: when [AND expr] THEN ( UPDATE assignments | INSERT insert_columns (values | ROW) | DELETE
 * ) */
static MergeClause parse_merge_clause(Parser *p, Statement *statement) {
    MergeClause clause = {.first_token = p->at};
    clause.when = parse_when(p);
    if (accept(p, KW_AND)) clause.condition = parse_expr_into(p, &statement->clauses);
    expect(p, KW_THEN);
    clause.action = peek(p);
    if (accept(p, KW_UPDATE)) {
        clause.assignments = parse_assignments(p, statement);
    } else if (accept(p, KW_INSERT)) {
        parse_insert_columns(p, &clause.insert);
        if (!accept(p, KW_ROW)) parse_values(p, statement, &clause.insert);
    } else if (!accept(p, KW_DELETE)) {
        fail(p, "UPDATE, INSERT or DELETE");
    }
    return clause;
}

/* merge: MERGE [INTO] object_path alias USING from_item ON expr clause { clause } */
void parse_merge(Parser *p, Statement *statement) {
    p->at++;
    accept(p, KW_INTO);
    parse_target(p, statement, STATEMENT_MERGE);
    statement->target_alias = parse_alias(p);
    expect(p, KW_USING);
    statement->from = parse_from_item(p);
    expect(p, KW_ON);
    statement->merge = ARENA_NEW(p->arena, Merge);
    statement->merge->condition = parse_expr_into(p, &statement->clauses);
    do {
        MergeClause clause = parse_merge_clause(p, statement);
        VEC_PUSH(p->arena, &statement->merge->clauses, clause);
    } while (at(p, KW_WHEN));
}

/* load: LOAD DATA (INTO | OVERWRITE) [TEMP TABLE] object_path [columns] [[OVERWRITE] PARTITIONS
 * arguments] table_clauses FROM FILES option_list table_clauses */
void parse_load(Parser *p, Statement *statement) {
    EXPECT(p, KW_LOAD, KW_DATA);
    if (!accept(p, KW_OVERWRITE)) expect(p, KW_INTO);
    statement->is_temporary = ACCEPT(p, KW_TEMP, KW_TABLE) || ACCEPT(p, KW_TEMPORARY, KW_TABLE);
    parse_target(p, statement, STATEMENT_LOAD);
    statement->is_temporary |= is_in_session(p, statement->target);
    if (at(p, TK_LPAREN)) parse_columns(p, statement);
    if (accept(p, KW_PARTITIONS) || ACCEPT(p, KW_OVERWRITE, KW_PARTITIONS))
        parse_arguments(p, &statement->clauses);
    Create layout = {0};
    parse_table_clauses(p, statement, &layout);
    EXPECT(p, KW_FROM, KW_FILES);
    parse_option_list(p, &statement->options);
    parse_table_clauses(p, statement, &layout);
}

/* export: EXPORT ( DATA | MODEL object_path | TABLE METADATA FROM object_path )
 *         [WITH connection] options [AS query] */
void parse_export(Parser *p, Statement *statement) {
    p->at++;
    statement->kind = STATEMENT_EXPORT;
    bool is_data = accept(p, KW_DATA);
    if (!is_data) {
        ExprKind kind = accept(p, KW_MODEL) ? EXPR_MODEL : EXPR_TABLE;
        if (kind == EXPR_TABLE) EXPECT(p, KW_TABLE, KW_METADATA, KW_FROM);
        expr_append(&statement->clauses, parse_object(p, kind));
    }
    if (accept(p, KW_WITH)) parse_connection(p);
    parse_options(p, &statement->options);
    if (!is_data) return;
    expect(p, KW_AS);
    statement->query = parse_query(p);
}
