/* Regular expressions that, unlike a pattern, threads may share, and that tell giving up from no match. */
#ifndef CORE_SECRETS_EXPRESSION_H
#define CORE_SECRETS_EXPRESSION_H

#include "core/base/slice.h"

typedef struct expression expression;

typedef enum { EXPRESSION_FOUND, EXPRESSION_ABSENT, EXPRESSION_GAVE_UP } expression_result;

typedef struct {
    size_t context_start; /* before any \K */
    size_t start;
    size_t end;
    size_t first_group_end;
    size_t last_group; /* the highest that took part, of at most three */
} expression_match;

/* It lasts as long as the process. */
expression *expression_new(const char *source);
/* PCRE2 is slow to search for any of many words, so this one is tried only where one of `starts` is, in any
 * case. They have "|" between them, and each counts up to a bracket or a backslash: two bytes or more. */
expression *expression_new_starting(const char *source, const char *starts);
/* `match` changes only if one is found. */
expression_result expression_find(const expression *e, slice text, size_t from, expression_match *match);

#endif
