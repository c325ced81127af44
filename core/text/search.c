#include "core/text/search.h"

#include "core/text/text.h"

enum { BLOCK = 256 * 1024, OVERLAP = 4096 };

/* The first or last match that starts within [from, to) of `text`, or SLICE_NOT_FOUND. */
static size_t find_within(slice text, size_t from, size_t to, pattern *wanted, bool last)
{
    size_t found = SLICE_NOT_FOUND;
    for (pattern_match match; pattern_find(wanted, text, from, &match) && match.start < to;) {
        found = match.start;
        from = MAX_OF(match.end, match.start + 1);
        if (!last) {
            break;
        }
    }
    return found;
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
    charset *set = source->charset;
    buf room = {0};
    buf plain = {0};
    const slice raw = source_read(source, first, (size_t)(to - first) + OVERLAP, &room);
    const size_t start = text_stripped_offset(raw, set, (size_t)(from - first));
    const size_t limit = text_stripped_offset(raw, set, (size_t)(to - first));
    const size_t found = find_within(text_strip(raw, set, &plain), start, limit, wanted, backward);

    *position = backward ? from : to;
    if (found != SLICE_NOT_FOUND) {
        *position = first + text_unstripped_offset(raw, set, found);
    }
    buf_free(&plain);
    buf_free(&room);
    return found == SLICE_NOT_FOUND ? SEARCH_GOING : SEARCH_FOUND;
}
