#include "core/diagnose/passage.h"

#include "core/text/text.h"

enum { REACH = 256 * 1024 };

uint64_t log_text_size(const log_text *log)
{
    return log->memory.data ? log->memory.size : log->source.size;
}

static slice read_bytes(const log_text *log, uint64_t offset, size_t size, buf *room)
{
    return log->memory.data ? slice_head(slice_from(log->memory, (size_t)offset), size)
                            : source_read(&log->source, offset, size, room);
}

static bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

static slice take_line(slice *text)
{
    size_t size = 0;
    while (size < text->size && !is_break(text->data[size])) {
        size++;
    }
    const slice line = slice_head(*text, size);
    *text = slice_from(*text, size + 1);
    return line;
}

passage passage_read(const log_text *log, uint64_t offset, size_t before, size_t after)
{
    passage p = {0};
    buf room = {0};
    buf clean = {0};
    buf valid = {0};
    const uint64_t base = offset - MIN_OF(offset, REACH);
    const slice bytes = read_bytes(log, base, (size_t)(offset - base) + REACH, &room);
    size_t start = MIN_OF((size_t)(offset - base), bytes.size);
    int64_t distance = 0;
    for (size_t seen = 0; start > 0 && (seen < before || !is_break(bytes.data[start - 1])); start--) {
        seen += start < bytes.size && is_break(bytes.data[start]) && !is_break(bytes.data[start - 1]);
        distance -= bytes.data[start - 1] == '\n';
    }
    for (slice rest = slice_from(bytes, start); rest.size && p.lines.count - p.centre <= after;) {
        const size_t at = bytes.size - rest.size;
        const slice raw = take_line(&rest);
        buf_clear(&valid);
        text_add_utf8(&valid, diagnostic_clean(raw, log->source.charset, &clean), NULL);
        if (valid.size) {
            const slice text = slice_of(arena_copy(&p.memory, buf_slice(&valid)));
            VEC_PUSH(&p.lines, ((passage_line){text, diagnostic_parse(text), base + at, distance}));
            p.centre += base + at < offset;
        }
        distance += at + raw.size < bytes.size && bytes.data[at + raw.size] == '\n';
    }
    buf_free(&room);
    buf_free(&clean);
    buf_free(&valid);
    return p;
}

void passage_free(passage *p)
{
    arena_free(&p->memory);
    VEC_FREE(&p->lines);
}

void passage_add_text(const passage *p, buf *out)
{
    buf room = {0};
    for (size_t i = 0; i < p->lines.count; i++) {
        buf_add(out, diagnostic_plain_quotes(p->lines.items[i].text, &room));
        buf_putc(out, '\n');
    }
    buf_free(&room);
}

static void add_stretch(const log_text *log, uint64_t from, uint64_t to, buf *out)
{
    buf room = {0};
    buf clean = {0};
    buf quotes = {0};
    for (slice rest = read_bytes(log, from, (size_t)(to - from), &room); rest.size;) {
        const slice line = diagnostic_clean(take_line(&rest), log->source.charset, &clean);
        buf_add(out, diagnostic_plain_quotes(line, &quotes));
        buf_puts(out, line.size ? "\n" : "");
    }
    buf_free(&room);
    buf_free(&clean);
    buf_free(&quotes);
}

void passage_add_survey(const log_text *log, uint64_t offset, buf *out)
{
    const uint64_t from = offset > 2 * REACH ? offset - REACH : 0;
    add_stretch(log, 0, MIN_OF(from, REACH), out);
    add_stretch(log, from, offset + REACH, out);
}
