/* The recorder turns a run's output, spool and processes into events. It can die at any moment:
 * the keeper starts another, which goes on from the journal's last record. */
#ifndef CORE_RECORD_RECORDER_H
#define CORE_RECORD_RECORDER_H

#include "core/run/run.h"

typedef struct recorder recorder;

/* Records the run in `dir` until it ends. Zero if the journal is complete. */
int32_t recorder_main(const char *dir);

/* For a plain log file: fills the run's model, and stores nothing. The run must outlive it. */
recorder *recorder_new(run *r);
void recorder_free(recorder *rec);
/* Reads some of what is new. True if there was anything. */
bool recorder_poll(recorder *rec);

#endif
