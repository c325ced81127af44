/* Where a run's time went. A step that still runs counts up to now. */
#ifndef CORE_TIMING_TIMELINE_H
#define CORE_TIMING_TIMELINE_H

#include "core/run/run.h"

typedef struct {
    int64_t end_ms;
    double share_ms; /* of the wall time: each moment is split among the steps that were running */
    uint32_t lane;   /* the lowest that was free at its start */
    bool is_critical;
} timeline_step;

/* Empty when zeroed. */
typedef struct {
    VEC(timeline_step) steps; /* as in the model */
    index_list by_start;
    /* The longest chain of steps that each needed the one before. A nested build's follows the step that
     * ran it. */
    index_list critical;
    int64_t critical_ms;
    bool is_inferred; /* some of the chain is known only from the order of the steps */
    uint32_t lanes;
    int64_t wall_ms;
    int64_t busy_ms; /* in which any step ran */
    int64_t work_ms; /* summed over the steps, those that only wait for nested ones aside */
} timeline;

/* Replaces what `t` held. */
void timeline_find(timeline *t, const run_model *model, int64_t now_ms);
void timeline_free(timeline *t);

/* Takes a piece of the trace. False stops the rest. */
typedef bool trace_sink(void *context, slice text);

/* False if the sink refused a piece. */
bool trace_write(const run *r, trace_sink *sink, void *context);

#endif
