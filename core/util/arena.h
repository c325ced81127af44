/* Memory for many small things that share a lifetime. Empty when zeroed. */
#ifndef CORE_UTIL_ARENA_H
#define CORE_UTIL_ARENA_H

#include "core/util/slice.h"

typedef struct {
    struct arena_block *newest;
} arena;

/* Zeroed, and aligned to 8 bytes. */
void *arena_alloc(arena *a, size_t count, size_t size);
/* A NUL-terminated copy. */
const char *arena_copy(arena *a, slice text);
/* NULL stays NULL. */
const char *arena_strdup(arena *a, const char *text);
void arena_free(arena *a);

#endif
