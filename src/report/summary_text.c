#include "report/summary_text.h"

#include "base/map.h"
#include "base/utf8.h"
#include "report/cause_text.h"

/* How much of each kind goes on one screen. */
enum { MOST_EXAMPLES = 2, MOST_CODES = 6, MOST_NOTES = 3, MOST_NOTICES = 4 };
enum { MOST_QUESTIONS = 10, MOST_PROPOSALS = 3, MOST_PARTS = 6, MOST_OTHER_PLACES = 3 };
enum { MOST_CAUSES_OF_A_CODE = 3, MOST_CAUSE_LINES = 8, MOST_SUBJECT_BYTES = 160 };

typedef struct {
    const DiagnosticInfo *info;
    uint32_t count;
    CauseVec causes; /* the largest first; none for a note, unless the summary is verbose */
} CodeCount;

typedef struct {
    Terminal out;
    const Project *project;
    const Options *options;
    Totals totals;
    CauseVec causes;
    CodeCount codes[DIAG_CODE_COUNT]; /* the most pressing first */
    uint32_t used_codes;
    uint32_t pressing_codes; /* those of them that are more than notes */
} Summary;

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static uint32_t at_most(uint32_t count, uint32_t most) { return count < most ? count : most; }

static int compare_urgency(const void *left, const void *right) {
    const CodeCount *a = left;
    const CodeCount *b = right;
    if (a->info->severity != b->info->severity)
        return compare_numbers(b->info->severity, a->info->severity);
    if (a->count != b->count) return compare_numbers(b->count, a->count);
    return strcmp(a->info->name, b->info->name);
}

static void count_codes(Summary *summary) {
    CodeCount by_code[DIAG_CODE_COUNT] = {0};
    for (uint32_t i = 0; i < summary->project->warnings.count; i++) {
        DiagnosticCode code = summary->project->warnings.items[i].code;
        by_code[code].info = diagnostic_info(code);
        by_code[code].count++;
    }

    for (uint32_t i = 0; i < summary->causes.count; i++) {
        Cause cause = summary->causes.items[i];
        DiagnosticCode code = summary->project->warnings.items[cause.members.items[0]].code;
        VEC_PUSH(summary->out.text.arena, &by_code[code].causes, cause);
    }

    for (DiagnosticCode code = 0; code < DIAG_CODE_COUNT; code++) {
        if (!by_code[code].count) continue;
        VEC_SORT(&by_code[code].causes, compare_causes_by_count);
        summary->codes[summary->used_codes++] = by_code[code];
        if (by_code[code].info->severity > SEVERITY_NOTE) summary->pressing_codes++;
    }
    stable_sort(summary->codes, summary->used_codes, sizeof *summary->codes, compare_urgency);
}

/* They lead, even under --quiet, as they are why the command fails. */
static void add_questions(Summary *summary) {
    QuestionVec questions = summary->project->questions;
    Buf *text = &summary->out.text;
    uint32_t shown =
        summary->options->verbose ? questions.count : at_most(questions.count, MOST_QUESTIONS);
    for (uint32_t i = 0; i < shown; i++) {
        const Question *question = questions.items[i];
        add_painted(&summary->out, PAINT_ERROR, "Question %u:", i + 1);
        add_painted(&summary->out, PAINT_STRONG, " %s", question->ask.ptr);
        buf_add_format(text, "\n  evidence: %s\n", question->evidence.ptr);
        if (question->proposal.len)
            buf_add_format(text, "  proposal: %s\n", question->proposal.ptr);
        buf_add_format(text, "  answer:   %s\n", question->how_to_answer.ptr);
        buf_add_format(text, "  holds:    %u action%s, from %s:%u", question->held.count,
                       plural(question->held.count), question->source->path.ptr,
                       source_line(question->source, question->offset));

        Str task = task_name_of(question->source);
        if (task.len) buf_add_format(text, " in task %s", task.ptr);
        buf_add_char(text, '\n');
    }
    if (shown < questions.count)
        buf_add_format(text, "and %u more, which -v lists\n", questions.count - shown);
}

