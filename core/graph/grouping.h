/* Edges in their groups, before the groups are nested. */
#ifndef CORE_GRAPH_GROUPING_H
#define CORE_GRAPH_GROUPING_H

#include "core/graph/graph.h"
#include "core/graph/targets.h"

typedef struct {
    const manifest *m;
    const index_list *order; /* the plan's edges */
    bool is_cmake;
    VEC(slice) names; /* by group; some groups may have no edge */
    map group_of_key;
    uint32_t catch_all; /* the group of edges that belong to no target */
    uint32_t *group_of_edge;
    bool *is_alias; /* by edge: phony, and only another name for its group */
} grouping;

/* The tree takes over `group_of_edge`. */
target_tree grouping_nest(const grouping *g);

#endif
