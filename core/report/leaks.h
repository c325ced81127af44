/* A build may print a secret variable's value with nothing to mark it as one. The value is never stored, so
 * the inspector notes where the run's record holds it, and a later report reads it from there to hide it. */
#ifndef CORE_REPORT_LEAKS_H
#define CORE_REPORT_LEAKS_H

#include "core/run/run.h"

typedef struct {
    size_t secret; /* among redact_own_secrets() */
    size_t store;  /* a run_store, or STORE_COUNT for the patch */
    uint64_t offset;
} leak;

/* Starts zeroed. */
typedef struct {
    VEC(leak) found;
    uint64_t searched[STORE_COUNT];
} leak_search;

/* Searches some of what is new. True while there is more. */
bool leaks_search(leak_search *search, const run *r);
void leaks_search_patch(leak_search *search, const run *r);
void leaks_to_json(const leak_search *search, cJSON *document);
void leaks_free(leak_search *search);

/* Adds the values that the run's document points to. */
void leaks_load(const run *r, variables *secrets);

#endif
