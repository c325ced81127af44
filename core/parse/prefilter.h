/* Finds the lines of a block that are worth parsing, much faster than parsing them all. It finds too many,
 * never too few, provided that no escape sequence lies inside a word or a fixed phrase, such as "ld: ". */
#ifndef CORE_PARSE_PREFILTER_H
#define CORE_PARSE_PREFILTER_H

#include "core/parse/diagnostic.h"
#include "core/text/keywords.h"

/* Adds the keywords of the lines whose severity is `least` or worse, and of those that change what a
 * line_parser makes of later lines. The caller may add keywords of its own, with the tag zero. */
void prefilter_add_keywords(keyword_set *keywords, severity least);
/* Replaces `hits` with at least one place in each such line of the raw `text`, in the order of the lines. */
void prefilter_find(keyword_set *keywords, slice text, const charset *set, keyword_hits *hits);

/* Where ninja or make first seems to say that a step has failed, or with `takes_errors` where any tool seems
 * to report an error; else SLICE_NOT_FOUND. The keeper calls this, so it neither allocates nor asserts. */
size_t prefilter_find_failure(slice text, bool starts_line, bool takes_errors);

#endif
