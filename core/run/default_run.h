/* Chooses the run that a command means when it names none. */
#ifndef CORE_RUN_DEFAULT_RUN_H
#define CORE_RUN_DEFAULT_RUN_H

#include "core/base/buf.h"

typedef enum {
    RUN_TO_READ,
    RUN_TO_ACT_ON, /* a wrong choice would do harm, so a doubtful one is refused */
} run_purpose;

/* The folder of the latest run of the project that holds the current folder, else of the latest run. The
 * caller frees it. NULL with an error if there is none. */
char *default_run_find(run_purpose purpose, buf *error);

#endif
