/* The fingerprints of the secrets that a run was started with. They let any later reader hide those. */
#ifndef CORE_RUN_FINGERPRINTS_H
#define CORE_RUN_FINGERPRINTS_H

#include "core/run/run.h"
#include "core/secrets/known.h"

bool fingerprints_save(const char *dir, const known_secrets *known);
/* False for a run that has none stored, or whose file is damaged. */
bool fingerprints_load(const char *dir, known_secrets *known);
/* Adds those of the secrets that build tools received. `seen` notes the files that were read before. */
void fingerprints_load_received(const char *dir, map *seen, known_secrets *known);

/* Appends the project's names, as known_find takes them. `source` is source.json, or NULL. */
void fingerprints_add_public_names(const run *r, const cJSON *source, buf *out);

#endif
