/* The parts of the log that a report quotes. None repeats an earlier one, or the failing command. */
#ifndef CORE_REPORT_EXCERPT_H
#define CORE_REPORT_EXCERPT_H

#include "core/base/map.h"
#include "core/diagnose/diagnose.h"
#include "core/report/document.h"

typedef struct {
    document *doc;
    map shown;      /* the hashes of lines */
    slice forms[2]; /* the letters and digits of the command, and of its compiler's part */
    slice output;   /* the command's */
} excerpts;

/* `command` is cleaned. It may be empty. */
excerpts excerpts_start(document *d, slice command);
void excerpts_free(excerpts *e);

/* The whole line of the root cause, with the lines around it. */
slice excerpt_of_error(excerpts *e, const cause *root);
/* Empty if the lines say nothing new. */
slice excerpt_of_lines(excerpts *e, slice lines);

/* The first or last lines of a log, as they showed. */
slice read_log_lines(document *d, log_source source, size_t count, kept_side side);

#endif
