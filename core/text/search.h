/* Searches a log a block at a time, so that the caller stays responsive. Colours are seen through. */
#ifndef CORE_TEXT_SEARCH_H
#define CORE_TEXT_SEARCH_H

#include "core/text/pattern.h"
#include "core/text/source.h"

typedef enum { SEARCH_FOUND, SEARCH_GOING, SEARCH_EXHAUSTED } search_result;

/* Looks at the block from `position` on, or before it. Moves `position` to the match, or to where
 * the next call goes on. In a line longer than a block, a match may span 4 KiB at most. */
search_result search_block(const log_source *source, pattern *wanted, bool backward, uint64_t *position);

#endif
