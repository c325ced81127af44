#include "core/base/mem.h"

#include <string.h>

void *mem_alloc(size_t count, size_t size)
{
    void *memory = calloc(MAX_OF(count, 1), MAX_OF(size, 1));
    if (!memory) {
        abort();
    }
    return memory;
}

char *mem_strdup(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(mem_alloc(size, 1), text, size);
}

void *mem_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity) {
        return items;
    }
    if (wanted > SIZE_MAX / 2 / size) {
        abort();
    }

    *capacity = MAX_OF(wanted, *capacity + *capacity / 2 + 8);
    void *grown = realloc(items, *capacity * size);
    if (!grown) {
        abort();
    }
    return grown;
}

void index_list_remove(index_list *list, uint32_t index)
{
    uint32_t *found =
        list->count ? bsearch(&index, list->items, list->count, sizeof index, index_compare) : NULL;
    if (found) {
        list->count--;
        memmove(found, found + 1, (size_t)(list->items + list->count - found) * sizeof index);
    }
}

int index_compare(const void *a, const void *b)
{
    const uint32_t left = *(const uint32_t *)a;
    const uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}
