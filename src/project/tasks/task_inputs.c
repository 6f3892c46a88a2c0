#include "project/tasks/task_inputs.h"

#include "base/map.h"
#include "base/suggest.h"
#include "project/files/file_order.h"
#include "project/files/spelling.h"
#include "project/files/walk.h"
#include "project/tasks/task_questions.h"

#include <stddef.h>

/* ---- The project's defaults ---- */

/* The commonest value of this field of JobSettings among the SQL tasks, or else an empty string. */
static Str usual_value(const TaskFile *tasks, size_t offset, bool *is_always_given, Arena *arena) {
    Map counts = {.arena = arena};
    Str usual = STR("");
    uint32_t most = 0;
    *is_always_given = true;

    for (uint32_t i = 0; i < tasks->in_order.count; i++) {
        const Task *task = tasks->in_order.items[i];
        Str value = *(const Str *)((const char *)&task->job + offset);
        if (!task->sql.len) continue;
        if (!value.len) *is_always_given = false;

        uint32_t count = value.len ? map_count(&counts, value) : 0;
        if (count <= most) continue;
        most = count;
        usual = value;
    }
    return usual;
}

void take_defaults_from_tasks(Options *options, const TaskFile *tasks, bool has_location,
                              Arena *arena) {
    /* A task that gives no project ran in one that is not known, which may be another. */
    bool is_always_given;
    Str project =
        usual_value(tasks, offsetof(JobSettings, default_project), &is_always_given, arena);
    if (!options->defaults.project.len && is_always_given) {
        options->defaults.project = project;
        options->dataform_project = project;
    }

    Str dataset =
        usual_value(tasks, offsetof(JobSettings, default_dataset), &is_always_given, arena);
    if (!options->defaults.dataset.len)
        options->defaults.dataset = name_parts_split(dataset, OBJECT_DATASET).dataset;

    Str location = usual_value(tasks, offsetof(JobSettings, location), &is_always_given, arena);
    if (location.len && !has_location) {
        options->default_location = location;
        option_mask_add(&options->given, OPT_DEFAULT_LOCATION);
    }
}

/* ---- Finding the files ---- */

static Map index_files(const Project *project, Arena *arena) {
    Map numbers = {.arena = arena};
    for (uint32_t i = 0; i < project->files.count; i++)
        *map_slot(&numbers, project->files.items[i].name) = i;
    return numbers;
}

static bool stays_in_folder(Str path) {
    if (path_is_absolute(path)) return false;
    while (path.len) {
        if (str_equal(str_cut(&path, '/'), STR(".."))) return false;
    }
    return true;
}

static bool add_unlisted_file(Project *project, Str name, Spellings *spellings, Arena *arena) {
    for (uint32_t i = 0; i < project->folders.count && stays_in_folder(name); i++) {
        Str folder = project->folders.items[i];
        if (status_as_spelt(spellings, folder, name).kind != ENTRY_FILE) continue;

        add_input_under(project, name, path_join(arena, folder, name), arena);
        return true;
    }
    return false;
}

static Str missing_file(const Project *project, const Task *task, Arena *arena) {
    Suggestion nearest = {.given = task->sql};
    for (uint32_t i = 0; i < project->files.count; i++)
        suggestion_offer(&nearest, project->files.items[i].source.path);

    Str problem = str_format(arena, "%s:%u: the input has no file %s", project->tasks.path.ptr,
                             task->sql_line, task->sql.ptr);
    if (!project->folders.count)
        return str_format(arena, "%s; convert the folder that the paths of the tasks start at",
                          problem.ptr);
    if (!nearest.best.len) return problem;
    return str_format(arena, "%s; did you mean '%s'?", problem.ptr, nearest.best.ptr);
}

Str add_files_of_tasks(Project *project, Arena *arena) {
    Map numbers = index_files(project, arena);
    Spellings spellings = spellings_start(arena);
    for (uint32_t i = 0; i < project->tasks.in_order.count; i++) {
        Task *task = project->tasks.in_order.items[i];
        if (!task->sql.len) continue;

        Str name = with_plain_slashes(arena, task->sql);
        if (!map_has(&numbers, name)) {
            if (!add_unlisted_file(project, name, &spellings, arena))
                return missing_file(project, task, arena);
            *map_slot(&numbers, name) = project->files.count - 1;
        }
        task->sql = name;
    }
    return STR("");
}

/* ---- A file for each task ---- */

