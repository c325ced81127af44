/* Picks the few lines of a failed step's output that say most. */
#ifndef CORE_LOG_EXCERPT_H
#define CORE_LOG_EXCERPT_H

#include "core/log/lines.h"
#include "core/log/pattern.h"

/* Where to start so that `count` lines hold the first error after `from` and a little before it. Failing
 * that, where the last `count` lines start. */
uint64_t excerpt_start(log_lines *lines, pattern *errors, uint64_t from, size_t count);

#endif
