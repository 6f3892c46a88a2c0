/* Actions to SQLX text. Decides nothing but spelling. */
#ifndef SQL2SQLX_EMIT_EMIT_H
#define SQL2SQLX_EMIT_EMIT_H

#include "base/buf.h"
#include "model/action.h"

/* Appends the action's whole file. `version` goes into the provenance comment. */
void emit_action(Buf *out, const Action *action, const char *version);

#endif
