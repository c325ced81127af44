/* Gives a compiler a file of the run in place of the null device, and learns how it ended. The handles are
 * swapped in the suspended child, so its parent's list of what it inherits stays as it was. */
#include "core/tap/windows/tap.h"

#include "core/base/budget.h"
#include "core/base/mem.h"
#include "core/tools/drivers.h"

#include <string.h>

typedef LONG(WINAPI *process_query)(HANDLE, ULONG kind, void *answer, ULONG size, ULONG *used);
typedef LONG(WINAPI *volume_query)(HANDLE, void *outcome, void *answer, ULONG size, ULONG kind);

typedef struct {
    HANDLE process; /* NULL in a free slot */
    HANDLE file;
} silenced_child;

static SRWLOCK lock = SRWLOCK_INIT;
static silenced_child children[1024];
static volatile LONG child_count;

/* Where a process keeps its stdout, with stderr just after. A 32-bit one has both forms. */
typedef struct {
    char *address;
    size_t size; /* of a handle */
} stream_place;

static stream_place streams_in(HANDLE process, const char *environment_block, size_t size)
{
    /* PEB.ProcessParameters, and RTL_USER_PROCESS_PARAMETERS.StandardOutput. */
    char *parameters = NULL;
    const bool found = environment_block &&
                       ReadProcessMemory(process, environment_block + 4 * size, &parameters, size, NULL) &&
                       parameters;
    return (stream_place){found ? parameters + 16 + 3 * size : NULL, size};
}

static void find_streams(HANDLE process, stream_place places[2])
{
    enum { BASIC_INFORMATION = 0, WOW64_INFORMATION = 26 };
    const char *basic[6] = {0};
    const char *narrow = NULL;
    const process_query ask = (process_query)tap_function(L"ntdll.dll", "NtQueryInformationProcess");
    if (ask) {
        ask(process, BASIC_INFORMATION, basic, sizeof basic, NULL);
        ask(process, WOW64_INFORMATION, &narrow, sizeof narrow, NULL);
    }
    places[0] = streams_in(process, basic[1], sizeof(uint64_t));
    places[1] = streams_in(process, narrow, sizeof(uint32_t));
}

/* Asking a pipe or a console for more than its type can wait for its reader. */
static bool is_null(HANDLE file)
{
    enum { DEVICE_INFORMATION = 4, NULL_DEVICE = 0x15 };
    const volume_query ask = (volume_query)tap_function(L"ntdll.dll", "NtQueryVolumeInformationFile");
    ULONG_PTR outcome[2];
    ULONG device[2] = {0};
    DWORD mode = 0;
    return ask && GetFileType(file) == FILE_TYPE_CHAR && !GetConsoleMode(file, &mode) &&
           ask(file, outcome, device, sizeof device, DEVICE_INFORMATION) >= 0 && device[0] == NULL_DEVICE;
}

