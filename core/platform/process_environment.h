/* The variables of another process. */
#ifndef CORE_PLATFORM_PROCESS_ENVIRONMENT_H
#define CORE_PLATFORM_PROCESS_ENVIRONMENT_H

#include "core/platform/platform.h"

/* Appends each NAME=value, ending in NUL. Nothing if they cannot be read. */
void os_process_environment(os_pid pid, buf *entries);

#endif
