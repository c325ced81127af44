/* What another process really runs, and with which variables. */
#ifndef CORE_PLATFORM_PROCESS_DETAILS_H
#define CORE_PLATFORM_PROCESS_DETAILS_H

#include "core/platform/platform.h"

/* Appends the full path of its file, whatever name it was started by; nothing if the process has gone. For a
 * script it is the interpreter. */
void os_process_program(os_pid pid, buf *path);
/* Appends each NAME=value, ending in NUL. Nothing if they cannot be read. */
void os_process_environment(os_pid pid, buf *entries);

#endif
