/* The proof that a MERGE is the one that Dataform writes for an incremental with a uniqueKey. */
#include "base/buf.h"
#include "base/map.h"
#include "plan/planner.h"

/* What the obligations met so far have established. Columns are the tokens that name them. */
typedef struct {
    const Planner *planner;
    const Statement *statement;
    Str target, source; /* their aliases */
    const MergeClause *update, *insert;
    IndexVec keys, outputs;
    Map updated;
} Proof;

static Str name_at(const Proof *proof, uint32_t token) { return name_of(proof->planner, token); }

static bool same_name(const Proof *proof, uint32_t a, uint32_t b) {
    return a && b && str_equal_fold(name_at(proof, a), name_at(proof, b));
}

/* The column in `alias.column`, or 0. */
static uint32_t column_of(const Proof *proof, const Expr *expr, Str alias) {
    expr = without_parens(expr);
    bool matches = expr->kind == EXPR_PATH && range_length(expr->range) == 3 &&
                   str_equal_fold(name_at(proof, expr->range.first), alias);
    return matches ? expr->range.first + 2 : 0;
}

/* The same, where only that table is in scope and so a bare column will do. */
static uint32_t column_in(const Proof *proof, const Expr *expr, Str alias) {
    expr = without_parens(expr);
    if (expr->kind != EXPR_PATH || range_length(expr->range) != 1)
        return column_of(proof, expr, alias);
    return str_equal_fold(name_at(proof, expr->range.first), alias) ? 0 : expr->range.first;
}

static Refusal check_target(Proof *proof) {
    return check_target_can_be_named(proof->planner, proof->statement);
}

static Refusal check_source_is_aliased_subquery(Proof *proof) {
    const Statement *statement = proof->statement;
    const FromItem *from = statement->from;
    uint32_t on = statement->merge->condition->range.first - 1;
    if (from->kind != FROM_SUBQUERY || from->has_operator || from->alias != on - 1 ||
        from->alias > from->query->range.end + 2) {
        return (Refusal){"the source is not an aliased subquery", on};
    }
    proof->source = name_at(proof, from->alias);
    proof->target = statement->target_alias
                        ? name_at(proof, statement->target_alias)
                        : mention_written_parts(action_target(proof->planner->action)).name;
    return str_equal_fold(proof->source, proof->target)
               ? (Refusal){"the source and the target have the same alias", from->alias}
               : PROVEN;
}

static uint32_t key_of(const Proof *proof, const Expr *term) {
    if (!is_equality(term)) return 0;
    const Expr *left = term->operands.first, *right = term->operands.last;
    bool target_is_left = column_of(proof, left, proof->target);
    uint32_t key = column_of(proof, target_is_left ? left : right, proof->target);
    return same_name(proof, key, column_of(proof, target_is_left ? right : left, proof->source))
               ? key
               : 0;
}

static Refusal check_on_equates_keys(Proof *proof) {
    Arena *scratch = proof->planner->scratch;
    Map seen = {.arena = scratch, .ignores_case = true};
    ExprVec terms = conjuncts_of(scratch, proof->statement->merge->condition);
    for (uint32_t i = 0; i < terms.count; i++) {
        const Expr *term = terms.items[i];
        uint32_t key = key_of(proof, term);
        if (!key)
            return (Refusal){
                "ON is not a conjunction of same-named target.key = source.key equalities",
                term->range.first};
        if (map_count(&seen, name_at(proof, key)) == 1) VEC_PUSH(scratch, &proof->keys, key);
    }
    return PROVEN;
}

static Refusal check_clauses_are_update_and_insert(Proof *proof) {
    const Merge *merge = proof->statement->merge;
    for (const MergeClause *clause = merge->clauses.items;
         clause < merge->clauses.items + merge->clauses.count; clause++) {
        if (clause->condition)
            return (Refusal){"a WHEN clause has a condition", clause->first_token};
        if (clause->when == WHEN_MATCHED && clause->action == KW_UPDATE && !proof->update)
            proof->update = clause;
        else if (clause->when == WHEN_NOT_MATCHED_BY_TARGET && clause->action == KW_INSERT &&
                 !proof->insert)
            proof->insert = clause;
        else
            return (Refusal){"it has a clause besides one WHEN MATCHED THEN UPDATE and one WHEN "
                             "NOT MATCHED THEN INSERT",
                             clause->first_token};
    }
    if (!proof->update)
        return (Refusal){"it has no WHEN MATCHED THEN UPDATE clause",
                         proof->statement->range.first};
    return proof->insert ? PROVEN
                         : (Refusal){"it has no WHEN NOT MATCHED THEN INSERT clause",
                                     proof->statement->range.first};
}

static Refusal check_update_copies_columns(Proof *proof) {
    for (uint32_t i = 0; i < proof->update->assignments.count; i++) {
        Assignment assignment = proof->update->assignments.items[i];
        uint32_t column = column_in(proof, assignment.column, proof->target);
        if (!same_name(proof, column, column_of(proof, assignment.value, proof->source))) {
            return (Refusal){
                "UPDATE SET has an expression that is not a same-named column = source.column",
                assignment.column->range.first};
        }
        if (map_count(&proof->updated, name_at(proof, column)) > 1)
            return (Refusal){"UPDATE SET assigns a column twice", column};
    }
    return PROVEN;
}

