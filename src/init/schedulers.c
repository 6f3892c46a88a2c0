#include "init/schedulers.h"

#include "base/bytes.h"
#include "base/os/folders.h"
#include "base/os/real_path.h"

/* For the folder, and again for what is round it. */
enum { MOST_ENTRIES = 20000, MOST_FILES_READ = 500 };
enum { LARGEST_FILE = 256 << 10 };
/* The files of so many folders above are looked at, and the usual folders beside the first two. */
enum { MOST_LEVELS = 5, NEAR_LEVELS = 2 };

#define USUAL_FOLDERS \
    "dags airflow composer orchestration terraform tf infra infrastructure deploy scripts bin " \
    "cron"
#define FOREIGN_FOLDERS "node_modules site-packages venv __pycache__"

typedef struct {
    Arena *arena;
    Schedulers found;
    uint32_t entries_left, files_left;
} SchedulerSearch;

/* ---- One file ---- */

/* As in `cat a.sql | bq --location=EU query`, on a line that is no comment. */
static bool runs_bq_query(Str text) {
    while (text.len) {
        Str line = str_trim(str_cut(&text, '\n'));
        if (str_starts_with(line, STR("#"))) continue;

        bool has_bq = false;
        while (line.len) {
            size_t length = str_word_length(line);
            Str word = str_slice(line, 0, length);
            if (has_bq && str_equal(word, STR("query"))) return true;

            line = str_after(line, length);
            if (str_equal(word, STR("bq")) && str_starts_with(line, STR(" "))) has_bq = true;
            line = str_after(line, 1);
        }
    }
    return false;
}

/* Much as Airflow chooses the files to load. A factory may make the DAG, so no call need show. */
static bool defines_dag(Str text) {
    if (!str_contains(text, STR("airflow"))) return false;
    return str_contains(text, STR("DAG")) || str_contains(text, STR("@dag"));
}

static bool deploys_sql(Str text) {
    return str_contains(text, STR("\"google_bigquery_data_transfer_config\"")) ||
           str_contains(text, STR("\"google_bigquery_table\"")) ||
           str_contains(text, STR("\"google_bigquery_routine\"")) ||
           str_contains(text, STR("\"google_bigquery_job\""));
}

static Str extension_of(Str name) { return str_after(name, path_stem(name).len); }

static bool may_be_scheduler(Str name) {
    return str_is_among(extension_of(name), ".py .tf .sh .bash .cron .mk") ||
           str_is_among(name, "Makefile crontab");
}

/* SCHEDULER_COUNT if it is none. */
static SchedulerKind kind_of_file(Str name, Str text) {
    Str extension = extension_of(name);
    if (str_is_among(extension, ".tf"))
        return deploys_sql(text) ? SCHEDULER_TERRAFORM : SCHEDULER_COUNT;

    if (str_is_among(extension, ".py")) {
        if (defines_dag(text)) return SCHEDULER_AIRFLOW;
        if (str_contains(text, STR("bigquery.Client(")) && str_contains(text, STR(".query(")))
            return SCHEDULER_SCRIPT;
    }
    return runs_bq_query(text) ? SCHEDULER_SCRIPT : SCHEDULER_COUNT;
}

static void look_at_file(SchedulerSearch *search, Str path) {
    FileStatus status = file_status(path.ptr);
    if (status.kind != ENTRY_FILE || status.size > LARGEST_FILE || !search->files_left) return;
    search->files_left--;

    Str text;
    int error = file_read(search->arena, path.ptr, &text);
    if (error) return;

    SchedulerKind kind = kind_of_file(path_name(path), text);
    if (kind != SCHEDULER_COUNT && !search->found.paths[kind].len) search->found.paths[kind] = path;
}

/* ---- Folders ---- */

/* Looks at the folder's own files, and gives its subfolders. No link to a folder is followed. */
static StrVec look_in_folder(SchedulerSearch *search, Str folder) {
    StrVec subfolders = {0};
    Listing listing;
    folder_list(search->arena, str_copy(search->arena, folder).ptr, &listing);

    for (uint32_t i = 0; i < listing.entries.count && search->entries_left; i++) {
        FolderEntry entry = listing.entries.items[i];
        search->entries_left--;
        if (str_starts_with(entry.name, STR(".")) || str_is_among(entry.name, FOREIGN_FOLDERS))
            continue;

        Str path = path_join(search->arena, folder, entry.name);
        if (entry.kind == ENTRY_UNKNOWN) entry.kind = symlink_status(path.ptr).kind;
        if (entry.kind == ENTRY_FOLDER) VEC_PUSH(search->arena, &subfolders, path);
        else if (may_be_scheduler(entry.name)) look_at_file(search, path);
    }
    return subfolders;
}

/* The shallowest files come first. */
static void look_under(SchedulerSearch *search, StrVec folders) {
    for (uint32_t next = 0; next < folders.count && search->entries_left; next++) {
        StrVec subfolders = look_in_folder(search, folders.items[next]);
        for (uint32_t i = 0; i < subfolders.count; i++)
            VEC_PUSH(search->arena, &folders, subfolders.items[i]);
    }
}

static bool is_top_of_repository(Arena *arena, Str folder) {
    return path_exists(arena, path_join(arena, folder, STR(".git")));
}

static void look_around(SchedulerSearch *search, Str folder) {
    Arena *arena = search->arena;
    StrVec usual = {0};
    for (int level = 1; level <= MOST_LEVELS && !is_top_of_repository(arena, folder); level++) {
        Str below = folder;
        folder = path_folder(folder);

        /* What lies in /tmp, /home or C:/Users belongs to no one project. */
        if (path_is_top(path_folder(folder))) break;

        StrVec subfolders = look_in_folder(search, folder);
        if (level > NEAR_LEVELS && !is_top_of_repository(arena, folder)) continue;
        for (uint32_t i = 0; i < subfolders.count; i++) {
            Str beside = subfolders.items[i];
            if (str_is_among(path_name(beside), USUAL_FOLDERS) && !str_equal(beside, below))
                VEC_PUSH(arena, &usual, beside);
        }
    }
    look_under(search, usual);
}

Schedulers find_schedulers(Arena *arena, Str folder) {
    SchedulerSearch search = {arena, .entries_left = MOST_ENTRIES, .files_left = MOST_FILES_READ};
    StrVec top = {0};
    VEC_PUSH(arena, &top, real_path(arena, folder));
    look_under(&search, top);

    search.entries_left = MOST_ENTRIES;
    search.files_left = MOST_FILES_READ;
    look_around(&search, top.items[0]);
    return search.found;
}
