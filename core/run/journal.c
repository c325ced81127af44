#include "core/run/journal.h"

#include "core/base/hash.h"
#include "core/base/layout.h"

#include <assert.h>

#define MAGIC "BSITJRNL"
enum { MAGIC_SIZE = 8, HEADER_SIZE = MAGIC_SIZE + 4, RECORD_HEAD = 8 };

static void add_u32(buf *out, uint32_t value)
{
    for (int shift = 0; shift < 32; shift += 8) {
        buf_putc(out, (char)(value >> shift));
    }
}

static uint32_t checksum(slice events)
{
    const uint64_t hash = slice_hash(events);
    return (uint32_t)(hash ^ hash >> 32);
}

bool journal_create(const char *path, buf *error)
{
    buf header = {0};
    buf_puts(&header, MAGIC);
    add_u32(&header, RUN_FORMAT_VERSION);
    assert(header.size == HEADER_SIZE);

    const bool written = os_write_file(path, buf_slice(&header), error);
    buf_free(&header);
    return written;
}

uint64_t journal_first_record(os_file file)
{
    char header[HEADER_SIZE];
    const bool readable = os_read_at(file, 0, header, sizeof header) == sizeof header &&
                          slice_is((slice){header, MAGIC_SIZE}, MAGIC) &&
                          little_endian_32(header + MAGIC_SIZE) <= RUN_FORMAT_VERSION;
    return readable ? HEADER_SIZE : 0;
}

uint64_t journal_stamp(os_file file, uint64_t offset)
{
    uint64_t head = 0;
    return os_read_at(file, offset, &head, RECORD_HEAD) == RECORD_HEAD ? head : 0;
}

bool journal_read(os_file file, uint64_t *offset, buf *events)
{
    char head[RECORD_HEAD];
    if (os_read_at(file, *offset, head, sizeof head) != sizeof head) {
        return false;
    }
    const uint32_t size = little_endian_32(head);
    if (*offset + RECORD_HEAD + size > os_file_size(file)) {
        return false;
    }

    buf_clear(events);
    buf_set_size(events, os_read_at(file, *offset + RECORD_HEAD, buf_room(events, size), size));
    if (events->size != size || checksum(buf_slice(events)) != little_endian_32(head + 4)) {
        return false;
    }

    *offset += RECORD_HEAD + size;
    return true;
}

bool journal_write(os_file file, uint64_t *offset, slice events)
{
    buf record = {0};
    add_u32(&record, (uint32_t)events.size);
    add_u32(&record, checksum(events));
    buf_add(&record, events);

    const bool written = events.size <= UINT32_MAX && os_write_at(file, *offset, buf_slice(&record));
    if (written) {
        *offset += record.size;
    } else {
        os_truncate(file, *offset);
    }
    buf_free(&record);
    return written;
}
