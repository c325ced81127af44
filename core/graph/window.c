#include "core/graph/window.h"

#include <string.h>

enum { READ_SIZE = 64 * 1024 };

bool window_open(file_window *w, const char *path, buf *error)
{
    *w = (file_window){.file = os_open(path, OS_READ, error)};
    return w->file != OS_NO_FILE;
}

void window_close(file_window *w)
{
    os_close(w->file);
    buf_free(&w->held);
}

static slice unread(const file_window *w)
{
    return slice_from(buf_slice(&w->held), w->used);
}

static bool read_more(file_window *w)
{
    if (w->file == OS_NO_FILE) {
        return false;
    }
    if (w->used) {
        buf_drop_front(&w->held, w->used);
        w->used = 0;
    }
    const size_t size = os_read(w->file, buf_room(&w->held, READ_SIZE), READ_SIZE);
    buf_set_size(&w->held, w->held.size + size);
    return size > 0;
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
