/* Finds any of many keywords in one pass, whose cost hardly depends on their number. It looks up four
 * bytes at every second position, so a keyword has five at least. It overlooks case, and thereby confuses
 * a few other characters too: a hit is a reason to look, not a proof. */
#ifndef CORE_DIAGNOSE_SIEVE_H
#define CORE_DIAGNOSE_SIEVE_H

#include "core/base/mem.h"
#include "core/base/slice.h"

enum { SIEVE_SHORTEST = 5 };

typedef struct sieve sieve;

typedef struct {
    size_t offset;
    uint32_t tag;
} sieve_hit;
typedef VEC(sieve_hit) sieve_hits;

sieve *sieve_new(void);
void sieve_free(sieve *s);
/* It borrows the keyword, and finds it after the next sieve_tune. */
void sieve_add(sieve *s, slice text, uint32_t tag);
/* Has each keyword looked up by the part of it that is rarest in `sample`. That changes speed alone. */
void sieve_tune(sieve *s, slice sample);
/* Replaces `hits`. Those of different lines are in order. */
void sieve_find(sieve *s, slice text, sieve_hits *hits);
/* The same, with only the first hit of each keyword. */
void sieve_find_first(sieve *s, slice text, sieve_hits *hits);

#endif
