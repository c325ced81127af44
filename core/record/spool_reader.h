/* Turns the tap's frames into jobs and steps. */
#ifndef CORE_RECORD_SPOOL_READER_H
#define CORE_RECORD_SPOOL_READER_H

#include "core/record/includes.h"
#include "core/record/output_reader.h"

typedef struct {
    event_writer *writer;
    job_list *jobs;
    output_reader *output; /* is brought up to the position of each job's start and end */
    tapped_jobs tapped;
    include_filters includes;
    map running_steps; /* by job and serial */
    uint64_t offset;
    buf bytes;
} spool_reader;

void spool_init(spool_reader *s, job_list *jobs, output_reader *output);
void spool_free(spool_reader *s);
/* Reads some frames. False if there are none. */
bool spool_read(spool_reader *s);
/* Gives each running console step the output up to `position`. */
void spool_follow_console(spool_reader *s, uint64_t position);
/* Ends a tapped job. Its steps that still run are cancelled. */
void spool_end_job(spool_reader *s, uint32_t index, bool succeeded);
/* Ends the jobs whose process was killed. */
void spool_end_vanished(spool_reader *s, const map *sampled_pids);

#endif
