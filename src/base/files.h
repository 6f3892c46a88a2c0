/* Paths and whole files. Functions that give an int give 0 or an errno value. */
#ifndef SQL2SQLX_BASE_FILES_H
#define SQL2SQLX_BASE_FILES_H

#include "base/str.h"

/* Both are "" where the path has no such part. */
Str path_folder(Str path);
Str path_name(Str path);
Str path_stem(Str path);
Str path_join(Arena *arena, Str folder, Str name);

int file_read(Arena *arena, const char *path, Str *content);
/* Readers see the old content or the new, never a part. Refuses to write through a symlink. */
int file_replace(Arena *scratch, const char *path, Str content);
/* Writes in place, as a shell's `>` does, so `path` may be a device or a pipe. */
int file_write(const char *path, Str content);

int folder_create(Arena *scratch, Str path);
/* The names in a folder, sorted, without "." and "..". */
int folder_list(Arena *arena, const char *path, StrVec *names);

Str error_text(Arena *arena, int error);

#endif
