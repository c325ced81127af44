/* The keeper owns a build: it starts it, stores its output and saves its exit status. It parses
 * nothing, since ninja dies when its reader does. */
#ifndef CORE_RECORD_KEEPER_H
#define CORE_RECORD_KEEPER_H

#include <stdbool.h>
#include <stdint.h>

/* The hidden commands that start the two helper processes. Each takes the run's folder. */
#define KEEPER_COMMAND "__keeper"
#define RECORDER_COMMAND "__recorder"

enum { OWN_FAILURE = 125 };

/* Runs the build that the folder describes, and returns its status. */
int32_t keeper_main(const char *dir);
/* Whether a keeper that has ended certainly never started its build. */
bool keeper_declined(const char *dir);

#endif
