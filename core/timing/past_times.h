/* What a run learns from the history, and what it adds to it. Besides the times of steps, the history has
 * marks: how long it took from some point of a successful run to its end. */
#ifndef CORE_TIMING_PAST_TIMES_H
#define CORE_TIMING_PAST_TIMES_H

#include "core/run/run.h"
#include "core/timing/history.h"

/* From the best to the worst. */
typedef enum { FROM_HISTORY, FROM_LOG, FROM_SIMILAR, FROM_UNLIKE, FROM_COUNT } time_source;

typedef struct {
    uint32_t ms;
    uint32_t other_ms; /* the time before that */
    uint8_t source;    /* FROM_SIMILAR if neither the history nor the log knows the edge */
} known_time;

/* The edges of a job that has a graph. Empty for any other job. */
typedef struct {
    uint32_t first;
    uint32_t end;
    uint32_t seen_limit; /* how many steps at once its ninja was seen to allow, or zero */
} edge_range;

typedef struct {
    uint64_t scope;
    history table;
} loaded_history;

/* Starts zeroed. */
typedef struct {
    VEC(known_time) edges;
    VEC(edge_range) graphs; /* by job */
    history no_graph_steps; /* of tools that have no graph */
    history marks;          /* of earlier runs of this command, if need be with another job count */
    loaded_history by_command;
    loaded_history by_source;
    bool has_no_graph_steps;
    bool has_marks;
    VEC(bool) is_saved; /* by step */
} past_times;

/* Looks up what is new in the run. */
void past_times_update(past_times *known, const run *r);
void past_times_free(past_times *known);
bool past_times_has_graph(const past_times *known, uint32_t job);
/* How long the step took last time, or UNKNOWN. */
int64_t past_times_usual_ms(const past_times *known, const run_model *model, uint32_t step);

/* The marks are NULL if there is none. This one has the time of the last two runs, if they had no graph. */
const history_entry *past_times_whole_run(const past_times *known);
/* The time from a graph's last step to the end of those runs. NULL once a step has failed. */
const history_entry *past_times_after_job(const past_times *known, const run_model *model, uint32_t job);
/* For a step outside any graph: the time from its start to the last run's end, and from the first step's
 * start to its own. */
const history_entry *past_times_milestone(const past_times *known, const run_step *step);

/* Stores the times of the steps that have succeeded since the last call, and the marks of a run that has. */
void past_times_save(past_times *known, const run *r);
/* When the job's latest step ended; UNKNOWN if none has. */
int64_t past_times_last_end_ms(const run_model *model, uint32_t job);

#endif
