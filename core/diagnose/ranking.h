/* Puts the marked lines of a log, and of its failed steps, in order: the root first. */
#ifndef CORE_DIAGNOSE_RANKING_H
#define CORE_DIAGNOSE_RANKING_H

#include "core/diagnose/marks.h"
#include "core/diagnose/passage.h"

typedef struct {
    mark mark; /* borrows its text */
    const log_text *log;
    int32_t score;
    size_t order;
    uint32_t step; /* in whose own output the line was seen, or NO_INDEX */
    int64_t step_offset;
} candidate;

typedef VEC(candidate) candidates;

/* The log is the build's output, which comes first, or that of a command that is known to have failed. */
void ranking_add_marks(candidates *all, const mark_list *marks, const log_text *log);
/* For a failure in which no line has an error's form: adds the most likely of the log's last lines. If it is
 * not sure that the build failed, only a clear failure message at the very end counts. */
void ranking_add_last_line(candidates *all, const log_text *log, int64_t last_line, bool has_failed);
/* Sorts them, and leaves the root and the other errors that do not only repeat it. */
void ranking_finish(candidates *all, rule_set *rules);

#endif
