/* Groups the edges of a plan into a tree of the targets that a person would name. */
#ifndef CORE_GRAPH_TARGETS_H
#define CORE_GRAPH_TARGETS_H

#include "core/base/arena.h"
#include "core/graph/plan.h"

typedef struct {
    const char *name;
    uint32_t parent; /* an earlier target that needs this one, or NO_INDEX */
} target_group;

typedef struct {
    arena memory;
    VEC(target_group) groups;
    uint32_t *group_of_edge; /* by edge number; NO_INDEX outside the plan's edges */
} target_tree;

target_tree targets_group(const manifest *m, const plan *p);
void targets_free(target_tree *tree);

#endif
