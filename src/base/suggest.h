/* "Did you mean ...?" */
#ifndef SQL2SQLX_BASE_SUGGEST_H
#define SQL2SQLX_BASE_SUGGEST_H

#include "base/str.h"

/* Offer each valid spelling in turn, then read `best`. Start as (Suggestion){.given = word}. */
typedef struct {
    Str given, best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, Str valid);

#endif
