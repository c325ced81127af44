#include "core/util/variables.h"

static named_value *find(const variables *v, slice name)
{
    for (size_t i = 0; i < v->list.count; i++) {
        const slice other = slice_of(v->list.items[i].name);
        if (v->ignores_case ? slice_equal_folded(name, other) : slice_equal(name, other)) {
            return &v->list.items[i];
        }
    }
    return NULL;
}

const char *variables_get(const variables *v, const char *name)
{
    const named_value *found = find(v, slice_of(name));
    return found ? found->value : NULL;
}

void variables_set(variables *v, slice name, slice value)
{
    named_value *found = find(v, name);
    if (found) {
        found->value = arena_copy(&v->memory, value);
    } else {
        const named_value added = {arena_copy(&v->memory, name), arena_copy(&v->memory, value)};
        VEC_PUSH(&v->list, added);
    }
}

void variables_free(variables *v)
{
    arena_free(&v->memory);
    VEC_FREE(&v->list);
}
