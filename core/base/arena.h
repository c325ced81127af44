/* Memory for many small things that share a lifetime. Empty when zeroed. */
#ifndef CORE_BASE_ARENA_H
#define CORE_BASE_ARENA_H

#include "core/base/buf.h"

typedef struct {
    struct arena_block *newest;
} arena;

/* Zeroed, and aligned to 8 bytes. */
void *arena_alloc(arena *a, size_t count, size_t size);
/* A NUL-terminated copy. */
const char *arena_copy(arena *a, slice text);
/* NULL stays NULL. */
const char *arena_strdup(arena *a, const char *text);
const char *arena_printf(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
/* Copies the text and frees `text`. NULL if it was empty. */
const char *arena_take_buf(arena *memory, buf *text);
void arena_free(arena *a);

#endif
