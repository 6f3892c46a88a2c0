#include "input/walk.h"

#include "base/files.h"
#include "base/map.h"
#include "base/utf8.h"
#include "input/glob.h"
#include "source/decode.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct {
    Project *project;
    Arena *arena;
    Str root, glob;
    Map seen_folders;
    StrVec folders; /* still to list, relative to the root */
    StrVec linked_folders;
} Walk;

static InputFile *add_input(Project *project, Str name, Arena *arena) {
    VEC_PUSH(
        arena, &project->files,
        (InputFile){.source.path = utf8_printable(arena, name), .name = str_copy(arena, name)});
    return &VEC_LAST(&project->files);
}

static Str unreadable(Arena *arena, int error) {
    return str_format(arena, "Cannot be read: %s", error_text(arena, error).ptr);
}

void add_input_bytes(Project *project, Str name, Str bytes, Arena *arena) {
    Str copy = str_copy(arena, bytes);
    add_input(project, name, arena)->bytes = copy;
}

void add_input_file(Project *project, Str location, Arena *arena) {
    Str copy = str_copy(arena, location);
    add_input(project, path_name(location), arena)->location = copy;
}

static void add_failure(const Walk *walk, Str name, int error) {
    Str failure = unreadable(walk->arena, error);
    add_input(walk->project, name.len ? name : STR("."), walk->arena)->failure = failure;
}

static void visit_entry(Walk *walk, Str name) {
    Str location = path_join(walk->arena, walk->root, name);
    struct stat status;
    int error = lstat(location.ptr, &status) ? errno : 0;
    bool is_link = !error && S_ISLNK(status.st_mode);
    if (is_link && stat(location.ptr, &status)) error = errno;
    if (!error && S_ISDIR(status.st_mode)) {
        StrVec *queue = is_link ? &walk->linked_folders : &walk->folders;
        VEC_PUSH(walk->arena, queue, name);
    } else if (glob_matches_end(walk->arena, walk->glob, name)) {
        if (error) add_failure(walk, name, error);
        else if (S_ISREG(status.st_mode))
            add_input(walk->project, name, walk->arena)->location = location;
    }
}

/* A folder that links lead to more than once is read once, or its statements would run twice. */
static bool is_first_visit(Walk *walk, const char *location) {
    struct stat status;
    if (stat(location, &status)) return true;
    return map_count(&walk->seen_folders,
                     str_format(walk->arena, "%ju:%ju", (uintmax_t)status.st_dev,
                                (uintmax_t)status.st_ino)) == 1;
}

static void visit_folder(Walk *walk, Str folder) {
    const char *location = path_join(walk->arena, walk->root, folder).ptr;
    if (!is_first_visit(walk, location)) return;
    StrVec names = {0};
    int error = folder_list(walk->arena, location, &names);
    if (error) add_failure(walk, folder, error);
    for (uint32_t i = 0; i < names.count; i++)
        visit_entry(walk, path_join(walk->arena, folder, names.items[i]));
}

void add_input_folder(Project *project, Str root, Str glob, Arena *arena) {
    Walk walk = {.project = project,
                 .arena = arena,
                 .root = root,
                 .glob = glob,
                 .seen_folders = {.arena = arena}};
    VEC_PUSH(arena, &walk.folders, STR(""));
    /* Real folders go first, so that a file is known by its own path rather than by a link's. */
    for (uint32_t real = 0, linked = 0;
         real < walk.folders.count || linked < walk.linked_folders.count;) {
        visit_folder(&walk, real < walk.folders.count ? walk.folders.items[real++]
                                                      : walk.linked_folders.items[linked++]);
    }
}

void load_input(InputFile *file, Arena *arena) {
    if (file->failure.len) return;
    int error = file->location.len ? file_read(arena, file->location.ptr, &file->bytes) : 0;
    file->failure = error ? unreadable(arena, error)
                          : source_decode(&file->source, file->bytes,
                                          encoding_lookup(arena, file->options->encoding), arena);
}
