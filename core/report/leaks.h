/* Searches a run's record for secrets. Any reader can do that, with the fingerprints that the run stores. The
 * inspector does it as the record grows, and notes how far it has come. */
#ifndef CORE_REPORT_LEAKS_H
#define CORE_REPORT_LEAKS_H

#include "core/run/run.h"
#include "core/secrets/collector.h"
#include "core/secrets/privacy.h"

/* A secret's place in the record. */
typedef struct {
    size_t store;    /* a run_store, or STORE_COUNT for the patch */
    uint32_t step;   /* if it is not NO_INDEX, the offset is in this step's output */
    uint64_t offset; /* of a block, and its size */
    size_t size;
    span value; /* in that block without its colours */
} leak;

typedef struct {
    uint32_t step;
    uint64_t searched; /* of its output */
} open_step;

/* Starts zeroed. */
typedef struct {
    bool is_open;
    bool has_fingerprints;
    secret_collector secrets;
    VEC(leak) places;
    uint64_t searched_output;
    uint64_t searched_bytes; /* of every kind */
    uint32_t next_step;
    VEC(open_step) open_steps;
    size_t stored_prints; /* how many of the given secrets' fingerprints the run's file has */
} leak_search;

/* Reads what is stored of the run's secrets, and the inspector's progress. It searches nothing. */
void leaks_open(leak_search *search, const run *r);
/* Reads the secrets that build tools received, and those of the build folder's cache. */
void leaks_load_given(leak_search *search, const run *r);
/* Searches some of what is new. True while there is more. */
bool leaks_search(leak_search *search, const run *r);
/* All of the above, to the end of the record as it stands. */
void leaks_conclude(leak_search *search, const run *r);
/* False if the run has no fingerprints, or more secrets than are kept. */
bool leaks_is_complete(const leak_search *search);
secret_context leaks_context(const leak_search *search);
/* Makes a zeroed `hidden` hide those secrets, and the run's user, home and host. See privacy_learn_log for
 * `quoted`. */
void leaks_make_privacy(const leak_search *search, const run *r, slice quoted, privacy *hidden);
void leaks_free(leak_search *search);

/* For the inspector: stores the fingerprints that it has learnt. */
void leaks_store_prints(leak_search *search, const run *r);
/* Adds the places and the progress to report.json, or takes them out of it. */
void leaks_to_json(const leak_search *search, cJSON *document);
void leaks_remove_from_json(cJSON *document);

#endif
