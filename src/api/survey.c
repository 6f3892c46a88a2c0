/* A survey plans the estate several times: to see its placeholders, then with them to see its
 * names, and then with all that it proposes to see which orders are in doubt. Under a task file,
 * the last of these shows what must be answered there. Then it tries each conversion that has
 * conditions. */
#include "api/convert.h"
#include "api/results.h"
#include "base/formats/yaml_text.h"
#include "base/os/files.h"
#include "base/os/real_path.h"
#include "base/utf8.h"
#include "convert/link/link.h"
#include "init/conversions.h"
#include "init/destinations.h"
#include "init/project_shape.h"
#include "init/reader_hints.h"
#include "init/survey_text.h"
#include "project/tasks/task_questions.h"
#include "project/tasks/usual_task_file.h"

/* An order that is proposed can raise new doubts. Any that are left, a conversion asks about. */
enum { MOST_ROUNDS_OF_ORDER = 6 };

/* This and the next few are false once they have failed the call. */
static bool plan_under(sql2sqlx *conversion, Survey *survey) {
    Arena *keep = &conversion->keep;
    Options no_flags = options_default();
    Options *options = ARENA_NEW(keep, Options);
    *options = settings_under_flags(&survey->settings, &no_flags, keep);
    follow_tasks(conversion, &survey->settings, options);
    survey->options = options;

    if (!find_inputs(conversion, &survey->project, &survey->settings, options)) return false;
    plan_inputs(conversion, &survey->project, options);
    return true;
}

static bool link_under(sql2sqlx *conversion, Survey *survey) {
    if (!plan_under(conversion, survey)) return false;

    announce(conversion, "linking");
    link_project(&survey->project, survey->options, &conversion->keep, &conversion->scratch);
    arena_free(&conversion->scratch);
    return true;
}

static bool take_up_task_file(sql2sqlx *conversion, Options *options) {
    if (options->tasks.len || options->order_file.len) return true;

    StrVec paths = usual_task_files(&conversion->project, &conversion->keep);
    if (paths.count > 1) {
        fail_call(conversion, SQL2SQLX_USAGE_ERROR,
                  str_format(&conversion->keep,
                             "%s and %s are both task files; choose one with --tasks",
                             paths.items[0].ptr, paths.items[1].ptr));
        return false;
    }
    if (!paths.count) return true;

    options->tasks = paths.items[0];
    option_mask_add(&options->given, OPT_TASKS);
    return true;
}

static bool ask_about_destinations(sql2sqlx *conversion, Survey *survey) {
    UnreadQueries unread = survey_destinations(survey);

    /* A query can fall back only twice. */
    bool needs_trial = unread.tried.count > 0;
    while (needs_trial) {
        Survey trial = survey_for_trial(survey);
        ask_about_unread_queries(&trial, &unread);
        if (!plan_under(conversion, &trial)) return false;
        needs_trial = fall_back_where_refused(&unread, &trial.project);
    }
    ask_about_unread_queries(survey, &unread);
    return true;
}

static bool ask_what_ran_the_files(sql2sqlx *conversion, Survey *survey) {
    survey_schedules(survey);
    survey_names(survey);
    if (!ask_about_destinations(conversion, survey)) return false;
    survey_repeats(survey);

    for (int round = 0; round < MOST_ROUNDS_OF_ORDER; round++) {
        if (!link_under(conversion, survey)) return false;
        if (!survey_order(survey)) break;
    }
    return true;
}

static bool ask_what_tasks_leave_open(sql2sqlx *conversion, Survey *survey) {
    survey_names(survey);
    if (!link_under(conversion, survey)) return false;
    survey_variables_of_tasks(survey);
    return true;
}

