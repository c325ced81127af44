/* Records jobs and their steps. It ties each step to the job's manifest, and records the graph so that the
 * run outlives the build folder. An `edge` here is the manifest's. */
#ifndef CORE_RECORD_JOBS_H
#define CORE_RECORD_JOBS_H

#include "core/base/map.h"
#include "core/graph/plan.h"
#include "core/record/event_writer.h"

/* Held while the job runs. */
typedef struct {
    event_writer *writer;
    uint32_t job;
    bool is_inherited; /* from an earlier recorder, which may have stored the graph */
    bool is_final;     /* the manifest is not looked for again */
    invocation call;
    manifest *manifest; /* NULL if the job has none that can be read */
    plan *plan;
    uint32_t *model_edges; /* by edge */
    index_list changed;    /* edges whose new state is not yet recorded */
} job_graph;

/* The jobs that the tap has reported. The spool's reader keeps this. */
typedef struct {
    map job_of_pid;
    uint32_t latest; /* of the outermost ones, or NO_INDEX */
    size_t running;  /* how many of those */
    os_pid idle_pid; /* of one that only lists things, or zero */
} tapped_jobs;

typedef struct {
    event_writer *writer;
    VEC(job_graph) graphs; /* by job */
    tapped_jobs tapped;
} job_list;

/* Reads the manifest if need be. False if there is none. */
bool job_graph_load(job_graph *graph);
void job_graph_release(job_graph *graph);

typedef edge_span edge_finder(const manifest *m, slice key);
/* The edges that a status line may mean. It shows a description, or in verbose mode a command. */
edge_span edges_of_status(const manifest *m, slice text);
/* Of the edges that `find` gives, the one that is most likely to start now, or NO_INDEX. */
uint32_t job_graph_find(job_graph *graph, edge_finder *find, slice key);
/* The edge's step, or NO_INDEX. `edge` may be that too. */
uint32_t job_graph_step_of(const job_graph *graph, uint32_t edge);
/* What starts the lines that the build tool takes out of the step's output; NULL if it takes none. */
const char *job_graph_include_prefix(job_graph *graph, uint32_t step);

void jobs_init(job_list *jobs, event_writer *writer);
void jobs_free(job_list *jobs);
uint32_t jobs_start(job_list *jobs, event e);
/* Its steps that still run end as `leftover`. The caller releases its graph. */
void jobs_end(job_list *jobs, uint32_t job, bool succeeded, step_state leftover);

/* `edge` may be NO_INDEX, and only then does `e` need a name. */
uint32_t jobs_start_step(job_list *jobs, uint32_t edge, event e);
void jobs_end_step(job_list *jobs, event e);
/* For a step whose exit status nobody has reported. */
void jobs_end_step_now(job_list *jobs, uint32_t step, step_state state);

#endif
