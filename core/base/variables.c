#include "core/base/variables.h"

/* It ignores case, so the index holds whichever way names are compared. */
static uint64_t key_of(slice name)
{
    uint64_t key = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < name.size; i++) {
        key = (key ^ ((uint8_t)name.data[i] | 0x20U)) * UINT64_C(0x100000001b3);
    }
    return key;
}

/* Names whose keys collide get the next free key. If the name is absent, `key` is left at the free one. */
static named_value *find(const variables *v, slice name, uint64_t *key)
{
    for (*key = key_of(name); map_get(&v->index, *key) != NO_INDEX; ++*key) {
        named_value *item = &v->list.items[map_get(&v->index, *key)];
        const slice other = slice_of(item->name);
        if (v->ignores_case ? slice_equal_folded(name, other) : slice_equal(name, other)) {
            return item;
        }
    }
    return NULL;
}

const char *variables_get(const variables *v, const char *name)
{
    uint64_t key = 0;
    const named_value *found = find(v, slice_of(name), &key);
    return found ? found->value : NULL;
}

void variables_set(variables *v, slice name, slice value)
{
    uint64_t key = 0;
    /* A stored name ends at its first NUL. */
    name = slice_split(&name, '\0');
    named_value *found = find(v, name, &key);
    if (found) {
        found->value = arena_copy(&v->memory, value);
    } else {
        const named_value added = {arena_copy(&v->memory, name), arena_copy(&v->memory, value)};
        map_put(&v->index, key, (uint32_t)v->list.count);
        VEC_PUSH(&v->list, added);
    }
}

void variables_sort(variables *v, int (*compare)(const void *a, const void *b))
{
    if (v->list.count) {
        qsort(v->list.items, v->list.count, sizeof *v->list.items, compare);
    }

    map_free(&v->index);
    for (uint32_t i = 0; i < v->list.count; i++) {
        uint64_t key = 0;
        if (!find(v, slice_of(v->list.items[i].name), &key)) {
            map_put(&v->index, key, i);
        }
    }
}

void variables_free(variables *v)
{
    arena_free(&v->memory);
    VEC_FREE(&v->list);
    map_free(&v->index);
}
