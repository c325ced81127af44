/* Ends a build. Ninja gives each step a process group of its own, so this goes by the process tree. */
#ifndef CORE_RECORD_CANCEL_H
#define CORE_RECORD_CANCEL_H

#include "core/run/run.h"

/* Interrupts the build's processes as Ctrl-C would, then terminates and at last kills those that
 * stay. With `interrupted`, they have had their Ctrl-C. `pause` passes a few milliseconds.
 * False if some cannot be ended. */
bool cancel_processes(const keeper_state *keeper, bool interrupted, void (*pause)(void *), void *context);

/* Cancels a run and waits for its end. */
bool cancel_run(run *r, buf *error);

#endif
