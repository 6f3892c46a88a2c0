/* The config block, and the ways in which one action names another. */
#ifndef SQL2SQLX_EMIT_CONFIG_H
#define SQL2SQLX_EMIT_CONFIG_H

#include "base/buf.h"
#include "model/action.h"

void write_config(Buf *out, const Action *action);
void write_ref(Buf *out, const Action *target);

#endif
