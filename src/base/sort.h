/* Sorting, with the same result on every system. */
#ifndef SQL2SQLX_BASE_SORT_H
#define SQL2SQLX_BASE_SORT_H

#include <stddef.h>

typedef int (*CompareItems)(const void *a, const void *b);

/* As qsort, but items that compare equal keep their order. */
void stable_sort(void *items, size_t count, size_t item_size, CompareItems compare);

#endif
