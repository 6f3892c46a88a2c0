/* A merge sort that keeps ties in their order, and allocates nothing. It is ours because qsort
 * keeps them under glibc and moves them on Windows and macOS, which would change the output.
 *
 * To merge `a d g | b c e`, it takes the middle of the left run, d, and moves before it what is
 * smaller in the right run: `a | b c`, d, `g | e`. That leaves two smaller merges. */
#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    size_t item_size;
    CompareItems compare;
} Sorting;

enum { MOST_HELD_BYTES = 512 };

static void swap_bytes(char *a, char *b, size_t size) {
    char held[MOST_HELD_BYTES];
    for (size_t done = 0; done < size; done += sizeof held) {
        size_t part = size - done < sizeof held ? size - done : sizeof held;
        memcpy(held, a + done, part);
        memcpy(a + done, b + done, part);
        memcpy(b + done, held, part);
    }
}

/* Exchanges two neighbouring blocks, whose sizes are in bytes. */
static void rotate(char *start, size_t left, size_t right) {
    /* Each swap puts a block of the smaller size in its final place. */
    while (left > MOST_HELD_BYTES && right > MOST_HELD_BYTES) {
        if (left <= right) {
            swap_bytes(start, start + left, left);
            start += left;
            right -= left;
        } else {
            swap_bytes(start + left - right, start + left, right);
            left -= right;
        }
    }

    char held[MOST_HELD_BYTES];
    if (left <= right) {
        memcpy(held, start, left);
        memmove(start, start + left, right);
        memcpy(start + right, held, left);
    } else {
        memcpy(held, start + left, right);
        memmove(start + right, start, left);
        memcpy(start, held, right);
    }
}

static size_t count_smaller(Sorting sorting, const char *run, size_t count, const char *item) {
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sorting.compare(run + middle * sorting.item_size, item) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

static void merge(Sorting sorting, char *start, size_t left, size_t right) {
    if (!left || !right) return;

    size_t size = sorting.item_size;
    size_t before = left / 2;
    char *middle = start + before * size;
    size_t smaller = count_smaller(sorting, start + left * size, right, middle);
    if (smaller) rotate(middle, (left - before) * size, smaller * size);

    merge(sorting, start, before, smaller);
    merge(sorting, middle + (smaller + 1) * size, left - before - 1, right - smaller);
}

void stable_sort(void *items, size_t count, size_t item_size, CompareItems compare) {
    if (count < 2) return;

    size_t left = count / 2;
    char *right_run = (char *)items + left * item_size;
    stable_sort(items, left, item_size, compare);
    stable_sort(right_run, count - left, item_size, compare);

    bool is_in_order = compare(right_run - item_size, right_run) <= 0;
    if (!is_in_order) merge((Sorting){item_size, compare}, items, left, count - left);
}