static bool try_conversions(sql2sqlx *conversion, Survey *survey) {
    for (ConversionKind kind = 0; kind < CONVERSION_KIND_COUNT; kind++) {
        ConversionTrial trial = start_trial(survey, kind);
        while (!trial.is_over) {
            if (!link_under(conversion, &trial.survey)) return false;
            judge_trial(&trial);
        }
        ask_about_trial(survey, &trial);
    }
    return true;
}

/* Where there is a task file, a reader has done its work. */
static ReaderHintVec find_readers(sql2sqlx *conversion) {
    StrVec folders = conversion->project.folders;
    if (conversion->tasks.path.len || !folders.count) return (ReaderHintVec){0};
    return reader_hints(&conversion->scratch, folders.items[0]);
}

static Str readers_text(sql2sqlx *conversion) {
    ReaderHintVec hints = find_readers(conversion);
    Buf text = {.arena = &conversion->keep};
    for (uint32_t i = 0; i < hints.count; i++)
        buf_add_format(&text, "%s:\n  %s\n", hints.items[i].reason.ptr, hints.items[i].command.ptr);
    return str_copy(&conversion->keep, buf_str(&text));
}

/* The SQL may all be inside the scheduler's own files. */
static void refuse_empty_input(sql2sqlx *conversion, const Options *options) {
    Buf problem = {.arena = &conversion->keep};
    buf_add_format(&problem, "no file matches %s; --include chooses which are read",
                   options->include.ptr);

    ReaderHintVec hints = find_readers(conversion);
    if (hints.count)
        buf_add_format(&problem, ". %s: %s", hints.items[0].reason.ptr, hints.items[0].command.ptr);
    fail_call(conversion, SQL2SQLX_USAGE_ERROR, buf_str(&problem));
}

static bool gather_evidence(sql2sqlx *conversion, Survey *survey) {
    if (!take_up_task_file(conversion, &survey->settings.options)) return false;
    if (!read_tasks_and_catalog(conversion, &survey->settings.options)) return false;
    if (!plan_under(conversion, survey)) return false;

    bool has_tasks = conversion->tasks.path.len > 0;
    if (!survey->project.files.count && !has_tasks) {
        refuse_empty_input(conversion, survey->options);
        return false;
    }

    survey_syntaxes(survey);
    if (!plan_under(conversion, survey)) return false;
    survey_totals(survey);
    survey_values(survey);
    bool has_asked = has_tasks ? ask_what_tasks_leave_open(conversion, survey)
                               : ask_what_ran_the_files(conversion, survey);
    return has_asked && try_conversions(conversion, survey);
}

/* ---- What is open in the task file ---- */

/* `project` is linked, or else empty. */
static const sql2sqlx_question *const *publish_task_questions(Arena *arena,
                                                              const Project *project) {
    const sql2sqlx_question **open =
        ARENA_ARRAY(arena, const sql2sqlx_question *, (size_t)project->questions.count + 1);
    if (!project->tasks.path.len) return open;

    size_t count = 0;
    for (uint32_t i = 0; i < project->questions.count; i++) {
        if (!is_for_task_file(project->questions.items[i]->kind)) continue;
        sql2sqlx_question question = public_question(arena, project->questions.items[i]);
        open[count++] = arena_copy(arena, &question, sizeof question);
    }
    return open;
}

/* ---- The settings, and what is open in them ---- */

static sql2sqlx_question question_of_blank(Arena *arena, const Blank *blank) {
    bool is_variable = blank->kind == QUESTION_VARIABLE;
    Str ask = str_format(arena,
                         is_variable ? "Which value did the variable %s have?"
                                     : "Which SQL stands for the parameter @%s?",
                         blank->name.ptr);
    sql2sqlx_question question = public_question(arena, &(Question){blank->kind, .ask = ask});
    question.line = blank->line;
    return question;
}

