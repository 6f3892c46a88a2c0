#include "base/os/real_path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

int existing_real_path(Arena *arena, const char *path, Str *real) {
    char found[PATH_MAX];
    if (!realpath(path, found)) return errno;

    *real = str_copy(arena, path_from_system(arena, str_from(found)));
    return 0;
}

Str current_folder(Arena *arena) {
    char found[PATH_MAX];
    if (!getcwd(found, sizeof found)) return STR("");
    return str_copy(arena, path_from_system(arena, str_from(found)));
}
