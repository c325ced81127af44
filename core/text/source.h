/* A log that stays on disk: a whole file, or the pieces of one that belong to a step. */
#ifndef CORE_TEXT_SOURCE_H
#define CORE_TEXT_SOURCE_H

#include "core/platform/platform.h"
#include "core/text/charset.h"

typedef struct {
    uint64_t offset; /* in the file */
    uint64_t end;    /* in the log: the size of this piece and all before it */
} log_piece;

/* It borrows the pieces, so it holds only until the run is next refreshed. */
typedef struct {
    os_file file;
    const log_piece *pieces; /* NULL for the whole file */
    size_t piece_count;
    uint64_t size;
    charset *charset; /* of what is not UTF-8 */
} log_source;

/* Replaces the content of `room` with up to `size` bytes of the log, and returns them. */
slice source_read(const log_source *source, uint64_t offset, size_t size, buf *room);

#endif
