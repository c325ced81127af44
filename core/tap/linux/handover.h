/* Decides whether a program about to start gets the tap, and builds its environment if so. Safe
 * between vfork and exec: no allocation and no locks. */
#ifndef CORE_TAP_LINUX_HANDOVER_H
#define CORE_TAP_LINUX_HANDOVER_H

#include "core/base/slice.h"

#include <limits.h>

#define TAP_PRELOAD "LD_PRELOAD="
/* Its value is "NINJA_PID:STEP:RUN_FOLDER", the first two naming the step that the process is in. */
#define TAP_VARIABLE "BUILDSITTER_TAP="
/* With this value the tap ends the process at once, with the status below, to show that it loads. */
#define TAP_TRIAL "trial"
enum { TAP_TRIAL_STATUS = 73 };

typedef struct {
    const char *library;
    const char *run_dir;
    int64_t ninja_pid;
    int64_t serial;
} tap_context;

typedef struct {
    char *const *variables; /* NULL if the tap cannot be added */
    const char *preload;    /* the two that are ours, as "NAME=value" */
    const char *context;
} handover;

/* Whether the program is a driver that can load the tap. `search` looks a bare name up in PATH. */
bool handover_suits(const char *file, bool search, const char *const *argv);
bool handover_can_run(const char *file, bool search);
/* Whether a command for the shell may start such a program. */
bool handover_suits_command(const char *command);

/* `environment` with the tap added, kept in `room`, which has handover_size bytes. */
handover handover_environment(void *room, const tap_context *context, char *const *environment);
/* It is taken from the stack, so an environment that needs more is passed on without the tap. */
size_t handover_size(const tap_context *context, char *const *environment);

/* The value of a variable, given as "NAME=". getenv will not do: bash replaces it with its own. */
char *handover_find(char *const *environment, const char *name);

/* loadable.c. Whether a program can load the tap unharmed: it is dynamic, uses glibc, has this architecture,
 * and is neither sanitized nor privileged. */
bool loadable_into(const char *path);
/* Opens a program for reading. -1 for a pipe or a device, which opening would disturb. */
int loadable_open(const char *path);

#endif
