/* Walks a log by lines in either direction from any byte, with no index, so history has no cap.
 *
 * Folded, a giant line shows only its start, and a progress bar only what its last "\r" left.
 * Unfolded, every byte shows: "\r" ends a line too, and a giant line comes in several parts. */
#ifndef CORE_TEXT_LINES_H
#define CORE_TEXT_LINES_H

#include "core/text/source.h"

enum { LINES_FOLD_BYTES = 1000 };

/* Starts zeroed. Set `source` again after each refresh; use lines_free before another log. */
typedef struct {
    log_source source;
    bool unfolded;
    /* The last long stretch known to hold no newline, which spares scanning it for each screen. */
    uint64_t unbroken_from;
    uint64_t unbroken_to;
    buf room;
} log_lines;

typedef struct {
    uint64_t start;
    uint64_t next; /* the start of the following line */
    slice text;    /* what shows, without the line's end; valid until the next call */
    uint64_t text_offset;
    uint64_t folded_bytes; /* that follow the text and do not show */
} log_line;

/* The start of the line that holds the byte at `offset`. */
uint64_t lines_start(log_lines *lines, uint64_t offset);
/* The start of the last `count` lines. */
uint64_t lines_tail(log_lines *lines, size_t count);
log_line lines_read(log_lines *lines, uint64_t start);
void lines_free(log_lines *lines);

#endif
