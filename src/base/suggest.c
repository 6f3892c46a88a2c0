#include "base/suggest.h"

enum { LONGEST_WORD = 64 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Levenshtein's, ignoring case, over the words' first characters. */
static size_t edit_distance(Str a, Str b) {
    size_t row[LONGEST_WORD + 1], width = least(b.len, LONGEST_WORD);
    for (size_t j = 0; j <= width; j++) row[j] = j;
    for (size_t i = 0; i < least(a.len, LONGEST_WORD); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            size_t replaced = diagonal + (to_lower(a.ptr[i]) != to_lower(b.ptr[j]));
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], diagonal) + 1);
        }
    }
    return row[width];
}

void suggestion_offer(Suggestion *suggestion, Str valid) {
    size_t distance = edit_distance(suggestion->given, valid);
    if (suggestion->best.len && distance >= suggestion->distance) return;
    suggestion->best = valid;
    suggestion->distance = distance;
}
