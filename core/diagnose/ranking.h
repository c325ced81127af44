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
    bool is_in_output; /* `log` is the build's whole output */
    uint32_t step;     /* in whose own output the line was seen, or NO_INDEX */
    int64_t step_offset;
} candidate;

typedef VEC(candidate) candidates;

void ranking_add_output(candidates *all, const mark_list *marks, const log_text *log);
/* Adds the marks of an output that is known to be a failed command's. */
void ranking_add_failed(candidates *all, const mark_list *marks, const log_text *log, uint32_t step);
/* Sorts them, and leaves the root and the other errors that are not just its echoes. */
void ranking_finish(candidates *all, rule_set *rules);
/* For a failure in which nothing has an error's form: the likeliest line among the log's last. With
 * `is_sure` false there may have been no failure, and only a plain complaint at the very end counts. */
void ranking_add_last_words(candidates *all, const log_text *log, int64_t last_line, bool is_sure);

#endif
