#include "history/infer/pipeline_order.h"

#include "history/infer/sifting.h"

typedef struct {
    Group *group;
    int64_t start; /* seconds into the day */
    uint32_t place;
} GroupStart;

static bool is_running(const Group *group) {
    return group->fit.kind != FIT_NONE && !group->head->has_stopped;
}

/* Pipelines may be in several zones, and a day must begin at one moment for all. */
static const Zone *zone_of_the_day(const Inference *inference, GroupVec groups) {
    if (inference->given_zone) return inference->given_zone;

    for (uint32_t i = 0; i < groups.count; i++) {
        const Group *group = groups.items[i];
        if (is_running(group) && group->fit.cron.zone != common_zone(0))
            return group->fit.cron.zone;
    }
    return common_zone(0);
}

/* It parts those that have the same minute. */
static int64_t usual_delay(const Group *group) {
    enum { SAMPLES = 9 };
    RunVec runs = group->head->runs;
    int64_t delays[SAMPLES];
    uint32_t count = runs.count < SAMPLES ? runs.count : SAMPLES;
    for (uint32_t i = 0; i < count; i++) {
        int64_t sent = sent_at(&runs.items[runs.count - 1 - i]);
        delays[i] = sent - tick_up_to(&group->fit.cron, sent + group->fit.lead);
    }

    stable_sort(delays, count, sizeof *delays, compare_moments);
    return delays[count / 2];
}

static int64_t first_start(const Group *group, const Zone *zone, int64_t now) {
    Cron daily = group->fit.cron;
    daily.weekdays = EVERY_WEEKDAY;
    daily.days = EVERY_DAY_OF_MONTH;

    int offset = zone_offset(zone, now);
    int64_t midnight = floor_to(now + offset, DAY) - offset;
    return tick_after(&daily, midnight - 1) - midnight + usual_delay(group);
}

static int compare_entries(const void *first, const void *second) {
    const GroupStart *a = first;
    const GroupStart *b = second;
    if (a->start != b->start) return compare_moments(&a->start, &b->start);
    return compare_numbers(a->place, b->place);
}

void sort_by_start(const Inference *inference, GroupVec groups) {
    const Zone *zone = zone_of_the_day(inference, groups);
    GroupStart *entries = ARENA_ARRAY(inference->scratch, GroupStart, groups.count);
    for (uint32_t i = 0; i < groups.count; i++) {
        Group *group = groups.items[i];
        entries[i] = (GroupStart){group, INT64_MAX, i};
        if (is_running(group))
            entries[i].start = first_start(group, zone, inference->set->counts.last);
    }

    stable_sort(entries, groups.count, sizeof *entries, compare_entries);
    for (uint32_t i = 0; i < groups.count; i++) groups.items[i] = entries[i].group;
}
