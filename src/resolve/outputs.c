#include "resolve/outputs.h"

static const Pipe *last_pipe_to_change_columns(const Query *query) {
    for (uint32_t i = query->pipes.count; i > 0; i--) {
        if (query->pipes.items[i - 1].kind != PIPE_KEEPS_COLUMNS) return &query->pipes.items[i - 1];
    }
    return NULL;
}

QueryOutput query_output(Arena *arena, const Query *query) {
    QueryOutput output = {0};
    for (;; query = query->terms.items[0].parenthesized) {
        const Pipe *pipe = last_pipe_to_change_columns(query);
        if (pipe) {
            if (pipe->kind == PIPE_SELECT) output.list = &pipe->list;
            VEC_PUSH(arena, &output.later_clauses, (TokenRange){pipe->range.end, query->range.end});
            return output;
        }
        VEC_PUSH(arena, &output.later_clauses, query->tail);
        output.matches_by_name |= query->matches_by_name;
        /* Under an alias, later operators can reach the columns as fields, or all at once. */
        if (query->terms.items[0].alias) return output;
        const Select *select = query->terms.items[0].select;
        if (!select) continue;
        if (select->list.items.count) output.list = &select->list;
        VEC_PUSH(arena, &output.later_clauses, select->alias_scope);
        return output;
    }
}

uint32_t item_name_token(SelectItem item) {
    if (item.alias) return item.alias;
    const Expr *value = without_parens(item.value);
    return value->kind == EXPR_PATH || value->kind == EXPR_FIELD ? value->range.end - 1 : 0;
}
