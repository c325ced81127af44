/* Reads the lines around one line of a log again. */
#ifndef CORE_DIAGNOSE_PASSAGE_H
#define CORE_DIAGNOSE_PASSAGE_H

#include "core/base/arena.h"
#include "core/parse/diagnostic.h"
#include "core/text/source.h"

/* A log on disk, or else the one in `memory`. */
typedef struct {
    log_source source;
    slice memory;
} log_text;

typedef struct {
    slice text; /* clean, in UTF-8, and NUL-terminated */
    diagnostic d;
    uint64_t offset;
    int64_t distance; /* in lines of the log, from the centre */
} passage_line;

/* Empty lines are left out. */
typedef struct {
    arena memory;
    VEC(passage_line) lines;
    size_t centre; /* the first line at or after the offset: the count if there is none */
} passage;

uint64_t log_text_size(const log_text *log);
passage passage_read(const log_text *log, uint64_t offset, size_t before, size_t after);
void passage_free(passage *p);
/* Appends lines with plain quotes, for a rule's conditions. */
void passage_add_text(const passage *p, buf *out);
/* The same of the log's start and of a wide stretch around the offset: of most logs, all. */
void passage_add_survey(const log_text *log, uint64_t offset, buf *out);

#endif
