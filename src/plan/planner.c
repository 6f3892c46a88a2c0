#include "plan/planner.h"

#include "syntax/spelling.h"

Refusal refuse(const Planner *planner, uint32_t token, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str reason = str_vformat(planner->scratch, format, arguments);
    va_end(arguments);
    return (Refusal){reason.ptr, token};
}

void add_note(const Planner *planner, DiagnosticVec *notes, DiagnosticCode code, uint32_t token,
              const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(planner->keep, format, arguments);
    va_end(arguments);
    VEC_PUSH(
        planner->keep, notes,
        (Diagnostic){code, token_start(planner->tokens, token), planner->tokens->source, message});
}

void keep_verbatim(const Planner *planner, DiagnosticCode code, Refusal why) {
    Action *action = planner->action;
    /* The warning stands on the statement's line, where scripts written for this report expect it.
     */
    uint32_t line = source_line(action->source, token_start(planner->tokens, why.token));
    Str place = line == source_line(action->source, action->offset)
                    ? STR("")
                    : str_format(planner->scratch, " (line %u)", line);
    const char *target = target_text(planner);
    Str message =
        str_format(planner->keep, "%.*s%s%s stays as operations: %s%.*s.", STR_ARG(action->label),
                   *target ? " " : "", target, why.reason, STR_ARG(place));
    VEC_PUSH(planner->keep, &action->verbatim_notes,
             (Diagnostic){code, action->offset, action->source, message});
}

Candidate *candidate_new(const Planner *planner, ActionType type, const Query *query) {
    Candidate *candidate = ARENA_NEW(planner->keep, Candidate);
    candidate->type = type;
    if (query) candidate->body = range_span(planner->tokens, query->range);
    candidate->config.is_protected = type == ACTION_INCREMENTAL && !planner->options->no_protected;
    return candidate;
}

const char *target_text(const Planner *planner) {
    const Mention *target = action_target(planner->action);
    return target ? name_parts_text(planner->scratch, mention_written_parts(target)).ptr : "";
}

Str name_of(const Planner *planner, uint32_t token) {
    return identifier_name(planner->keep, planner->tokens, token);
}

Refusal check_target_can_be_named(const Planner *planner, const Statement *statement) {
    const Mention *target = action_target(planner->action);
    if (target && !mention_is(target, MENTION_PINNED) &&
        dataform_can_name(mention_written_parts(target), false))
        return PROVEN;
    return (Refusal){"Dataform cannot name a table with a decorator, or with a dot, backtick or "
                     "backslash in a part",
                     statement->target.first};
}
