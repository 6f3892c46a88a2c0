/* workflow_settings.yaml. */
#ifndef SQL2SQLX_OUTPUT_SCAFFOLD_H
#define SQL2SQLX_OUTPUT_SCAFFOLD_H

#include "model/options.h"

/* Where it and includes/ go: beside an output folder named definitions, and else in it. */
Str project_root(Str folder);
Str scaffold_text(Arena *arena, const Options *options, VariableVec variables);

#endif
