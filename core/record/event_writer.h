/* Applies the recorder's events to the run's model, and appends them to its journal. Whatever must survive a
 * restart of the recorder is in the model; each part rebuilds the rest from it. */
#ifndef CORE_RECORD_EVENT_WRITER_H
#define CORE_RECORD_EVENT_WRITER_H

#include "core/run/run.h"

typedef struct {
    run *run;
    run_model *model;
    int64_t now_ms;
    os_file journal; /* OS_NO_FILE for a saved log */
    os_file commands;
    buf pending;  /* events that are not yet in the journal */
    event output; /* the latest piece of a step's output, which may still grow */
    bool has_new_project;
} event_writer;

void record(event_writer *w, event e);
void record_phase(event_writer *w, run_phase phase, int64_t time_ms);
/* The tool's own count of its steps. */
void record_total(event_writer *w, uint32_t job, int64_t finished, int64_t total);
/* Says where a step's command is stored. */
void record_command_at(event_writer *w, uint32_t step, run_store store, uint64_t offset, size_t size);

/* With the source folder that it was configured for. `dir` is relative to `cwd`; NULL stands for `cwd`. */
void record_build_dir(event_writer *w, const char *cwd, const char *dir);
/* For a folder that only the output names. It is relative to the run's own. */
void record_named_build_dir(event_writer *w, slice name);

/* Adjacent pieces become one event, so the model has them only after a flush or the next event. `step` may be
 * NO_INDEX. */
void record_output(event_writer *w, uint32_t step, run_store store, uint64_t offset, uint64_t size);
void record_flush_output(event_writer *w);

/* Writes the pending events as one record. False on a full disk, where they wait for the next try. */
bool event_writer_commit(event_writer *w);

#endif
