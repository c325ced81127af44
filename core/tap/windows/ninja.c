/* Follows ninja's steps. For each one ninja makes a named pipe, starts the command, reads the pipe to
 * its end with overlapped reads and asks for the exit code, all on its first thread. Only ninja.exe's own
 * imports lead here, so these hooks call the real functions by name. */
#include "core/tap/step_record.h"

#include <psapi.h>

typedef struct {
    step_record record;
    HANDLE process;
    HANDLE pipe;        /* NULL once it has ended */
    const char *buffer; /* of the read that is under way */
} running_step;

typedef void(WINAPI *exit_function)(UINT status);

static struct {
    DWORD thread; /* zero in every process but ninja, and once it is exiting */
    HANDLE newest_pipe;
    uint32_t starting;
    any_function exit_process;
    any_function exit_user_process;
    size_t count;
    running_step steps[16384];
} ninja;

static bool on_ninja_thread(void)
{
    return ninja.thread == GetCurrentThreadId();
}

uint32_t ninja_starting_step(void)
{
    return on_ninja_thread() ? ninja.starting : 0;
}

/* Done before ninja prints anything, so that the recorder never takes its lines for an untapped one's. */
static void CALLBACK announce(ULONG_PTR unused)
{
    const DWORD saved = GetLastError();
    const tap_context *context = tap_active_context();
    (void)unused;

    size_t size = 0;
    char *text = context && spool_open() ? tap_dir_and_arguments(L".", GetCommandLineW(), &size) : NULL;
    if (text && step_record_ninja_start(GetCurrentProcessId(), context, (slice){text, size})) {
        ninja.thread = GetCurrentThreadId();
    }
    tap_free(text);
    SetLastError(saved);
}

/* NULL if this process is no step, like the compiler that `ninja -t msvc` starts. */
static running_step *start_step(const char *command, DWORD flags)
{
    if (!on_ninja_thread() || !ninja.newest_pipe || ninja.count == COUNT_OF(ninja.steps)) {
        return NULL;
    }

    /* Only console steps stay in ninja's process group. */
    const step_record record = step_record_start(!(flags & CREATE_NEW_PROCESS_GROUP), command);
    running_step *step = &ninja.steps[ninja.count++];
    *step = (running_step){.record = record, .pipe = ninja.newest_pipe};
    ninja.starting = record.serial;
    ninja.newest_pipe = NULL;
    return step;
}

static void end_step(running_step *step, spool_detail *detail)
{
    step_record_end(&step->record, detail);
    *step = ninja.steps[--ninja.count];
}

/* With no `child`, the status is the one that a POSIX shell would give. */
static void note_spawn(running_step *step, const PROCESS_INFORMATION *child, DWORD error)
{
    if (child) {
        step->process = child->hProcess;
        step_record_spawned(&step->record, child->dwProcessId);
    } else {
        const bool is_missing = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
        end_step(step, &(spool_detail){.status = is_missing ? 127 : 126});
    }
}

