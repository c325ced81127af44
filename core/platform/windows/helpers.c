/* Starts processes. libuv's spawn is not used: it puts its children in a job that kills them on close. */
#include "core/platform/windows/win32.h"

#include <wchar.h>

/* Windows may give a pid to another process once its last handle is closed. */
static struct {
    HANDLE process;
    os_pid pid;
} helper;

bool win32_start(const win32_command *command, DWORD flags, const HANDLE streams[3],
                 PROCESS_INFORMATION *child)
{
    STARTUPINFOEXW startup = {0};
    HANDLE *const slots[] = {&startup.StartupInfo.hStdInput, &startup.StartupInfo.hStdOutput,
                             &startup.StartupInfo.hStdError};
    HANDLE inherited[3];
    size_t count = 0;
    HANDLE self = GetCurrentProcess();
    for (size_t i = 0; i < 3; i++) {
        if (streams[i] && streams[i] != INVALID_HANDLE_VALUE &&
            DuplicateHandle(self, streams[i], self, slots[i], 0, TRUE, DUPLICATE_SAME_ACCESS)) {
            inherited[count++] = *slots[i];
        }
    }

    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    startup.lpAttributeList = mem_alloc(size, 1);
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    if (count) {
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                  count * sizeof *inherited, NULL, NULL);
    }

    /* The child inherits this. It decides whether a crash is reported, and leaves a dump. */
    const UINT own_error_mode = SetErrorMode(win32_inherited_error_mode());
    const bool started =
        CreateProcessW(command->program, command->line, NULL, NULL, count > 0,
                       flags | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL, &startup.StartupInfo, child);
    const DWORD reason = GetLastError();
    SetErrorMode(own_error_mode);

    DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(startup.lpAttributeList);
    for (size_t i = 0; i < count; i++) {
        CloseHandle(inherited[i]);
    }
    SetLastError(reason);
    return started;
}

static bool start_on_our_streams(const win32_command *command, DWORD flags, PROCESS_INFORMATION *child)
{
    const HANDLE ours[3] = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                            GetStdHandle(STD_ERROR_HANDLE)};
    return win32_start(command, flags, ours, child);
}

/* A keeper leads a process group, which is what a Ctrl-Break can be aimed at. A detached one gets a
 * console without a window for that, and so that the build's programs open none of their own. */
os_pid os_start_helper(const char *command, const char *argument, os_attachment attachment, buf *error)
{
    const HANDLE apart[3] = {attachment == OS_DETACHED_WITH_INPUT ? GetStdHandle(STD_INPUT_HANDLE) : NULL};
    win32_command own = win32_command_own(command, argument);
    PROCESS_INFORMATION child = {0};
    bool started = false;
    if (attachment == OS_ATTACHED) {
        started = start_on_our_streams(&own, CREATE_NEW_PROCESS_GROUP, &child);
    } else {
        /* An ssh session ends all that is in its job. */
        const DWORD flags = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
        started = win32_start(&own, flags | CREATE_BREAKAWAY_FROM_JOB, apart, &child) ||
                  win32_start(&own, flags, apart, &child);
    }
    if (!started && error) {
        win32_start_failure("cannot start a process", error);
    }
    win32_command_free(&own);
    if (!started) {
        return 0;
    }

    CloseHandle(child.hThread);
    win32_close(helper.process);
    helper.process = child.hProcess;
    helper.pid = child.dwProcessId;
    if (attachment == OS_ATTACHED) {
        os_relay_signals(helper.pid);
    }
    return helper.pid;
}

uint32_t os_blocked_signals(void)
{
    return 0;
}

void win32_adopt_helper(os_pid pid)
{
    helper.process = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    helper.pid = pid;
}

/* A birth is a time of day to 100 ns, which tells processes apart on any machine. */
uint64_t os_process_space(void)
{
    return 1;
}

HANDLE win32_helper(os_pid *pid)
{
    *pid = helper.pid;
    return helper.process;
}

bool os_helper_ended(os_pid pid, bool wait, int32_t *status)
{
    DWORD code = (DWORD)-1;
    if (pid == helper.pid && helper.process) {
        if (WaitForSingleObject(helper.process, wait ? INFINITE : 0) == WAIT_TIMEOUT) {
            return false;
        }
        GetExitCodeProcess(helper.process, &code);
        CloseHandle(helper.process);
        helper.process = NULL;
    }
    *status = (int32_t)code;
    return true;
}

/* These three have nothing to do here: a process goes by its file's name, inherits only what it is
 * given, and has no limit on a file's size. */
void os_name_process(const char *name)
{
    (void)name;
}

void os_close_inherited(void)
{
}

void os_survive_file_limits(void)
{
}

bool os_has_spare_files(void)
{
    return true;
}

static BOOL WINAPI ignore_interrupt(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool win32_run(const win32_command *command, bool waits, DWORD *exit_code)
{
    PROCESS_INFORMATION child = {0};
    SetConsoleCtrlHandler(ignore_interrupt, TRUE);
    const bool started = start_on_our_streams(command, 0, &child);
    const DWORD reason = GetLastError();

    *exit_code = 0;
    if (started && waits) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, exit_code);
    }

    SetConsoleCtrlHandler(ignore_interrupt, FALSE);
    win32_close(child.hThread);
    win32_close(child.hProcess);
    SetLastError(reason);
    return started;
}

int32_t os_become(const char *const *argv, const char *line, buf *error)
{
    win32_command command;
    int32_t status = win32_command_find(&command, argv, line, error);
    if (status == 0) {
        /* This one stays until we exit, so that a late Ctrl-C cannot replace the command's exit code. */
        SetConsoleCtrlHandler(ignore_interrupt, TRUE);
        DWORD code = 0;
        if (win32_run(&command, true, &code)) {
            ExitProcess(code);
        }
        status = win32_start_failure(argv[0], error);
    }
    win32_command_free(&command);
    return status;
}

int32_t win32_start_failure(const char *program, buf *error)
{
    const DWORD code = GetLastError();
    const DWORD how =
        FORMAT_MESSAGE_ALLOCATE_BUFFER | FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS;
    wchar_t *message = NULL;
    DWORD length = FormatMessageW(how, NULL, code, 0, (wchar_t *)&message, 0, NULL);
    while (length && wcschr(L".\r\n ", message[length - 1])) {
        length--;
    }

    buf_printf(error, "%s: ", program);
    win32_add_utf8(error, message, length);
    buf_printf(error, length ? " (error %lu)" : "error %lu", code);
    LocalFree(message);
    return 126;
}
