/* Whether a program can load the tap unharmed: it is dynamic, uses glibc, has this architecture,
 * and is neither sanitized nor privileged. Safe between vfork and exec. */
#ifndef CORE_TAP_LINUX_LOADABLE_H
#define CORE_TAP_LINUX_LOADABLE_H

#include <stdbool.h>

bool loadable_into(const char *path);
/* Opens a program for reading. -1 for a pipe or a device, which opening would disturb. */
int loadable_open(const char *path);

#endif
