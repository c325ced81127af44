/* Picks the few lines of a failed step's output that say most. */
#ifndef CORE_TEXT_EXCERPT_H
#define CORE_TEXT_EXCERPT_H

#include "core/text/lines.h"
#include "core/text/pattern.h"

/* Where to start so that `count` lines hold the first error after `from` and a little before it. Failing
 * that, where the last `count` lines start. */
uint64_t excerpt_start(log_lines *lines, pattern *errors, uint64_t from, size_t count);

#endif
