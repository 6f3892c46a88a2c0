/* The only way to a project's files, so that none outside it is ever read. */
#include "base/files.h"
#include "dataform/compiler.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

Str project_locate(Compiler *c, Str path, bool *is_outside) {
    char resolved[PATH_MAX];
    struct stat status;
    Str whole = str_starts_with(path, STR("/")) ? str_copy(c->scratch, path)
                                                : path_join(c->scratch, c->root, path);
    if (strlen(whole.ptr) < whole.len || !realpath(whole.ptr, resolved)) return STR("");
    if (stat(resolved, &status) || !S_ISREG(status.st_mode)) return STR("");
    Str real = str_from(resolved);
    size_t root_length = c->root.len > 1 ? c->root.len : 0;
    if (str_starts_with(real, c->root) && resolved[root_length] == '/')
        return str_copy(c->scratch, str_after(real, root_length + 1));
    *is_outside = true;
    return STR("");
}

bool project_read(Compiler *c, Arena *arena, Str path, Str *content) {
    bool is_outside = false;
    Str found = project_locate(c, path, &is_outside);
    if (is_outside) return refuse_step(c, "%.*s leads outside the project", STR_ARG(path));
    if (!found.len) return refuse_step(c, "%.*s is not a file", STR_ARG(path));
    int error = file_read(arena, path_join(c->scratch, c->root, found).ptr, content);
    if (error) refuse_step(c, "cannot read %.*s: %s", STR_ARG(path), error_text(arena, error).ptr);
    return !error;
}

static void list_into(Compiler *c, Str folder, bool goes_deeper, StrVec *paths) {
    struct stat status;
    StrVec names = {0};
    const char *whole = path_join(c->scratch, c->root, folder).ptr;
    if (lstat(whole, &status)) return;
    if (S_ISLNK(status.st_mode)) {
        report(c, (Place){folder, 0}, NULL, "a symlink to a folder is not followed");
        return;
    }
    int error = folder_list(c->scratch, whole, &names);
    if (error) report(c, (Place){folder, 0}, NULL, "%s", error_text(c->scratch, error).ptr);
    for (uint32_t i = 0; i < names.count; i++) {
        if (names.items[i].ptr[0] == '.') continue;
        Str path = path_join(c->arena, folder, names.items[i]);
        if (stat(path_join(c->scratch, c->root, path).ptr, &status) || !S_ISDIR(status.st_mode))
            VEC_PUSH(c->arena, paths, path);
        else if (goes_deeper) list_into(c, path, true, paths);
    }
}

StrVec project_list(Compiler *c, Str folder, bool goes_deeper) {
    StrVec paths = {0};
    list_into(c, folder, goes_deeper, &paths);
    VEC_SORT(&paths, str_compare_items);
    return paths;
}
