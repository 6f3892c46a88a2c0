#include "project/model/project.h"

#include "base/utf8.h"
#include "project/model/repeated_remarks.h"

Totals project_totals(const Project *project) {
    Totals totals = {0};
    for (uint32_t i = 0; i < project->files.count; i++) {
        const InputFile *file = &project->files.items[i];
        if (is_failure_to_report(file)) totals.failures++;
        if (file->is_copy) continue;

        totals.files++;
        totals.bytes += file->bytes.len;
        totals.statements += file->statements;
        totals.unparsed += file->unparsed;
    }

    for (uint32_t i = 0; i < project->actions.count; i++) {
        const Action *action = project->actions.items[i];
        totals.actions[action_type(action)]++;
        if (action->restraints.hold) totals.held++;
    }
    totals.actions[ACTION_DECLARATION] += project->gathered;
    return totals;
}

Project project_of_part(const Project *project, const Part *part) {
    Project own = *project;
    own.actions = part->actions;
    own.variables = part->variables;
    own.run_values = part->run_values;
    own.relocates = part->relocates;
    own.includes = part->includes;
    return own;
}

/* Sources lie in one array, and so do the diagnostics, whose first order breaks ties. */
static int compare_places(const void *left, const void *right) {
    const Diagnostic *a = *(const Diagnostic *const *)left;
    const Diagnostic *b = *(const Diagnostic *const *)right;
    if (a->source != b->source) {
        if (!a->source) return 1;
        if (!b->source) return -1;
        return a->source < b->source ? -1 : 1;
    }

    if (a->offset != b->offset) return compare_numbers(a->offset, b->offset);
    if (a == b) return 0;
    return a < b ? -1 : 1;
}

static void filter_warnings(Project *project, const Options *options) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < project->warnings.count; i++) {
        WarningTreatment treatment = treatment_of_warning(&project->warnings.items[i], options);
        if (treatment == WARNING_FATAL) project->fatal_warnings++;
        if (treatment == WARNING_IGNORED) continue;

        project->warnings.items[kept] = project->warnings.items[i];
        project->repeats[kept] = project->repeats[i];
        kept++;
    }
    project->ignored_warnings = project->warnings.count - kept;
    project->warnings.count = kept;
}

static void sort_warnings(Project *project, Arena *arena) {
    uint32_t count = project->warnings.count;
    const Diagnostic **order = ARENA_ARRAY(arena, const Diagnostic *, count);
    for (uint32_t i = 0; i < count; i++) order[i] = &project->warnings.items[i];
    stable_sort((void *)order, count, sizeof *order, compare_places);

    Diagnostic *sorted = ARENA_ARRAY(arena, Diagnostic, count);
    for (uint32_t i = 0; i < count; i++) sorted[i] = *order[i];
    project->warnings = (DiagnosticVec){sorted, count, count};
}

static void place_warnings(Project *project, Arena *arena) {
    PositionCache cache = {0};
    project->positions = ARENA_ARRAY(arena, Position, project->warnings.count);
    for (uint32_t i = 0; i < project->warnings.count; i++) {
        Diagnostic *warning = &project->warnings.items[i];
        warning->message = utf8_printable(arena, template_display(arena, warning->message));
        if (warning->source)
            project->positions[i] =
                source_position_cached(&cache, warning->source, warning->offset);
    }
}

typedef struct {
    Str path;
    Action *action;
} ActionByPath;

/* The paths are copied out first, as a comparison would else reach into two large records. */
static void sort_by_path(ActionVec actions, Arena *arena) {
    ActionByPath *paths = ARENA_ARRAY(arena, ActionByPath, actions.count);
    for (uint32_t i = 0; i < actions.count; i++)
        paths[i] = (ActionByPath){actions.items[i]->path, actions.items[i]};
    stable_sort(paths, actions.count, sizeof *paths, str_compare_items);
    for (uint32_t i = 0; i < actions.count; i++) actions.items[i] = paths[i].action;
}

void project_finish(Project *project, const Options *options, Arena *arena) {
    sort_by_path(project->actions, arena);

    /* Gathered declarations have no path, so they have sorted first. */
    while (project->actions.count && !project->actions.items[0]->path.len) {
        project->actions.items++;
        project->actions.count--;
        project->gathered++;
    }

    merge_repeated_failures(project, arena);
    sort_warnings(project, arena);
    merge_repeated_warnings(project, arena);
    filter_warnings(project, options);
    place_warnings(project, arena);
}
