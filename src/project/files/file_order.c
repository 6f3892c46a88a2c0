#include "project/files/file_order.h"

#include "base/map.h"
#include "base/os/real_path.h"
#include "base/utf8.h"
#include "project/files/steps.h"
#include "sql/text/decode.h"

static int compare_paths(const void *a, const void *b) {
    return str_compare(((const InputFile *)a)->name, ((const InputFile *)b)->name);
}

static int compare_paths_naturally(const void *a, const void *b) {
    return str_compare_natural(((const InputFile *)a)->name, ((const InputFile *)b)->name);
}

Str with_plain_slashes(Arena *arena, Str path) {
    Buf plain = {.arena = arena};
    path = path_from_user(arena, path);
    size_t start = root_length_of(path.ptr, path.len);
    buf_add(&plain, str_slice(path, 0, start));

    for (size_t end = start; end <= path.len; end++) {
        bool ends_part = end == path.len || path.ptr[end] == '/' || path.ptr[end] == '\\';
        if (!ends_part) continue;

        Str part = str_slice(path, start, end);
        start = end + 1;
        if (!part.len || str_equal(part, STR("."))) continue;

        if (plain.len && plain.ptr[plain.len - 1] != '/') buf_add_char(&plain, '/');
        buf_add(&plain, part);
    }
    return buf_str(&plain);
}

/* Empty if it does not exist. */
static Str whole_path(Arena *arena, Str path) {
    Str real;
    int error = existing_real_path(arena, str_copy(arena, path).ptr, &real);
    return error ? STR("") : real;
}

/* A list may give a file's path within the input, from the working folder, from the list's own
 * folder, or in full. */
static InputFile *find_listed(Project *project, const Map *names, Str entry, Arena *arena,
                              Str list_folder) {
    entry = with_plain_slashes(arena, entry);
    uint32_t number = map_get(names, entry);
    if (number == NO_INDEX)
        number = map_get(names, with_plain_slashes(arena, path_join(arena, list_folder, entry)));
    if (number == NO_INDEX && path_is_absolute(entry))
        number = map_get(names, whole_path(arena, entry));
    return number == NO_INDEX ? NULL : &project->files.items[number];
}

/* Where two files could go by one name, the later loop wins. */
static Map index_names(const Project *project, Arena *arena) {
    Map names = {.arena = arena};
    for (uint32_t i = 0; i < project->files.count; i++) {
        Str whole = whole_path(arena, project->files.items[i].location);
        if (whole.len) *map_slot(&names, whole) = i;
    }
    for (uint32_t i = 0; i < project->files.count; i++)
        *map_slot(&names, with_plain_slashes(arena, project->files.items[i].location)) = i;
    for (uint32_t i = 0; i < project->files.count; i++)
        *map_slot(&names, with_plain_slashes(arena, project->files.items[i].name)) = i;
    return names;
}

static Str apply_list(Project *project, const Source *list, Arena *arena) {
    Map names = index_names(project, arena);
    for (uint32_t line = 1; line <= list->line_starts.count; line++) {
        size_t end =
            line < list->line_starts.count ? list->line_starts.items[line] : list->text.len;
        Str entry = str_trim(str_slice(list->text, list->line_starts.items[line - 1], end));
        if (!entry.len || entry.ptr[0] == '#') continue;

        InputFile *file = find_listed(project, &names, entry, arena, path_folder(list->path));
        if (!file)
            return str_format(arena, "%s:%u: %.*s is not among the input files", list->path.ptr,
                              line, STR_ARG(entry));
        if (file->listed_line) {
            return str_format(
                arena, "%s:%u: %.*s is also on line %u, and Dataform runs an action only once",
                list->path.ptr, line, STR_ARG(entry), file->listed_line);
        }
        file->listed_line = line;
    }
    return STR("");
}

static Str number_by_list(Project *project, Str path, Arena *arena) {
    Source list = {.path = path};
    Str failure = source_read_text(&list, path.ptr, STR("utf-8"), arena);
    if (failure.len)
        return str_format(arena, "cannot read the order file %s: %s", path.ptr, failure.ptr);
    return apply_list(project, &list, arena);
}

Str sort_files(Project *project, const Options *options, Arena *arena) {
    if (orders_by_flow(options) && options->order_file.len)
        return STR("--order flow and --order-file cannot both be given");

    VEC_SORT(&project->files, orders_by_flow(options) ? compare_paths_naturally : compare_paths);
    for (uint32_t i = 0; i < project->files.count; i++) {
        InputFile *file = &project->files.items[i];
        file->listed_line = 0;
        if (i > 0 && str_equal(file->name, project->files.items[i - 1].name))
            return str_format(arena, "two sources are named %s", file->source.path.ptr);
    }
    return options->order_file.len ? number_by_list(project, options->order_file, arena) : STR("");
}

/* Files that are not listed tie, and so keep their order, after the others. */
static uint32_t place_in_list(const InputFile *file) {
    return file->listed_line ? file->listed_line : UINT32_MAX;
}

static int compare_places_in_list(const void *a, const void *b) {
    return compare_numbers(place_in_list(a), place_in_list(b));
}

/* Under a run list, each file is a step. */
static StepBoundaryVec boundaries_of_run_list(const Project *project, Arena *arena) {
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, project->files.count);
    StepBoundaryVec boundaries = {0};
    for (uint32_t i = 1; i < project->files.count; i++) {
        numbers[i] = i;
        IndexVec earlier = {.items = &numbers[i - 1], .count = 1, .capacity = 1};
        IndexVec later = {.items = &numbers[i], .count = 1, .capacity = 1};
        bool continues = i > 1;
        VEC_PUSH(arena, &boundaries, (StepBoundary){earlier, later, continues});
    }
    return boundaries;
}

Str follow_stated_order(Project *project, const Options *options, uint32_t list_count,
                        Arena *arena) {
    Str problem = arrange_steps(project, list_count, arena);
    if (!options->order_file.len) return problem;

    VEC_SORT(&project->files, compare_places_in_list);
    project->step_boundaries = boundaries_of_run_list(project, arena);
    return STR("");
}

void warn_of_unlisted_files(Project *project, const Options *options, Arena *arena) {
    if (!options->order_file.len) return;

    for (uint32_t i = 0; i < project->files.count; i++) {
        const InputFile *file = &project->files.items[i];
        if (file->listed_line || !file->actions.count) continue;
        VEC_PUSH(arena, &project->warnings,
                 (Diagnostic){
                     DIAG_UNLISTED_FILE, 0, &file->source,
                     .message = STR("The order file does not list this file. It is converted, and "
                                    "runs after those that are listed.")});
    }
}
