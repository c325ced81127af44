/* Whether systemd ends a process at logout, judged from facts so that it can be tested anywhere. */
#ifndef CORE_PLATFORM_LINUX_LOGOUT_H
#define CORE_PLATFORM_LINUX_LOGOUT_H

#include "core/base/slice.h"

typedef struct {
    slice cgroup;   /* /proc/self/cgroup */
    slice settings; /* logind.conf, then its drop-ins */
    slice user;
    bool lingers;
} logout_facts;

const char *logout_judge(const logout_facts *facts);

#endif
