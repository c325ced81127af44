/* Allocation and growable arrays. Running out of memory aborts the process: the keeper, the one
 * process that a build depends on, passes output along in a fixed buffer. */
#ifndef CORE_BASE_MEM_H
#define CORE_BASE_MEM_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

/* The index that stands for no item. */
#define NO_INDEX UINT32_MAX
enum { UNKNOWN = -1 };

/* Zeroed, never NULL. */
void *mem_alloc(size_t count, size_t size);
char *mem_strdup(const char *text);

/* Returns `items`, moved if need be, with room for `wanted` of them. */
void *mem_grow(void *items, size_t *capacity, size_t wanted, size_t size);

/* A growable array, empty when zeroed. The macros evaluate `v` more than once. */
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        size_t count;                                                                                        \
        size_t capacity;                                                                                     \
    }
#define VEC_RESERVE(v, wanted)                                                                               \
    ((v)->items = mem_grow((v)->items, &(v)->capacity, (wanted), sizeof *(v)->items))
#define VEC_PUSH(v, item)                                                                                    \
    (VEC_RESERVE((v), (v)->count + 1), (v)->items[(v)->count] = (item), (void)(v)->count++)
#define VEC_FREE(v) (free((v)->items), (v)->items = NULL, (void)((v)->count = (v)->capacity = 0))

typedef VEC(uint32_t) index_list;

/* Removes `index` from a sorted list, if it is there. */
void index_list_remove(index_list *list, uint32_t index);
/* Orders indexes for qsort and bsearch. */
int index_compare(const void *a, const void *b);

#endif
