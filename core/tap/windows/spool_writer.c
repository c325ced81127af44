/* Appends frames to the spool. It is a plain file, so a reader that stalls or dies costs ninja nothing. */
#include "core/tap/step_record.h"

#include "core/tap/windows/tap.h"

#include <string.h>

static HANDLE spool;

/* With no other right to write, each write lands whole at the end, whoever else is appending. */
bool spool_open(void)
{
    spool = tap_open_in_run(RUN_FILE_SPOOL, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE);
    return spool != NULL;
}

uint64_t spool_size_limit(void)
{
    return UINT64_MAX;
}

/* Windows has no gathering write for a buffered file. */
bool spool_append(const slice parts[SPOOL_FRAME_PARTS], size_t size, uint64_t limit)
{
    LARGE_INTEGER end;
    char *frame =
        GetFileSizeEx(spool, &end) && (uint64_t)end.QuadPart + size <= limit ? tap_alloc(size) : NULL;
    for (size_t i = 0, at = 0; frame && i < SPOOL_FRAME_PARTS; at += parts[i++].size) {
        memcpy(frame + at, parts[i].data, parts[i].size);
    }

    const bool is_whole = frame && note_write(spool, (slice){frame, size});
    tap_free(frame);
    return is_whole;
}

/* What a stopped keeper costs at most, for each stream and then for its count. */
enum { TIMEOUT_MS = 100 };

bool tap_is_stream(HANDLE file, uint64_t id)
{
    wchar_t name[] = L"\\buildsitter-0123456789abcdef";
    const size_t length = COUNT_OF(name) - 1;
    for (size_t digit = 0; digit < 16; digit++) {
        name[length - 1 - digit] = L"0123456789abcdef"[(id >> 4 * digit) & 0xf];
    }

    union {
        FILE_NAME_INFO info;
        char room[sizeof(FILE_NAME_INFO) + sizeof name];
    } found;
    return GetFileType(file) == FILE_TYPE_PIPE &&
           GetFileInformationByHandleEx(file, FileNameInfo, &found, sizeof found) &&
           found.info.FileNameLength == length * sizeof *name &&
           memcmp(found.room + offsetof(FILE_NAME_INFO, FileName), name, length * sizeof *name) == 0;
}

static DWORD WINAPI flush(void *pipe)
{
    FlushFileBuffers(pipe);
    return 0;
}

/* Flushing a pipe returns once it has been read empty, and has no time limit of its own. */
static void await_drained(HANDLE pipe)
{
    HANDLE thread = CreateThread(NULL, 0, flush, pipe, 0, NULL);
    if (thread) {
        if (WaitForSingleObject(thread, TIMEOUT_MS) == WAIT_TIMEOUT) {
            CancelSynchronousIo(thread);
        }
        CloseHandle(thread);
    }
}

/* What has left the pipe is counted by the end of the move that the keeper is making now. */
static int64_t settled_count(void)
{
    const ULONGLONG deadline = GetTickCount64() + TIMEOUT_MS;
    keeper_state first;
    keeper_state state;
    if (!tap_read_state(&first)) {
        return -1;
    }
    while (tap_read_state(&state)) {
        if (first.sequence % 2 == 0 || state.sequence != first.sequence || GetTickCount64() >= deadline) {
            return (int64_t)state.stored_bytes;
        }
        Sleep(1);
    }
    return -1;
}

/* The write end of a pipe cannot reliably tell how much is unread, so this lets the keeper catch up and then
 * takes its count. */
int64_t spool_output_position(void)
{
    keeper_state state;
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE);
    HANDLE err = GetStdHandle(STD_ERROR_HANDLE);
    if (!tap_read_state(&state) || !tap_is_stream(out, state.stream_ids[0])) {
        return -1;
    }

    await_drained(out);
    if (state.stream_ids[1] != state.stream_ids[0] && tap_is_stream(err, state.stream_ids[1])) {
        await_drained(err);
    }
    return settled_count();
}
