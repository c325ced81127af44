/* Ends a build. Ninja gives each step a process group of its own, so this goes by the process tree. */
#ifndef CORE_RECORD_CANCEL_H
#define CORE_RECORD_CANCEL_H

#include "core/run/run.h"

typedef struct {
    const keeper_state *keeper;
    const run *sampled; /* its last sample has processes that may have left the tree; or NULL */
    bool interrupted;   /* they have already had a Ctrl-C */
    bool keeps_daemons;
    void (*pause)(void *context); /* waits a few milliseconds */
    void *context;
} cancel_plan;

/* Interrupts the build's processes as Ctrl-C would, then terminates and at last kills those that
 * stay. False if some cannot be ended. */
bool cancel_processes(const cancel_plan *plan);

/* Whether the run's pids are proved to name its own processes here. */
bool cancel_can_signal(const run *r);
/* Cancels a run and waits for its end. Without that proof it signals nothing, and asks the keeper. */
bool cancel_run(run *r, buf *error);

#endif
