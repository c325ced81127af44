/* Named values in order: an environment, or a table of versions. Empty when zeroed. */
#ifndef CORE_BASE_VARIABLES_H
#define CORE_BASE_VARIABLES_H

#include "core/base/arena.h"
#include "core/base/map.h"

typedef struct {
    const char *name;
    const char *value;
} named_value;

typedef struct {
    arena memory;
    VEC(named_value) list;
    bool ignores_case; /* of names, as Windows does */
    map index;         /* of the list, by name */
} variables;

/* NULL if it is not set. It may be set and empty. */
const char *variables_get(const variables *v, const char *name);
void variables_set(variables *v, slice name, slice value);
/* `compare` is given two named_value pointers. Any other change of their order would spoil the index. */
void variables_sort(variables *v, int (*compare)(const void *a, const void *b));
void variables_free(variables *v);

#endif
