/* sql2sqlx.yaml. Users keep these files: what one version accepts, every later one must. */
#ifndef SQL2SQLX_INPUT_SETTINGS_H
#define SQL2SQLX_INPUT_SETTINGS_H

#include "model/project.h"

enum { SETTINGS_FORMAT = 1 };

typedef struct {
    StrVec globs;
    Options options;
    enum { READ_AS_BEFORE, READ_IT, LEAVE_IT_OUT } inclusion;
    uint32_t line;
    bool has_matched;
    Str reason; /* why `init` proposes it */
} Override;

typedef struct {
    Str path;
    Options options;
    VEC(Override) overrides;
} Settings;

/* Gives the first problem, with its place, or an empty string. */
Str settings_read(Settings *settings, Str path, Arena *arena);

/* ---- overrides.c ---- */

/* The project's options: `flags`, and the file's settings wherever no flag was given. */
Options settings_under_flags(Settings *settings, const Options *flags, Arena *arena);

/* Gives each file its options, and takes out those that are excluded. */
void apply_overrides(Project *project, Settings *settings, const Options *options, Arena *arena,
                     Arena *scratch);

#endif
