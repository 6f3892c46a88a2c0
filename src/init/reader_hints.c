#include "init/reader_hints.h"

#include "base/os/real_path.h"
#include "base/os/user_shell.h"
#include "base/utf8.h"
#include "init/schedulers.h"

/* From the working folder, if it is under that. */
static Str shown_path(Arena *arena, Str path) {
    Str here = real_path(arena, STR("."));
    if (str_equal(path, here)) return STR(".");
    return utf8_printable(arena, path_is_within(path, here) ? path_below(path, here) : path);
}

/* Quoted for a shell, if it needs that. */
static const char *shell_word(Arena *arena, Str path) {
    path = shown_path(arena, path);
    if (str_starts_with(path, STR("-"))) path = path_join(arena, STR("."), path);
    const char *word = str_copy(arena, path).ptr;
    const char *mark = shell_mark_of(word);

    Buf quoted = {.arena = arena};
    buf_add_text(&quoted, mark);
    for (; *word; word++) {
        buf_add_text(&quoted, shell_escape_of(word, mark));
        buf_add_char(&quoted, *word);
    }
    buf_add_text(&quoted, mark);
    return buf_str(&quoted).ptr;
}

/* Airflow loads a whole folder, most often called dags, and its files import from the top of it. */
static Str folder_of_dags(Str file) {
    for (Str folder = path_folder(file); !path_is_top(folder); folder = path_folder(folder)) {
        if (str_is_among(path_name(folder), "dags")) return folder;
    }
    return path_folder(file);
}

/* A state belongs to the module that calls the others. */
static Str root_module(Str file) {
    Str folder = path_folder(file);
    bool is_called = str_is_among(path_name(path_folder(folder)), "modules");
    return is_called ? path_folder(path_folder(folder)) : folder;
}

/* `folder` is that of the SQL, and `file` the scheduler's. */
static Str command_for(Arena *arena, SchedulerKind kind, Str folder, Str file) {
    if (kind == SCHEDULER_AIRFLOW)
        return str_format(arena, "sql2sqlx-airflow %s -o from_airflow",
                          shell_word(arena, folder_of_dags(file)));
    if (kind == SCHEDULER_TERRAFORM)
        return str_format(arena,
                          "terraform -chdir=%s show -json > state.json%ssql2sqlx import "
                          "state.json -o from_terraform",
                          shell_word(arena, root_module(file)), shell_then());
    return str_format(arena,
                      "bq ls --jobs --all --format=json --max_results=100000 > jobs.json%s"
                      "sql2sqlx init %s --jobs-history jobs.json",
                      shell_then(), shell_word(arena, real_path(arena, folder)));
}

ReaderHintVec reader_hints(Arena *arena, Str folder) {
    static const char *const reasons[SCHEDULER_COUNT] = {
        [SCHEDULER_AIRFLOW] = "is an Airflow DAG. To read the SQL and its tasks from the DAGs, run "
                              "this where your Airflow is installed",
        [SCHEDULER_TERRAFORM] = "deploys to BigQuery. To read the SQL and its tasks from Terraform",
        [SCHEDULER_SCRIPT] = "sends queries to BigQuery. To learn their tasks from its list of "
                             "jobs, remove any settings that init has written, and run"};

    Schedulers found = find_schedulers(arena, folder);
    ReaderHintVec hints = {0};
    for (SchedulerKind kind = 0; kind < SCHEDULER_COUNT; kind++) {
        Str file = found.paths[kind];
        if (!file.len) continue;

        Str reason = str_format(arena, "%s %s", shown_path(arena, file).ptr, reasons[kind]);
        VEC_PUSH(arena, &hints, (ReaderHint){reason, command_for(arena, kind, folder, file)});
    }
    return hints;
}
