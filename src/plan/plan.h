/* Statements to actions, one file at a time and with no knowledge of the others. */
#ifndef SQL2SQLX_PLAN_PLAN_H
#define SQL2SQLX_PLAN_PLAN_H

#include "base/pool.h"
#include "model/project.h"
#include "syntax/lexer.h"

/* Fills in the actions and counts of `file`, or its failure. */
void plan_file(InputFile *file, const KeywordIndex *keywords, Worker *worker);

#endif
