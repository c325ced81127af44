#include "core/diagnose/passage.h"

#include "core/diagnose/rules.h"
#include "core/parse/wrapping.h"
#include "core/text/text.h"

enum { REACH = 256 * 1024 };

static slice read_bytes(const log_text *log, uint64_t offset, size_t size, buf *room)
{
    return log->memory.data ? slice_head(slice_from(log->memory, (size_t)offset), size)
                            : source_read(&log->source, offset, size, room);
}

passage passage_read(arena *memory, const log_text *log, uint64_t offset, size_t before, size_t after)
{
    buf room = {0};
    const uint64_t base = offset - MIN_OF(offset, REACH);
    const slice bytes = read_bytes(log, base, (size_t)(offset - base) + REACH, &room);

    size_t start = MIN_OF((size_t)(offset - base), bytes.size);
    int64_t distance = 0;
    for (size_t seen = 0; start > 0 && (seen < before || !is_line_end(bytes.data[start - 1])); start--) {
        seen += start < bytes.size && is_line_end(bytes.data[start]) && !is_line_end(bytes.data[start - 1]);
        distance -= bytes.data[start - 1] == '\n';
    }

    /* The offset may lie inside a line, which is then one more. */
    const size_t most = before + after + 2;
    passage p = {.lines = arena_alloc(memory, most, sizeof *p.lines)};
    line_parser parser = {.charset = log->source.charset, .status_format = log->status_format};
    for (slice rest = slice_from(bytes, start); rest.size && p.count - p.centre <= after && p.count < most;) {
        const uint64_t at = base + (bytes.size - rest.size);
        const char *text = valid_text(memory, line_parser_decode(&parser, line_take(&rest)));
        const diagnostic d = line_parser_parse(&parser, slice_of(text));
        if (d.text.size) {
            p.lines[p.count++] = (passage_line){d, at, distance};
            p.centre += at < offset;
        }
        distance += rest.data[-1] == '\n';
    }

    line_parser_free(&parser);
    buf_free(&room);
    return p;
}

const passage_line *passage_at(const passage *p, int32_t distance)
{
    const int64_t index = (int64_t)p->centre + distance;
    return index >= 0 && (size_t)index < p->count ? &p->lines[index] : NULL;
}

const char *valid_text(arena *memory, slice text)
{
    buf valid = {0};
    text_add_utf8(&valid, text, NULL);
    return arena_take_buf(memory, &valid);
}

const char *take_valid_text(arena *memory, buf *text)
{
    const char *copy = valid_text(memory, buf_slice(text));
    buf_free(text);
    return copy;
}

static void add_range(const log_text *log, uint64_t from, uint64_t to, buf *out)
{
    buf room = {0};
    line_parser parser = {.charset = log->source.charset};
    for (slice rest = read_bytes(log, from, (size_t)(to - from), &room); rest.size;) {
        const slice line = wrapping_strip_labels(line_parser_decode(&parser, line_take(&rest)));
        rules_add_plain(out, line);
        buf_puts(out, line.size ? "\n" : "");
    }

    line_parser_free(&parser);
    buf_free(&room);
}

void passage_add_wide_text(const log_text *log, uint64_t offset, buf *out)
{
    const uint64_t from = offset > 2 * REACH ? offset - REACH : 0;
    add_range(log, 0, MIN_OF(from, REACH), out);
    add_range(log, from, offset + REACH, out);
}
