/* Stores the build's output within the run's budget. Of too much, it keeps the start, the lines around each
 * failed step, and the end. It counts every byte in the keeper's state, as stored, held or dropped. */
#ifndef CORE_RECORD_OUTPUT_STORE_H
#define CORE_RECORD_OUTPUT_STORE_H

#include "core/base/layout.h"
#include "core/base/tail.h"
#include "core/platform/platform.h"

typedef struct {
    const char *dir;
    keeper_state *state;
    os_file file;
    tail held;
    uint64_t passing_bytes; /* that are still to be stored after a failure's line */
    bool is_in_gap;
    bool is_in_line; /* the stored text does not end one */
} output_store;

/* Sets the budget, unless the state has one. */
output_store output_store_open(const char *dir, keeper_state *state);
/* Looks at the disk again. */
void output_store_refresh(output_store *store);
void output_store_add(output_store *store, slice bytes);
/* Stores the last lines that are held, such as a question that the user must read. */
void output_store_show_latest(output_store *store);
/* Corrects the counts that a killed keeper left. */
void output_store_take_over(output_store *store);
/* Stores the end. */
void output_store_finish(output_store *store);
void output_store_close(output_store *store);

#endif