static int64_t ms_of(FILETIME time)
{
    return (int64_t)(((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10000);
}

static void note_end(running_step *step, DWORD status)
{
    spool_detail detail = {
        .status = status,
        /* Ninja waits for a step that it has not read to the end only when it is giving up. */
        .interrupted = status == STATUS_CONTROL_C_EXIT || (step->pipe && !step->record.is_console),
    };

    FILETIME born;
    FILETIME ended;
    FILETIME kernel;
    FILETIME user;
    PROCESS_MEMORY_COUNTERS memory;
    if (GetProcessTimes(step->process, &born, &ended, &kernel, &user)) {
        detail.cpu_ms = ms_of(kernel) + ms_of(user);
    }
    if (K32GetProcessMemoryInfo(step->process, &memory, sizeof memory)) {
        detail.peak_rss_bytes = (int64_t)memory.PeakWorkingSetSize;
    }
    end_step(step, &detail);
}

/* The step whose pipe or process this is, or NULL. */
static running_step *step_of(HANDLE handle)
{
    const size_t count = handle && on_ninja_thread() ? ninja.count : 0;
    for (size_t i = 0; i < count; i++) {
        if (ninja.steps[i].pipe == handle || ninja.steps[i].process == handle) {
            return &ninja.steps[i];
        }
    }
    return NULL;
}

static HANDLE WINAPI create_pipe(const char *name, DWORD open_mode, DWORD pipe_mode, DWORD instances,
                                 DWORD out_size, DWORD in_size, DWORD timeout, SECURITY_ATTRIBUTES *security)
{
    HANDLE pipe =
        CreateNamedPipeA(name, open_mode, pipe_mode, instances, out_size, in_size, timeout, security);
    if (on_ninja_thread() && pipe != INVALID_HANDLE_VALUE) {
        ninja.newest_pipe = pipe;
    }
    return pipe;
}

static BOOL WINAPI create_process(const char *program, char *command, SECURITY_ATTRIBUTES *process_security,
                                  SECURITY_ATTRIBUTES *thread_security, BOOL inherits, DWORD flags,
                                  void *environment, const char *dir, STARTUPINFOA *startup,
                                  PROCESS_INFORMATION *child)
{
    const DWORD before = GetLastError();
    running_step *step = start_step(command, flags);
    SetLastError(before);

    /* This goes through spawn.c. */
    const BOOL started = CreateProcessA(program, command, process_security, thread_security, inherits, flags,
                                        environment, dir, startup, child);
    if (step) {
        const DWORD error = GetLastError();
        ninja.starting = 0;
        note_spawn(step, started ? child : NULL, error);
        SetLastError(error);
    }
    return started;
}

/* Even when the bytes are there at once, ninja takes them only after GetOverlappedResult. */
static BOOL WINAPI read_file(HANDLE file, void *data, DWORD size, DWORD *count, OVERLAPPED *overlapped)
{
    const BOOL done = ReadFile(file, data, size, count, overlapped);
    running_step *step = step_of(file);
    if (step && !done && GetLastError() == ERROR_BROKEN_PIPE) {
        step->pipe = NULL;
    } else if (step) {
        step->buffer = data;
    }
    return done;
}

/* The first result of a pipe is that of its connection, and has no bytes. */
static BOOL WINAPI get_result(HANDLE file, OVERLAPPED *overlapped, DWORD *count, BOOL waits)
{
    const BOOL done = GetOverlappedResult(file, overlapped, count, waits);
    const DWORD error = GetLastError();
    running_step *step = step_of(file);
    if (step && !done && error == ERROR_BROKEN_PIPE) {
        step->pipe = NULL;
    } else if (step && done && step->buffer && *count) {
        step_record_output(&step->record, (slice){step->buffer, *count});
    }
    SetLastError(error);
    return done;
}

static BOOL WINAPI get_exit_code(HANDLE process, DWORD *status)
{
    const BOOL known = GetExitCodeProcess(process, status);
    const DWORD error = GetLastError();
    running_step *step = known ? step_of(process) : NULL;
    /* STILL_ACTIVE is also a status that a program can end with. */
    if (step && WaitForSingleObject(process, 0) == WAIT_OBJECT_0) {
        note_end(step, *status);
    }
    SetLastError(error);
    return known;
}

/* A C runtime in a DLL may hold ninja's last lines until it is unloaded. */
static void flush_streams(const wchar_t *runtime)
{
    int (*const flush)(void *) = (int (*)(void *))tap_function(runtime, "fflush");
    if (flush) {
        flush(NULL);
    }
}

static void note_exit(UINT status)
{
    if (on_ninja_thread()) {
        ninja.thread = 0;
        flush_streams(L"ucrtbase.dll");
        flush_streams(L"msvcrt.dll");
        step_record_ninja_exit(status);
    }
}

static void WINAPI exit_process(UINT status)
{
    note_exit(status);
    ((exit_function)ninja.exit_process)(status);
}

static void WINAPI exit_user_process(UINT status)
{
    note_exit(status);
    ((exit_function)ninja.exit_user_process)(status);
}

static bool hook(const char *name, any_function replacement)
{
    return imports_replace(GetModuleHandleW(NULL), tap_function(L"kernel32.dll", name), replacement);
}

void ninja_watch(void)
{
    /* A launcher of the same name, such as pip's, lacks some of these imports. */
    if (hook("CreateNamedPipeA", (any_function)create_pipe) && hook("ReadFile", (any_function)read_file) &&
        hook("GetOverlappedResult", (any_function)get_result) &&
        hook("GetExitCodeProcess", (any_function)get_exit_code) &&
        hook("CreateProcessA", (any_function)create_process)) {
        /* The C runtime makes the call, and which of the two it reaches depends on the system. */
        ninja.exit_process = tap_function(L"kernel32.dll", "ExitProcess");
        ninja.exit_user_process = tap_function(L"ntdll.dll", "RtlExitUserProcess");
        imports_replace_everywhere(ninja.exit_process, (any_function)exit_process);
        imports_replace_everywhere(ninja.exit_user_process, (any_function)exit_user_process);
        /* It runs once the loader's lock is released, still ahead of ninja's entry point. */
        QueueUserAPC(announce, GetCurrentThread(), 0);
    }
}