static void publish_survey(const Call *call) {
    sql2sqlx *conversion = call->conversion;
    Arena *keep = &conversion->keep;
    const Settings *settings = &conversion->surveyed;
    const sql2sqlx_question **open =
        ARENA_ARRAY(keep, const sql2sqlx_question *,
                    (size_t)settings->questions.count + settings->blanks.count + 1);
    conversion->survey.questions = open;
    conversion->survey.settings = settings->text.ptr;
    conversion->survey.tasks = str_copy(keep, conversion->tasks.path).ptr;

    size_t count = 0;
    for (uint32_t i = 0; i < settings->questions.count; i++) {
        const StoredQuestion *stored = &settings->questions.items[i];
        bool is_moot = settings->options.tasks.len && is_for_task_file(stored->question.kind);
        if (!stored->is_open || is_moot) continue;

        sql2sqlx_question question = public_question(keep, &stored->question);
        question.line = stored->answer_line;
        question.how_to_answer = str_format(keep, "yes, or %s", other_answers(keep, stored)).ptr;
        open[count++] = arena_copy(keep, &question, sizeof question);
    }
    for (uint32_t i = 0; i < settings->blanks.count; i++) {
        sql2sqlx_question question = question_of_blank(keep, &settings->blanks.items[i]);
        open[count++] = arena_copy(keep, &question, sizeof question);
    }
    *call->out.survey = arena_copy(keep, &conversion->survey, sizeof conversion->survey);
}

static void adopt_text(const Call *call, Str path, Str text) {
    Settings settings;
    Str problem = settings_parse(&settings, path, text, &call->conversion->keep);
    if (problem.len) {
        fail_call(call->conversion, SQL2SQLX_USAGE_ERROR, problem);
        return;
    }
    call->conversion->surveyed = settings;
    publish_survey(call);
}

/* A flag's path starts at the working folder, and a setting's at the settings file. */
static Str path_for_settings(Arena *arena, Str folder, Str path) {
    if (!path.len) return path;

    Str shared, target;
    int error = existing_real_path(arena, folder.len ? str_copy(arena, folder).ptr : ".", &shared);
    if (!error) error = existing_real_path(arena, path.ptr, &target);
    if (error) return path;

    /* Climb to the folder that both lie under. If that is the root, the whole path reads better. */
    Buf relative = {.arena = arena};
    while (!path_is_top(shared) && !path_is_within(target, shared)) {
        shared = path_folder(shared);
        buf_add_text(&relative, "../");
    }
    if (path_is_top(shared)) return target;

    buf_add(&relative, path_below(target, shared));
    return buf_str(&relative);
}

static void make_survey(const Call *call) {
    sql2sqlx *conversion = call->conversion;
    Arena *keep = &conversion->keep;
    Survey survey = survey_new(&conversion->flags, keep);
    survey.catalog = &conversion->catalog;
    if (!gather_evidence(conversion, &survey)) return;
    survey_project_shape(&survey);

    Options *options = &survey.settings.options;
    Str folder = path_folder(options->output);
    if (!options->output.len && survey.project.folders.count)
        folder = survey.project.folders.items[0];
    options->order_file = path_for_settings(keep, folder, options->order_file);
    options->catalog = path_for_settings(keep, folder, options->catalog);
    options->tasks = path_for_settings(keep, folder, options->tasks);

    conversion->survey =
        (sql2sqlx_survey){.findings = findings_text(&survey).ptr,
                          .task_questions = publish_task_questions(keep, &survey.project),
                          .readers = readers_text(conversion).ptr};
    for (uint32_t i = 0; i < survey.project.files.count; i++) {
        const InputFile *file = &survey.project.files.items[i];
        if (file->logic && file->failure.len && !file->is_copy)
            conversion->survey.files_to_render++;
    }
    adopt_text(call, STR(SQL2SQLX_SETTINGS_NAME), settings_text(&survey));
}

sql2sqlx_status sql2sqlx_make_survey(sql2sqlx *conversion, const sql2sqlx_survey **survey) {
    return run_call((Call){.conversion = conversion, .out.survey = survey}, BEFORE_CONVERTING,
                    make_survey);
}

