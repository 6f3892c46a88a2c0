/* The JSON report. Users' scripts read it: add keys, and never rename, move or remove one. */
#ifndef SQL2SQLX_OUTPUT_REPORT_H
#define SQL2SQLX_OUTPUT_REPORT_H

#include "model/project.h"

Str report_json(const Project *project, Arena *arena);

#endif
