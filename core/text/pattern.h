/* Regular expressions over bytes that need not be valid UTF-8. "^" and "$" match at each line. */
#ifndef CORE_TEXT_PATTERN_H
#define CORE_TEXT_PATTERN_H

#include "core/base/buf.h"

typedef struct pattern pattern;

typedef struct {
    size_t start;
    size_t end;
} pattern_match;

/* Ignores case unless the expression has a capital letter, as people expect of a search. */
pattern *pattern_new_search(slice expression, buf *error);
/* Takes each byte for a character, and gives up on a text that needs too much backtracking. */
pattern *pattern_new(slice expression, buf *error);
void pattern_free(pattern *p);

/* The first match at or after `from`. What precedes that still counts as context. `match` may be NULL. */
bool pattern_find(pattern *p, slice text, size_t from, pattern_match *match);
/* What a named group took in the last match, which was in `text`. Empty if it took no part. */
slice pattern_group(const pattern *p, slice text, const char *name);

/* Compiled when it is first used. `source` may be NULL, and then nothing matches. A static one serves only
 * the main thread. */
typedef struct {
    const char *source;
    pattern *compiled;
} lazy_pattern;

pattern *lazy_compile(lazy_pattern *lazy, buf *error);
bool lazy_find(lazy_pattern *lazy, slice text, pattern_match *match);
/* What a named group takes in the first match. Empty if there is none. */
slice lazy_group(lazy_pattern *lazy, slice text, const char *name);

#endif
