#include "base/tally.h"

void tally_add(Tally *tally, Str key, uint32_t votes) {
    uint32_t *place = map_slot(&tally->places, key);
    if (*place == NO_INDEX) {
        *place = tally->votes.count;
        VEC_PUSH(tally->places.arena, &tally->votes, (Vote){key, 0});
    }
    tally->votes.items[*place].votes += votes;
}

void tally_clear(Tally *tally, Str key) {
    uint32_t place = map_get(&tally->places, key);
    if (place != NO_INDEX) tally->votes.items[place].votes = 0;
}

Vote tally_winner(const Tally *tally) {
    Vote winner = {0};
    for (uint32_t i = 0; i < tally->votes.count; i++) {
        if (tally->votes.items[i].votes > winner.votes) winner = tally->votes.items[i];
    }
    return winner;
}
