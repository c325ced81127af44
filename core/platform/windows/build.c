/* Starts the build in a job, on pipes, and waits on it. */
#include "core/platform/windows/build.h"

#include "core/tap/windows/handover.h"

#include <inttypes.h>
#include <stdio.h>

enum { PIPE_BYTES = 64 * 1024 };

/* Returns the end that the build writes to, or NULL. */
static HANDLE open_stream(build_stream *stream)
{
    char name[64];
    stream->id = (uint64_t)os_random() << 32 | os_random();
    snprintf(name, sizeof name, "\\\\.\\pipe\\buildsitter-%016" PRIx64, stream->id);
    stream->request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    stream->pipe =
        CreateNamedPipeA(name, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_BYTES, 0, NULL);
    HANDLE writer = CreateFileA(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
    return writer == INVALID_HANDLE_VALUE ? NULL : writer;
}

static bool is_same_object(HANDLE a, HANDLE b)
{
    typedef BOOL WINAPI comparison(HANDLE, HANDLE);
    comparison *same = (comparison *)tap_function(L"kernelbase.dll", "CompareObjectHandles");
    return same && same(a, b);
}

/* Streams that end up in one place share a pipe, which keeps their order exact. */
static bool streams_are_joined(void)
{
    return (os_is_terminal(OS_STDOUT) && os_is_terminal(OS_STDERR)) ||
           is_same_object(GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE));
}

static void hand_over_tap(const os_build_spec *spec, const PROCESS_INFORMATION *child, const wchar_t *line)
{
    wchar_t *library = win32_widen(spec->tap_library);
    wchar_t *run_dir = win32_widen(spec->run_dir);
    const tap_context context = note_variables(child, line, NULL, 0, &(tap_context){library, run_dir, 0, 0});
    handover_offer(child, line, false, &context);
    free(run_dir);
    free(library);
}

static int32_t launch(os_build *build, const os_build_spec *spec, const win32_command *command, buf *error)
{
    const bool joined = !spec->attached || streams_are_joined();
    build->console = spec->gives_terminal ? win32_open_console(L"CONIN$") : NULL;
    HANDLE out = open_stream(&build->streams[0]);
    HANDLE err = joined ? out : open_stream(&build->streams[1]);
    spec->note_streams(spec->context, build->streams[0].id, build->streams[joined ? 0 : 1].id);

    const HANDLE streams[3] = {build->console ? build->console : GetStdHandle(STD_INPUT_HANDLE), out, err};
    PROCESS_INFORMATION child = {0};
    const bool is_ready = out && err && (build->console || !spec->gives_terminal);
    const bool started = is_ready && win32_start(command, CREATE_SUSPENDED, streams, &child);
    const int32_t status = started ? 0 : win32_start_failure(spec->argv[0], error);
    win32_close(joined ? NULL : err);
    win32_close(out);
    if (!started) {
        return is_ready ? status : 125;
    }

    if (spec->tap_library) {
        hand_over_tap(spec, &child, command->line);
    }
    build->process = child.hProcess;
    build->pid = child.dwProcessId;
    standby_start(build, spec);

    /* Ours lies inside the standby's, so what the tap puts back is in both. Without a job, the process
     * tree stands in for it. */
    build->job = win32_job_create(os_own_pid(), child.hProcess);
    win32_note_tools_of(build->job);
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    return 0;
}

os_build *os_build_start(const os_build_spec *spec, int32_t *status, buf *error)
{
    os_build *build = mem_alloc(1, sizeof *build);
    win32_command command;
    win32_listen_for_break();
    if (!spec->attached && spec->code_pages.console) {
        SetConsoleCP((UINT)spec->code_pages.input);
        SetConsoleOutputCP((UINT)spec->code_pages.console);
    }

    *status = win32_command_find(&command, spec->argv, spec->command_line, error);
    if (*status == 0) {
        *status = launch(build, spec, &command, error);
    }
    win32_command_free(&command);
    if (*status) {
        free(build);
        return NULL;
    }
    return build;
}

os_pid os_build_pid(const os_build *build)
{
    return build->pid;
}

static void watch_stream(build_stream *stream)
{
    static char nothing;
    if (!stream->waiting) {
        stream->waiting = true;
        if (!ReadFile(stream->pipe, &nothing, 0, NULL, &stream->request) &&
            GetLastError() != ERROR_IO_PENDING) {
            SetEvent(stream->request.hEvent);
        }
    }
}

static void stop_watching(build_stream *stream)
{
    DWORD count = 0;
    if (stream->waiting && CancelIoEx(stream->pipe, &stream->request)) {
        GetOverlappedResult(stream->pipe, &stream->request, &count, TRUE);
    }
    stream->waiting = false;
}

static os_build_event take_exit(os_build *build)
{
    DWORD code = 0;
    GetExitCodeProcess(build->process, &code);
    CloseHandle(build->process);
    build->process = NULL;
    return (os_build_event){.kind = OS_BUILD_EXITED, .pid = build->pid, .status = code};
}

