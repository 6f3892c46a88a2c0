/* The database of time zones. */
#ifndef SQL2SQLX_BASE_OS_ZONE_RULE_H
#define SQL2SQLX_BASE_OS_ZONE_RULE_H

#include "base/str.h"

/* Today's rule of a zone such as Europe/Paris: CET-1CEST,M3.5.0,M10.5.0/3. Empty if it is unknown.
 */
Str zone_rule(Arena *arena, Str name);

#endif
