/* Paths as text. Nothing here looks at the disk. */
#ifndef SQL2SQLX_BASE_OS_PATH_H
#define SQL2SQLX_BASE_OS_PATH_H

#include "base/os/path_style.h"
#include "base/str.h"

/* A copy with `/` between its parts, as all other functions expect. */
Str path_from_user(Arena *arena, Str path);

/* A name or path that the system gave, as Git would check it out on another. */
Str path_from_system(Arena *arena, Str path);

/* Of a/b.sql, these are a, b.sql and b. Each is "" where the path has no such part. */
Str path_folder(Str path);
Str path_name(Str path);
Str path_stem(Str path);

Str path_join(Arena *arena, Str folder, Str name);
/* `path` itself, unless its extension has a capital. */
Str path_with_small_extension(Arena *arena, Str path);

static inline bool path_is_absolute(Str path) { return root_length_of(path.ptr, path.len) > 0; }
/* Whether it is a root or empty, so that path_folder leads no higher. */
static inline bool path_is_top(Str path) { return root_length_of(path.ptr, path.len) == path.len; }
/* Whether `path` is `folder`, or lies under it. */
bool path_is_within(Str path, Str folder);
/* What follows `folder` in a path that is within it. */
Str path_below(Str path, Str folder);

/* Follows a relative path from an absolute folder. */
Str path_resolved(Arena *arena, Str folder, Str relative);
/* The reverse. It starts with "./" or "../", but is `absolute` itself on another drive. */
Str path_relative(Arena *arena, Str folder, Str absolute);

#endif
