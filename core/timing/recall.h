/* What a run learns from the history, and what it adds to it. */
#ifndef CORE_TIMING_RECALL_H
#define CORE_TIMING_RECALL_H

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
} edge_range;

typedef struct {
    uint64_t scope_hash;
    history table;
} loaded_history;

/* Starts zeroed. */
typedef struct {
    VEC(known_time) edges;
    VEC(edge_range) graphs; /* by job */
    history loose_steps;    /* of tools that have no graph */
    history marks;          /* of earlier runs of this command, if need be with another job count */
    loaded_history by_command;
    loaded_history by_source;
    bool has_loose_steps;
    bool has_marks;
    size_t saved_steps;
    index_list unsaved; /* those of them that were still running */
} recall;

/* Looks up what is new in the run. */
void recall_update(recall *known, const run *r);
void recall_free(recall *known);
bool recall_has_graph(const recall *known, uint32_t job);
/* How long the step took last time, or UNKNOWN. */
int64_t recall_usual_ms(const recall *known, const run_model *model, uint32_t step);

/* The marks are NULL if there is none. This one has the time of the last two runs, if they had no graph. */
const history_entry *recall_whole_run(const recall *known);
/* The time from a graph's last step to the end of those runs. */
const history_entry *recall_after_job(const recall *known, const run_model *model, uint32_t job);
/* For a step outside any graph: the time from its start to the last run's end, and from the first step's
 * start to its own. */
const history_entry *recall_milestone(const recall *known, const run_step *step);

/* Stores the times of the steps that have succeeded since the last call, and the marks of a run that has. */
void recall_save(recall *known, const run *r);
/* When the job's latest step ended; UNKNOWN if none has. */
int64_t recall_last_end_ms(const run_model *model, uint32_t job);

#endif
