#include "core/parse/severity.h"

static diagnostic take_diagnostic(line_parser *parser, slice *raw)
{
    return line_parser_parse(parser, line_parser_decode(parser, line_take(raw)));
}

severity severity_of_text(slice raw, charset *set)
{
    line_parser parser = {.charset = set};
    severity worst = SEVERITY_NONE;
    while (raw.size) {
        const severity level = take_diagnostic(&parser, &raw).severity;
        worst = MAX_OF(worst, level);
    }

    line_parser_free(&parser);
    return worst;
}

int64_t severity_count_warnings(line_parser *parser, slice raw)
{
    int64_t count = 0;
    while (raw.size) {
        const diagnostic d = take_diagnostic(parser, &raw);
        count += diagnostic_counts_as_warning(&d);
    }
    return count;
}

search_result severity_search(const log_source *source, severity least, bool backward, uint64_t *position)
{
    enum { BLOCK = 256 * 1024, LAST_LINE_BYTES = 16 * 1024 };
    const uint64_t here = MIN_OF(*position, source->size);
    const uint64_t from = backward ? here - MIN_OF(here, BLOCK) : here;
    const uint64_t to = backward ? here : MIN_OF(here + BLOCK, source->size);
    if (from == to) {
        return SEARCH_EXHAUSTED;
    }

    /* The byte before the block tells whether it starts with a whole line. */
    const uint64_t first = from - (from > 0);
    buf room = {0};
    const slice bytes = source_read(source, first, (size_t)(to - first) + LAST_LINE_BYTES, &room);
    slice rest = bytes;
    if (from > 0) {
        line_take(&rest);
    }

    line_parser parser = {.charset = source->charset};
    search_result result = SEARCH_GOING;
    *position = backward ? from : to;
    while (rest.size && (backward || result == SEARCH_GOING)) {
        const uint64_t start = first + (bytes.size - rest.size);
        if (start >= to) {
            break;
        }
        if (take_diagnostic(&parser, &rest).severity >= least) {
            *position = start;
            result = SEARCH_FOUND;
        }
    }

    line_parser_free(&parser);
    buf_free(&room);
    return result;
}

uint64_t severity_excerpt_start(log_lines *lines, uint64_t from, size_t count)
{
    /* It runs for every screen, so it gives up after the first megabyte. */
    enum { MOST_BLOCKS = 4 };
    const uint64_t tail = lines_tail(lines, count);
    uint64_t position = from;
    search_result result = SEARCH_GOING;
    for (int i = 0; i < MOST_BLOCKS && result == SEARCH_GOING && position < tail; i++) {
        result = severity_search(&lines->source, SEVERITY_ERROR, false, &position);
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
