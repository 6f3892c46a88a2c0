/* Decides which parts of a file's text are placeholders, before it is lexed. */
#ifndef SQL2SQLX_PLACEHOLDERS_PLACEHOLDERS_H
#define SQL2SQLX_PLACEHOLDERS_PLACEHOLDERS_H

#include "base/pool.h"
#include "model/project.h"

/* Fills in the source's placeholders and the file's notes and findings, or its failure. Under
 * --inline-vars it also replaces the text. */
void find_placeholders(InputFile *file, Worker *worker);

#endif