/* Whatever fails the run is always shown whole. */
static void add_warnings(Summary *summary) {
    const Project *project = summary->project;
    bool shows_all = summary->options->verbose && !summary->options->quiet;
    if (shows_all || project->fatal_warnings) {
        for (uint32_t i = 0; i < summary->causes.count; i++) {
            const Cause *cause = &summary->causes.items[i];
            bool is_fatal = add_fatal_warnings(&summary->out, project, summary->options, cause);
            if (shows_all && !is_fatal)
                add_cause_of_warnings(&summary->out, project, cause, MOST_OTHER_PLACES);
        }
        return;
    }

    /* Examples would draw the eye from a failure or a question. */
    if (summary->options->quiet || summary->totals.failures || project->questions.count) return;
    for (uint32_t i = 0; i < at_most(summary->pressing_codes, MOST_EXAMPLES); i++) {
        const Cause *largest = &summary->codes[i].causes.items[0];
        add_remark(&summary->out, remark_of_warning(project, largest->members.items[0]));
    }
}

static void add_action_counts(Summary *summary) {
    static const ActionType types[] = {ACTION_TABLE,     ACTION_VIEW,        ACTION_INCREMENTAL,
                                       ACTION_ASSERTION, ACTION_DECLARATION, ACTION_OPERATIONS};
    Arena *arena = summary->out.text.arena;
    StrVec counts = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t count = summary->totals.actions[types[i]];
        if (count)
            VEC_PUSH(arena, &counts,
                     str_format(arena, "%zu %s", count, action_type_name(types[i])));
    }
    if (counts.count)
        buf_add_format(&summary->out.text, "  actions: %s\n",
                       str_list(arena, counts, counts.count).ptr);
}

static void add_task_counts(Summary *summary) {
    const Project *project = summary->project;
    Buf *text = &summary->out.text;
    uint32_t pipelines = project->tasks.pipelines.count;
    uint32_t paused = 0;
    for (uint32_t i = 0; i < pipelines; i++) {
        if (project->tasks.pipelines.items[i]->is_paused) paused++;
    }

    buf_add_format(text, "  tasks:   %u in %u pipeline%s", project->tasks.in_order.count, pipelines,
                   plural(pipelines));
    if (paused) buf_add_format(text, " (%u paused)", paused);
    buf_add_format(text, "; %u with SQL", project->files.count);

    uint32_t left_out = project->files_left_out.count;
    if (left_out)
        buf_add_format(text, "; %u file%s that no task runs left out", left_out, plural(left_out));
    buf_add_char(text, '\n');
}

/* Even under --quiet where no DAG keeps it, as nothing else would then say that there is an order.
 */
static void add_order_of_parts(Summary *summary) {
    const Project *project = summary->project;
    bool needs_order = project->crossings.count && !project->tasks.path.len;
    if (!project->parts.count || (summary->options->quiet && !needs_order)) return;

    Arena *arena = summary->out.text.arena;
    Buf *text = &summary->out.text;
    uint32_t count = project->parts.count;
    buf_add_format(text, "%u project%s", count, plural(count));
    if (project->crossings.count)
        buf_add_format(text, ", with %u order%s between them", project->crossings.count,
                       plural(project->crossings.count));
    buf_add_text(text, needs_order ? ". Run them in turn, and stop if one fails:\n" : ":\n");

    for (uint32_t i = 0; i < count; i++) {
        const Part *part = &project->parts.items[i];
        buf_add_format(text, "  %s: %u action%s", part->name.ptr, part->actions.count,
                       plural(part->actions.count));

        StrVec after = {0};
        for (uint32_t a = 0; a < part->after.count; a++)
            VEC_PUSH(arena, &after, project->parts.items[part->after.items[a]].name);
        if (after.count) buf_add_format(text, ", after %s", str_list(arena, after, MOST_PARTS).ptr);
        buf_add_char(text, '\n');
    }
}

static void add_held_counts(Summary *summary) {
    ActionVec actions = summary->project->actions;
    size_t after_failures = 0;
    for (uint32_t i = 0; i < actions.count; i++) {
        const Hold *hold = actions.items[i]->restraints.hold;
        if (hold && !hold->question) after_failures++;
    }

    Buf *text = &summary->out.text;
    buf_add_format(text, "  held:    %zu action%s, written as disabled", summary->totals.held,
                   plural(summary->totals.held));
    if (after_failures)
        buf_add_format(text, "; %zu for want of a file that failed", after_failures);
    buf_add_char(text, '\n');
}

