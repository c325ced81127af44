/* A priority queue that gives its least key first. Empty when zeroed; VEC_FREE frees it. */
#ifndef CORE_TIMING_HEAP_H
#define CORE_TIMING_HEAP_H

#include "core/base/mem.h"

typedef struct {
    int64_t key;
    uint32_t index;
} heap_item;

typedef VEC(heap_item) heap;

void heap_push(heap *h, int64_t key, uint32_t index);
/* The heap must not be empty. Of equal keys, the least index comes first. */
heap_item heap_pop(heap *h);
/* Sorts all the items into the order that they would be popped in. */
void heap_sort(heap *h);

#endif
