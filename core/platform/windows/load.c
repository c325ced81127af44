/* The load on the machine. */
#include <winsock2.h>

#include "core/platform/windows/win32.h"

#include <iphlpapi.h>
#include <malloc.h>

/* Nothing is killed here: past the commit limit, allocations fail. */
os_memory os_memory_of(os_pid pid)
{
    (void)pid;
    os_memory memory = {0};
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    if (GlobalMemoryStatusEx(&status)) {
        memory.total_bytes = (int64_t)status.ullTotalPhys;
        memory.available_bytes = (int64_t)status.ullAvailPhys;
        if (status.ullTotalPageFile && status.ullAvailPageFile < status.ullAvailPhys) {
            memory.total_bytes = (int64_t)status.ullTotalPageFile;
            memory.available_bytes = (int64_t)status.ullAvailPageFile;
            memory.limit = "the commit limit";
        }
    }

    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    if (QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL) &&
        (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)) {
        memory.limit_bytes = (int64_t)job.JobMemoryLimit;
    }
    return memory;
}

int64_t os_process_traffic(os_pid pid)
{
    IO_COUNTERS counts = {0};
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    const bool found = handle && GetProcessIoCounters(handle, &counts);
    win32_close(handle);
    return found ? (int64_t)(counts.ReadTransferCount + counts.WriteTransferCount + counts.OtherTransferCount)
                 : 0;
}

bool os_has_listener(int32_t port, const char *path)
{
    enum { SPARE = 4096 };
    DWORD size = 0;
    bool found = false;
    (void)path;
    GetExtendedTcpTable(NULL, &size, FALSE, AF_INET, TCP_TABLE_OWNER_PID_LISTENER, 0);
    size += SPARE;

    MIB_TCPTABLE_OWNER_PID *table = mem_alloc(size, 1);
    if (GetExtendedTcpTable(table, &size, FALSE, AF_INET, TCP_TABLE_OWNER_PID_LISTENER, 0) == NO_ERROR) {
        const MIB_TCPROW_OWNER_PID *rows = table->table;
        for (DWORD i = 0; i < table->dwNumEntries; i++) {
            found |= rows[i].dwState == MIB_TCP_STATE_LISTEN && ntohs((u_short)rows[i].dwLocalPort) == port;
        }
    }
    free(table);
    return found;
}

int64_t os_run_before_build(const os_command *command, buf *output)
{
    return os_run(command, output);
}

int64_t os_thread_cpu_us(void)
{
    FILETIME times[4] = {0};
    GetThreadTimes(GetCurrentThread(), &times[0], &times[1], &times[2], &times[3]);
    return (int64_t)((win32_ticks(times[2]) + win32_ticks(times[3])) / 10);
}

void os_trim_memory(void)
{
    _heapmin();
}

/* The display may still turn off. A second call returns what the first has set. */
bool os_keep_awake(bool wanted)
{
    const EXECUTION_STATE state = ES_CONTINUOUS | (wanted ? ES_SYSTEM_REQUIRED : 0);
    SetThreadExecutionState(state);
    return (SetThreadExecutionState(state) & ES_SYSTEM_REQUIRED) != 0;
}
