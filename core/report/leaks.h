/* Collects the secrets of a run. A build may print one with nothing to mark it, so the run stores their
 * fingerprints, and any reader can search the record for those and for what the record itself gives a
 * secret's name. The inspector does that as the record grows, and notes how far it has come. */
#ifndef CORE_REPORT_LEAKS_H
#define CORE_REPORT_LEAKS_H

#include "core/run/run.h"
#include "core/secrets/redact.h"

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
    bool is_complete;     /* false if the run has no fingerprints, or more secrets than are kept */
    known_secrets sought; /* from outside the record */
    known_secrets known;  /* those, and the values below */
    variables values;     /* the secrets that the record holds; a set, with empty values */
    VEC(leak) places;
    buf public_names;
    uint64_t searched_output;
    uint64_t searched_bytes; /* of every kind */
    uint32_t next_step;
    VEC(open_step) open_steps;
    map seen_files;       /* of fingerprints and caches */
    size_t stored_prints; /* of `sought`, that the run's file has */
} leak_search;

/* Takes in what is stored of the run's secrets, and the inspector's progress. It searches nothing. */
void leaks_open(leak_search *search, const run *r);
/* Takes in the secrets that build tools received, and those of the build folder's cache. */
void leaks_look_outside(leak_search *search, const run *r);
/* Searches some of what is new. True while there is more. */
bool leaks_search(leak_search *search, const run *r);
/* All of the above, to the end of the record as it stands. */
void leaks_conclude(leak_search *search, const run *r);
/* Takes in the secrets of some more text that will be shown. */
void leaks_learn(leak_search *search, slice text);
secret_context leaks_context(const leak_search *search);
void leaks_free(leak_search *search);

/* For the inspector: stores the fingerprints that it has learnt. */
void leaks_store_prints(leak_search *search, const run *r);
/* Adds the places and the progress to report.json, or takes them out of it. */
void leaks_to_json(const leak_search *search, cJSON *document);
void leaks_remove_from_json(cJSON *document);

#endif
