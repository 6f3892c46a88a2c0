/* Lists of statements, and recovery from a statement that does not parse. */
#include "syntax/grammar.h"

static void parse_query_statement(Parser *p, Statement *statement) {
    statement->kind = STATEMENT_QUERY;
    statement->query = parse_query(p);
}

typedef void (*StatementParser)(Parser *, Statement *);

static const StatementParser BY_FIRST_TOKEN[TOKEN_KIND_COUNT] = {
    [KW_SELECT] = parse_query_statement,
    [KW_WITH] = parse_query_statement,
    [KW_FROM] = parse_query_statement,
    [TK_LPAREN] = parse_query_statement,
    [KW_GRAPH] = parse_query_statement,
    [KW_CREATE] = parse_create,
    [KW_ALTER] = parse_alter,
    [KW_DROP] = parse_drop,
    [KW_UNDROP] = parse_drop,
    [KW_INSERT] = parse_insert,
    [KW_UPDATE] = parse_update,
    [KW_DELETE] = parse_delete,
    [KW_MERGE] = parse_merge,
    [KW_TRUNCATE] = parse_truncate,
    [KW_LOAD] = parse_load,
    [KW_EXPORT] = parse_export,
    [KW_GRANT] = parse_grant,
    [KW_REVOKE] = parse_grant,
};

static bool at_block_end(const Parser *p) {
    if (peek_at(p, 1) == TK_COLON) return false;
    return AT_ANY(p, KW_END, KW_ELSE, KW_ELSEIF, KW_WHEN, KW_EXCEPTION, KW_UNTIL);
}

static bool at_statement_end(const Parser *p) {
    return at(p, TK_SEMICOLON) || at(p, TK_END_OF_FILE);
}

static void parse_statement(Parser *p, Statement *statement) {
    descend(p);
    if (!parse_procedural(p, statement)) {
        if (!BY_FIRST_TOKEN[peek(p)]) fail(p, "a statement");
        BY_FIRST_TOKEN[peek(p)](p, statement);
    }
    if (!at_statement_end(p)) fail(p, "the end of the statement");
}

static bool try_statement(Parser *p, Statement *statement, sigjmp_buf *recovery) {
    p->recovery = recovery;
    if (sigsetjmp(*recovery, 0)) return false;
    parse_statement(p, statement);
    return true;
}

/* Valid SQL has a semicolon inside a statement only within a block. Where a block is in doubt,
 * cutting at one could let a conditional statement run alone, so the rest of the file goes too. */
static void skip_unparsed(Parser *p, uint32_t first, bool opened_block) {
    for (p->at = first; !at_statement_end(p); p->at++) opened_block |= at(p, KW_BEGIN);
    if (!opened_block) return;
    p->at = p->tokens->count;
    while (token_kind(p->tokens, p->at - 1) == TK_SEMICOLON) p->at--;
}

static Statement *parse_or_skip_statement(Parser *p) {
    Parser outer = *p;
    Statement *statement = ARENA_NEW(p->arena, Statement);
    p->opened_block = false;
    sigjmp_buf recovery;
    if (!try_statement(p, statement, &recovery)) {
        *statement = (Statement){.kind = STATEMENT_UNPARSED, .error = p->error};
        skip_unparsed(p, outer.at, p->opened_block);
    }
    statement->range = range_since(p, outer.at);
    outer.at = p->at;
    *p = outer;
    return statement;
}

static Block parse_statements(Parser *p, bool is_nested) {
    Block block = {0};
    for (Statement **link = &block.first;; link = &(*link)->next) {
        while (accept(p, TK_SEMICOLON)) continue;
        if (at(p, TK_END_OF_FILE) || (is_nested && at_block_end(p))) return block;
        *link = parse_or_skip_statement(p);
    }
}

void parse_block(Parser *p, Statement *parent) {
    p->opened_block = true;
    Block block = parse_statements(p, true);
    VEC_PUSH(p->arena, &parent->blocks, block);
    if (!at(p, TK_END_OF_FILE)) return;
    /* If an inner statement failed and took the closing END with it, its error is the real one. */
    for (const Statement *inner = block.first; inner; inner = inner->next) {
        if (inner->kind != STATEMENT_UNPARSED || inner->next) continue;
        p->at = inner->error.token;
        fail(p, inner->error.expected);
    }
}

Block parse_file(const Tokens *tokens, Arena *arena) {
    Parser parser = {.tokens = tokens, .arena = arena};
    return parse_statements(&parser, false);
}
