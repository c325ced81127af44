/* The keeper owns a build: it starts it, stores its output and saves its exit status. It parses
 * nothing, since ninja dies when its reader does. A standby takes over if it is killed. */
#ifndef CORE_RECORD_KEEPER_H
#define CORE_RECORD_KEEPER_H

#include "core/base/buf.h"

/* The hidden commands that start the two helper processes. Each takes the run's folder. */
#define KEEPER_COMMAND "__keeper"
#define RECORDER_COMMAND "__recorder"

enum { OWN_FAILURE = 125 };

/* Runs the build that the folder describes, and returns its status. */
int32_t keeper_main(const char *dir);
/* Whether a keeper that has ended certainly never started its build. Appends why, if it could say. */
bool keeper_declined(const char *dir, buf *reason);

#endif
