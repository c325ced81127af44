#include "core/text/transcode.h"

#include "core/text/text.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_MASK = 0xfc00, REPLACEMENT = 0xfffd };

/* Without a mark, UTF-16 shows by the zero in each of its first, ASCII, characters. */
static bool has_zeros_at(slice head, size_t parity)
{
    bool found = head.size >= 4;
    for (size_t i = 0; found && i < 4; i++) {
        found = (head.data[i] == '\0') == (i % 2 == parity);
    }
    return found;
}

transcoder transcoder_for(slice head)
{
    transcoder t = {UNITS_BYTES, 0, false};
    if (slice_starts(head, "\xff\xfe") || slice_starts(head, "\xfe\xff")) {
        t = (transcoder){head.data[0] == '\xff' ? UNITS_LITTLE : UNITS_BIG, 2, false};
    } else if (slice_starts(head, "\xef\xbb\xbf")) {
        t.mark_size = 3;
    } else {
        t.units = has_zeros_at(head, 1) ? UNITS_LITTLE : has_zeros_at(head, 0) ? UNITS_BIG : UNITS_BYTES;
    }
    t.bare_returns = slice_has(head, "\r") && !slice_has(head, "\n");
    return t;
}

bool transcoder_changes(const transcoder *t)
{
    return t->units != UNITS_BYTES || t->mark_size || t->bare_returns;
}

static uint32_t unit_at(const transcoder *t, slice bytes, size_t at)
{
    const size_t high = t->units == UNITS_LITTLE;
    return (uint32_t)(uint8_t)bytes.data[at + high] << 8 | (uint8_t)bytes.data[at + 1 - high];
}

static size_t decode_units(const transcoder *t, slice bytes, buf *out)
{
    size_t at = 0;
    for (; at + 2 <= bytes.size; at += 2) {
        uint32_t codepoint = unit_at(t, bytes, at);
        if ((codepoint & SURROGATE_MASK) == HIGH_SURROGATE && at + 4 > bytes.size) {
            break;
        }
        if ((codepoint & SURROGATE_MASK) == HIGH_SURROGATE &&
            (unit_at(t, bytes, at + 2) & SURROGATE_MASK) == LOW_SURROGATE) {
            at += 2;
            codepoint =
                0x10000 + ((codepoint - HIGH_SURROGATE) << 10) + (unit_at(t, bytes, at) - LOW_SURROGATE);
        }
        text_add_codepoint(out, codepoint >= HIGH_SURROGATE && codepoint < 0xe000 ? REPLACEMENT : codepoint);
    }
    return at;
}

size_t transcode(transcoder *t, slice bytes, buf *out)
{
    const size_t start = out->size;
    const slice text = slice_from(bytes, t->mark_size);
    size_t used = bytes.size - text.size;
    t->mark_size -= used;
    if (t->units == UNITS_BYTES) {
        buf_add(out, text);
        used += text.size;
    } else {
        used += decode_units(t, text, out);
    }
    for (size_t i = start; t->bare_returns && i < out->size; i++) {
        out->data[i] = (char)(out->data[i] == '\r' ? '\n' : out->data[i]);
    }
    return used;
}
