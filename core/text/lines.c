#include "core/text/lines.h"

#include "core/base/chars.h"

#include <string.h>

/* An unfolded line is cut at each multiple of PART that has no line end in the PART before it. */
enum { PART = 16 * 1024, FIRST_BLOCK = 2048, LARGEST_BLOCK = 1024 * 1024, LONGEST_CHARACTER = 4 };

static void remember_unbroken(log_lines *lines, uint64_t from, uint64_t to)
{
    if (from <= lines->unbroken_to && to >= lines->unbroken_from) {
        lines->unbroken_from = MIN_OF(from, lines->unbroken_from);
        lines->unbroken_to = MAX_OF(to, lines->unbroken_to);
    } else if (to - from > PART) {
        lines->unbroken_from = from;
        lines->unbroken_to = to;
    }
}

static uint64_t whole_line_start(log_lines *lines, uint64_t offset)
{
    uint64_t start = offset;
    for (size_t block = FIRST_BLOCK; start > 0; block = MIN_OF(block * 4, LARGEST_BLOCK)) {
        if (start > lines->unbroken_from && start <= lines->unbroken_to) {
            start = lines->unbroken_from;
        }

        const size_t size = (size_t)MIN_OF(block, start);
        const slice text = source_read(&lines->source, start - size, size, &lines->room);
        const size_t kept =
            text.size && memchr(text.data, '\n', text.size) ? slice_find_last(text, '\n') + 1 : 0;
        start -= size - kept;
        if (kept) {
            break;
        }
    }
    remember_unbroken(lines, start, offset);
    return start;
}

/* The offset of the next newline, or the size of the log. */
static uint64_t whole_line_end(log_lines *lines, uint64_t start)
{
    uint64_t end = start;
    for (size_t block = FIRST_BLOCK; end < lines->source.size; block = MIN_OF(block * 4, LARGEST_BLOCK)) {
        if (end >= lines->unbroken_from && end < lines->unbroken_to) {
            end = lines->unbroken_to;
        }

        slice text = source_read(&lines->source, end, block, &lines->room);
        const size_t size = text.size;
        const size_t line_size = slice_split(&text, '\n').size;
        end = size ? end + line_size : lines->source.size;
        if (line_size < size) {
            break;
        }
    }
    remember_unbroken(lines, start, end);
    return end;
}

static bool ends_part(slice text, size_t at)
{
    return text.data[at] == '\n' || (text.data[at] == '\r' && !slice_starts(slice_from(text, at + 1), "\n"));
}

static uint64_t part_start(log_lines *lines, uint64_t offset)
{
    const uint64_t cut = offset - offset % PART;
    const uint64_t from = cut ? cut - PART : 0;
    const slice text = source_read(&lines->source, from, (size_t)(offset - from) + 1, &lines->room);
    for (size_t at = (size_t)MIN_OF(offset - from, text.size); at > 0; at--) {
        if (ends_part(text, at - 1)) {
            return from + at;
        }
    }
    return cut;
}

uint64_t lines_start(log_lines *lines, uint64_t offset)
{
    const uint64_t inside = MIN_OF(offset, lines->source.size);
    return lines->unfolded ? part_start(lines, inside) : whole_line_start(lines, inside);
}

uint64_t lines_tail(log_lines *lines, size_t count)
{
    uint64_t start = lines->source.size;
    for (size_t i = 0; i < count && start > 0; i++) {
        start = lines_start(lines, start - 1);
    }
    return start;
}

static slice without_returns(slice text)
{
    while (slice_ends(text, "\r")) {
        text.size--;
    }
    return text;
}

/* A character that a cut goes through shows with the first part. */
static log_line read_part(log_lines *lines, uint64_t start)
{
    const size_t longest = (size_t)((start + 2 * PART - 1) / PART * PART - start);
    const slice text = source_read(&lines->source, start, longest + LONGEST_CHARACTER, &lines->room);
    const size_t limit = MIN_OF(longest, text.size);
    size_t end = 0;
    while (end < limit && !ends_part(text, end)) {
        end++;
    }

    log_line line = {.start = start, .next = text.size ? start + MIN_OF(end + 1, limit) : lines->source.size};
    while (end >= longest && end < MIN_OF(text.size, longest + 3) && utf8_is_continuation(text.data[end])) {
        end++;
    }

    size_t skipped = 0;
    while (start && start % PART == 0 && skipped < MIN_OF(end, 3) &&
           utf8_is_continuation(text.data[skipped])) {
        skipped++;
    }

    line.text = without_returns(slice_from(slice_head(text, end), skipped));
    line.text_offset = start + skipped;
    return line;
}

static log_line read_folded(log_lines *lines, uint64_t start)
{
    const uint64_t end = whole_line_end(lines, start);
    const size_t tail_size = (size_t)MIN_OF(end - start, LINES_FOLD_BYTES);
    log_line line = {
        .start = start, .next = MIN_OF(end + 1, lines->source.size), .text_offset = end - tail_size};
    line.text = without_returns(source_read(&lines->source, line.text_offset, tail_size, &lines->room));

    const size_t shown = slice_find_last(line.text, '\r') + 1;
    if (shown || line.text_offset == start) {
        line.text = slice_from(line.text, shown);
        line.text_offset += shown;
        return line;
    }

    const slice head = source_read(&lines->source, start, LINES_FOLD_BYTES + 1, &lines->room);
    size_t size = MIN_OF(head.size, LINES_FOLD_BYTES);
    while (size < head.size && size > LINES_FOLD_BYTES - 3 && utf8_is_continuation(head.data[size])) {
        size--;
    }
    line.text = slice_head(head, size);
    line.text_offset = start;
    line.folded_bytes = end - start - size;
    return line;
}

log_line lines_read(log_lines *lines, uint64_t start)
{
    return lines->unfolded ? read_part(lines, start) : read_folded(lines, start);
}

void lines_free(log_lines *lines)
{
    buf_free(&lines->room);
    *lines = (log_lines){0};
}