os_build_event os_build_wait(os_build *build, int32_t timeout_ms)
{
    os_build_event events[STREAMS + 2] = {{.kind = OS_BUILD_IDLE}};
    HANDLE handles[STREAMS + 2];
    DWORD count = 0;
    os_pid helper = 0;
    if (build->process) {
        events[count].kind = OS_BUILD_EXITED;
        handles[count++] = build->process;
    }
    if ((handles[count] = win32_helper(&helper)) != NULL) {
        events[count++] = (os_build_event){.kind = OS_BUILD_CHILD_GONE, .pid = helper};
    }

    /* Taking turns keeps a flood on one stream from holding up the other. */
    build->turn++;
    for (size_t i = 0; i < STREAMS; i++) {
        const size_t slot = (build->turn + i) % STREAMS;
        if (build->streams[slot].pipe) {
            watch_stream(&build->streams[slot]);
            events[count] = (os_build_event){.kind = OS_BUILD_OUTPUT, .stream = slot ? OS_STDERR : OS_STDOUT};
            handles[count++] = build->streams[slot].request.hEvent;
        }
    }

    if (count == 0) {
        Sleep((DWORD)MAX_OF(timeout_ms, 0));
        return (os_build_event){.kind = OS_BUILD_IDLE};
    }
    const DWORD ready =
        WaitForMultipleObjects(count, handles, FALSE, timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms);
    if (ready >= count) {
        return (os_build_event){.kind = OS_BUILD_IDLE};
    }

    os_build_event event = events[ready];
    int32_t status = 0;
    if (event.kind == OS_BUILD_CHILD_GONE && os_helper_ended(helper, true, &status)) {
        event.status = status;
    }
    return event.kind == OS_BUILD_EXITED ? take_exit(build) : event;
}

size_t os_build_read(os_build *build, os_file stream, void *data, size_t size)
{
    build_stream *source = &build->streams[stream == OS_STDERR];
    DWORD unread = 0;
    DWORD count = 0;
    stop_watching(source);
    if (!PeekNamedPipe(source->pipe, NULL, 0, NULL, &unread, NULL)) {
        os_build_close_stream(build, stream);
    } else if (unread && (ReadFile(source->pipe, data, (DWORD)MIN_OF(size, unread), NULL, &source->request) ||
                          GetLastError() == ERROR_IO_PENDING)) {
        GetOverlappedResult(source->pipe, &source->request, &count, TRUE);
    }
    return count;
}

uint64_t os_build_unread(const os_build *build, os_file stream)
{
    DWORD unread = 0;
    return PeekNamedPipe(build->streams[stream == OS_STDERR].pipe, NULL, 0, NULL, &unread, NULL) ? unread : 0;
}

bool os_build_has_writers(const os_build *build)
{
    return build->streams[0].pipe || build->streams[1].pipe;
}

void os_build_close_stream(os_build *build, os_file stream)
{
    build_stream *source = &build->streams[stream == OS_STDERR];
    standby_close_stream(build, stream == OS_STDERR);
    stop_watching(source);
    win32_close(source->pipe);
    win32_close(source->request.hEvent);
    source->pipe = source->request.hEvent = NULL;
}

bool os_build_was_interrupted(const os_build *build, int64_t status)
{
    (void)build, (void)status;
    return win32_was_interrupted();
}

void win32_drain(void)
{
    char scratch[16 * 1024];
    wchar_t neutral[MAX_PATH];
    os_build build = {
        .streams = {{.pipe = GetStdHandle(STD_INPUT_HANDLE)}, {.pipe = GetStdHandle(STD_ERROR_HANDLE)}}};
    for (size_t i = 0; i < STREAMS; i++) {
        build.streams[i].request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    }

    /* A process keeps its current folder from being deleted. */
    if (GetSystemDirectoryW(neutral, MAX_PATH)) {
        SetCurrentDirectoryW(neutral);
    }

    while (os_build_has_writers(&build)) {
        const os_build_event event = os_build_wait(&build, -1);
        if (event.kind == OS_BUILD_OUTPUT) {
            os_build_read(&build, event.stream, scratch, sizeof scratch);
        }
    }
}

void os_build_release(os_build *build)
{
    standby_dismiss(build);
    win32_close(build->console);

    /* A daemon's writes would fail if its pipe lost its reader. */
    if (os_build_has_writers(build)) {
        const HANDLE streams[3] = {build->streams[0].pipe, NULL, build->streams[1].pipe};
        win32_command drain = win32_command_own(DRAIN_COMMAND, NULL);
        PROCESS_INFORMATION child = {0};
        stop_watching(&build->streams[0]);
        stop_watching(&build->streams[1]);
        win32_start(&drain, DETACHED_PROCESS, streams, &child);
        win32_close(child.hThread);
        win32_close(child.hProcess);
        win32_command_free(&drain);
    }
    os_build_close_stream(build, OS_STDOUT);
    os_build_close_stream(build, OS_STDERR);
    win32_close(build->job);
    free(build);
}

/* Looks for a process whose stdin is a pipe, as that of `tee` is. To ask such a pipe what it holds would
 * block while its owner reads it, so nothing more is known. */
os_filters os_build_filters(const os_build *build)
{
    os_filters found = {0};
    os_process_list processes = {0};
    os_process_tree(os_own_pid(), &processes);
    for (size_t i = 0; i < processes.count && !found.exist; i++) {
        const bool is_standby = processes.items[i].pid == GetProcessId(build->standby);
        HANDLE input = is_standby ? NULL : win32_stdin_of(processes.items[i].pid);
        found.exist = input && GetFileType(input) == FILE_TYPE_PIPE &&
                      !is_same_object(input, GetStdHandle(STD_INPUT_HANDLE));
        win32_close(input);
    }
    VEC_FREE(&processes);
    return found;
}
