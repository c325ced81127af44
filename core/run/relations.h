/* What a step or a target waits for, and what waits for it. A phony edge stands for those beyond it. */
#ifndef CORE_RUN_RELATIONS_H
#define CORE_RUN_RELATIONS_H

#include "core/run/model.h"

typedef struct {
    index_list needs;      /* edges that it depends on directly, the unfinished ones first */
    size_t unfinished;     /* how many those are */
    index_list feeds;      /* edges that depend on it directly, the waiting ones first */
    size_t waiting;        /* how many those are */
    size_t blocked_in_all; /* waiting edges that depend on it by any path */
} relations;

/* Of one edge, or with NO_INDEX for that, of all the edges of `group` together. */
relations relations_find(const run_model *model, uint32_t edge, uint32_t group);
void relations_free(relations *found);

#endif
