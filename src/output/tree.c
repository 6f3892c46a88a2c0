#include "output/tree.h"

#include "base/files.h"
#include "base/map.h"
#include "output/manifest.h"
#include "output/scaffold.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Project *project;
    const Options *options;
    Str folder;
    Arena *arena;
    Manifest earlier, now;
    int *errors; /* one for each action */
    WriteResult result;
} Writer;

static Str in_folder(const Writer *writer, Str path) {
    return path_join(writer->arena, writer->folder, path);
}

static bool succeeded(Writer *writer, int error, const char *verb, Str path) {
    if (error)
        writer->result.error = str_format(writer->arena, "cannot %s %.*s: %s", verb, STR_ARG(path),
                                          error_text(writer->arena, error).ptr);
    return !error;
}

static void notice(Writer *writer, const char *what, Str path, const char *why) {
    VEC_PUSH(writer->arena, &writer->result.notices,
             str_format(writer->arena, "%s %.*s: %s", what, STR_ARG(path), why));
}

static bool has_sqlx_files(Arena *arena, Str root) {
    StrVec folders = {0};
    VEC_PUSH(arena, &folders, str_copy(arena, root));
    for (uint32_t f = 0; f < folders.count; f++) {
        StrVec names = {0};
        folder_list(arena, folders.items[f].ptr, &names);
        for (uint32_t i = 0; i < names.count; i++) {
            Str path = path_join(arena, folders.items[f], names.items[i]);
            struct stat status;
            if (!lstat(path.ptr, &status) && S_ISDIR(status.st_mode))
                VEC_PUSH(arena, &folders, path);
            else if (str_ends_with(path, STR(".sqlx"))) return true;
        }
    }
    return false;
}

static bool may_write(Writer *writer) {
    if (writer->options->overwrite || !has_sqlx_files(writer->arena, writer->folder)) return true;
    writer->result.is_refusal = true;
    writer->result.error = str_format(
        writer->arena, "%.*s already contains .sqlx files; pass --overwrite to replace them",
        STR_ARG(writer->folder));
    return false;
}

static bool read_earlier_manifest(Writer *writer) {
    Str path = in_folder(writer, STR(MANIFEST_NAME)), text;
    int error = file_read(writer->arena, path.ptr, &text);
    if (error) return error == ENOENT || succeeded(writer, error, "read", path);
    Str problem = manifest_parse(writer->arena, text, &writer->earlier);
    if (problem.len)
        writer->result.error =
            str_format(writer->arena,
                       "cannot use %s: %s; delete it to go on, and no stale file will be removed",
                       path.ptr, problem.ptr);
    return !problem.len;
}

static bool remove_stale(Writer *writer, const ManifestEntry *entry) {
    Str path = in_folder(writer, entry->path), content;
    int error = file_read(writer->arena, path.ptr, &content);
    if (error) return error == ENOENT || succeeded(writer, error, "read", path);
    if (!str_equal(manifest_hash(writer->arena, content), entry->hash)) {
        notice(writer, "kept", entry->path, "it is no longer generated, but it has been edited");
        VEC_PUSH(writer->arena, &writer->now, *entry);
        return true;
    }
    if (unlink(path.ptr)) return succeeded(writer, errno, "remove", path);
    notice(writer, "removed", entry->path, "it is no longer generated");
    for (Str folder = path_folder(entry->path);
         folder.len && !rmdir(in_folder(writer, folder).ptr);)
        folder = path_folder(folder);
    return true;
}

/* A run over single files says nothing of other sources, and a source that failed may yet be
 * mended. */
static bool settle_earlier_files(Writer *writer) {
    const Project *project = writer->project;
    Map paths = {.arena = writer->arena}, has_failed = {.arena = writer->arena};
    for (uint32_t i = 0; writer->earlier.count && i < project->actions.count; i++)
        map_count(&paths, project->actions.items[i]->path);
    for (uint32_t i = 0; i < project->files.count; i++)
        *map_slot(&has_failed, project->files.items[i].source.path) =
            project->files.items[i].failure.len > 0;
    for (uint32_t i = 0; i < writer->earlier.count; i++) {
        const ManifestEntry *entry = &writer->earlier.items[i];
        if (map_has(&paths, entry->path)) continue;
        uint32_t failed = map_get(&has_failed, entry->source);
        if (failed == 1) notice(writer, "kept", entry->path, "its source failed this time");
        if (failed == 1 || (failed == NO_INDEX && !project->folders.count))
            VEC_PUSH(writer->arena, &writer->now, *entry);
        else if (!remove_stale(writer, entry)) return false;
    }
    return true;
}

