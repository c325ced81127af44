/* Reads the build's output by lines, for its warnings, phases and progress, and gives each line to the tool
 * or the step that printed it. */
#ifndef CORE_RECORD_OUTPUT_READER_H
#define CORE_RECORD_OUTPUT_READER_H

#include "core/parse/severity.h"
#include "core/record/readers.h"
#include "core/record/tap_lines.h"

typedef struct {
    event_writer *writer;
    reader_set *readers;
    tap_lines tap;
    const char *status_format;
    uint64_t offset;
    bool is_inside_line; /* the last read ended in the middle of a giant line */
    int64_t warnings;
    line_parser parser;
    buf bytes;
    buf stripped;
} output_reader;

void output_init(output_reader *o, reader_set *readers, const tapped_jobs *tapped);
void output_free(output_reader *o);
/* Reads the whole lines before `limit`, or with `all` every byte. */
void output_read(output_reader *o, uint64_t limit, bool all);

#endif
