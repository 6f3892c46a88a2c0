#include "history/infer/task_order.h"

#include "history/infer/sifting.h"
#include "history/time/stamps.h"

enum { ROUNDS = 20 };

/* A member's job in each of the latest runs of its group; NULL unless it had just one. */
typedef struct {
    const Series *series;
    const Run *runs[ROUNDS];
    int64_t start_ms; /* on average, from the start of the group */
    uint32_t place;
    uint64_t *ancestors;
} Timing;

static void find_rounds(Timing *timing, const Series *head) {
    const Series *series = timing->series;
    int64_t lead =
        head->usual_gap / 4 < 2 * (int64_t)MINUTE ? head->usual_gap / 4 : 2 * (int64_t)MINUTE;
    if (series->lag > 2 * lead) lead = 0;

    for (uint32_t round = 0; round < ROUNDS && round < head->runs.count; round++) {
        const Run *start = &head->runs.items[head->runs.count - 1 - round];
        uint32_t first = runs_before(series->runs, sent_at(start) - lead);
        uint32_t end =
            round ? runs_before(series->runs, sent_at(start + 1) - lead) : series->runs.count;
        if (end == first + 1) timing->runs[round] = &series->runs.items[first];
    }
}

/* Averages are comparable only over the same rounds, so those that all had count if there are any.
 */
static void find_starts(Timing *timings, uint32_t count, const Series *head) {
    uint32_t whole_rounds = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        bool is_whole = true;
        for (uint32_t i = 0; i < count; i++) is_whole &= timings[i].runs[round] != NULL;
        whole_rounds |= (uint32_t)is_whole << round;
    }

    for (uint32_t i = 0; i < count; i++) {
        int64_t sum = 0;
        int64_t rounds = 0;
        for (uint32_t round = 0; round < ROUNDS; round++) {
            if (!timings[i].runs[round] || (whole_rounds && !(whole_rounds >> round & 1))) continue;
            sum += timings[i].runs[round]->sent_ms -
                   head->runs.items[head->runs.count - 1 - round].sent_ms;
            rounds++;
        }
        timings[i].start_ms = rounds ? sum / rounds : timings[i].series->lag * 1000;
    }
}

static int compare_starts(const void *first, const void *second) {
    const Timing *a = first;
    const Timing *b = second;
    if (a->start_ms != b->start_ms) return compare_moments(&a->start_ms, &b->start_ms);
    return compare_numbers(a->place, b->place);
}

/* One round in ten may be a person's doing. */
static bool waits_for(const Timing *later, const Timing *earlier) {
    uint32_t rounds = 0;
    uint32_t overlaps = 0;
    for (uint32_t round = 0; round < ROUNDS && overlaps <= ROUNDS / 10; round++) {
        if (!later->runs[round] || !earlier->runs[round]) continue;
        rounds++;
        overlaps += earlier->runs[round]->ended_ms > later->runs[round]->sent_ms;
    }
    return rounds && overlaps <= rounds / 10;
}

/* Only the nearest are named. */
static void give_after(Inference *inference, Timing *timings, uint32_t number) {
    Timing *timing = &timings[number];
    timing->ancestors = ARENA_ARRAY(inference->scratch, uint64_t, number / 64 + 1);
    for (uint32_t i = number; i-- > 0;) {
        if ((timing->ancestors[i / 64] >> i % 64 & 1) || !waits_for(timing, &timings[i])) continue;

        VEC_PUSH(inference->keep, &timing->series->task->after, timings[i].series->task->name);
        timing->ancestors[i / 64] |= (uint64_t)1 << i % 64;
        for (uint32_t word = 0; word <= i / 64; word++)
            timing->ancestors[word] |= timings[i].ancestors[word];
    }
    VEC_SORT(&timing->series->task->after, str_compare_items);
}

void order_group(Inference *inference, const Group *group) {
    uint32_t count = group->members.count;
    Timing *timings = ARENA_ARRAY(inference->scratch, Timing, count);
    for (uint32_t i = 0; i < count; i++) {
        timings[i] = (Timing){.series = group->members.items[i], .place = i};
        if (group->head) find_rounds(&timings[i], group->head);
    }

    if (group->head) find_starts(timings, count, group->head);
    stable_sort(timings, count, sizeof *timings, compare_starts);
    for (uint32_t i = 0; i < count; i++) {
        give_after(inference, timings, i);
        VEC_PUSH(inference->keep, &group->pipeline->tasks, timings[i].series->task);
    }
}

/* ---- Across pipelines ---- */

/* Whether the writer often ended between the tick and the start of the series, or just before. A
 * run in Dataform keeps no such delay. */
static bool may_wait_for(const Series *series, const Series *writer) {
    const CronFit *fit = &series->group->fit;
    uint32_t samples = series->runs.count < ROUNDS ? series->runs.count : ROUNDS;
    uint32_t waits = 0;
    for (uint32_t i = series->runs.count - samples; i < series->runs.count; i++) {
        const Run *run = &series->runs.items[i];
        uint32_t before = runs_before(writer->runs, sent_at(run) + 1);
        if (!before) continue;

        int64_t ended_ms = writer->runs.items[before - 1].ended_ms;
        int64_t tick = tick_up_to(&fit->cron, sent_at(run) + (series->lag ? 0 : fit->lead));
        waits += ended_ms <= run->sent_ms && ended_ms > (tick - MINUTE) * 1000;
    }
    return waits > 1 && waits * 3 >= samples;
}

