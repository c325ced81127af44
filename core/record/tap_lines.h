/* The lines that a tapped ninja prints. The tap has reported its steps, so they make no new ones. */
#ifndef CORE_RECORD_TAP_LINES_H
#define CORE_RECORD_TAP_LINES_H

#include "core/base/map.h"
#include "core/parse/meaning.h"
#include "core/record/jobs.h"

/* The jobs that the tap has reported. The spool's reader keeps this. */
typedef struct {
    map job_of_pid;
    uint32_t latest; /* of the outermost ones, or NO_INDEX */
    size_t running;  /* how many of those */
    os_pid idle_pid; /* of one that only lists things, or zero */
} tapped_jobs;

typedef struct {
    job_list *jobs;
    const tapped_jobs *tapped;
    uint32_t console_job; /* and its console edge whose output is being read, or NO_INDEX */
    uint32_t console_edge;
    bool command_follows;
} tap_lines;

/* The tap sees steps, but only the status line has ninja's own total. */
void tap_lines_note_total(tap_lines *t, const line_meaning *meaning);
/* The console step that printed the line, or NO_INDEX. This is for a ninja whose output goes through a
 * program such as pip or tee, where the tap cannot tell its position. */
uint32_t tap_lines_console_step(tap_lines *t, const line_meaning *meaning);
/* True if the ninja itself printed the line. */
bool tap_lines_take(tap_lines *t, const line_meaning *meaning);

#endif
