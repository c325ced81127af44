/* Turns the tap's frames into jobs and steps. */
#ifndef CORE_RECORD_SPOOL_READER_H
#define CORE_RECORD_SPOOL_READER_H

#include "core/record/readers.h"

typedef struct {
    uint32_t step;
    uint64_t offset;
    size_t size;
} held_bytes;

typedef struct {
    event_writer *writer;
    job_list *jobs;
    reader_set *readers;  /* are brought up to the position of each job's start and end */
    map running_steps;    /* by job and serial */
    map open_lines;       /* by step: whether its unfinished line is one of /showIncludes */
    VEC(held_bytes) held; /* starts of lines that are too short to tell */
    uint64_t offset;
    buf bytes;
} spool_reader;

void spool_init(spool_reader *s, reader_set *readers);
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