/* Lists of series, each under a text. */
typedef struct {
    Map numbers;
    VEC(SeriesVec) lists;
} SeriesIndex;

static void file_under(SeriesIndex *index, Str key, Series *series) {
    Arena *arena = index->numbers.arena;
    uint32_t *number = map_slot(&index->numbers, key);
    if (*number >= index->lists.count) {
        *number = index->lists.count;
        VEC_PUSH(arena, &index->lists, (SeriesVec){0});
    }
    VEC_PUSH(arena, &index->lists.items[*number], series);
}

/* All the shards of a table count as one. */
static Str table_key(const Series *series, Str table, Arena *arena) {
    Buf marked = {.arena = arena};
    add_without_stamps(&marked, template_cut(&table).text, true,
                       &(Stamps){.now = last_run_at(series)});
    Str rest = buf_str(&marked);
    return template_cut(&rest).text;
}

static void ask_about_those_under(Inference *inference, const Series *series,
                                  const SeriesIndex *index, Str key, uint32_t most_runs) {
    enum { MOST_TRIED = 64 };
    uint32_t number = map_get(&index->numbers, key);
    if (number >= index->lists.count) return;

    SeriesVec list = index->lists.items[number];
    for (uint32_t i = 0; i < list.count && i < MOST_TRIED; i++) {
        const Series *other = list.items[i];
        if (other->group == series->group || other->runs.count > most_runs ||
            !may_wait_for(series, other))
            continue;

        add_doubt(&series->task->question, inference->keep,
                  "Did it wait for %s.%s? It often began just after that ended, and a run of one "
                  "pipeline does not wait for another.",
                  other->group->pipeline->name.ptr, other->task->name.ptr);
        return;
    }
}

/* Two kinds of task are suspects: one that shares a table, and one of the same user whose runs fit
 * no schedule, as extra runs may have parted it from its pipeline. */
void ask_about_waits_across(Inference *inference, GroupVec groups) {
    Arena *scratch = inference->scratch;
    SeriesIndex writers = {.numbers = {.arena = scratch}};
    SeriesIndex unscheduled = {.numbers = {.arena = scratch}};
    SeriesVec scheduled = {0};
    for (uint32_t g = 0; g < groups.count; g++) {
        const Group *group = groups.items[g];
        for (uint32_t i = 0; i < group->members.count; i++) {
            Series *series = group->members.items[i];
            if (series->written.len)
                file_under(&writers, table_key(series, series->written, scratch), series);

            if (group->fit.kind == FIT_NONE) file_under(&unscheduled, series->user, series);
            else if (series->pattern != NO_INDEX) VEC_PUSH(scratch, &scheduled, series);
        }
    }

    for (uint32_t i = 0; i < scheduled.count; i++) {
        const Series *series = scheduled.items[i];
        ask_about_those_under(inference, series, &unscheduled, series->user,
                              3 * series->runs.count + 100);

        Str tables =
            str_format(scratch, "%.*s,%.*s", STR_ARG(series->written), STR_ARG(series->read));
        while (tables.len)
            ask_about_those_under(inference, series, &writers,
                                  table_key(series, str_cut(&tables, ','), scratch), UINT32_MAX);
    }
}

/* ---- Jobs that are in no pipeline ---- */

/* Whoever sends it. Twice is enough for a program, as it may come only once a month. */
static bool still_recurs(const Series *series, int64_t end_of_list) {
    uint32_t fewest = str_ends_with(series->user, STR(".gserviceaccount.com")) ? 2 : FEWEST_RUNS;
    if (series->runs.count < fewest) return false;

    int64_t span = last_run_at(series) - first_run_at(series);
    int64_t silence = end_of_list - last_run_at(series);
    return span > HOUR / 2 &&
           (silence <= LONG_AGO || silence <= 3 * span / (series->runs.count - 1));
}

void ask_about_other_writers(Inference *inference) {
    const SeriesSet *set = inference->set;
    Arena *scratch = inference->scratch;
    Map writers = {.arena = scratch};
    for (uint32_t i = 0; i < set->series.count; i++) {
        const Series *series = &set->series.items[i];
        if (series->pattern == NO_INDEX && !series->task && series->written.len &&
            still_recurs(series, set->counts.last))
            *map_slot(&writers, table_key(series, series->written, scratch)) = i;
    }

    for (uint32_t i = 0; i < set->series.count; i++) {
        const Series *series = &set->series.items[i];
        if (series->pattern == NO_INDEX || !series->task || !series->written.len) continue;
        uint32_t number = map_get(&writers, table_key(series, series->written, scratch));
        if (number == NO_INDEX) continue;

        const Series *other = &set->series.items[number];
        add_doubt(
            &series->task->question, inference->keep,
            "What else writes its table? Job %s did, and others like it up to %s, and no file "
            "has them. Add a task for them, unless they are to stay outside.",
            other->job_id.ptr, date_text(inference->keep, last_run_at(other)).ptr);
    }
}
