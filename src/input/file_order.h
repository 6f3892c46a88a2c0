/* Puts the input files in the order that the options ask for. */
#ifndef SQL2SQLX_INPUT_FILE_ORDER_H
#define SQL2SQLX_INPUT_FILE_ORDER_H

#include "model/project.h"

/* Gives what is wrong with the order file or the names, or an empty string. */
Str order_files(Project *project, const Options *options, Arena *arena);

/* Once the files are planned: warns of each that has actions and that the order file left out. */
void warn_of_unlisted_files(Project *project, const Options *options, Arena *arena);

#endif
