/* Secrets whose values or fingerprints are known, and where a text holds them: plain, quoted, wrapped,
 * escaped, encoded or in part. The time that takes does not depend on how many there are. */
#ifndef CORE_SECRETS_KNOWN_H
#define CORE_SECRETS_KNOWN_H

#include "core/base/fingerprint.h"
#include "core/base/map.h"
#include "core/secrets/spans.h"

/* Empty when zeroed. */
typedef struct {
    VEC(fingerprint) prints;
    map indexes;     /* of those */
    uint64_t *sizes; /* for each start, a bit for each size that a fingerprint with that start has */
    map fragments;   /* every eight bytes in a row of the values' random words */
} known_secrets;

void known_add_value(known_secrets *known, slice value);
void known_add_print(known_secrets *known, fingerprint print);
/* Reads fingerprint_write's digits, and returns what follows the last whole fingerprint. */
slice known_add_digits(known_secrets *known, slice digits);
void known_write_digits(const known_secrets *known, buf *out);
void known_free(known_secrets *known);

/* Adds their places in `text`, which has no colours. `public_names` are words with spaces between them that
 * are no secret whatever was known, or NULL. */
void known_find(const known_secrets *known, slice text, const char *public_names, span_list *found);

#endif
