/* Counts votes for strings. Start one with tally_new. */
#ifndef SQL2SQLX_BASE_TALLY_H
#define SQL2SQLX_BASE_TALLY_H

#include "base/map.h"

typedef struct {
    Str key;
    uint32_t votes;
} Vote;

typedef struct {
    Map places;
    VEC(Vote) votes; /* in the order of their first */
} Tally;

static inline Tally tally_new(Arena *arena) { return (Tally){.places = {.arena = arena}}; }
void tally_add(Tally *tally, Str key, uint32_t votes);
/* Takes all its votes from `key`, so that the runner-up wins next. */
void tally_clear(Tally *tally, Str key);
/* The earliest of those with the most votes; no votes if there is none. */
Vote tally_winner(const Tally *tally);

#endif
