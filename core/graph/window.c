#include "core/graph/window.h"

#include <string.h>

/* Most files fit in one piece on Windows, and so cannot be replaced half way. */
enum { PIECE = 64 * 1024, WINDOWS_PIECE = 16 * 1024 * 1024 };

/* On Windows an open file cannot be replaced, so none stays open between two calls. */
static bool read_piece_and_close(file_window *w, buf *error)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, w->path);
    const os_file file = os_open(w->path, OS_READ, error);
    os_file_info info = {0};
    size_t count = 0;
    if (file != OS_NO_FILE && os_identify(w->path, &info) &&
        (w->bytes_read == 0 || info.identity == w->identity)) {
        count = os_read_into(file, w->bytes_read, WINDOWS_PIECE, &w->held);
    }
    os_close(file);
    os_lease_release(&lease);

    w->identity = info.identity;
    w->bytes_read += count;
    if (count < WINDOWS_PIECE) {
        free(w->path);
        w->path = NULL;
    }
    return file != OS_NO_FILE;
}

bool window_open(file_window *w, const char *path, buf *error)
{
    *w = (file_window){.file = OS_NO_FILE};
    if (os_is_windows()) {
        w->path = mem_strdup(path);
        return read_piece_and_close(w, error);
    }
    w->file = os_open(path, OS_READ, error);
    return w->file != OS_NO_FILE;
}

void window_close(file_window *w)
{
    os_close(w->file);
    free(w->path);
    buf_free(&w->held);
}

static slice unread(const file_window *w)
{
    return slice_from(buf_slice(&w->held), w->used);
}

static bool read_more(file_window *w)
{
    if (w->used) {
        buf_drop_front(&w->held, w->used);
        w->used = 0;
    }

    const size_t before = w->held.size;
    if (w->path) {
        read_piece_and_close(w, NULL);
    } else if (w->file != OS_NO_FILE) {
        buf_set_size(&w->held, before + os_read(w->file, buf_room(&w->held, PIECE), PIECE));
    }
    return w->held.size > before;
}

static slice take(file_window *w, size_t size)
{
    const slice piece = slice_head(unread(w), size);
    w->used += piece.size;
    w->offset += piece.size;
    return piece;
}

slice window_line(file_window *w)
{
    size_t searched = 0;
    do {
        const slice text = unread(w);
        const char *newline = memchr(text.data + searched, '\n', text.size - searched);
        if (newline) {
            return take(w, (size_t)(newline - text.data) + 1);
        }
        searched = text.size;
    } while (searched <= WINDOW_MAX_LINE && read_more(w));
    return take(w, searched);
}

slice window_bytes(file_window *w, size_t size)
{
    while (unread(w).size < size && read_more(w)) {
    }
    return take(w, size);
}
