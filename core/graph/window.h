/* Reads a file from start to end, without holding all of a large one, and without keeping the
 * build from replacing it. If it is replaced, the pieces may end early, but none is the new file's. A piece
 * is lent until the next call. */
#ifndef CORE_GRAPH_WINDOW_H
#define CORE_GRAPH_WINDOW_H

#include "core/platform/platform.h"

enum { WINDOW_MAX_LINE = 64 * 1024 * 1024 };

typedef struct {
    os_file file; /* on Linux, where it may stay open */
    char *path;   /* on Windows, while there is more to read */
    uint64_t identity;
    uint64_t bytes_read;
    buf held;
    size_t used;
    uint64_t offset; /* in the file, of the next piece */
} file_window;

/* A file that cannot be opened reads as empty, and is closed like any other. */
bool window_open(file_window *w, const char *path, buf *error);
void window_close(file_window *w);

/* The next line with its newline, which the last one lacks, as does one that has been cut for
 * being longer than WINDOW_MAX_LINE. Empty at the end. */
slice window_line(file_window *w);
/* The next `size` bytes; fewer at the end. */
slice window_bytes(file_window *w, size_t size);

#endif
