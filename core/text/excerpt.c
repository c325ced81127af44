#include "core/text/excerpt.h"

#include "core/text/search.h"

/* It runs for every screen, so it gives up after the first megabyte. */
enum { MOST_BLOCKS = 4 };

uint64_t excerpt_start(log_lines *lines, pattern *errors, uint64_t from, size_t count)
{
    const uint64_t tail = lines_tail(lines, count);
    uint64_t position = from;
    search_result result = SEARCH_GOING;
    for (int i = 0; i < MOST_BLOCKS && result == SEARCH_GOING && position < tail; i++) {
        result = search_block(&lines->source, errors, false, &position);
    }
    if (result != SEARCH_FOUND) {
        return tail;
    }
    uint64_t start = lines_start(lines, position);
    for (size_t i = 0; i < count / 6 && start > 0; i++) {
        start = lines_start(lines, start - 1);
    }
    return MIN_OF(start, tail);
}
