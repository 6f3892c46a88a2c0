/* Typed growable arrays in an arena. A zeroed one is empty. */
#ifndef SQL2SQLX_BASE_VEC_H
#define SQL2SQLX_BASE_VEC_H

#include "base/arena.h"
#include "base/sort.h"

#include <stdint.h>

#define VEC(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

#define VEC_PUSH(arena, vec, ...) \
    ((vec)->count == (vec)->capacity \
         ? (void)((vec)->items = \
                      vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof *(vec)->items)) \
         : (void)0, \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

/* Makes room in an empty one. Room that is never used costs next to nothing. */
#define VEC_RESERVE(arena, vec, room) \
    ((vec)->items = arena_alloc(arena, (size_t)(room) * sizeof *(vec)->items), \
     (void)((vec)->capacity = (room)))

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* Copies the items to another arena, with no room to spare. */
#define VEC_MOVE(arena, vec) \
    ((vec)->items = arena_copy(arena, (vec)->items, (vec)->count * sizeof *(vec)->items), \
     (void)((vec)->capacity = (vec)->count))

#define VEC_SORT(vec, compare) \
    stable_sort((vec)->items, (vec)->count, sizeof *(vec)->items, compare)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Stands where an index into an array is absent. */
#define NO_INDEX UINT32_MAX

typedef VEC(uint32_t) IndexVec;

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

static inline int compare_numbers(size_t a, size_t b) { return (a > b) - (a < b); }
static inline int compare_indexes(const void *a, const void *b) {
    return compare_numbers(*(const uint32_t *)a, *(const uint32_t *)b);
}

#endif
