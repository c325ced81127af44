/* A server leaves its parent and its session. We adopt such orphans, so a member is always below us in the
 * process tree, and the mark tells it from our other children. */
#include "core/platform/platform.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/prctl.h>

enum { LARGEST_ENVIRONMENT = 8 * 1024 * 1024, POLL_MS = 5, TERMINATE_WAIT_MS = 300, KILL_WAIT_MS = 1500 };

struct os_group {
    char *mark;
};

os_group *os_group_new(const char *mark)
{
    os_group *group = mem_alloc(1, sizeof *group);
    group->mark = mem_strdup(mark);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return group;
}

void os_group_add(os_group *group, os_pid pid)
{
    (void)group, (void)pid;
}

static bool has_mark(const os_group *group, os_pid pid)
{
    char path[64];
    buf text = {0};
    snprintf(path, sizeof path, "/proc/%" PRId64 "/environ", pid);
    os_read_file(path, LARGEST_ENVIRONMENT, &text, NULL);
    os_process_dir(pid, &text);
    const bool found = slice_has(buf_slice(&text), group->mark);
    buf_free(&text);
    return found;
}

static os_process_list members_of(const os_group *group)
{
    os_process_list members = {0};
    os_process_list below = {0};
    os_process_tree(os_own_pid(), &below);
    for (size_t i = 0; i < below.count; i++) {
        if (has_mark(group, below.items[i].pid)) {
            VEC_PUSH(&members, below.items[i]);
        }
    }
    VEC_FREE(&below);
    return members;
}

bool os_group_is_empty(const os_group *group)
{
    os_process_list members = members_of(group);
    const bool is_empty = members.count == 0;
    VEC_FREE(&members);
    return is_empty;
}

/* False if there were none. */
static bool end_members(const os_group *group, os_force force, int64_t deadline_ms)
{
    os_process_list members = members_of(group);
    const bool found = members.count > 0;
    for (size_t i = 0; i < members.count; i++) {
        os_process_end(&members.items[i], force);
    }
    for (size_t i = 0; i < members.count; i++) {
        while (os_process_is_alive(&members.items[i]) && os_now_ms() < deadline_ms) {
            os_sleep_ms(POLL_MS);
        }
    }
    VEC_FREE(&members);
    return found;
}

/* A server is asked first, so that it can remove its socket and its lock. */
void os_group_end(os_group *group)
{
    bool found = end_members(group, OS_TERMINATE, os_now_ms() + TERMINATE_WAIT_MS);
    for (const int64_t deadline_ms = os_now_ms() + KILL_WAIT_MS; found && os_now_ms() < deadline_ms;) {
        found = end_members(group, OS_KILL, deadline_ms);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    free(group->mark);
    free(group);
}
