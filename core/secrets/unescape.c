#include "core/secrets/unescape.h"

#include "core/base/chars.h"
#include "core/base/mem.h"
#include "core/text/text.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400, LAST_CODEPOINT = 0x10ffff };

static uint32_t digit_value(char c)
{
    if (ascii_is_digit(c)) {
        return (uint32_t)(c - '0');
    }
    return ascii_is_letter(c) ? (uint32_t)((c | 0x20) - 'a' + 10) : UINT32_MAX;
}

/* Takes `prefix` and from `fewest` to `most` digits, or else nothing. */
static bool take_number(slice *text, const char *prefix, uint32_t base, size_t fewest, size_t most,
                        uint32_t *value)
{
    slice rest = *text;
    size_t count = 0;
    if (!slice_take(&rest, prefix)) {
        return false;
    }
    for (*value = 0; count < MIN_OF(most, rest.size) && digit_value(rest.data[count]) < base; count++) {
        *value = *value * base + digit_value(rest.data[count]);
    }
    if (count >= fewest) {
        *text = slice_from(rest, count);
    }
    return count >= fewest;
}

static bool take_byte(slice *text, uint32_t *value)
{
    static const struct {
        const char *escape;
        char byte;
    } named[] = {{"\\\\", '\\'}, {"\\n", '\n'}, {"\\r", '\r'},   {"\\t", '\t'},    {"&amp;", '&'},
                 {"&lt;", '<'},  {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}, {"\xef\xbf\xbd", ' '}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (slice_take(text, named[i].escape)) {
            *value = (uint8_t)named[i].byte;
            return true;
        }
    }
    return take_number(text, "%", 16, 2, 2, value) || take_number(text, "\\x", 16, 2, 2, value) ||
           take_number(text, "\\", 8, 3, 3, value);
}

static bool take_codepoint(slice *text, uint32_t *value)
{
    uint32_t low = 0;
    if (take_number(text, "\\u", 16, 4, 4, value)) {
        if (*value - HIGH_SURROGATE < SURROGATES && take_number(text, "\\u", 16, 4, 4, &low)) {
            *value = 0x10000 + (*value - HIGH_SURROGATE) * SURROGATES + (low - LOW_SURROGATE) % SURROGATES;
        }
        return true;
    }
    return take_number(text, "\\U", 16, 8, 8, value) ||
           ((take_number(text, "&#x", 16, 1, 6, value) || take_number(text, "&#", 10, 1, 7, value)) &&
            slice_take(text, ";"));
}

size_t unescape_first(slice text, buf *out)
{
    slice rest = text;
    uint32_t value = 0;
    if (take_byte(&rest, &value)) {
        buf_putc(out, (char)value);
    } else if (take_codepoint(&rest, &value) && value <= LAST_CODEPOINT) {
        text_add_codepoint(out, value);
    } else {
        return 0;
    }
    return text.size - rest.size;
}

void unescape_all(slice text, buf *out)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.size; at++) {
        if (at >= copied && unescape_may_start(text.data[at])) {
            buf_add(out, (slice){text.data + copied, at - copied});
            copied = at + unescape_first(slice_from(text, at), out);
        }
    }
    buf_add(out, slice_from(text, copied));
}
