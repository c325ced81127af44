#include "core/base/slice.h"

#include "core/base/mem.h"

#include <string.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

slice slice_trim(slice text)
{
    while (text.size && is_blank(text.data[0])) {
        text = slice_from(text, 1);
    }
    while (text.size && is_blank(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

bool slice_is_any(slice text, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (slice_is(text, others[i])) {
            return true;
        }
    }
    return false;
}

bool slice_has(slice text, const char *needle)
{
    return slice_find(text, slice_of(needle)) != SLICE_NOT_FOUND;
}

size_t slice_find(slice text, slice needle)
{
    if (needle.size == 0) {
        return 0;
    }
    for (size_t at = 0; at + needle.size <= text.size; at++) {
        const char *first = memchr(text.data + at, needle.data[0], text.size - needle.size - at + 1);
        if (!first) {
            break;
        }
        at = (size_t)(first - text.data);
        if (memcmp(first, needle.data, needle.size) == 0) {
            return at;
        }
    }
    return SLICE_NOT_FOUND;
}

size_t slice_find_last(slice text, char wanted)
{
    for (size_t at = text.size; at > 0; at--) {
        if (text.data[at - 1] == wanted) {
            return at - 1;
        }
    }
    return SLICE_NOT_FOUND;
}

bool slice_take_number(slice *text, int64_t *number)
{
    size_t digits = 0;
    int64_t value = 0;
    for (; digits < text->size && text->data[digits] >= '0' && text->data[digits] <= '9'; digits++) {
        if (digits == 18) {
            return false;
        }
        value = value * 10 + (text->data[digits] - '0');
    }

    if (digits) {
        *number = value;
        *text = slice_from(*text, digits);
    }
    return digits > 0;
}

slice slice_split(slice *text, char separator)
{
    const char *found = text->size ? memchr(text->data, separator, text->size) : NULL;
    const slice head = found ? slice_head(*text, (size_t)(found - text->data)) : *text;
    *text = slice_from(*text, head.size + 1);
    return head;
}

slice slice_word(slice *text)
{
    size_t start = 0;
    while (start < text->size && is_blank(text->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < text->size && !is_blank(text->data[end])) {
        end++;
    }

    const slice word = slice_from(slice_head(*text, end), start);
    *text = slice_from(*text, end);
    return word;
}

/* FNV-1a. */
uint64_t slice_hash(slice text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < text.size; i++) {
        hash = (hash ^ (uint8_t)text.data[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

char *slice_copy(slice text)
{
    char *copy = mem_alloc(text.size + 1, 1);
    return text.size ? memcpy(copy, text.data, text.size) : copy;
}

char *write_decimal(char *out, uint64_t number)
{
    if (number >= 10) {
        out = write_decimal(out, number / 10);
    }
    out[0] = (char)('0' + number % 10);
    out[1] = '\0';
    return out + 1;
}

static int fold(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool slice_equal_folded(slice a, slice b)
{
    if (a.size != b.size) {
        return false;
    }
    size_t same = 0;
    while (same < a.size && fold(a.data[same]) == fold(b.data[same])) {
        same++;
    }
    return same == a.size;
}

bool slice_ends_folded(slice text, slice suffix)
{
    return suffix.size <= text.size && slice_equal_folded(slice_from(text, text.size - suffix.size), suffix);
}

size_t slice_find_folded(slice text, slice needle)
{
    for (size_t at = 0; at + needle.size <= text.size; at++) {
        if (slice_equal_folded((slice){text.data + at, needle.size}, needle)) {
            return at;
        }
    }
    return SLICE_NOT_FOUND;
}

bool words_include(const char *words, slice word)
{
    for (slice rest = slice_of(words); rest.size;) {
        if (slice_equal_folded(slice_split(&rest, ' '), word)) {
            return true;
        }
    }
    return false;
}
