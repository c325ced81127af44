/* Simulates what is left of one job's graph, in the way that its ninja has been seen to work. */
#ifndef CORE_TIMING_SCHEDULE_H
#define CORE_TIMING_SCHEDULE_H

#include "core/timing/past_times.h"

/* A ready step that has waited this long shows that ninja is at its limit. */
enum { SCHEDULE_HELD_MS = 400 };

/* The arrays are by edge, counted from the graph's first. */
typedef struct {
    arena memory; /* its owner frees this */
    const run_edge *edges;
    uint32_t first;
    uint32_t count;
    uint32_t slots;       /* steps at once */
    int64_t launch_us;    /* from one step's end to the next one's start */
    bool longest_first;   /* as ninja 1.12 and later do; older ones go by the manifest's order */
    bool is_stopping;     /* too many steps have failed for any more to start */
    uint8_t *status;      /* private */
    int64_t *ready_ms;    /* when its dependencies were all done; INT64_MAX if they are not yet */
    uint32_t *chain;      /* steps from this one to the end of the graph */
    uint32_t *user_start; /* in `users` */
    uint32_t *users;
} schedule;

/* It updates the range's `seen_limit`. */
void schedule_init(schedule *s, const run_model *model, uint32_t job, edge_range *range, int64_t now_ms);
/* Whether the edge is running, or has yet to. */
bool schedule_is_left(const schedule *s, uint32_t edge);
/* The time that all of those take, given what is left of each. */
int64_t schedule_simulate(const schedule *s, const uint32_t *left_ms);

#endif
