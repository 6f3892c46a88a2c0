/* workflow_settings.yaml. */
#ifndef SQL2SQLX_OUTPUT_SCAFFOLD_H
#define SQL2SQLX_OUTPUT_SCAFFOLD_H

#include "model/options.h"

/* Where it goes for this output folder: beside a folder named definitions, and else in it. */
Str scaffold_path(Arena *arena, Str folder);
Str scaffold_text(Arena *arena, const Options *options);

#endif
