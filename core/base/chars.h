/* Kinds of byte, whatever the locale, and the characters that bytes make in UTF-8. */
#ifndef CORE_BASE_CHARS_H
#define CORE_BASE_CHARS_H

#include "core/base/slice.h"

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool ascii_is_alphanumeric(char c)
{
    return ascii_is_digit(c) || ascii_is_letter(c);
}

static inline bool ascii_is_word(char c)
{
    return ascii_is_alphanumeric(c) || c == '_';
}

static inline bool utf8_is_continuation(char c)
{
    return ((uint8_t)c & 0xc0) == 0x80;
}

/* At most the first `size` bytes, without a character that would be cut. */
static inline slice utf8_head(slice text, size_t size)
{
    while (size && size < text.size && utf8_is_continuation(text.data[size])) {
        size--;
    }
    return slice_head(text, size);
}

static inline size_t utf8_count(slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += !utf8_is_continuation(text.data[i]);
    }
    return count;
}

#endif
