/* Records the starts and ends of jobs and of their steps, and keeps each job's graph up to date. */
#ifndef CORE_RECORD_JOBS_H
#define CORE_RECORD_JOBS_H

#include "core/record/job_graph.h"

typedef struct {
    event_writer *writer;
    VEC(job_graph) graphs; /* by job */
} job_list;

void jobs_init(job_list *jobs, event_writer *writer);
void jobs_free(job_list *jobs);

uint32_t jobs_start(job_list *jobs, event e);
/* Its steps that still run end as `leftover`. The caller releases its graph. */
void jobs_end(job_list *jobs, uint32_t job, bool succeeded, step_state leftover);

/* `edge` is the manifest's, or NO_INDEX. `e` needs a name only in that case. */
uint32_t jobs_start_step(job_list *jobs, uint32_t edge, event e);
void jobs_end_step(job_list *jobs, event e);
/* For a step whose exit status nobody has reported. */
void jobs_end_step_now(job_list *jobs, uint32_t step, step_state state);

#endif
