/* Errors and warnings in a build's output. All of these use a line_parser, as `explain` does. */
#ifndef CORE_PARSE_SEVERITY_H
#define CORE_PARSE_SEVERITY_H

#include "core/parse/diagnostic.h"
#include "core/text/lines.h"
#include "core/text/search.h"

/* The worst severity of the lines in `raw`, which is output as the build wrote it. */
severity severity_of_text(slice raw, charset *set);
/* The warnings in the next line of a log, without those that MSBuild's summary repeats. */
int64_t severity_count_warnings(line_parser *parser, slice raw);

/* Like search_block, for the start of a line whose severity is `least` or worse. */
search_result severity_search(const log_source *source, severity least, bool backward, uint64_t *position);
/* Where to start so that `count` lines hold the first error after `from` and a little before it. With no
 * error, where the last `count` lines start. */
uint64_t severity_excerpt_start(log_lines *lines, uint64_t from, size_t count);

#endif
