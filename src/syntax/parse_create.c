/* CREATE, for all but routines and property graphs. */
#include "syntax/grammar.h"

/* table: [columns] table_clauses [AS query] */
static void parse_table(Parser *p, Statement *statement) {
    Create *create = statement->create;
    create->has_column_list = at(p, TK_LPAREN);
    if (create->has_column_list) create->columns = parse_columns(p, statement);
    parse_table_clauses(p, statement, create);
    bool is_view =
        statement->entity == ENTITY_VIEW || statement->entity == ENTITY_MATERIALIZED_VIEW;
    if (accept(p, KW_AS)) statement->query = parse_query(p);
    else if (is_view && !range_length(create->other_clause)) fail(p, "AS");
}

static bool accept_model_clause(Parser *p, Statement *statement) {
    if (ACCEPT_ANY(p, KW_INPUT, KW_OUTPUT)) {
        parse_columns(p, statement);
    } else if (ACCEPT(p, KW_TRANSFORM, TK_LPAREN)) {
        SelectList list = {0};
        parse_select_items(p, &list);
        for (uint32_t i = 0; i < list.items.count; i++)
            expr_append(&statement->clauses, list.items.items[i].value);
        expect(p, TK_RPAREN);
    } else if (accept(p, KW_WITH)) {
        parse_connection(p);
    } else if (at(p, KW_OPTIONS)) {
        parse_options(p, &statement->options);
    } else {
        return accept(p, KW_REMOTE);
    }
    return true;
}

/* model: { INPUT columns | OUTPUT columns | TRANSFORM "(" items ")" | REMOTE | WITH connection |
 * options } [ AS ( query | "(" identifier AS subquery { "," ... } ")" ) ] */
static void parse_model(Parser *p, Statement *statement) {
    while (accept_model_clause(p, statement)) continue;
    if (!accept(p, KW_AS)) return;
    if (!at(p, TK_LPAREN) || !kind_is_identifier(peek_at(p, 1))) {
        statement->query = parse_query(p);
        return;
    }
    p->at++;
    do {
        expect_identifier(p);
        expect(p, KW_AS);
        expr_append(&statement->clauses, parse_subquery(p));
    } while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
}

static void parse_indexed_columns(Parser *p, Statement *statement) {
    do {
        parse_path(p);
        parse_options(p, &statement->options);
    } while (accept(p, TK_COMMA));
    expect(p, TK_RPAREN);
}

/* index: on_table "(" ( ALL COLUMNS [WITH COLUMN OPTIONS "(" indexed_columns ")"] | indexed_columns
 * ) ")" [STORING name_list] table_clauses */
static void parse_index(Parser *p, Statement *statement) {
    parse_on_table(p, statement);
    expect(p, TK_LPAREN);
    if (ACCEPT(p, KW_ALL, KW_COLUMNS)) {
        if (ACCEPT(p, KW_WITH, KW_COLUMN, KW_OPTIONS, TK_LPAREN))
            parse_indexed_columns(p, statement);
        expect(p, TK_RPAREN);
    } else {
        parse_indexed_columns(p, statement);
    }
    if (accept(p, KW_STORING)) parse_name_list(p);
    parse_table_clauses(p, statement, statement->create);
}

/* policy: on_table [GRANT TO "(" exprs ")"] FILTER USING "(" expr ")" */
static void parse_policy(Parser *p, Statement *statement) {
    parse_on_table(p, statement);
    if (ACCEPT(p, KW_GRANT, KW_TO)) parse_arguments(p, &statement->clauses);
    EXPECT(p, KW_FILTER, KW_USING);
    expr_append(&statement->clauses, parse_parenthesized(p));
}

/* resource: table_clauses [AS JSON string] */
static void parse_resource(Parser *p, Statement *statement) {
    parse_table_clauses(p, statement, statement->create);
    if (ACCEPT(p, KW_AS, KW_JSON)) expect(p, TK_STRING);
}

static void (*const BODY_PARSERS[])(Parser *, Statement *) = {
    [ENTITY_OTHER] = parse_resource,
    [ENTITY_TABLE] = parse_table,
    [ENTITY_EXTERNAL_TABLE] = parse_table,
    [ENTITY_SNAPSHOT_TABLE] = parse_table,
    [ENTITY_VIEW] = parse_table,
    [ENTITY_MATERIALIZED_VIEW] = parse_table,
    [ENTITY_FUNCTION] = parse_routine,
    [ENTITY_TABLE_FUNCTION] = parse_routine,
    [ENTITY_PROCEDURE] = parse_routine,
    [ENTITY_MODEL] = parse_model,
    [ENTITY_PROPERTY_GRAPH] = parse_property_graph,
    [ENTITY_SCHEMA] = parse_resource,
    [ENTITY_INDEX] = parse_index,
    [ENTITY_ROW_ACCESS_POLICY] = parse_policy,
};

/* create: CREATE [OR REPLACE] [TEMP | TEMPORARY] entity guard object_path body */
void parse_create(Parser *p, Statement *statement) {
    p->at++;
    statement->kind = STATEMENT_CREATE;
    statement->create = ARENA_NEW(p->arena, Create);
    statement->create->or_replace = ACCEPT(p, KW_OR, KW_REPLACE);
    statement->is_temporary = ACCEPT_ANY(p, KW_TEMP, KW_TEMPORARY);
    Entity entity = parse_entity(p, statement);
    statement->is_guarded = accept_guard(p);
    statement->target = parse_object_path(p);
    statement->is_temporary |= is_in_session(p, statement->target);
    BODY_PARSERS[entity](p, statement);
}
