/* Dates and time zones. A moment is seconds since 1970, and a day is days since then. */
#ifndef SQL2SQLX_HISTORY_TIME_CALENDAR_H
#define SQL2SQLX_HISTORY_TIME_CALENDAR_H

#include "base/str.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, WEEK = 7 * DAY };

typedef struct {
    int year, month, day;
} Date;

static inline int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t floor_to(int64_t a, int64_t unit) { return floor_divide(a, unit) * unit; }
static inline int64_t remainder_of(int64_t a, int64_t unit) { return a - floor_to(a, unit); }
static inline int64_t day_of(int64_t moment) { return floor_divide(moment, DAY); }
/* Sunday is 0. */
static inline int weekday_of(int64_t day) { return (int)remainder_of(day + 4, 7); }

Date date_of_day(int64_t day);
/* The month may lie outside 1 to 12. */
int64_t day_of_date(Date date);
int days_in(int year, int month);

/* As in 2024-01-31. */
Str date_text(Arena *arena, int64_t moment);

/* The fifth week is the last. */
typedef struct {
    int month, week, weekday;
    int seconds; /* on the wall, before the change */
} ZoneChange;

/* By today's rules, which is enough for six months of history. */
typedef struct {
    Str name;
    int standard, summer; /* seconds ahead of UTC */
    ZoneChange starts, ends;
} Zone;

int zone_offset(const Zone *zone, int64_t moment);

/* UTC first, and then one or more for each common rule of daylight saving. NULL past the last. */
const Zone *common_zone(size_t index);
/* False if the database of zones has no such one. */
bool find_zone(Zone *zone, Str name, Arena *arena);

#endif