static bool has_null_stream(HANDLE process, stream_place place, size_t stream)
{
    LONG_PTR number = 0;
    HANDLE theirs = NULL;
    HANDLE ours = NULL;
    if (!place.address ||
        !ReadProcessMemory(process, place.address + stream * place.size, &number, place.size, NULL)) {
        return false;
    }

    memcpy(&theirs, &number, sizeof theirs);
    if (number <= 0 ||
        !DuplicateHandle(process, theirs, GetCurrentProcess(), &ours, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
        return false;
    }
    const bool result = is_null(ours);
    CloseHandle(ours);
    return result;
}

static void set_stream(HANDLE process, const stream_place places[2], size_t stream, HANDLE file)
{
    HANDLE theirs = NULL;
    if (DuplicateHandle(GetCurrentProcess(), file, process, &theirs, 0, TRUE, DUPLICATE_SAME_ACCESS)) {
        for (size_t i = 0; i < 2 && places[i].address; i++) {
            WriteProcessMemory(process, places[i].address + stream * places[i].size, &theirs, places[i].size,
                               NULL);
        }
    }
}

static bool write_command(HANDLE file, const wchar_t *dir, const wchar_t *command)
{
    size_t size = 0;
    char *text = tap_dir_and_arguments(dir ? dir : L".", command, &size);
    note_header *note = text ? tap_alloc(sizeof *note + size) : NULL;
    if (note) {
        memcpy(note + 1, text, size);
        note->text_size = (uint32_t)size;
    }

    const bool written = note && note_write(file, note_seal(note));
    tap_free(note);
    tap_free(text);
    return written;
}

/* Some compilers fail when they cannot print, so there must be room. The file goes with its last handle. */
static HANDLE open_silenced(const wchar_t *run_dir, DWORD pid)
{
    keeper_state state;
    if (!tap_read_state(&state) || tap_free_space() < MAX_OF(state.floor_bytes, RUN_INDEX_FLOOR_BYTES)) {
        return NULL;
    }
    return tap_open(run_dir, note_silenced_name(pid).text, GENERIC_READ | FILE_APPEND_DATA, CREATE_NEW,
                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

static bool remember(HANDLE process, HANDLE file)
{
    HANDLE self = GetCurrentProcess();
    HANDLE kept = NULL;
    AcquireSRWLockExclusive(&lock);
    const bool added = (size_t)child_count < COUNT_OF(children) &&
                       DuplicateHandle(self, process, self, &kept, 0, FALSE, DUPLICATE_SAME_ACCESS);
    if (added) {
        children[child_count] = (silenced_child){kept, file};
        child_count++;
    }
    ReleaseSRWLockExclusive(&lock);
    return added;
}

void silenced_divert(const PROCESS_INFORMATION *child, const wchar_t *command, const wchar_t *dir,
                     const tap_context *context)
{
    HANDLE process = child->hProcess;
    if (!tap_judge(driver_compiles, process, command)) {
        return;
    }

    stream_place places[2];
    find_streams(process, places);
    const bool silent[] = {has_null_stream(process, places[0], 0), has_null_stream(process, places[0], 1)};

    HANDLE file = silent[0] || silent[1] ? open_silenced(context->run_dir, child->dwProcessId) : NULL;
    if (file && write_command(file, dir, command) && remember(process, file)) {
        for (size_t stream = 0; stream < COUNT_OF(silent); stream++) {
            if (silent[stream]) {
                set_stream(process, places, stream, file);
            }
        }
    } else if (file) {
        CloseHandle(file);
    }
}

static void keep_failure(HANDLE silenced, DWORD status)
{
    const tap_context *context = tap_active_context();
    if (!context) {
        return;
    }

    note_header *note = tap_alloc(NOTE_MAX_SIZE);
    OVERLAPPED start = {0};
    DWORD size = 0;
    const bool was_read = note && ReadFile(silenced, note, NOTE_MAX_SIZE, &size, &start);
    const slice bytes = was_read ? note_of_failure(note, size, status, note_clock_us()) : slice_of(NULL);

    const DWORD appending = FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE;
    HANDLE file =
        bytes.size ? tap_open(context->run_dir, RUN_FILE_DISCARDED, appending, OPEN_ALWAYS, 0) : NULL;
    const uint64_t most_kept = MIN_OF(budget_of_free(tap_free_space(), SHARE_DISCARDED), NOTE_MAX_KEPT);
    if (file && GetFileSize(file, NULL) >= most_kept) {
        HANDLE emptied = tap_open(context->run_dir, RUN_FILE_DISCARDED, GENERIC_WRITE, TRUNCATE_EXISTING, 0);
        if (emptied) {
            CloseHandle(emptied);
        }
    }
    if (file) {
        note_write(file, bytes);
        CloseHandle(file);
    }
    tap_free(note);
}

static silenced_child take_ended(void)
{
    silenced_child ended = {0};
    AcquireSRWLockExclusive(&lock);
    for (LONG i = 0; i < child_count && !ended.process; i++) {
        if (WaitForSingleObject(children[i].process, 0) == WAIT_OBJECT_0) {
            ended = children[i];
            child_count--;
            children[i] = children[child_count];
        }
    }
    ReleaseSRWLockExclusive(&lock);
    return ended;
}

void silenced_collect(exit_code_function get_exit_code)
{
    for (silenced_child ended; child_count && (ended = take_ended()).process;) {
        DWORD status = 0;
        if (get_exit_code(ended.process, &status) && status != 0) {
            keep_failure(ended.file, status);
        }
        CloseHandle(ended.file);
        CloseHandle(ended.process);
    }
}
