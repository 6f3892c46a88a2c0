/* Proposes settings for an estate, from the evidence of its own SQL. */
#ifndef SQL2SQLX_SURVEY_SURVEY_H
#define SQL2SQLX_SURVEY_SURVEY_H

#include "input/settings.h"

typedef struct {
    Arena *arena;
    Settings settings;
    Project project;        /* planned under those settings, and not linked */
    StrVec open_parameters; /* for which there is no guess */
    StrVec guessed_parameters;
    VEC(NameParts) destinations;
    uint32_t queries;
} Survey;

Survey survey_new(const Options *flags, Arena *arena);

/* After planning with no placeholders: chooses their syntaxes. */
void survey_syntaxes(Survey *survey);

/* After planning with them, and in this order. */
void survey_values(Survey *survey);
void survey_destinations(Survey *survey);
void survey_defaults(Survey *survey);

/* ---- For the files of this folder ---- */
void propose(const Survey *survey, Options *options, const char *name, Str value);
/* A glob that matches just this path, from the top. */
Str exact_glob(Arena *arena, Str path);

typedef struct {
    uint32_t file;
    const Mention *mention;
} TableUse;

typedef VEC(TableUse) TableUseVec;

/* Every mention that is surely of one table. */
TableUseVec table_uses(const Survey *survey);

#endif
