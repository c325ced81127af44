/* Ties a job's steps to its manifest, and records the graph so that the run outlives the build folder. An
 * `edge` here is the manifest's. */
#ifndef CORE_RECORD_JOB_GRAPH_H
#define CORE_RECORD_JOB_GRAPH_H

#include "core/graph/plan.h"
#include "core/record/event_writer.h"

/* Held while the job runs. */
typedef struct {
    event_writer *writer;
    uint32_t job;
    bool is_inherited;  /* from an earlier recorder, which may have stored the graph */
    bool is_final;      /* the manifest is not looked for again */
    manifest *manifest; /* NULL if the job has none that can be read */
    plan *plan;
    uint32_t *model_edges; /* by edge */
    index_list changed;    /* edges whose new state is not yet recorded */
} job_graph;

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

/* Fills in a step's edge and names, planning the job at its first counted step. */
void job_graph_start_step(job_graph *graph, uint32_t edge, event *step, buf *names);
void job_graph_end_step(job_graph *graph, uint32_t step);
/* Whatever has not run in a job that succeeded was up to date after all. */
void job_graph_succeed(job_graph *graph);

#endif
