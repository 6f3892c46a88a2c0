#include "history/infer/sifting.h"

int compare_moments(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* ---- A file that each run sends for several days, such as the last three ---- */

enum { MOST_DAYS_BACK = 32 };

/* By the first stamp. MOST_DAYS_BACK stands for any other. */
static uint32_t days_back(const Run *run) {
    int64_t days = day_of(sent_at(run)) - day_of(run->stamps[0]);
    return days >= 0 && days < MOST_DAYS_BACK ? (uint32_t)days : MOST_DAYS_BACK;
}

static void renumber(RunVec runs, const uint32_t *numbers) {
    for (uint32_t i = 0; i < runs.count; i++)
        runs.items[i].series = numbers[days_back(&runs.items[i])];
}

/* Makes a series for each number of days back, if about once a day each has a run. */
static bool split_by_days_back(SeriesSet *set, uint32_t number) {
    const Series series = set->series.items[number];
    if (series.pattern == NO_INDEX || !series.stamp_count || series.runs.count < 2 * FEWEST_RUNS)
        return false;

    uint32_t counts[MOST_DAYS_BACK + 1] = {0};
    uint32_t days = 0;
    uint32_t in_bursts = 0;
    for (uint32_t i = 0; i < series.runs.count; i++) {
        const Run *run = &series.runs.items[i];
        counts[days_back(run)]++;
        days += i == 0 || day_of(sent_at(run)) != day_of(sent_at(run - 1));
        in_bursts += i > 0 && run->sent_ms - run[-1].ended_ms < 1000 * (int64_t)HOUR / 2;
    }
    /* Those of a schedule with several ticks a day are far apart. */
    if (in_bursts < series.runs.count / 3) return false;

    uint32_t numbers[MOST_DAYS_BACK + 1];
    uint32_t parts = 0;
    uint32_t covered = 0;
    for (uint32_t back = 0; back <= MOST_DAYS_BACK; back++) {
        bool is_daily =
            back < MOST_DAYS_BACK && counts[back] * 5 >= days * 4 && counts[back] * 4 <= days * 5;
        numbers[back] = is_daily && parts ? set->series.count + parts - 1 : number;
        parts += is_daily;
        covered += is_daily ? counts[back] : 0;
    }
    if (parts < 2 || covered < series.runs.count - series.runs.count / 10) return false;

    for (uint32_t i = 1; i < parts; i++) VEC_PUSH(set->keep, &set->series, series);
    renumber(series.runs, numbers);
    renumber(series.failures, numbers);
    return true;
}

/* ---- Series that have ended ---- */

static void note_pace(Series *series, int64_t end_of_list) {
    enum { MOST_GAPS = 1024 };
    int64_t gaps[MOST_GAPS];
    size_t count = 0;
    for (uint32_t i = series->runs.count - 1; i > 0 && count < MOST_GAPS; i--)
        gaps[count++] = sent_at(&series->runs.items[i]) - sent_at(&series->runs.items[i - 1]);
    if (!count) return;

    stable_sort(gaps, count, sizeof *gaps, compare_moments);
    series->usual_gap = gaps[count / 2];
    int64_t grace = series->usual_gap < 2 * (int64_t)DAY ? series->usual_gap : 2 * (int64_t)DAY;
    series->has_stopped = end_of_list - last_run_at(series) > gaps[count - 1] + grace + HOUR;
}

static int compare_by_file_and_end(const void *first, const void *second) {
    const Series *a = *(Series *const *)first;
    const Series *b = *(Series *const *)second;
    if (a->pattern != b->pattern) return compare_numbers(a->pattern, b->pattern);

    int64_t ends[] = {VEC_LAST(&a->runs).sent_ms, VEC_LAST(&b->runs).sent_ms};
    if (ends[0] != ends[1]) return compare_moments(&ends[0], &ends[1]);
    int order = str_compare(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

/* `earlier` are the series of its file that end before it does, by their ends. */
static void look_for_forerunner(Series *series, SeriesVec earlier) {
    uint32_t low = 0;
    uint32_t high = earlier.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (last_run_at(earlier.items[middle]) < first_run_at(series)) low = middle + 1;
        else high = middle;
    }

    enum { MOST_TRIED = 256 };
    int64_t since = first_run_at(series) - 2 * series->usual_gap - 3 * (int64_t)DAY;
    for (uint32_t tried = 0; tried < low && tried < MOST_TRIED; tried++) {
        Series *old = earlier.items[low - 1 - tried];
        if (last_run_at(old) < since) break;
        if (!old->has_stopped && old->runs.count >= FEWEST_RUNS) continue;

        bool has_same_values = str_equal(series_values(old), series_values(series));
        bool has_same_table = str_equal(old->written, series->written);
        if (has_same_table) old->is_superseded = true;
        if (has_same_values && has_same_table) {
            series->has_new_values = old->has_new_values;
            return;
        }
        /* A person's trial of a new file is no earlier value. */
        if (str_equal(old->user, series->user)) series->has_new_values = true;
    }
}

static void find_forerunners(SeriesVec all) {
    uint32_t first_of_file = 0;
    for (uint32_t i = 0; i < all.count && all.items[i]->pattern != NO_INDEX; i++) {
        if (all.items[i]->pattern != all.items[first_of_file]->pattern) first_of_file = i;
        if (all.items[i]->runs.count >= FEWEST_RUNS)
            look_for_forerunner(all.items[i],
                                (SeriesVec){all.items + first_of_file, i - first_of_file, 0});
    }
}

/* ---- Jobs that are not a file's ---- */

/* A step that loads many files into one table is one run. */
static void join_bursts(Series *series) {
    enum { LONGEST_PAUSE_MS = 2 * MINUTE * 1000 };
    uint32_t last = 0;
    for (uint32_t i = 1; i < series->runs.count; i++) {
        Run *joined = &series->runs.items[last];
        Run run = series->runs.items[i];
        if (run.sent_ms - joined->ended_ms > LONGEST_PAUSE_MS) series->runs.items[++last] = run;
        else if (run.ended_ms > joined->ended_ms) joined->ended_ms = run.ended_ms;
    }
    series->runs.count = last + 1;
}

SeriesVec sift_series(SeriesSet *set, Arena *scratch) {
    deal_runs(set);
    bool is_split = false;
    for (uint32_t i = set->series.count; i-- > 0;) is_split |= split_by_days_back(set, i);
    if (is_split) deal_runs(set);

    Map users = {.arena = scratch};
    for (uint32_t i = 0; i < set->series.count; i++) {
        if (set->series.items[i].pattern != NO_INDEX) map_count(&users, set->series.items[i].user);
    }

    SeriesVec sifted = {0};
    for (uint32_t i = 0; i < set->series.count; i++) {
        Series *series = &set->series.items[i];
        if (!series->runs.count || !map_has(&users, series->user)) continue;
        if (series->pattern == NO_INDEX) join_bursts(series);
        if (series->pattern == NO_INDEX && series->runs.count < 2) continue;

        note_pace(series, set->counts.last);
        VEC_PUSH(set->keep, &sifted, series);
    }

    VEC_SORT(&sifted, compare_by_file_and_end);
    find_forerunners(sifted);
    return sifted;
}
