/* The steps that no tap reports. The text and the processes each show a part of them, and this joins the
 * parts for the readers of all build tools. */
#ifndef CORE_RECORD_GUESS_H
#define CORE_RECORD_GUESS_H

#include "core/parse/meaning.h"
#include "core/record/jobs.h"

typedef struct {
    slice raw;
    uint64_t offset; /* in the build's output */
    size_t size;     /* with the line's end, if it has one */
    line_meaning meaning;
} output_line;

typedef struct {
    event_writer *writer;
    run_model *model;
    job_list *jobs;
    const map *sampled_pids;   /* of the latest sample of processes */
    uint32_t job;              /* of all steps that have no manifest; NO_INDEX until there is one */
    uint32_t current;          /* the step that output is taken to come from, or NO_INDEX */
    uint64_t unclaimed_from;   /* where the output since a tool's last line starts */
    os_pid announcer;          /* a process that prints a step's line before its command starts; or zero */
    const char *status_format; /* of a tool's status lines, if its reader finds that the user has set one */
    map groups;                /* by the hash of the name */
} guesser;

void guess_init(guesser *g, job_list *jobs, const map *sampled_pids);
/* The guessed job that an earlier recorder left running, or NO_INDEX. */
uint32_t guess_open_job(const run_model *model, bool has_arguments);

typedef bool step_test(const guesser *g, const run_step *step);
/* The latest guessed step that makes `name`, or NO_INDEX. `test` may be NULL. */
uint32_t guess_find(const guesser *g, slice name, step_test *test);
/* Whether the step runs, or ended so recently that its last lines may still come. */
bool guess_is_recent(const guesser *g, const run_step *step);
/* The latest step that compiles the source file, or NO_INDEX. `test` may be NULL. */
uint32_t guess_find_source(const guesser *g, slice source, step_test *test);

uint32_t guess_start(guesser *g, slice name);
/* The step that a line says has started. It is new, unless its process was seen first. */
uint32_t guess_announced(guesser *g, slice name);
/* The line is the current step's command. */
void guess_command_line(guesser *g, const output_line *line);
/* Ends a step that the text reports as failed. `name` is a better one for it, or empty. */
void guess_fail(guesser *g, uint32_t step, int64_t exit_code, slice name);

/* The announced step that a new process with this command belongs to, or NO_INDEX. */
uint32_t guess_match_command(const guesser *g, slice command);
/* The same, but it starts a step called `name` for a command that belongs to none. */
uint32_t guess_from_command(guesser *g, slice command, slice name);
/* Ends the steps that have no process in the sample that was taken at `sample_ms`. */
void guess_end_vanished(guesser *g, int64_t sample_ms);

#endif
