#include "input/glob.h"

#include <fnmatch.h>

static bool part_matches(Arena *scratch, Str pattern, Str name) {
    return !fnmatch(str_copy(scratch, pattern).ptr, str_copy(scratch, name).ptr, 0);
}

/* On a mismatch only the latest "**" need take one more folder, so this is never exponential. */
bool glob_matches_end(Arena *scratch, Str glob, Str path) {
    Str glob_after_skip = glob, path_after_skip = path;
    while (path.len) {
        Str pattern = str_cut(&glob, '/');
        if (str_equal(pattern, STR("**"))) {
            if (!glob.len) return true;
            glob_after_skip = glob;
            path_after_skip = path;
        } else if (!part_matches(scratch, pattern, str_cut(&path, '/'))) {
            str_cut(&path_after_skip, '/');
            glob = glob_after_skip;
            path = path_after_skip;
        }
    }
    return !glob.len;
}
