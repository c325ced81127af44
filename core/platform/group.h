/* All the processes that some commands of ours have started, also the servers that outlive those commands. */
#ifndef CORE_PLATFORM_GROUP_H
#define CORE_PLATFORM_GROUP_H

#include "core/platform/platform.h"

/* One at a time. Linux knows them among our descendants by `mark`, a text that must be in each command's
 * environment. One that works in a folder of that name counts too. */
os_group *os_group_new(const char *mark);
/* Called by os_run. */
void os_group_add(os_group *group, os_pid pid);
bool os_group_is_empty(const os_group *group);
/* Ends them, waits a moment for that, and frees the group. */
void os_group_end(os_group *group);

#endif
