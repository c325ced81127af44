/* Appends frames to the spool. It is a plain file, so a reader that stalls or dies costs ninja nothing. */
#include "core/tap/windows/tap.h"

#include "core/tap/step_record.h"

#include <string.h>

static HANDLE spool;

/* With no other right to write, each write lands whole at the end, whoever else is appending. */
bool spool_open(void)
{
    spool = tap_open_in_run(RUN_FILE_SPOOL, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE);
    return spool != NULL;
}

int64_t spool_own_pid(void)
{
    return GetCurrentProcessId();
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
