/* How a run shares out the disk that it may use. Each file has its own writer, so each gets a fixed share,
 * and no writer has to ask another. The tap reads this too. */
#ifndef CORE_BASE_BUDGET_H
#define CORE_BASE_BUDGET_H

#include "core/base/layout.h"

/* The budget is this part of what was free at the start, but a small log is stored on any disk. */
enum { BUDGET_PART_OF_FREE = 20, BUDGET_LEAST_BYTES = 256 * 1024 };

/* The size that a file may reach, in thousandths of the budget. The largest of each file add up to 960, and
 * the rest is for the documents and the report. */
typedef enum {
    SHARE_TEXT = 280, /* of the output, and of the spool, with ordinary text */

    SHARE_OUTPUT_FAILURES = 320,
    SHARE_OUTPUT_END = 40, /* on top of that */

    SHARE_SPOOL_STEPS = 340,
    SHARE_SPOOL_FAILURES = 390,
    SHARE_SPOOL = 400,

    SHARE_JOURNAL_TEXT = 60, /* text makes events, so no more is stored from here on */
    SHARE_JOURNAL = 100,

    SHARE_COMMANDS = 20,
    SHARE_PATCH = 40,
    SHARE_DISCARDED = 40,

    SHARE_ONE_FAILURE = 10,
} budget_share;

static inline uint64_t budget_of(const keeper_state *state, budget_share share)
{
    return state->budget_bytes / 1000 * share;
}

static inline uint64_t budget_for_free(uint64_t free_bytes)
{
    const uint64_t part = free_bytes / BUDGET_PART_OF_FREE;
    return part < BUDGET_LEAST_BYTES ? BUDGET_LEAST_BYTES : part;
}

/* For a writer that has no keeper's state at hand, and goes by what is free now. */
static inline uint64_t budget_of_free(uint64_t free_bytes, budget_share share)
{
    return budget_for_free(free_bytes) / 1000 * share;
}

#endif
