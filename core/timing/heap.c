#include "core/timing/heap.h"

#include <stdbool.h>

static bool precedes(heap_item a, heap_item b)
{
    return a.key != b.key ? a.key < b.key : a.index < b.index;
}

void heap_push(heap *h, int64_t key, uint32_t index)
{
    const heap_item item = {key, index};
    size_t at = h->count;
    VEC_PUSH(h, item);
    for (; at > 0 && precedes(item, h->items[(at - 1) / 2]); at = (at - 1) / 2) {
        h->items[at] = h->items[(at - 1) / 2];
    }
    h->items[at] = item;
}

heap_item heap_pop(heap *h)
{
    const heap_item least = h->items[0];
    const heap_item moved = h->items[--h->count];
    size_t at = 0;
    for (size_t child = 1; child < h->count; child = 2 * at + 1) {
        if (child + 1 < h->count && precedes(h->items[child + 1], h->items[child])) {
            child++;
        }
        if (!precedes(h->items[child], moved)) {
            break;
        }
        h->items[at] = h->items[child];
        at = child;
    }
    h->items[at] = moved;
    return least;
}

static int compare(const void *a, const void *b)
{
    const heap_item *first = a;
    const heap_item *second = b;
    return precedes(*first, *second) ? -1 : precedes(*second, *first);
}

void heap_sort(heap *h)
{
    /* Steps nearly always come in order already. */
    for (size_t i = 1; i < h->count; i++) {
        if (precedes(h->items[i], h->items[i - 1])) {
            qsort(h->items, h->count, sizeof *h->items, compare);
            return;
        }
    }
}
