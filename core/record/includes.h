/* Keeps the lines of /showIncludes out of a step's log, as ninja keeps them out of the build's. They stay in
 * the spool: only the pieces that make up the log leave them out. */
#ifndef CORE_RECORD_INCLUDES_H
#define CORE_RECORD_INCLUDES_H

#include "core/record/jobs.h"

typedef struct include_filter include_filter;

typedef struct {
    job_list *jobs;
    VEC(include_filter) filters; /* one for each running step with `deps = msvc` that has printed */
} include_filters;

/* Records a step's output. `bytes` are at `offset` in the spool. */
void includes_record_output(include_filters *all, uint32_t step, slice bytes, uint64_t offset);
/* Records what was held back for the steps that have ended. */
void includes_flush_ended(include_filters *all);
void includes_free(include_filters *all);

#endif
