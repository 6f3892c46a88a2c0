/* A parallel loop whose workers each own their memory. */
#ifndef SQL2SQLX_BASE_POOL_H
#define SQL2SQLX_BASE_POOL_H

#include "base/arena.h"

typedef struct {
    Guard guard;
    Arena keep;    /* lives as long as the pool */
    Arena scratch; /* reset after each task */
} Worker;

typedef struct {
    Worker *workers;
    size_t count;
} Pool;

typedef void (*PoolTask)(void *context, size_t index, Worker *worker);

/* `jobs` of 0 means one worker per core. */
Pool pool_create(Arena *arena, size_t jobs);
/* Runs `task` once for each index below `count`. False if memory ran out. */
bool pool_run(const Pool *pool, size_t count, PoolTask task, void *context);
void pool_free(Pool *pool);

#endif
