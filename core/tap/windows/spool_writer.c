/* Appends frames to the spool. It is a plain file, so a reader that stalls or dies costs ninja nothing. */
#include "core/tap/windows/tap.h"

#include "core/tap/windows/note_writer.h"
#include "core/util/mem.h"

#include <string.h>

enum { CHECK_EVERY_BYTES = 1024 * 1024, CHECK_EVERY_MS = 1000 };

static struct {
    HANDLE file;
    bool keeps_text;
    bool keeps_events;
    size_t unchecked_bytes;
    int64_t checked_ms;
} spool;

/* With no other right to write, each write lands whole at the end, whoever else is appending. */
bool spool_open(void)
{
    if (!spool.file) {
        spool.file = tap_open_in_run(RUN_FILE_SPOOL, FILE_APPEND_DATA | SYNCHRONIZE);
        spool.unchecked_bytes = CHECK_EVERY_BYTES;
    }
    return spool.file != NULL;
}

static bool has_room(bool is_text, int64_t clock_ms)
{
    if (spool.unchecked_bytes >= CHECK_EVERY_BYTES || clock_ms - spool.checked_ms >= CHECK_EVERY_MS) {
        keeper_state state;
        const bool active = tap_read_state(&state);
        const uint64_t room = tap_free_space();
        spool.keeps_text = active && room >= state.floor_bytes;
        spool.keeps_events = active && room >= MIN_OF(state.floor_bytes, RUN_INDEX_FLOOR_BYTES);
        spool.unchecked_bytes = 0;
        spool.checked_ms = clock_ms;
    }
    return is_text ? spool.keeps_text : spool.keeps_events;
}

/* Windows has no gathering write for a buffered file. */
static bool append(const slice *parts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += parts[i].size;
    }
    char *frame = tap_alloc(size);
    for (size_t i = 0, at = 0; frame && i < count; at += parts[i++].size) {
        memcpy(frame + at, parts[i].data, parts[i].size);
    }
    DWORD written = 0;
    const bool whole = frame && WriteFile(spool.file, frame, (DWORD)size, &written, NULL) && written == size;
    spool.unchecked_bytes += size;
    tap_free(frame);
    return whole;
}

bool spool_write(spool_kind kind, uint32_t serial, const spool_detail *detail, slice text)
{
    const slice facts = detail ? (slice){(const char *)detail, sizeof *detail} : slice_of(NULL);
    const size_t body_size = facts.size + text.size;
    const spool_header header = {
        SPOOL_MAGIC, kind, (uint32_t)body_size, serial, GetCurrentProcessId(), note_clock_us() / 1000};
    const uint32_t trailer = spool_trailer(&header);
    const slice parts[] = {
        {(const char *)&header, sizeof header}, facts, text, {(const char *)&trailer, sizeof trailer}};
    return body_size <= SPOOL_MAX_BODY && has_room(!detail, header.clock_ms) &&
           append(parts, COUNT_OF(parts));
}
