/* Runs the passes. Files are planned, and actions emitted, in parallel; each task writes only to
 * its own file or actions, so the result does not depend on the threads. */
#include "api/conversion.h"
#include "emit/emit.h"
#include "input/file_order.h"
#include "input/walk.h"
#include "link/link.h"
#include "plan/plan.h"
#include "source/decode.h"

#include <time.h>

enum { ACTIONS_PER_TASK = 128 };

typedef struct {
    Project *project;
    const Options *options;
    Str encoding;
    KeywordIndex keywords;
} Passes;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void plan_task(void *context, size_t index, Worker *worker) {
    const Passes *passes = context;
    InputFile *file = &passes->project->files.items[index];
    load_input(file, passes->encoding, &worker->keep);
    if (!file->failure.len) plan_file(file, passes->options, &passes->keywords, worker);
}

static void emit_task(void *context, size_t index, Worker *worker) {
    const Passes *passes = context;
    ActionVec actions = passes->project->actions;
    Buf text = {.arena = &worker->scratch};
    for (size_t i = index * ACTIONS_PER_TASK;
         i < actions.count && i < (index + 1) * ACTIONS_PER_TASK; i++) {
        text.len = 0;
        emit_action(&text, actions.items[i], passes->options, SQL2SQLX_VERSION);
        actions.items[i]->sqlx = str_copy(&worker->keep, buf_str(&text));
    }
}

static void run_parallel(sql2sqlx *conversion, size_t count, PoolTask task, Passes *passes) {
    if (!pool_run(&conversion->pool, count, task, passes)) arena_exhausted(&conversion->keep);
}

/* Gives what is wrong with the options, or an empty string; then the sources are as they were. */
static Str find_inputs(sql2sqlx *conversion, Passes *passes) {
    Arena *keep = &conversion->keep;
    passes->encoding = encoding_lookup(keep, passes->options->encoding);
    if (!passes->encoding.len)
        return str_format(keep, "unknown encoding: '%s'", passes->options->encoding.ptr);
    Project project = conversion->project;
    VEC_MOVE(keep, &project.files);
    for (uint32_t i = 0; i < project.folders.count; i++)
        add_input_folder(&project, project.folders.items[i], passes->options->include, keep);
    Str problem = order_files(&project, passes->options, keep);
    if (!problem.len) conversion->project = project;
    return problem;
}

static void convert(void *argument) {
    sql2sqlx *conversion = ((const Call *)argument)->conversion;
    Project *project = &conversion->project;
    double start = seconds_now();
    Passes passes = {.project = project, .options = &conversion->options};
    Str problem = find_inputs(conversion, &passes);
    if (problem.len) {
        fail_call(conversion, SQL2SQLX_USAGE_ERROR, problem);
        return;
    }
    keyword_index_init(&passes.keywords);
    conversion->pool = pool_create(&conversion->keep, conversion->options.jobs);
    run_parallel(conversion, project->files.count, plan_task, &passes);
    warn_of_unlisted_files(project, passes.options, &conversion->keep);
    link_project(project, passes.options, &conversion->keep, &conversion->scratch);
    arena_free(&conversion->scratch);
    run_parallel(conversion, (project->actions.count + ACTIONS_PER_TASK - 1) / ACTIONS_PER_TASK,
                 emit_task, &passes);
    project_finish(project, &conversion->keep);
    project->elapsed_seconds = seconds_now() - start;
    publish_results(conversion);
    conversion->is_converted = true;
}

sql2sqlx_status sql2sqlx_convert(sql2sqlx *conversion) {
    return run_call((Call){.conversion = conversion}, BEFORE_CONVERTING, convert);
}
