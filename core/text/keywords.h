/* Finds any of many keywords in one pass, whose cost hardly depends on their number. It looks up four
 * bytes at every second position, so a keyword has five at least. It ignores case, and so confuses
 * a few other characters too: a hit is a reason to look, not a proof. */
#ifndef CORE_TEXT_KEYWORDS_H
#define CORE_TEXT_KEYWORDS_H

#include "core/base/mem.h"
#include "core/base/slice.h"

enum { SHORTEST_KEYWORD = 5 };

typedef struct keyword_set keyword_set;

typedef struct {
    size_t offset;
    uint32_t tag;
} keyword_hit;
typedef VEC(keyword_hit) keyword_hits;

typedef enum { KEYWORDS_EVERY_HIT, KEYWORDS_FIRST_HIT /* of each keyword */ } keywords_mode;

keyword_set *keywords_new(void);
void keywords_free(keyword_set *s);
/* The keyword is found after the next keywords_tune. */
void keywords_add(keyword_set *s, slice text, uint32_t tag);
/* Has each keyword looked up by the part of it that is rarest in `sample`. That changes speed alone. */
void keywords_tune(keyword_set *s, slice sample);
/* Replaces `hits`. Those of different lines are in order. */
void keywords_find(keyword_set *s, slice text, keywords_mode mode, keyword_hits *hits);

#endif
