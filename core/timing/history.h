/* Times from earlier runs, kept under BUILDSITTER_HOME and apart from any run. A table belongs to a
 * scope, which is the hash of any text, such as a build folder's path. Scope zero has no table. */
#ifndef CORE_TIMING_HISTORY_H
#define CORE_TIMING_HISTORY_H

#include "core/base/buf.h"
#include "core/base/mem.h"

/* Past these, what was updated longest ago goes. */
enum { HISTORY_MOST_ENTRIES = 200 * 1000, HISTORY_MOST_TABLES = 512, HISTORY_MOST_BYTES = 32 * 1024 * 1024 };

/* In an update's `other_ms`: the `ms` that it replaces, or with none its own. */
#define HISTORY_PREVIOUS UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t ms;
    uint32_t other_ms;
    uint32_t age; /* in saves of its table */
} history_entry;

typedef VEC(history_entry) history;

/* Replaces `table`. One that is missing or damaged is empty. */
void history_load(uint64_t scope, history *table);
/* NULL if the key is absent. */
const history_entry *history_find(const history *table, uint64_t key);
/* Adds to the stored table, as far as the disk allows. It sorts `updates`. */
void history_save(uint64_t scope, history *updates);
/* Removes the tables that are past the limits. */
void history_prune(void);

/* The parts of those that touch no file. */
void history_merge(history *table, history *updates);
void history_encode(const history *table, buf *out);
void history_decode(slice bytes, history *table);

#endif
