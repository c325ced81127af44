/* The job that holds a build, and the Ctrl-Break that asks it to stop. Both are named after the
 * keeper, so that other processes can find them. */
#include "core/platform/windows/win32.h"

#include "core/tap/windows/handover.h"

static volatile LONG64 interrupted_ms;
static os_pid relay_target;

/* It never kills on close, and a daemon that asks to leave it may. */
HANDLE win32_job_create(os_pid keeper, HANDLE build)
{
    HANDLE job = NULL;
    for (size_t scope = 0; !job && scope < OBJECT_SCOPES; scope++) {
        job = CreateJobObjectA(NULL, object_name_of(scope, "job", keeper).text);
    }

    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    if (!AssignProcessToJobObject(job, build)) {
        win32_close(job);
        return NULL;
    }
    return job;
}

static void ask_for_break(os_pid keeper)
{
    HANDLE request = NULL;
    for (size_t scope = 0; !request && scope < OBJECT_SCOPES; scope++) {
        request = OpenEventA(EVENT_MODIFY_STATE, FALSE, object_name_of(scope, "break", keeper).text);
    }
    if (request) {
        SetEvent(request);
    }
    win32_close(request);
}

void os_build_end(os_pid keeper, os_force force)
{
    if (force == OS_INTERRUPT) {
        ask_for_break(keeper);
        return;
    }

    HANDLE job = build_job_open(keeper, JOB_OBJECT_TERMINATE);
    if (job) {
        TerminateJobObject(job, STATUS_CONTROL_C_EXIT);
        CloseHandle(job);
    }
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    enum { BUILD_ENDS_MS = 4000 };
    interrupted_ms = os_now_ms();

    /* When the console closes, returning ends the keeper: it first gets time to record the build's end. */
    if (event == CTRL_CLOSE_EVENT) {
        Sleep(BUILD_ENDS_MS);
    }
    return TRUE;
}

/* The front relays every interrupt, but one that the keeper got itself has reached the build too. */
static void CALLBACK send_break(void *unused, BOOLEAN timed_out)
{
    enum { SETTLE_MS = 50, SAME_EVENT_MS = 1000 };
    (void)unused, (void)timed_out;
    Sleep(SETTLE_MS);
    if (!interrupted_ms || os_now_ms() - interrupted_ms >= SAME_EVENT_MS) {
        interrupted_ms = os_now_ms();
        /* Wine has no Ctrl-Break. */
        GenerateConsoleCtrlEvent(win32_is_wine() ? CTRL_C_EVENT : CTRL_BREAK_EVENT, GetCurrentProcessId());
    }
}

void win32_listen_for_break(void)
{
    HANDLE request = NULL;
    HANDLE wait = NULL;
    /* Leading a process group turned Ctrl-C off. The build is to inherit what it would have had bare. */
    SetConsoleCtrlHandler(NULL, win32_parent_ignores_ctrl_c());
    SetConsoleCtrlHandler(note_interrupt, TRUE);

    for (size_t scope = 0; !request && scope < OBJECT_SCOPES; scope++) {
        request = CreateEventA(NULL, FALSE, FALSE, object_name_of(scope, "break", os_own_pid()).text);
    }
    RegisterWaitForSingleObject(&wait, request, send_break, NULL, INFINITE, WT_EXECUTEDEFAULT);
}

bool win32_was_interrupted(void)
{
    enum { RECENT_MS = 10000 };
    return interrupted_ms && os_now_ms() - interrupted_ms < RECENT_MS;
}

static BOOL WINAPI relay(DWORD event)
{
    const bool is_interrupt = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (is_interrupt) {
        ask_for_break(relay_target);
    }
    return is_interrupt;
}

void os_relay_signals(os_pid keeper)
{
    relay_target = keeper;
    SetConsoleCtrlHandler(relay, TRUE);
}

const char *os_logout_risk(void)
{
    BOOL in_job = FALSE;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    if (!IsProcessInJob(GetCurrentProcess(), NULL, &in_job) || !in_job ||
        !QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &limits, sizeof limits, NULL)) {
        return NULL;
    }

    const DWORD flags = limits.BasicLimitInformation.LimitFlags;
    const bool can_leave = flags & (JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    if (can_leave || !(flags & JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)) {
        return NULL;
    }
    return "logging out, or closing the program that started buildsitter, will end this build: it cannot "
           "leave that program's job";
}
