/* The latest bytes of a stream, in room that its owner provides. The tap uses it, so it allocates nothing. */
#ifndef CORE_BASE_TAIL_H
#define CORE_BASE_TAIL_H

#include "core/base/mem.h"
#include "core/base/slice.h"

#include <string.h>

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} tail;

static inline slice tail_slice(const tail *t)
{
    return (slice){t->data, t->size};
}

/* Keeps the last `size` bytes at most, and returns how many went. */
static inline size_t tail_keep(tail *t, size_t size)
{
    const size_t gone = t->size - MIN_OF(t->size, size);
    if (gone) {
        t->size -= gone;
        memmove(t->data, t->data + gone, t->size);
    }
    return gone;
}

/* Returns how many bytes went to make room. Half goes at a time, so that few bytes are moved. */
static inline size_t tail_add(tail *t, slice bytes)
{
    size_t gone = bytes.size - MIN_OF(bytes.size, t->capacity);
    bytes = slice_from(bytes, gone);
    if (gone || t->size + bytes.size > t->capacity) {
        gone += tail_keep(t, MIN_OF(t->capacity / 2, t->capacity - bytes.size));
    }

    if (bytes.size) {
        memcpy(t->data + t->size, bytes.data, bytes.size);
        t->size += bytes.size;
    }
    return gone;
}

/* After a gap, drops the broken first line. Its line break stays if the text before the gap lacks one. */
static inline size_t tail_start_at_line(tail *t, bool needs_break)
{
    const size_t at = slice_find(tail_slice(t), slice_of("\n"));
    if (at == SLICE_NOT_FOUND || at + 1 == t->size) {
        return 0;
    }
    return tail_keep(t, t->size - at - !needs_break);
}

#endif
