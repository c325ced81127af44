/* A hash table from 64-bit keys (an id, or slice_hash of a string) to indexes. Empty when zeroed. */
#ifndef CORE_BASE_MAP_H
#define CORE_BASE_MAP_H

#include "core/base/mem.h"

typedef struct {
    uint64_t *keys;
    uint32_t *values;
    size_t count;
    size_t capacity;
} map;

/* NO_INDEX when the key is absent. */
uint32_t map_get(const map *m, uint64_t key);
/* Putting NO_INDEX makes the key absent again. */
void map_put(map *m, uint64_t key, uint32_t value);
void map_free(map *m);

#endif
