/* Named values in order: an environment, or a table of versions. Empty when zeroed. */
#ifndef CORE_UTIL_VARIABLES_H
#define CORE_UTIL_VARIABLES_H

#include "core/util/arena.h"
#include "core/util/mem.h"

typedef struct {
    const char *name;
    const char *value;
} named_value;

typedef struct {
    arena memory;
    VEC(named_value) list;
    bool ignores_case; /* of names, as Windows does */
} variables;

/* NULL if it is not set. It may be set and empty. */
const char *variables_get(const variables *v, const char *name);
void variables_set(variables *v, slice name, slice value);
void variables_free(variables *v);

#endif
