/* Two series of one user are joined if they run as often as each other, and
 *
 *     Airflow's labels put them in one DAG; or
 *     they start together; or
 *     the one starts when the other ends, and the clock explains that no better. */
#include "history/infer/groups.h"

#include "history/infer/sifting.h"

enum { SAMPLES = 12, MOST_NEIGHBOURS = 256, SOON_AFTER = 3 * MINUTE, LONGEST_WAIT = 6 * HOUR };

typedef struct {
    int64_t ms;
    uint32_t user, node;
    uint32_t run;
    bool is_end;
} Event;

typedef struct {
    Series *series;
    uint32_t user;
    uint32_t parent;
    int64_t lag; /* behind the parent */
    Str dag;     /* of a root: that of any member */

    /* ---- As seen from the node that is being joined ---- */
    uint32_t seen_from; /* its number, from 1 */
    bool is_peer;
    uint32_t starts_together, last_sample;
} Node;

typedef struct {
    VEC(Node) nodes;
    VEC(Event) events; /* by user and time */
} Grouper;

/* ---- Joining ---- */

static uint32_t root_of(Grouper *grouper, uint32_t number, int64_t *lag) {
    Node *nodes = grouper->nodes.items;
    for (*lag = 0; nodes[number].parent != number; number = nodes[number].parent) {
        const Node *parent = &nodes[nodes[number].parent];
        nodes[number].lag += parent->lag;
        nodes[number].parent = parent->parent;
        *lag += nodes[number].lag;
    }
    return number;
}

static void join(Grouper *grouper, uint32_t later, uint32_t earlier, int64_t lag) {
    int64_t later_lag;
    int64_t earlier_lag;
    Node *from = &grouper->nodes.items[root_of(grouper, later, &later_lag)];
    uint32_t root = root_of(grouper, earlier, &earlier_lag);
    Node *to = &grouper->nodes.items[root];
    if (from == to || (from->dag.len && to->dag.len && !str_equal(from->dag, to->dag))) return;

    from->parent = root;
    from->lag = earlier_lag + lag - later_lag;
    if (!to->dag.len) to->dag = from->dag;
}

/* ---- Neighbours in time ---- */

static bool are_peers(const Series *a, const Series *b) {
    if (a->has_stopped != b->has_stopped) return false;
    if (a->dag.len && b->dag.len && !str_equal(a->dag, b->dag)) return false;

    int64_t margin = (a->usual_gap < b->usual_gap ? a->usual_gap : b->usual_gap) / 2;
    int64_t from = first_run_at(first_run_at(a) > first_run_at(b) ? a : b) - margin;
    int64_t to = last_run_at(last_run_at(a) < last_run_at(b) ? a : b) + margin;
    if (from > to) return false;

    uint32_t of_a = runs_before(a->runs, to) - runs_before(a->runs, from);
    uint32_t of_b = runs_before(b->runs, to) - runs_before(b->runs, from);
    uint32_t more = of_a > of_b ? of_a : of_b;
    uint32_t fewer = of_a + of_b - more;
    bool has_like_gaps = a->usual_gap < 4 * margin && b->usual_gap < 4 * margin;
    return has_like_gaps && fewer >= 2 && more - fewer <= 1 + more / 4;
}

/* NULL unless the event is a peer's. */
static Node *peer_of(Grouper *grouper, uint32_t number, const Event *event) {
    Node *other = &grouper->nodes.items[event->node];
    if (other->seen_from != number + 1) {
        other->seen_from = number + 1;
        other->is_peer =
            event->node != number && are_peers(grouper->nodes.items[number].series, other->series);
        other->starts_together = 0;
        other->last_sample = NO_INDEX;
    }
    return other->is_peer ? other : NULL;
}

static int compare_events(const void *first, const void *second) {
    const Event *a = first;
    const Event *b = second;
    if (a->user != b->user) return compare_numbers(a->user, b->user);
    if (a->ms != b->ms) return compare_moments(&a->ms, &b->ms);
    return a->node != b->node ? compare_numbers(a->node, b->node) : a->is_end - b->is_end;
}