static void resume_survey(const Call *call) {
    sql2sqlx *conversion = call->conversion;
    Str problem = settings_read(&conversion->surveyed, str_from(call->path), &conversion->keep);
    if (problem.len) {
        fail_call(conversion, SQL2SQLX_USAGE_ERROR, problem);
        return;
    }

    /* Only a conversion shows which of a task file's questions hold anything. */
    Survey survey = {.arena = &conversion->keep, .settings = conversion->surveyed};
    if (survey.settings.options.tasks.len && conversion->project.folders.count) {
        if (!read_tasks_and_catalog(conversion, &survey.settings.options)) return;
        if (!link_under(conversion, &survey)) return;
    }

    conversion->survey =
        (sql2sqlx_survey){.findings = "",
                          .readers = "",
                          .task_questions = publish_task_questions(survey.arena, &survey.project)};
    publish_survey(call);
}

sql2sqlx_status sql2sqlx_resume_survey(sql2sqlx *conversion, const char *path,
                                       const sql2sqlx_survey **survey) {
    return run_call((Call){.conversion = conversion, .path = path, .out.survey = survey},
                    BEFORE_CONVERTING, resume_survey);
}

/* As YAML. Empty if nothing is open on that line. */
static Str answer_value(Arena *arena, const Settings *settings, size_t line, Str answer) {
    for (uint32_t i = 0; i < settings->blanks.count; i++) {
        if (settings->blanks.items[i].line == line) return yaml_quoted(arena, answer);
    }
    for (uint32_t i = 0; i < settings->questions.count; i++) {
        const StoredQuestion *stored = &settings->questions.items[i];
        if (!stored->is_open || stored->answer_line != line) continue;
        bool is_yaml = str_is_identifier(answer) || str_starts_with(answer, STR("{")) ||
                       str_starts_with(answer, STR("["));
        return is_yaml ? answer : yaml_quoted(arena, answer);
    }
    return STR("");
}

static void answer_question(const Call *call) {
    sql2sqlx *conversion = call->conversion;
    const Settings *settings = &conversion->surveyed;
    Str answer = str_from(call->value);
    if (utf8_valid_length(answer) < answer.len || str_has_any(answer, "\r\n")) {
        fail_call(conversion, SQL2SQLX_USAGE_ERROR, STR("an answer is one line of UTF-8 text"));
        return;
    }

    Str value = answer_value(&conversion->keep, settings, call->line, answer);
    if (!value.len) {
        fail_call(conversion, SQL2SQLX_USAGE_ERROR, STR("no question is open on that line"));
        return;
    }
    adopt_text(
        call, settings->path,
        settings_with_answer(&conversion->keep, settings->text, (uint32_t)call->line, value));
}

sql2sqlx_status sql2sqlx_answer(sql2sqlx *conversion, size_t line, const char *answer,
                                const sql2sqlx_survey **survey) {
    Call call = {.conversion = conversion, .value = answer, .line = line, .out.survey = survey};
    return run_call(call, BEFORE_CONVERTING, answer_question);
}

static void save_survey(const Call *call) {
    sql2sqlx *conversion = call->conversion;

    /* A symlink stays, and the file that it leads to is replaced. */
    Str real;
    bool exists = existing_real_path(&conversion->scratch, call->path, &real) == 0;
    int error = file_replace(&conversion->scratch, exists ? real.ptr : call->path,
                             conversion->surveyed.text);
    if (error)
        fail_call(conversion, SQL2SQLX_IO_ERROR,
                  str_format(&conversion->scratch, "cannot write %s: %s", call->path,
                             error_text(&conversion->scratch, error).ptr));
}

sql2sqlx_status sql2sqlx_save_survey(sql2sqlx *conversion, const char *path) {
    return run_call((Call){.conversion = conversion, .path = path}, BEFORE_CONVERTING, save_survey);
}
