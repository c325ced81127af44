#include "core/log/charset.h"

#include "core/platform/platform.h"

#include <utf8proc.h>

enum { UTF8_CODE_PAGE = 65001, UNASKED = 0, INVALID = 0xffff };

struct charset {
    int32_t code_page;
    uint16_t codepoints[0x10000]; /* by one byte, or by two with the first one high */
};

charset *charset_new(int32_t code_page)
{
    if (code_page <= 0 || code_page == UTF8_CODE_PAGE) {
        return NULL;
    }
    charset *set = mem_alloc(1, sizeof *set);
    set->code_page = code_page;
    return set;
}

void charset_free(charset *set)
{
    free(set);
}

static int32_t look_up(charset *set, slice bytes)
{
    const uint8_t first = (uint8_t)bytes.data[0];
    uint16_t *known = &set->codepoints[bytes.size == 1 ? first : first << 8 | (uint8_t)bytes.data[1]];
    if (*known == UNASKED) {
        const int32_t codepoint = os_decode_char(set->code_page, bytes);
        *known = codepoint > 0 && codepoint < INVALID ? (uint16_t)codepoint : INVALID;
    }
    return *known == INVALID ? -1 : *known;
}

size_t charset_decode(charset *set, slice text, int32_t *codepoint)
{
    *codepoint = (uint8_t)text.data[0];
    if (*codepoint < 0x80) {
        return 1;
    }
    if (!set) {
        const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data,
                                                       (utf8proc_ssize_t)MIN_OF(text.size, 4), codepoint);
        *codepoint = size > 0 ? *codepoint : -1;
        return size > 0 ? (size_t)size : 1;
    }
    for (size_t size = 1; size <= MIN_OF(text.size, 2); size++) {
        *codepoint = look_up(set, slice_head(text, size));
        if (*codepoint >= 0) {
            return size;
        }
    }
    return 1;
}

/* Some pairs of bytes in a double-byte page happen to be UTF-8, and a UTF-8 line may be cut short. */
charset *charset_of_line(charset *set, slice line)
{
    size_t valid = 0;
    size_t invalid = 0;
    for (size_t at = 0; set && at < line.size;) {
        int32_t codepoint = 0;
        const size_t size = charset_decode(NULL, slice_from(line, at), &codepoint);
        valid += size > 2 ? 2 : size - 1;
        invalid += codepoint < 0;
        at += size;
    }
    return invalid && invalid * 2 > valid ? set : NULL;
}
