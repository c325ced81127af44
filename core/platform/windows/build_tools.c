/* Under `cmake --build` ninja's children start outside our job, unless the tap is there to put them back. A
 * cancel may end ninja first, and its pid then proves nothing, since Windows soon reuses it. The times at
 * which ninja started and ended do. Nothing here can abort for lack of memory: it runs in the keeper. */
#include "core/platform/windows/win32.h"

#include "core/tools/tool.h"

#define STILL_RUNS UINT64_MAX

typedef struct {
    os_pid keeper;
    os_pid pid;
    uint64_t birth;
    uint64_t death; /* zero in a free slot */
    HANDLE process; /* keeps its pid from being reused until `death` is known */
} build_tool;

static SRWLOCK lock = SRWLOCK_INIT;
static build_tool tools[1024];

static void CALLBACK note_end(PTP_CALLBACK_INSTANCE instance, void *context, PTP_WAIT wait,
                              TP_WAIT_RESULT result)
{
    build_tool *tool = context;
    FILETIME times[4] = {0};
    (void)instance, (void)result;
    AcquireSRWLockExclusive(&lock);
    GetProcessTimes(tool->process, &times[0], &times[1], &times[2], &times[3]);
    tool->death = win32_ticks(times[1]);
    CloseHandle(tool->process);
    ReleaseSRWLockExclusive(&lock);
    CloseThreadpoolWait(wait);
}

/* The slot that has been unused the longest. NULL if there is none, or if the process has one. */
static build_tool *slot_for(const os_process *process)
{
    build_tool *oldest = tools;
    for (build_tool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        if (tool->pid == process->pid && tool->birth == process->birth) {
            return NULL;
        }
        if (tool->death < oldest->death) {
            oldest = tool;
        }
    }
    return oldest->death == STILL_RUNS ? NULL : oldest;
}

void win32_note_tool(os_pid keeper, const os_process *process)
{
    AcquireSRWLockExclusive(&lock);
    build_tool *slot = tool_has(slice_of(process->name), TRAIT_KEEPS_CHILDREN) ? slot_for(process) : NULL;
    const DWORD access = PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE;
    HANDLE handle = slot ? OpenProcess(access, FALSE, (DWORD)process->pid) : NULL;
    PTP_WAIT wait =
        handle && os_process_is_alive(process) ? CreateThreadpoolWait(note_end, slot, NULL) : NULL;
    if (wait) {
        *slot = (build_tool){keeper, process->pid, process->birth, STILL_RUNS, handle};
        SetThreadpoolWait(wait, handle, NULL);
    } else {
        win32_close(handle);
    }
    ReleaseSRWLockExclusive(&lock);
}

/* Wine reports a process while that has no thread, no name, and a birth far in the future. */
static bool find_started(HANDLE handle, os_process *process)
{
    enum { TRIES = 500, RETRY_MS = 10 };
    DWORD status = 0;
    for (int i = 0; i < TRIES && GetExitCodeProcess(handle, &status) && status == STILL_ACTIVE; i++) {
        const bool is_found = os_process_find(GetProcessId(handle), process);
        FILETIME now;
        GetSystemTimePreciseAsFileTime(&now);
        if (is_found && process->name[0] && process->birth <= win32_ticks(now)) {
            return true;
        }
        Sleep(RETRY_MS);
    }
    return false;
}

/* A message gives only a pid, which another process may have by the time that it is read. */
static void note_member(HANDLE job, DWORD pid)
{
    BOOL inside = FALSE;
    os_process process;
    HANDLE handle = OpenProcess(PROCESS_QUERY_INFORMATION, FALSE, pid);
    if (handle && find_started(handle, &process) && IsProcessInJob(handle, job, &inside) && inside) {
        win32_note_tool(os_own_pid(), &process);
    }
    win32_close(handle);
}

static DWORD WINAPI follow_job(void *port)
{
    DWORD message = 0;
    ULONG_PTR key = 0;
    OVERLAPPED *detail = NULL;
    while (GetQueuedCompletionStatus(port, &message, &key, &detail, INFINITE)) {
        if (message == JOB_OBJECT_MSG_NEW_PROCESS) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the key is the job's handle */
            note_member((HANDLE)key, (DWORD)(ULONG_PTR)detail);
        }
    }
    return 0;
}

void win32_note_tools_of(HANDLE job)
{
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT link = {job,
                                                CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1)};
    if (job &&
        SetInformationJobObject(job, JobObjectAssociateCompletionPortInformation, &link, sizeof link)) {
        win32_close(CreateThread(NULL, 0, follow_job, link.CompletionPort, 0, NULL));
    } else {
        win32_close(link.CompletionPort);
    }
}

bool win32_tool_started(os_pid keeper, const os_process *child)
{
    bool found = false;
    AcquireSRWLockShared(&lock);
    for (const build_tool *tool = tools; !found && tool < tools + COUNT_OF(tools); tool++) {
        found = tool->keeper == keeper && tool->pid == child->parent && tool->birth <= child->birth &&
                child->birth <= tool->death;
    }
    ReleaseSRWLockShared(&lock);
    return found;
}

bool win32_tool_had_pid(os_pid pid)
{
    bool found = false;
    AcquireSRWLockShared(&lock);
    for (size_t i = 0; !found && i < COUNT_OF(tools); i++) {
        found = tools[i].death && tools[i].pid == pid;
    }
    ReleaseSRWLockShared(&lock);
    return found;
}
