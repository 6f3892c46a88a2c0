/* Private to planning. */
#ifndef SQL2SQLX_PLAN_PLANNER_H
#define SQL2SQLX_PLAN_PLANNER_H

#include "model/action.h"
#include "model/options.h"
#include "syntax/lexer.h"
#include "syntax/tree.h"

/* The action being planned, and what it is planned from. */
typedef struct {
    const Options *options;
    const Tokens *tokens;
    const KeywordIndex *keywords;
    Arena *scratch, *keep;
    PositionCache *positions;
    Action *action;
} Planner;

/* Why a conversion is not provably safe. Zeroed, it is. */
typedef struct {
    const char *reason;
    uint32_t token;
} Refusal;

#define PROVEN ((Refusal){0})

/* ---- planner.c ---- */
Refusal refuse(const Planner *planner, uint32_t token, const char *format, ...) PRINTF_LIKE(3, 4);
/* The one place where a refusal becomes operations. */
void keep_verbatim(const Planner *planner, DiagnosticCode code, Refusal why);
void add_note(const Planner *planner, DiagnosticVec *notes, DiagnosticCode code, uint32_t token,
              const char *format, ...) PRINTF_LIKE(5, 6);
Candidate *candidate_new(const Planner *planner, ActionType type, const Query *query);
/* The target as written, for a message. */
const char *target_text(const Planner *planner);
Str name_of(const Planner *planner, uint32_t token);
Refusal check_target_can_be_named(const Planner *planner, const Statement *statement);

/* ---- One per family of rules ---- */
void plan_statement(const Planner *planner, const Statement *statement);
void plan_create(const Planner *planner, const Statement *statement);
void plan_insert(const Planner *planner, const Statement *statement);
void plan_merge(const Planner *planner, const Statement *statement);

/* ---- metadata.c ---- */
Refusal map_metadata(const Planner *planner, const Create *create, Candidate *candidate);

/* ---- aliases.c ---- */
/* The tokens that name the query's columns, if each has a name of its own. */
Refusal derive_column_names(const Planner *planner, const Query *query, IndexVec *names);
/* Edits that give the query's columns these names. */
Refusal rename_columns(const Planner *planner, const Query *query, ColumnVec columns,
                       Candidate *candidate);

/* ---- script.c ---- */
/* Why the file must stay whole, if it must. */
Refusal check_file_can_split(const Planner *planner, Block file);
void note_script(const Planner *planner, Block file, Refusal why);

/* ---- cautions.c ---- */
bool is_marked_legacy(const Tokens *tokens);
/* Notes that hold inside a script too, for this statement and those nested in it. True if any of
 * them did not parse. */
bool note_cautions(const Planner *planner, const Statement *statement);

#endif
