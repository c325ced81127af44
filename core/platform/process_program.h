/* Which file a process runs, whatever name it was started by. */
#ifndef CORE_PLATFORM_PROCESS_PROGRAM_H
#define CORE_PLATFORM_PROCESS_PROGRAM_H

#include "core/platform/platform.h"

/* Appends its full path; nothing if the process has gone. For a script it is the interpreter. */
void os_process_program(os_pid pid, buf *path);

#endif
