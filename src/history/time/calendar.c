#include "history/time/calendar.h"

#include "base/os/zone_rule.h"

/* ---- Dates. Years are counted from March, which puts the leap day last. ---- */

enum { DAYS_IN_400_YEARS = 146097, DAYS_BEFORE_1970 = 719468 };

Date date_of_day(int64_t day) {
    int64_t era = floor_divide(day + DAYS_BEFORE_1970, DAYS_IN_400_YEARS);
    int in_era = (int)(day + DAYS_BEFORE_1970 - era * DAYS_IN_400_YEARS);
    int year = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
    int in_year = in_era - (365 * year + year / 4 - year / 100);
    int from_march = (5 * in_year + 2) / 153;

    int month = (from_march + 2) % 12 + 1;
    return (Date){(int)(era * 400) + year + (month <= 2), month,
                  in_year - (153 * from_march + 2) / 5 + 1};
}

int64_t day_of_date(Date date) {
    int64_t months = (int64_t)date.year * 12 + date.month - 3;
    int64_t year = floor_divide(months, 12);
    int64_t leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    int64_t in_year = (153 * remainder_of(months, 12) + 2) / 5 + date.day - 1;
    return year * 365 + leap_days + in_year - DAYS_BEFORE_1970;
}

int days_in(int year, int month) {
    return (int)(day_of_date((Date){year, month + 1, 1}) - day_of_date((Date){year, month, 1}));
}

Str date_text(Arena *arena, int64_t moment) {
    Date date = date_of_day(day_of(moment));
    return str_format(arena, "%04d-%02d-%02d", date.year, date.month, date.day);
}

/* ---- Zones ---- */

static int64_t wall_of_change(ZoneChange change, int year) {
    int64_t first = day_of_date((Date){year, change.month, 1});
    int64_t days =
        remainder_of(change.weekday - weekday_of(first), 7) + 7 * (int64_t)(change.week - 1);
    if (days >= days_in(year, change.month)) days -= 7;
    return (first + days) * DAY + change.seconds;
}

int zone_offset(const Zone *zone, int64_t moment) {
    if (zone->summer == zone->standard) return zone->standard;

    int year = date_of_day(day_of(moment + zone->standard)).year;
    int64_t starts = wall_of_change(zone->starts, year) - zone->standard;
    int64_t ends = wall_of_change(zone->ends, year) - zone->summer;
    bool is_summer =
        starts < ends ? moment >= starts && moment < ends : moment >= starts || moment < ends;
    return is_summer ? zone->summer : zone->standard;
}

// clang-format off
#define ZONE(name, hours, ...) \
    {{name, sizeof(name) - 1}, (hours) * HOUR, ((hours) + 1) * HOUR, __VA_ARGS__}
#define EUROPEAN(name, hours) \
    ZONE(name, hours, {3, 5, 0, (1 + (hours)) * HOUR}, {10, 5, 0, (2 + (hours)) * HOUR})
#define AMERICAN(name, hours) ZONE(name, hours, {3, 2, 0, 2 * HOUR}, {11, 1, 0, 2 * HOUR})
// clang-format on

static const Zone COMMON[] = {
    {.name = {"UTC", 3}},
    EUROPEAN("Europe/Berlin", 1),
    EUROPEAN("Europe/London", 0),
    AMERICAN("America/New_York", -5),
    AMERICAN("America/Chicago", -6),
    AMERICAN("America/Denver", -7),
    AMERICAN("America/Los_Angeles", -8),
    ZONE("Australia/Sydney", 10, {10, 1, 0, 2 * HOUR}, {4, 1, 0, 3 * HOUR}),
    ZONE("Pacific/Auckland", 12, {9, 5, 0, 2 * HOUR}, {4, 1, 0, 3 * HOUR}),
};

const Zone *common_zone(size_t index) { return index < COUNT_OF(COMMON) ? &COMMON[index] : NULL; }

/* ---- A rule such as CET-1CEST,M3.5.0,M10.5.0/3 ---- */

static bool take(Str *rest, char c) {
    if (!rest->len || rest->ptr[0] != c) return false;
    *rest = str_after(*rest, 1);
    return true;
}

static int cut_number(Str *rest) {
    enum { MOST_DIGITS = 3 };
    int number = 0;
    for (int i = 0; i < MOST_DIGITS && rest->len && is_digit(rest->ptr[0]); i++) {
        number = number * 10 + rest->ptr[0] - '0';
        *rest = str_after(*rest, 1);
    }
    return number;
}

static int cut_seconds(Str *rest) {
    int sign = take(rest, '-') ? -1 : 1;
    int seconds = cut_number(rest) * HOUR;
    if (take(rest, ':')) seconds += cut_number(rest) * MINUTE;
    return sign * seconds;
}

static void cut_abbreviation(Str *rest) {
    if (take(rest, '<')) str_cut(rest, '>');
    while (rest->len && is_letter(rest->ptr[0])) *rest = str_after(*rest, 1);
}

static bool cut_change(Str *rest, ZoneChange *change) {
    if (!take(rest, ',') || !take(rest, 'M')) return false;
    change->month = cut_number(rest);
    change->week = take(rest, '.') ? cut_number(rest) : 0;
    change->weekday = take(rest, '.') ? cut_number(rest) : 0;
    change->seconds = take(rest, '/') ? cut_seconds(rest) : 2 * HOUR;
    return true;
}

static bool read_rule(Zone *zone, Str rule) {
    cut_abbreviation(&rule);
    zone->standard = -cut_seconds(&rule);
    zone->summer = zone->standard;
    if (!rule.len) return true;

    cut_abbreviation(&rule);
    zone->summer = str_starts_with(rule, STR(",")) ? zone->standard + HOUR : -cut_seconds(&rule);
    return cut_change(&rule, &zone->starts) && cut_change(&rule, &zone->ends);
}

bool find_zone(Zone *zone, Str name, Arena *arena) {
    for (size_t i = 0; i < COUNT_OF(COMMON); i++) {
        *zone = COMMON[i];
        if (str_equal(name, zone->name)) return true;
    }

    *zone = (Zone){.name = name};
    Str rule = zone_rule(arena, name);
    return rule.len && read_rule(zone, rule);
}
