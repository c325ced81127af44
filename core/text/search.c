#include "core/text/search.h"

#include "core/text/text.h"

enum { BLOCK = 256 * 1024, OVERLAP = 4096 };

/* The first or last match that starts within [from, to) of `raw`. */
static bool find_within(slice raw, charset *set, size_t from, size_t to, pattern *wanted, bool last,
                        size_t *offset)
{
    buf room = {0};
    const size_t start = text_stripped_offset(raw, set, from);
    const size_t limit = text_stripped_offset(raw, set, to);
    const slice text = text_strip(raw, set, &room);

    size_t found = SLICE_NOT_FOUND;
    pattern_match match = {start, start};
    for (size_t at = start; pattern_find(wanted, text, at, &match) && match.start < limit;) {
        found = match.start;
        at = MAX_OF(match.end, match.start + 1);
        if (!last) {
            break;
        }
    }

    if (found != SLICE_NOT_FOUND) {
        *offset = text_unstripped_offset(raw, set, found);
    }
    buf_free(&room);
    return found != SLICE_NOT_FOUND;
}

/* The block is read with a margin on each side, so that no match depends on where it was cut. */
search_result search_block(const log_source *source, pattern *wanted, bool backward, uint64_t *position)
{
    const uint64_t here = MIN_OF(*position, source->size);
    const uint64_t from = backward ? here - MIN_OF(here, BLOCK) : here;
    const uint64_t to = backward ? here : MIN_OF(here + BLOCK, source->size);
    if (from == to) {
        return SEARCH_EXHAUSTED;
    }

    const uint64_t first = from - MIN_OF(from, OVERLAP);
    buf room = {0};
    const slice raw = source_read(source, first, (size_t)(to - first) + OVERLAP, &room);
    size_t offset = 0;
    const bool found = find_within(raw, source->charset, (size_t)(from - first), (size_t)(to - first), wanted,
                                   backward, &offset);
    buf_free(&room);

    if (found) {
        *position = first + offset;
        return SEARCH_FOUND;
    }
    *position = backward ? from : to;
    return SEARCH_GOING;
}
