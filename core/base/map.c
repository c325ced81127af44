#include "core/base/map.h"

/* Zero marks a free slot, so that key is stored under another. */
static uint64_t stored_key(uint64_t key)
{
    return key ? key : UINT64_C(0x8d2f6a1c93b7e405);
}

static size_t find_slot(const map *m, uint64_t key)
{
    size_t slot = (size_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & (m->capacity - 1);
    while (m->keys[slot] && m->keys[slot] != key) {
        slot = (slot + 1) & (m->capacity - 1);
    }
    return slot;
}

/* Absent keys are dropped, so a table whose keys come and go stays small. */
static void grow(map *m)
{
    size_t present = 0;
    for (size_t i = 0; i < m->capacity; i++) {
        present += m->keys[i] && m->values[i] != NO_INDEX;
    }

    const size_t capacity = present * 4 < m->capacity ? m->capacity : m->capacity * 2;
    map grown = {.capacity = MAX_OF(capacity, 16)};
    grown.keys = mem_alloc(grown.capacity, sizeof *grown.keys);
    grown.values = mem_alloc(grown.capacity, sizeof *grown.values);
    for (size_t i = 0; i < m->capacity; i++) {
        if (m->keys[i] && m->values[i] != NO_INDEX) {
            map_put(&grown, m->keys[i], m->values[i]);
        }
    }
    map_free(m);
    *m = grown;
}

uint32_t map_get(const map *m, uint64_t key)
{
    if (m->capacity == 0) {
        return NO_INDEX;
    }

    const size_t slot = find_slot(m, stored_key(key));
    return m->keys[slot] ? m->values[slot] : NO_INDEX;
}

void map_put(map *m, uint64_t key, uint32_t value)
{
    if (m->count * 4 >= m->capacity * 3) {
        grow(m);
    }

    const size_t slot = find_slot(m, stored_key(key));
    m->count += m->keys[slot] == 0;
    m->keys[slot] = stored_key(key);
    m->values[slot] = value;
}

void map_free(map *m)
{
    free(m->keys);
    free(m->values);
    *m = (map){0};
}
