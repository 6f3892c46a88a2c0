/* Ways in which a path may name a bare query's table, and how well each explains the estate's
 * reads. */
#ifndef SQL2SQLX_SURVEY_LAYOUTS_H
#define SQL2SQLX_SURVEY_LAYOUTS_H

#include "base/map.h"
#include "survey/survey.h"

/* A read of a table that no statement writes. */
typedef struct {
    uint32_t file;
    NameParts parts;
    uint32_t next; /* of the same name */
    bool is_explained;
} OpenRead;

typedef struct {
    const Survey *survey;
    IndexVec queries; /* the files of those that have no destination yet, by path */
    VEC(OpenRead) reads;
    Map first_read; /* by name */
} Evidence;

/* What a layout makes of one query. */
typedef struct {
    uint32_t file;
    NameParts captured;
    bool is_read;       /* another file reads such a table, and this one does not */
    NameParts spelling; /* the commonest among those reads */
} Fit;

typedef struct {
    Str pattern;
    Str file_glob; /* the names of the files that it is for */
    VEC(Fit) fits;
    uint32_t score; /* how many are read */
} Layout;

Evidence gather_evidence(const Survey *survey);
/* Among those whose pattern is not in `tried`. It has no score if none explains a read. */
Layout best_layout(const Evidence *evidence, const Map *tried);
void explain_reads(Evidence *evidence, NameParts table);

#endif
