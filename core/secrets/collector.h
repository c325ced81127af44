/* Collects secret values from text. A build may print one with no name, so the fingerprints of the secrets
 * that it was given are searched for too. */
#ifndef CORE_SECRETS_COLLECTOR_H
#define CORE_SECRETS_COLLECTOR_H

#include "core/base/variables.h"
#include "core/secrets/redact.h"

/* Starts zeroed. */
typedef struct {
    known_secrets given; /* to the build, by variables, commands and caches */
    variables values;    /* that the texts hold; a set, with empty values */
    known_secrets all;   /* both kinds */
    size_t merged;       /* how many of the given fingerprints `all` has */
    bool has_overflowed; /* there were more values than are kept */
    buf public_names;    /* as known_find takes them */
    map seen_files;
} secret_collector;

/* Adds the places of the given secrets, and of the values that a name or a shape shows to be secrets. */
void collector_find(const secret_collector *c, slice text, span_list *found);
/* False if the value is not new. */
bool collector_add_value(secret_collector *c, slice value);
/* These add all that collector_find finds. */
void collector_add_text(secret_collector *c, slice text);
void collector_add_json(secret_collector *c, const cJSON *json);
/* Bytes are missing at `gap`. That may have cut a secret, and neither half has a name or a fingerprint. */
void collector_add_gap(secret_collector *c, slice text, size_t gap);

/* Adds the secrets in CMake's cache and Meson's options to the given ones. `dir` may be NULL. */
void collector_read_build_dir(secret_collector *c, const char *dir);
/* Call this after adding to the given ones. */
void collector_merge_given(secret_collector *c);

void collector_free(secret_collector *c);

#endif
