/* The names in a statement that did not parse. Nothing here leads to an edit. It only adds order,
 * so wherever it is unsure it assumes the more. */
#include "resolve/resolver.h"
#include "syntax/spelling.h"

static TokenKind kind_before(const Tokens *tokens, TokenRange statement, uint32_t at,
                             uint32_t distance) {
    return at >= statement.first + distance ? token_kind(tokens, at - distance) : TK_END_OF_FILE;
}

static bool continues_path(const Tokens *tokens, uint32_t at, bool allows_dashes) {
    TokenKind kind = token_kind(tokens, at);
    bool is_part = kind_is_word(kind) || kind_is_number(kind);
    if (kind == TK_DOT) return kind_is_word(token_kind(tokens, at + 1));
    if (token_kind(tokens, at - 1) == TK_DOT) return true;
    return allows_dashes && token_is_glued(tokens, at) &&
           (is_part || kind == TK_MINUS || kind == TK_STAR || kind == TK_COLON);
}

static TokenRange scan_path(const Tokens *tokens, uint32_t first, uint32_t limit,
                            bool allows_dashes) {
    uint32_t end = first + 1;
    while (end < limit && continues_path(tokens, end, allows_dashes)) end++;
    return (TokenRange){first, end};
}

/* What the words before a path say of it. USE_UNKNOWN is for a target. */
typedef struct {
    bool is_object;
    ObjectKind kind;
    Use use;
} Role;

static Role role_at(const Tokens *tokens, TokenRange statement, uint32_t at) {
    uint32_t guard = kind_before(tokens, statement, at, 1) != KW_EXISTS ? 0
                     : kind_before(tokens, statement, at, 2) == KW_NOT  ? 3
                                                                        : 2;
    TokenKind before = kind_before(tokens, statement, at, guard + 1),
              earlier = kind_before(tokens, statement, at, guard + 2);
    bool is_argument = KIND_IN(earlier, TK_LPAREN, TK_COMMA, TK_NAMED_ARROW);
    switch (before) {
    case KW_FROM: return (Role){true, OBJECT_TABLE, earlier == KW_DELETE ? USE_UNKNOWN : USE_READ};
    case KW_JOIN:
    case KW_USING: return (Role){true, OBJECT_TABLE, USE_READ};
    case KW_TABLE:
    case KW_VIEW:
    case KW_INTO:
    case KW_INSERT:
    case KW_UPDATE:
    case KW_DELETE:
    case KW_MERGE: return (Role){true, OBJECT_TABLE, is_argument ? USE_READ : USE_UNKNOWN};
    case KW_MODEL: return (Role){true, OBJECT_MODEL, is_argument ? USE_READ : USE_UNKNOWN};
    case KW_FUNCTION:
    case KW_PROCEDURE: return (Role){true, OBJECT_ROUTINE, USE_UNKNOWN};
    case KW_CALL: return (Role){true, OBJECT_ROUTINE, USE_READ};
    case KW_SCHEMA: return (Role){true, OBJECT_DATASET, USE_UNKNOWN};
    default: return (Role){false, OBJECT_TABLE, USE_UNKNOWN};
    }
}

/* A query writes nothing, unless the rest of the file was swept up with it. */
static bool is_lone_query(const Tokens *tokens, TokenRange statement) {
    for (uint32_t at = statement.first; at < statement.end; at++) {
        if (KIND_IN(token_kind(tokens, at), TK_SEMICOLON, KW_CREATE, KW_INSERT, KW_UPDATE,
                    KW_DELETE, KW_MERGE))
            return false;
    }
    return KIND_IN(token_kind(tokens, statement.first), KW_SELECT, KW_WITH, KW_FROM, TK_LPAREN);
}

static void mention_guess(Resolver *r, TokenRange path, Role role, bool is_query) {
    bool is_dotted = str_has_any(path_text(r->scratch, r->tokens, path), ".");
    bool is_target = role.is_object && role.use == USE_UNKNOWN && !is_query;
    if (token_kind(r->tokens, path.end) == TK_LPAREN && !is_target && is_dotted) {
        mention_path(r, path, OBJECT_ROUTINE, USE_READ, MENTION_DOUBTFUL);
    }
    /* A lone word is most often a column or a keyword, so it gets the weakest use. */
    bool is_read = is_query || (!role.is_object && !is_dotted);
    bool is_sure = is_target && (is_dotted || role.kind == OBJECT_DATASET);
    mention_path(r, path, role.kind, is_read ? USE_READ : role.use, is_sure ? 0 : MENTION_DOUBTFUL);
}

static bool has_dashed_project(const Tokens *tokens, TokenRange path) {
    size_t dots = 0;
    for (uint32_t at = path.first; at < path.end; at++)
        dots += str_has_any(token_text(tokens, at), ".");
    return dots >= 2;
}

void resolve_unparsed(Resolver *r, const Statement *statement) {
    const Tokens *tokens = r->tokens;
    TokenRange all = statement->range;
    bool is_query = is_lone_query(tokens, all);
    unsigned flags = r->flags;
    r->flags |= MENTION_PINNED | MENTION_UNPARSED;
    for (uint32_t at = all.first, scanned = at; at < all.end; at++) {
        TokenKind kind = token_kind(tokens, at);
        r->effects->calls_error |= kind == KW_ERROR;
        if (kind == TK_SYSTEM_VARIABLE && token_kind(tokens, all.first) == KW_SET)
            r->session.dataset_unknown = r->session.project_unknown = true;
        if (!kind_is_identifier(kind) || kind_before(tokens, all, at, 1) == TK_DOT) continue;
        Role role = role_at(tokens, all, at);
        TokenRange plain = scan_path(tokens, at, all.end, false);
        TokenRange dashed = at < scanned ? plain : scan_path(tokens, at, all.end, true);
        if (dashed.end > scanned) scanned = dashed.end;
        /* a-b.c.d is a path, or else a subtraction: both readings count. */
        if (dashed.end > plain.end && (role.is_object || has_dashed_project(tokens, dashed)))
            mention_guess(r, dashed, role, is_query);
        if (dashed.end == plain.end || !role.is_object) mention_guess(r, plain, role, is_query);
    }
    r->flags = flags;
}