static void add_totals(Summary *summary) {
    const Project *project = summary->project;
    Buf *text = &summary->out.text;
    if (text->len) buf_add_char(text, '\n');
    add_painted(&summary->out, PAINT_STRONG, "Read %zu statement%s in %u file%s",
                summary->totals.statements, plural(summary->totals.statements),
                summary->totals.files, plural(summary->totals.files));
    buf_add_format(text, " (%.1f MB, %.3f s)", (double)summary->totals.bytes / 1e6,
                   project->elapsed_seconds);
    if (summary->totals.failures)
        add_painted(&summary->out, PAINT_ERROR, "; %zu file%s failed", summary->totals.failures,
                    plural(summary->totals.failures));
    buf_add_char(text, '\n');

    if (project->tasks.path.len) add_task_counts(summary);
    else if (!project->files.count)
        buf_add_text(text, "No file matched; --include chooses which are read.\n");
    add_action_counts(summary);
    if (project->refs_rewritten || project->refs_unresolved.count)
        buf_add_format(text, "  refs:    %u rewritten; %u outside table%s left as written\n",
                       project->refs_rewritten, project->refs_unresolved.count,
                       plural(project->refs_unresolved.count));
    if (summary->totals.held) add_held_counts(summary);
    if (project->writes_pinned && !summary->options->relocatable)
        buf_add_format(text, "Writes that a development run leaves out: %u.%s\n",
                       project->writes_pinned,
                       project->pins_own_object ? " See --relocatable." : "");
}

/* On one line. */
static void add_short_counts(Summary *summary, const char *label, uint32_t first, uint32_t end) {
    StrVec items = {0};
    Arena *arena = summary->out.text.arena;
    for (uint32_t i = first; i < end; i++)
        VEC_PUSH(arena, &items,
                 str_format(arena, "%u %s", summary->codes[i].count, summary->codes[i].info->name));
    if (items.count)
        buf_add_format(&summary->out.text, "%s%s\n", label, str_list(arena, items, MOST_NOTES).ptr);
}

/* Those that stand for several places. Gives how many lines it took. */
static uint32_t add_largest_causes(Summary *summary, CauseVec causes, uint32_t most) {
    uint32_t lines = 0;
    for (uint32_t i = 0; i < causes.count && lines < most; i++) {
        const Cause *cause = &causes.items[i];
        if (cause->members.count == 1) break;
        if (!cause->subject.len) continue;

        Str subject = cause->subject;
        bool is_long = subject.len > MOST_SUBJECT_BYTES;
        if (is_long) subject.len = utf8_valid_length(str_slice(subject, 0, MOST_SUBJECT_BYTES));
        buf_add_format(&summary->out.text, "%14u %.*s%s\n", cause->members.count, STR_ARG(subject),
                       is_long ? "..." : "");
        lines++;
    }
    return lines;
}

static void add_code_row(Summary *summary, const CodeCount *code) {
    Buf *text = &summary->out.text;
    buf_add_format(text, "%6u ", code->count);
    add_painted(&summary->out, paint_of(code->info->severity), "%-7s",
                severity_name(code->info->severity));
    buf_add_format(text, " %-23s %s", code->info->name, code->info->meaning);
    if (code->causes.count < code->count)
        buf_add_format(text, " (%u cause%s)", code->causes.count, plural(code->causes.count));
    buf_add_char(text, '\n');
}

static void add_counts_by_code(Summary *summary) {
    uint32_t rows = summary->options->verbose ? summary->used_codes
                                              : at_most(summary->pressing_codes, MOST_CODES);
    uint32_t spare_lines = MOST_CAUSE_LINES;
    for (uint32_t i = 0; i < rows; i++) {
        add_code_row(summary, &summary->codes[i]);
        spare_lines -= add_largest_causes(summary, summary->codes[i].causes,
                                          at_most(spare_lines, MOST_CAUSES_OF_A_CODE));
    }

    if (!summary->options->verbose) {
        add_short_counts(summary, "Also: ", rows, summary->pressing_codes);
        add_short_counts(summary, "Notes: ", summary->pressing_codes, summary->used_codes);
    }
    if (summary->project->ignored_warnings)
        buf_add_format(&summary->out.text, "Ignored: %u\n", summary->project->ignored_warnings);
}

