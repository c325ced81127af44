/* The standby is a second keeper, which holds the build's pipes and its process too. If the keeper is ended,
 * the build still has a reader, and its exit status is not lost. */
#include "core/platform/windows/build.h"

/* The first message: handles that are valid in the standby. Each later one is the slot of a stream to
 * close. */
typedef struct {
    HANDLE pipes[STREAMS];
    HANDLE process;
    HANDLE job;
} handles;

static HANDLE copy_for(HANDLE standby, HANDLE ours)
{
    HANDLE theirs = NULL;
    if (ours) {
        DuplicateHandle(GetCurrentProcess(), ours, standby, &theirs, 0, FALSE, DUPLICATE_SAME_ACCESS);
    }
    return theirs;
}

static void tell(const os_build *build, const void *message, DWORD size)
{
    DWORD count = 0;
    if (build->to_standby) {
        WriteFile(build->to_standby, message, size, &count, NULL);
    }
}

/* It shares our console, and leads a group of its own so that a Ctrl-Break aimed at it goes no further. */
void standby_start(os_build *build, const os_build_spec *spec)
{
    HANDLE from_keeper = NULL;
    if (!CreatePipe(&from_keeper, &build->to_standby, NULL, 0)) {
        build->to_standby = NULL;
        return;
    }

    const HANDLE streams[3] = {from_keeper, GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)};
    win32_command command = win32_command_own(spec->keeper_command, spec->run_dir);
    PROCESS_INFORMATION child = {0};
    if (win32_start(&command, CREATE_NEW_PROCESS_GROUP, streams, &child)) {
        CloseHandle(child.hThread);
        build->standby = child.hProcess;
        /* A job goes by its keeper's pid, and cannot take in later what the build has started. */
        HANDLE job = win32_job_create(child.dwProcessId, build->process);
        const handles given = {
            {copy_for(child.hProcess, build->streams[0].pipe),
             copy_for(child.hProcess, build->streams[1].pipe)},
            copy_for(child.hProcess, build->process),
            copy_for(child.hProcess, job),
        };
        win32_close(job);
        tell(build, &given, sizeof given);
    }
    win32_command_free(&command);
    CloseHandle(from_keeper);
}

void standby_close_stream(const os_build *build, size_t slot)
{
    tell(build, &(uint8_t){(uint8_t)slot}, 1);
}

/* Once this returns, it holds no file of the user's. */
void standby_dismiss(os_build *build)
{
    enum { TIMEOUT_MS = 2000 };
    if (build->standby && TerminateProcess(build->standby, 0)) {
        WaitForSingleObject(build->standby, TIMEOUT_MS);
    }
    win32_close(build->standby);
    win32_close(build->to_standby);
    build->standby = build->to_standby = NULL;
}

static bool receive(void *message, DWORD size)
{
    DWORD count = 0;
    return ReadFile(GetStdHandle(STD_INPUT_HANDLE), message, size, &count, NULL) && count == size;
}

os_build *os_build_stand_by(const os_build_spec *spec, os_file locked)
{
    handles given;
    win32_lock_too(locked);
    win32_listen_for_break();
    if (!receive(&given, sizeof given)) {
        return NULL;
    }

    os_build *build = mem_alloc(1, sizeof *build);
    build->process = given.process;
    build->job = given.job;
    win32_note_tools_of(build->job);
    for (size_t i = 0; i < STREAMS; i++) {
        build->streams[i].pipe = given.pipes[i];
        build->streams[i].request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    }

    for (uint8_t slot = 0; receive(&slot, 1);) {
        os_build_close_stream(build, slot ? OS_STDERR : OS_STDOUT);
    }
    build->console = spec->gives_terminal ? win32_open_console(L"CONIN$") : NULL;
    return build;
}

bool os_build_lost_keeper(const os_build *build)
{
    (void)build;
    return false;
}

void os_build_adopt(os_build *build, os_pid command, os_pid helper)
{
    build->pid = command;
    if (!command) {
        win32_close(build->process);
        build->process = NULL;
    }
    win32_adopt_helper(helper);
}
