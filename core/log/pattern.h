/* Regular expressions over bytes that need not be valid UTF-8. "^" and "$" match at each line. */
#ifndef CORE_LOG_PATTERN_H
#define CORE_LOG_PATTERN_H

#include "core/util/buf.h"

typedef struct pattern pattern;

typedef struct {
    size_t start;
    size_t end;
} pattern_match;

/* Ignores case unless the expression has a capital letter, as people expect of a search. */
pattern *pattern_new_search(slice expression, buf *error);
void pattern_free(pattern *p);

/* The first match at or after `from`. What precedes that still counts as context. `match` may be NULL. */
bool pattern_find(pattern *p, slice text, size_t from, pattern_match *match);

/* Lines in which compilers, linkers and build tools report an error, a warning, or either. */
pattern *pattern_new_errors(void);
pattern *pattern_new_warnings(void);
pattern *pattern_new_problems(void);

#endif