/* A line for each flag, in the order of the first statement that it would convert. */
static void add_advice(Summary *summary) {
    const Project *project = summary->project;
    Arena *arena = summary->out.text.arena;
    Map counts = {.arena = arena};
    StrVec flags = {0};
    for (uint32_t i = 0; i < project->warnings.count; i++) {
        Str flag = str_from(project->warnings.items[i].flag);
        if (!flag.len) continue;

        bool is_new = map_count(&counts, flag) == 1;
        if (is_new) VEC_PUSH(arena, &flags, flag);
    }

    for (uint32_t i = 0; i < flags.count; i++) {
        uint32_t count = map_get(&counts, flags.items[i]);
        buf_add_format(&summary->out.text, "Could convert: %s%u more with %s\n",
                       project->has_untried_advice ? "at least " : "", count, flags.items[i].ptr);
    }
}

/* They hold nothing, so they are not among the project's questions. */
static void add_open_proposals(Summary *summary) {
    Arena *arena = summary->out.text.arena;
    Map seen = {.arena = arena};
    StrVec asked = {0};
    for (uint32_t f = 0; f < summary->project->files.count; f++) {
        QuestionVec questions = summary->project->files.items[f].questions;
        for (uint32_t i = 0; i < questions.count; i++) {
            if (questions.items[i]->kind != QUESTION_CONVERSION) continue;

            bool is_new = map_count(&seen, questions.items[i]->ask) == 1;
            if (is_new) VEC_PUSH(arena, &asked, utf8_printable(arena, questions.items[i]->ask));
        }
    }
    if (!asked.count) return;

    Buf *text = &summary->out.text;
    uint32_t shown = summary->options->verbose ? asked.count : at_most(asked.count, MOST_PROPOSALS);
    for (uint32_t i = 0; i < shown; i++)
        buf_add_format(text, "Proposed: %.*s\n", STR_ARG(asked.items[i]));
    if (shown < asked.count)
        buf_add_format(text, "  and %u more, which -v lists\n", asked.count - shown);
    buf_add_text(text, "  Answer in the settings. Until a yes, that SQL runs as it is.\n");
}

static void add_notices(Summary *summary, StrVec notices) {
    /* A line that counts one more would take as much room as that one. */
    bool shows_all = summary->options->verbose || notices.count <= MOST_NOTICES + 1;
    uint32_t shown = shows_all ? notices.count : MOST_NOTICES;
    for (uint32_t i = 0; i < shown; i++)
        buf_add_format(&summary->out.text, "  %s\n", notices.items[i].ptr);
    if (!shows_all)
        buf_add_format(&summary->out.text, "  and %u more, which -v lists\n",
                       notices.count - MOST_NOTICES);
}

Str summary_text(const Project *project, const Options *options, StrVec notices, bool has_colour,
                 Arena *arena) {
    Summary summary = {.out = {{.arena = arena}, has_colour},
                       .project = project,
                       .options = options,
                       .totals = project_totals(project)};
    bool shows_notes = options->verbose || project->fatal_warnings;
    if (shows_notes || !options->quiet)
        summary.causes =
            causes_of_warnings(project, shows_notes ? SEVERITY_NOTE : SEVERITY_WARNING, arena);
    count_codes(&summary);

    add_questions(&summary);
    add_warnings(&summary);
    add_failures(&summary.out, project, options);
    if (!options->quiet) {
        add_totals(&summary);
        add_counts_by_code(&summary);
        add_advice(&summary);
        add_open_proposals(&summary);
        add_notices(&summary, notices);
    }
    add_order_of_parts(&summary);
    if (project->fatal_warnings)
        add_painted(&summary.out, PAINT_ERROR, "--fail-on names %u of the warnings\n",
                    project->fatal_warnings);
    return buf_str(&summary.out.text);
}
