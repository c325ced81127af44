/* Looks at the build's processes a few times a second: whose step each is in, and what it uses. */
#ifndef CORE_RECORD_SAMPLER_H
#define CORE_RECORD_SAMPLER_H

#include "core/record/readers.h"

typedef struct {
    event_writer *writer;
    reader_set *readers;
    const tapped_jobs *tapped;
    os_file file; /* for the latest sample */
    os_process_list now;
    os_process_list before;
    map index_of_pid; /* in the last sample that was recorded */
    int64_t now_ms;
    int64_t before_ms;
    int64_t due_ms;
} sampler;

/* Takes a sample if one is due. `active_ms` is when there was last anything to read. */
bool sampler_take(sampler *s, int64_t active_ms);
void sampler_record(sampler *s);
void sampler_free(sampler *s);

#endif
