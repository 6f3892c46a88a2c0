#include "base/vec.h"

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    if (*capacity > UINT32_MAX / 2) arena_exhausted(arena);

    uint32_t larger = *capacity ? *capacity * 2 : 2;
    items = arena_grow(arena, items, *capacity * item_size, larger * item_size);
    *capacity = larger;
    return items;
}