static uint32_t events_up_to(const Grouper *grouper, uint32_t user, int64_t ms) {
    Event wanted = {ms, user, NO_INDEX, 0, true};
    uint32_t low = 0;
    uint32_t high = grouper->events.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_events(&grouper->events.items[middle], &wanted) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

static int64_t lag_behind(const Grouper *grouper, const Run *run, const Event *event) {
    return sent_at(run) -
           sent_at(&grouper->nodes.items[event->node].series->runs.items[event->run]);
}

/* The latest end of a peer before the run, or NULL. It also joins any of the same DAG. */
static const Event *end_before(Grouper *grouper, uint32_t number, const Run *run) {
    const Node *node = &grouper->nodes.items[number];
    int64_t reach =
        node->series->usual_gap / 2 < LONGEST_WAIT ? node->series->usual_gap / 2 : LONGEST_WAIT;
    const Event *nearest = NULL;
    uint32_t end = events_up_to(grouper, node->user, run->sent_ms);
    for (uint32_t back = 1; back <= end && back <= MOST_NEIGHBOURS; back++) {
        const Event *event = &grouper->events.items[end - back];
        if (event->user != node->user || run->sent_ms - event->ms > reach * 1000) break;
        const Node *peer = peer_of(grouper, number, event);
        if (!peer) continue;

        if (node->series->dag.len && peer->series->dag.len)
            join(grouper, number, event->node, lag_behind(grouper, run, event));
        if (event->is_end && !nearest) nearest = event;
    }
    return nearest;
}

static void join_those_that_start_with(Grouper *grouper, uint32_t number, RunVec samples) {
    const Node *node = &grouper->nodes.items[number];
    int64_t reach_ms =
        1000 * (node->series->usual_gap / 4 < MINUTE ? node->series->usual_gap / 4 : MINUTE);
    for (uint32_t s = 0; s < samples.count; s++) {
        const Run *run = &samples.items[s];
        uint32_t first = events_up_to(grouper, node->user, run->sent_ms - reach_ms);
        for (uint32_t i = first; i < grouper->events.count && i - first < MOST_NEIGHBOURS; i++) {
            const Event *event = &grouper->events.items[i];
            if (event->user != node->user || event->ms > run->sent_ms + reach_ms) break;
            Node *peer = event->is_end ? NULL : peer_of(grouper, number, event);
            if (!peer || peer->last_sample == s) continue;

            peer->last_sample = s;
            peer->starts_together++;
            if (peer->starts_together == samples.count - samples.count / 4)
                join(grouper, number, event->node, lag_behind(grouper, run, event));
        }
    }
}

/* ---- What starts a series: the clock, or the end of another ---- */

/* Of all but the highest and lowest sixth. It sorts them. */
static int64_t spread_of(int64_t *values, uint32_t count) {
    stable_sort(values, count, sizeof *values, compare_moments);
    return values[count - 1 - count / 6] - values[count / 6];
}

/* Whole hours are left out, as daylight saving adds one. */
static int64_t spread_by_clock(const Series *series, RunVec samples) {
    int64_t period = series->usual_gap > 50 * (int64_t)MINUTE
                         ? HOUR
                         : floor_to(series->usual_gap + MINUTE / 2, MINUTE);
    if (!period) return 0;

    int64_t offsets[SAMPLES];
    int64_t origin = sent_at(&samples.items[samples.count / 2]) - period / 2;
    for (uint32_t i = 0; i < samples.count; i++)
        offsets[i] = remainder_of(sent_at(&samples.items[i]) - origin, period);
    return spread_of(offsets, samples.count);
}

static void join_those_before(Grouper *grouper, uint32_t number, RunVec samples) {
    const Event *ends[SAMPLES];
    int64_t waits[SAMPLES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < samples.count; i++) {
        ends[i] = end_before(grouper, number, &samples.items[i]);
        if (ends[i]) waits[count++] = (samples.items[i].sent_ms - ends[i]->ms) / 1000;
    }
    if (count < samples.count - samples.count / 4) return;

    int64_t by_end = spread_of(waits, count);
    int64_t by_clock = spread_by_clock(grouper->nodes.items[number].series, samples);
    int64_t wait = waits[count - 1 - count / 6];
    bool follows_soon = wait <= SOON_AFTER && by_end <= by_clock + by_clock / 2 + 5;
    bool follows_later = count >= 2 * FEWEST_RUNS && by_clock > MINUTE && by_end < by_clock / 2;
    if (!follows_soon && !follows_later) return;

    for (uint32_t i = 0; i < samples.count; i++) {
        uint32_t votes = 0;
        for (uint32_t j = 0; j <= i && ends[i]; j++)
            votes += ends[j] && ends[j]->node == ends[i]->node;
        if (votes == 2)
            join(grouper, number, ends[i]->node, lag_behind(grouper, &samples.items[i], ends[i]));
    }
}

/* ---- The groups ---- */

static Grouper new_grouper(SeriesVec all, Arena *scratch) {
    Grouper grouper = {0};
    Map users = {.arena = scratch};
    size_t events = 0;
    for (uint32_t i = 0; i < all.count; i++) events += 2 * (size_t)all.items[i]->runs.count;
    if (events > UINT32_MAX / 2) arena_exhausted(scratch);
    VEC_RESERVE(scratch, &grouper.events, (uint32_t)events);
    VEC_RESERVE(scratch, &grouper.nodes, all.count);

    for (uint32_t i = 0; i < all.count; i++) {
        Series *series = all.items[i];
        uint32_t *user = map_slot(&users, series->user);
        if (*user == NO_INDEX) *user = i;
        VEC_PUSH(scratch, &grouper.nodes,
                 (Node){.series = series, .user = *user, .parent = i, .dag = series->dag});

        for (uint32_t r = 0; r < series->runs.count && series->runs.count > 1; r++) {
            const Run *run = &series->runs.items[r];
            VEC_PUSH(scratch, &grouper.events, (Event){run->sent_ms, *user, i, r, false});
            VEC_PUSH(scratch, &grouper.events, (Event){run->ended_ms, *user, i, r, true});
        }
    }
    VEC_SORT(&grouper.events, compare_events);
    return grouper;
}

static int compare_lags(const void *first, const void *second) {
    const Series *a = *(Series *const *)first;
    const Series *b = *(Series *const *)second;
    if (a->lag != b->lag) return compare_moments(&a->lag, &b->lag);
    int order = str_compare(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

/* Of those that start a run at about one time, the one with the longest history. */
static void choose_head(Group *group) {
    VEC_SORT(&group->members, compare_lags);
    Series *first = group->members.items[0];
    int64_t start = first->lag;
    group->head = first;
    for (uint32_t i = 0; i < group->members.count; i++) {
        Series *member = group->members.items[i];
        member->lag -= start;
        bool is_longer = member->runs.count > group->head->runs.count + group->head->runs.count / 4;
        if (is_longer && member->lag < MINUTE && member->lag < first->usual_gap / 10)
            group->head = member;
    }
}

GroupVec group_series(SeriesVec all, Arena *keep, Arena *scratch) {
    Grouper grouper = new_grouper(all, scratch);
    for (uint32_t i = 0; i < all.count; i++) {
        RunVec runs = all.items[i]->runs;
        if (runs.count < 2) continue;

        uint32_t count = runs.count < SAMPLES ? runs.count : SAMPLES;
        RunVec samples = {runs.items + runs.count - count, count, 0};
        join_those_before(&grouper, i, samples);
        join_those_that_start_with(&grouper, i, samples);
    }

    /* The series of files come first, so each group that is wanted is made before any other needs
     * it. */
    GroupVec groups = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        Series *series = all.items[i];
        Series *root = all.items[root_of(&grouper, i, &series->lag)];
        if (!root->group && series->pattern != NO_INDEX) {
            root->group = ARENA_NEW(keep, Group);
            VEC_PUSH(keep, &groups, root->group);
        }
        series->group = root->group;
        if (series->group) VEC_PUSH(keep, &series->group->members, series);
    }

    for (uint32_t i = 0; i < groups.count; i++) choose_head(groups.items[i]);
    return groups;
}
