/* What load.c makes of the kernel's files. They are looked for under `root`, which tests can fill. */
#ifndef CORE_PLATFORM_LINUX_LOAD_H
#define CORE_PLATFORM_LINUX_LOAD_H

#include "core/platform/platform.h"

os_memory load_read_memory(const char *root, os_pid pid);

#endif
