/* Writes a converted project to a folder, and removes what an earlier run left that is now stale.
 */
#ifndef SQL2SQLX_OUTPUT_TREE_H
#define SQL2SQLX_OUTPUT_TREE_H

#include "base/pool.h"
#include "model/project.h"

typedef struct {
    Str error;       /* empty if all went well */
    bool is_refusal; /* nothing was touched, as the folder has .sqlx files */
    StrVec notices;
} WriteResult;

WriteResult write_tree(const Project *project, const Options *options, Str folder, const Pool *pool,
                       Arena *arena);

#endif
