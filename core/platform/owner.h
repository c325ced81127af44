/* Who owns a file. */
#ifndef CORE_PLATFORM_OWNER_H
#define CORE_PLATFORM_OWNER_H

#include <stdbool.h>

/* By git's rule: under sudo the caller's files count as our own, and so do the Administrators' for one of
 * them. False if the path does not exist. */
bool os_has_other_owner(const char *path);

#endif
