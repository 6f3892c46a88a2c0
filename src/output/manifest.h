/* The record, in an output folder, of what was written there. Users keep these files: a change of
 * shape needs a new format number, and every earlier one must still be read. */
#ifndef SQL2SQLX_OUTPUT_MANIFEST_H
#define SQL2SQLX_OUTPUT_MANIFEST_H

#include "base/str.h"

#define MANIFEST_NAME ".sql2sqlx-manifest.json"

typedef struct {
    Str path;   /* relative to the folder, and never outside it */
    Str source; /* empty if it has none */
    Str hash;
} ManifestEntry;

typedef VEC(ManifestEntry) Manifest;

Str manifest_hash(Arena *arena, Str content);
Str manifest_to_text(Arena *arena, Manifest manifest);
/* Gives what is wrong with the text, or an empty string. */
Str manifest_parse(Arena *arena, Str text, Manifest *manifest);

#endif
