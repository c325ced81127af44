/* Reads files that the build may replace at any moment. On Windows an open file is in the way of that, so
 * there none stays open between two calls. */
#include "core/platform/platform.h"

/* Most files fit in one piece on Windows, and so cannot be replaced half way. */
enum { PIECE = 64 * 1024, WINDOWS_PIECE = 16 * 1024 * 1024 };

static size_t add_part(os_file file, uint64_t offset, size_t most, buf *out)
{
    const uint64_t size = os_file_size(file);
    const size_t wanted = offset < size ? (size_t)MIN_OF(most, size - offset) : 0;
    const size_t count = os_read_at(file, offset, buf_room(out, wanted), wanted);
    buf_set_size(out, out->size + count);
    return count;
}

bool os_read_part(const char *path, uint64_t offset, size_t most, buf *out)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    const os_file file = os_open(path, OS_READ, NULL);
    if (file != OS_NO_FILE) {
        add_part(file, offset, most, out);
    }
    os_close(file);
    os_lease_release(&lease);
    return file != OS_NO_FILE;
}

static bool read_piece_and_close(os_reader *reader, buf *out, buf *error)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, reader->path);
    const os_file file = os_open(reader->path, OS_READ, error);
    os_file_info info = {0};
    size_t count = 0;
    if (file != OS_NO_FILE && os_identify(reader->path, &info) &&
        (reader->offset == 0 || info.identity == reader->identity)) {
        count = add_part(file, reader->offset, WINDOWS_PIECE, out);
    }
    os_close(file);
    os_lease_release(&lease);

    reader->identity = info.identity;
    reader->offset += count;
    if (count < WINDOWS_PIECE) {
        free(reader->path);
        reader->path = NULL;
    }
    return file != OS_NO_FILE;
}

bool os_reader_open(os_reader *reader, const char *path, buf *out, buf *error)
{
    *reader = (os_reader){.file = OS_NO_FILE};
    if (os_is_windows()) {
        reader->path = mem_strdup(path);
        return read_piece_and_close(reader, out, error);
    }
    reader->file = os_open(path, OS_READ, error);
    return reader->file != OS_NO_FILE;
}

bool os_reader_next(os_reader *reader, buf *out)
{
    const size_t before = out->size;
    if (reader->path) {
        read_piece_and_close(reader, out, NULL);
    } else if (reader->file != OS_NO_FILE) {
        buf_set_size(out, before + os_read(reader->file, buf_room(out, PIECE), PIECE));
    }
    return out->size > before;
}

void os_reader_close(os_reader *reader)
{
    os_close(reader->file);
    free(reader->path);
}
