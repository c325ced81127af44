/* A job that no process may leave. */
#include "core/platform/platform.h"

#include "core/platform/windows/win32.h"

enum { POLL_MS = 5, TIMEOUT_MS = 1500 };

struct os_group {
    HANDLE job;
};

os_group *os_group_new(const char *mark)
{
    (void)mark;
    os_group *group = mem_alloc(1, sizeof *group);
    group->job = CreateJobObjectW(NULL, NULL);
    return group;
}

/* libuv holds the process open, so the pid is still that process's. */
void os_group_add(os_group *group, os_pid pid)
{
    HANDLE process = OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, (DWORD)pid);
    if (process) {
        AssignProcessToJobObject(group->job, process);
        CloseHandle(process);
    }
}

bool os_group_is_empty(const os_group *group)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
    return !group->job ||
           !QueryInformationJobObject(group->job, JobObjectBasicAccountingInformation, &counts, sizeof counts,
                                      NULL) ||
           counts.ActiveProcesses == 0;
}

void os_group_end(os_group *group)
{
    TerminateJobObject(group->job, 1);
    for (const int64_t deadline_ms = os_now_ms() + TIMEOUT_MS;
         !os_group_is_empty(group) && os_now_ms() < deadline_ms;) {
        os_sleep_ms(POLL_MS);
    }
    win32_close(group->job);
    free(group);
}
