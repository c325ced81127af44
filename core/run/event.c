/* An event is its type, then each field that is not zero, then a zero. A field starts with twice its
 * tag, plus one if it is text. */
#include "core/run/event.h"

#include "core/base/mem.h"

#include <assert.h>

enum { LONGEST_VARINT = 10 };

void varint_add(buf *out, uint64_t value)
{
    char *bytes = buf_room(out, LONGEST_VARINT);
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) {
        bytes[size++] = (char)(value | 0x80);
    }
    bytes[size++] = (char)value;
    buf_set_size(out, out->size + size);
}

bool varint_take(slice *bytes, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN_OF(bytes->size, LONGEST_VARINT); i++) {
        const uint8_t byte = (uint8_t)bytes->data[i];
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *bytes = (slice){bytes->data + i + 1, bytes->size - i - 1};
            return true;
        }
    }
    return false;
}

/* The sign goes in the lowest bit, which keeps -1 short. */
static void add_number(buf *out, uint64_t tag, int64_t value)
{
    if (value) {
        varint_add(out, tag * 2);
        varint_add(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
    }
}

static void add_text(buf *out, uint64_t tag, slice text)
{
    if (text.size) {
        varint_add(out, tag * 2 + 1);
        varint_add(out, text.size);
        buf_add(out, text);
    }
}

void event_encode(const event *e, buf *out)
{
    assert(e->type != 0);

    varint_add(out, e->type);
#define X(tag, field) add_number(out, tag, e->field == NO_INDEX ? -1 : (int64_t)e->field);
    EVENT_INDEXES(X)
#undef X
#define X(tag, field) add_number(out, tag, e->field);
    EVENT_NUMBERS(X)
#undef X
#define X(tag, field) add_text(out, tag, e->field);
    EVENT_TEXTS(X)
#undef X
    varint_add(out, 0);
}

static void set_field(event *e, uint64_t key, int64_t number, slice text)
{
    /* clang-format off */
    switch (key) {
#define X(tag, field) case 2 * (tag): e->field = (uint32_t)number; break;
    EVENT_INDEXES(X)
#undef X
#define X(tag, field) case 2 * (tag): e->field = number; break;
    EVENT_NUMBERS(X)
#undef X
#define X(tag, field) case 2 * (tag) + 1: e->field = text; break;
    EVENT_TEXTS(X)
#undef X
    default: break;
    }
    /* clang-format on */
}

bool event_decode(slice *bytes, event *e)
{
    uint64_t key = 0;
    uint64_t value = 0;
    if (!varint_take(bytes, &value)) {
        return false;
    }
    *e = (event){.type = (uint32_t)value};

    while (varint_take(bytes, &key)) {
        if (key == 0) {
            return true;
        }
        const bool is_text = key % 2;
        if (!varint_take(bytes, &value) || (is_text && value > bytes->size)) {
            break;
        }

        const slice text = slice_head(*bytes, is_text ? (size_t)value : 0);
        *bytes = slice_from(*bytes, text.size);
        set_field(e, key, (int64_t)(value & 1 ? ~(value >> 1) : value >> 1), text);
    }
    return false;
}
