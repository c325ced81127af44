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
/* For an expression of our own. Threads may share it, and pattern_group does not work on it. */
pattern *pattern_new_shared(const char *source);
/* PCRE2 is slow to search for any of many words, so this one is tried only where one of `starts` is, in any
 * case. They have "|" between them, and each counts up to a bracket or a backslash: two bytes or more. */
pattern *pattern_new_starting(const char *source, const char *starts);
void pattern_free(pattern *p);

/* The first match at or after `from`. What precedes that still counts as context. `match` may be NULL. */
bool pattern_find(pattern *p, slice text, size_t from, pattern_match *match);
/* What a named group took in the last match, which was in `text`. Empty if it took no part. */
slice pattern_group(const pattern *p, slice text, const char *name);

typedef struct {
    size_t start;
    size_t end;
    size_t context_start; /* before any \K */
    size_t first_group_end;
    size_t last_group; /* the highest that took part */
    bool gave_up;      /* so there may be a match, though none was found */
} pattern_details;

/* As pattern_find, and tells more. */
bool pattern_search(pattern *p, slice text, size_t from, pattern_details *found);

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
