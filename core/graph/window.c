#include "core/graph/window.h"

#include <string.h>

bool window_open(file_window *w, const char *path, buf *error)
{
    *w = (file_window){0};
    return os_reader_open(&w->reader, path, &w->held, error);
}

void window_close(file_window *w)
{
    os_reader_close(&w->reader);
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
    return os_reader_next(&w->reader, &w->held);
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