static bool create_folders(Writer *writer) {
    Str latest = STR("");
    bool ok =
        succeeded(writer, folder_create(writer->arena, writer->folder), "create", writer->folder);
    for (uint32_t i = 0; ok && i < writer->project->actions.count; i++) {
        Str folder = path_folder(writer->project->actions.items[i]->path);
        if (str_equal(folder, latest)) continue;
        latest = folder;
        ok = succeeded(writer, folder_create(writer->arena, in_folder(writer, folder)), "create",
                       in_folder(writer, folder));
    }
    return ok;
}

static void write_action(void *context, size_t index, Worker *worker) {
    Writer *writer = context;
    const Action *action = writer->project->actions.items[index];
    Str path = path_join(&worker->scratch, writer->folder, action->path), old;
    bool is_current = writer->options->overwrite && !file_read(&worker->scratch, path.ptr, &old) &&
                      str_equal(old, action->sqlx);
    writer->errors[index] = is_current ? 0 : file_replace(&worker->scratch, path.ptr, action->sqlx);
}

static bool write_actions(Writer *writer, const Pool *pool) {
    ActionVec actions = writer->project->actions;
    writer->errors = ARENA_ARRAY(writer->arena, int, actions.count);
    if (!pool_run(pool, actions.count, write_action, writer)) arena_exhausted(writer->arena);
    for (uint32_t i = 0; i < actions.count; i++) {
        const Action *action = actions.items[i];
        if (writer->errors[i])
            return succeeded(writer, writer->errors[i], "write", in_folder(writer, action->path));
        VEC_PUSH(writer->arena, &writer->now,
                 (ManifestEntry){action->path, action->source ? action->source->path : STR(""),
                                 manifest_hash(writer->arena, action->sqlx)});
    }
    return true;
}

static bool write_file(Writer *writer, Str path, Str content) {
    return succeeded(writer, file_replace(writer->arena, path.ptr, content), "write", path);
}

static bool write_manifest(Writer *writer) {
    VEC_SORT(&writer->now, str_compare_items);
    return write_file(writer, in_folder(writer, STR(MANIFEST_NAME)),
                      manifest_to_text(writer->arena, writer->now));
}

static bool write_project_file(Writer *writer, Str name, Str content) {
    Str path = path_join(writer->arena, project_root(writer->folder), name), old;
    bool exists = !file_read(writer->arena, path.ptr, &old);
    if (exists && str_equal(old, content)) return true;
    if (exists && !writer->options->overwrite) {
        notice(writer, "kept", path, "pass --overwrite to replace it");
        return true;
    }
    return succeeded(writer, folder_create(writer->arena, path_folder(path)), "create",
                     path_folder(path)) &&
           write_file(writer, path, content);
}

WriteResult write_tree(const Project *project, const Options *options, Str folder, const Pool *pool,
                       Arena *arena) {
    Writer writer = {.project = project, .options = options, .folder = folder, .arena = arena};
    /* Stale files go first: where case is ignored, one may have the name of a new file. */
    bool ok = may_write(&writer) && read_earlier_manifest(&writer) &&
              settle_earlier_files(&writer) && create_folders(&writer) &&
              write_actions(&writer, pool) && write_manifest(&writer);
    for (uint32_t i = 0; ok && i < project->includes.count; i++)
        ok = write_project_file(&writer, project->includes.items[i].key,
                                project->includes.items[i].value);
    if (ok && options->init_project)
        write_project_file(&writer, STR("workflow_settings.yaml"),
                           scaffold_text(arena, options, project->variables));
    return writer.result;
}