/* Dataform updates every column, keys too, so the MERGE must already do so. */
static Refusal check_keys_are_updated(Proof *proof) {
    for (uint32_t i = 0; i < proof->keys.count; i++) {
        Str key = name_at(proof, proof->keys.items[i]);
        if (!map_has(&proof->updated, key))
            return refuse(proof->planner, proof->update->first_token,
                          "UPDATE SET omits the key column %.*s", STR_ARG(key));
    }
    return PROVEN;
}

static Refusal check_insert_copies_columns(Proof *proof) {
    const Insert *insert = &proof->insert->insert;
    uint32_t first = proof->insert->first_token;
    if (!insert->values)
        return (Refusal){"INSERT ROW depends on the order of the table's columns", first};
    if (!insert->columns.count) return (Refusal){"INSERT has no column list", first};
    const Expr *value = insert->values->operands.first;
    uint32_t copied = 0;
    for (; value && copied < insert->columns.count; value = value->next, copied++) {
        if (!same_name(proof, insert->columns.items[copied].name,
                       column_in(proof, value, proof->source)))
            break;
    }
    return !value && copied == insert->columns.count
               ? PROVEN
               : (Refusal){"the INSERT values are not the same-named source columns", first};
}

static Refusal check_outputs_are_known(Proof *proof) {
    Refusal why =
        derive_column_names(proof->planner, proof->statement->from->query, &proof->outputs);
    return why.reason ? refuse(proof->planner, why.token,
                               "the source's output columns cannot be derived, as %s", why.reason)
                      : PROVEN;
}

static Refusal check_outputs_are_what_is_written(Proof *proof) {
    ColumnVec inserted = proof->insert->insert.columns;
    uint32_t first = proof->statement->from->query->range.first;
    bool are_updated = proof->outputs.count == proof->updated.count,
         are_inserted = proof->outputs.count == inserted.count;
    for (uint32_t i = 0; i < proof->outputs.count; i++) {
        are_updated =
            are_updated && map_has(&proof->updated, name_at(proof, proof->outputs.items[i]));
        are_inserted =
            are_inserted && same_name(proof, proof->outputs.items[i], inserted.items[i].name);
    }
    if (!are_updated)
        return (Refusal){"the source's output columns are not exactly the key and updated columns",
                         first};
    return are_inserted
               ? PROVEN
               : (Refusal){
                     "the source's output columns are not the INSERT columns in the same order",
                     first};
}

/* Dataform writes keys and source columns without backticks. */
static Refusal check_names_are_simple(Proof *proof) {
    for (uint32_t i = 0; i < proof->outputs.count; i++) {
        Str name = name_at(proof, proof->outputs.items[i]);
        if (str_is_identifier(name) &&
            kind_is_identifier(keyword_lookup(proof->planner->keywords, name)))
            continue;
        return refuse(proof->planner, proof->outputs.items[i],
                      "the column %.*s is not a simple, unreserved identifier", STR_ARG(name));
    }
    return PROVEN;
}

/* Each may rely on those before it. */
static Refusal (*const OBLIGATIONS[])(Proof *) = {
    check_target,
    check_source_is_aliased_subquery,
    check_on_equates_keys,
    check_clauses_are_update_and_insert,
    check_update_copies_columns,
    check_keys_are_updated,
    check_insert_copies_columns,
    check_outputs_are_known,
    check_outputs_are_what_is_written,
    check_names_are_simple,
};

static Candidate *incremental_from(const Proof *proof) {
    const Planner *planner = proof->planner;
    Candidate *candidate =
        candidate_new(planner, ACTION_INCREMENTAL, proof->statement->from->query);
    candidate->is_merge = true;
    StrVec *keys = &candidate->config.unique_key;
    for (uint32_t i = 0; i < proof->keys.count; i++)
        VEC_PUSH(planner->keep, keys, name_at(proof, proof->keys.items[i]));
    uint32_t first = proof->statement->range.first;
    add_note(planner, &candidate->notes, DIAG_MERGE_INCREMENTAL, first,
             "%s is now an incremental table whose unique key is %s.", target_text(planner),
             str_list(planner->scratch, *keys, UINT32_MAX).ptr);
    add_note(planner, &candidate->notes, DIAG_TARGET_SCHEMA_REQUIRED, first,
             "Dataform merges every column that %s has when it runs. Before the first run, check "
             "that these are exactly the query's columns.",
             target_text(planner));
    return candidate;
}

void plan_merge(const Planner *planner, const Statement *statement) {
    if (planner->options->merge_strategy != STRATEGY_TYPED) return;
    Proof proof = {.planner = planner,
                   .statement = statement,
                   .updated = {.arena = planner->scratch, .ignores_case = true}};
    Refusal why = PROVEN;
    for (size_t i = 0; i < COUNT_OF(OBLIGATIONS) && !why.reason; i++) why = OBLIGATIONS[i](&proof);
    if (why.reason) keep_verbatim(planner, DIAG_MERGE_FALLBACK, why);
    else planner->action->typed = incremental_from(&proof);
}