static unsigned select_as_of(TaskWrite write) {
    switch (write) {
    case WRITE_STATEMENT: return SELECT_AS_OPERATIONS;
    case WRITE_REPLACE: return SELECT_AS_TABLE;
    case WRITE_REPLACE_PARTITION: return SELECT_AS_PARTITION;
    case WRITE_VIEW: return SELECT_AS_VIEW;
    case WRITE_CHECK:
    case WRITE_VALUE_CHECK: return SELECT_AS_CHECK;
    case WRITE_APPEND:
    case WRITE_REPLACE_ROWS:
    case WRITE_FILL_EMPTY: break;
    }
    return SELECT_AS_APPEND;
}

static void take_from_pipeline(Options *options, const Pipeline *pipeline, Arena *arena) {
    options->schedule = pipeline->schedule.len ? pipeline->schedule : STR(ON_DEMAND);
    options->timezone = pipeline->timezone;
    if (pipeline->clock != CLOCK_UNSET) options->clock = pipeline->clock;
    if (pipeline->is_paused) options->disabled = true;

    StrVec tags = {0};
    VEC_PUSH(arena, &tags, pipeline->name);
    for (uint32_t i = 0; i < options->tags.count; i++) {
        if (!str_equal(options->tags.items[i], pipeline->name))
            VEC_PUSH(arena, &tags, options->tags.items[i]);
    }
    options->tags = tags;
}

/* A task file spells its values as Jinja does, and so does SQL that Airflow ran. */
static bool needs_jinja(const Options *options, const Task *task) {
    bool is_airflow = options->clock == CLOCK_AIRFLOW_2 || options->clock == CLOCK_AIRFLOW_3;
    return is_airflow || task->job.vars.count || task->job.params.count;
}

/* What a task says is a fact, so it outranks every setting. They supply the rest. */
static const Options *options_of_task(const Options *of_file, const Task *task, Arena *arena) {
    Options *options = arena_copy(arena, of_file, sizeof *options);
    options->task = task;
    take_from_pipeline(options, task->pipeline, arena);

    options->select_as = select_as_of(task->write);
    options->select_target = STR("");
    options->destination = task->destinations.count ? task->destinations.items[0] : STR("");
    if (task->partition_by.len) options->partition_by = task->partition_by;
    if (!options->partition_by.len && task_writes_partition(task))
        options->partition_by = options->partition_column;
    if (task->cluster_by.count) options->cluster_by = task->cluster_by;
    if (task->job.default_project.len) options->defaults.project = task->job.default_project;

    if (needs_jinja(options, task))
        options->placeholders =
            syntaxes_with(arena, options->placeholders, named_syntax(SYNTAX_JINJA));
    return options;
}

static InputFile file_for_task(const InputFile *file, const Task *task, Arena *arena) {
    InputFile copy = *file;
    copy.options = options_of_task(file->options, task, arena);
    copy.steps = (StepPlaceVec){0};
    copy.is_known_to_repeat = true;
    copy.has_stated_destination = true;
    copy.has_confirmed_destination = true;

    /* The task answers the others. */
    copy.questions = (QuestionVec){0};
    for (uint32_t i = 0; i < file->questions.count; i++) {
        if (task_leaves_open(task, file->questions.items[i]->kind))
            VEC_PUSH(arena, &copy.questions, file->questions.items[i]);
    }
    return copy;
}

void give_files_to_tasks(Project *project, const Options *options, Arena *arena) {
    const Project before = *project;
    Map numbers = index_files(project, arena);
    bool *is_run = ARENA_ARRAY(arena, bool, before.files.count);
    TaskVec tasks = project->tasks.in_order;

    project->files = (InputFileVec){0};
    project->file_of_task = ARENA_ARRAY(arena, uint32_t, tasks.count);
    for (uint32_t i = 0; i < tasks.count; i++) {
        /* The settings may have excluded its file. */
        uint32_t file = tasks.items[i]->sql.len ? map_get(&numbers, tasks.items[i]->sql) : NO_INDEX;
        project->file_of_task[i] = file == NO_INDEX ? NO_INDEX : project->files.count;
        if (file == NO_INDEX) continue;

        VEC_PUSH(arena, &project->files,
                 file_for_task(&before.files.items[file], tasks.items[i], arena));
        VEC_LAST(&project->files).is_copy = is_run[file];
        is_run[file] = true;
    }

    for (uint32_t i = 0; i < before.files.count; i++) {
        if (!is_run[i])
            VEC_PUSH(arena, &project->files_left_out, before.files.items[i].source.path);
    }
    add_task_questions(project, options, arena);
}
