/* Windows and macOS find a/B.sql when asked for A/b.sql, and our globs and names do not. So a path
 * that a user wrote counts as found only if the disk spells it the same way. */
#ifndef SQL2SQLX_PROJECT_FILES_SPELLING_H
#define SQL2SQLX_PROJECT_FILES_SPELLING_H

#include "base/map.h"
#include "base/os/status.h"

/* Keeps the folders that it has listed. */
typedef struct {
    Arena *arena;
    Map folders, entries;
} Spellings;

Spellings spellings_start(Arena *arena);
/* As file_status for a path below a folder, but ENOENT if a part of it has another spelling. */
FileStatus status_as_spelt(Spellings *spellings, Str folder, Str path);

#endif
