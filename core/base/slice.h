/* Borrowed bytes, which may hold NULs and need not end in one. */
#ifndef CORE_BASE_SLICE_H
#define CORE_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} slice;

#define SLICE_NOT_FOUND SIZE_MAX

/* The inline ones run many times for each line of a log, mostly on literals whose size the compiler knows. */

/* NULL gives the empty slice. */
static inline slice slice_of(const char *text)
{
    return text ? (slice){text, strlen(text)} : (slice){"", 0};
}

/* The first `size` bytes. slice_from gives all after the first `offset`. Both stop at the end. */
static inline slice slice_head(slice text, size_t size)
{
    return (slice){text.data, size < text.size ? size : text.size};
}

static inline slice slice_from(slice text, size_t offset)
{
    const size_t skipped = offset < text.size ? offset : text.size;
    return skipped ? (slice){text.data + skipped, text.size - skipped} : text;
}

static inline bool slice_equal(slice a, slice b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool slice_is(slice text, const char *other)
{
    /* Most texts differ at once, and then `other` need not be measured. */
    return (!other || !text.size || text.data[0] == other[0]) && slice_equal(text, slice_of(other));
}

static inline bool slice_starts(slice text, const char *prefix)
{
    for (size_t i = 0; prefix[i]; i++) {
        if (i == text.size || text.data[i] != prefix[i]) {
            return false;
        }
    }
    return true;
}

static inline bool slice_ends(slice text, const char *suffix)
{
    const slice end = slice_of(suffix);
    return end.size <= text.size && slice_equal(slice_from(text, text.size - end.size), end);
}

/* Drops `prefix` from the front, if it is there. */
static inline bool slice_take(slice *text, const char *prefix)
{
    if (!slice_starts(*text, prefix)) {
        return false;
    }
    *text = slice_from(*text, strlen(prefix));
    return true;
}

slice slice_trim(slice text);
bool slice_is_any(slice text, const char *const *others, size_t count);
bool slice_has(slice text, const char *needle);
size_t slice_find(slice text, slice needle);
size_t slice_find_last(slice text, char wanted);
/* These ignore the case of ASCII letters. */
bool slice_equal_folded(slice a, slice b);
bool slice_ends_folded(slice text, slice suffix);
size_t slice_find_folded(slice text, slice needle);
/* `words` are separated by single spaces. */
bool words_include(const char *words, slice word);

/* Drops a decimal number from the front. Fails on no digit or more than 18. */
bool slice_take_number(slice *text, int64_t *number);
/* Returns what precedes `separator`, or all, and leaves what follows it in `text`. */
slice slice_split(slice *text, char separator);
/* Returns the next run of non-blank bytes; empty at the end. */
slice slice_word(slice *text);

/* The same on every platform: stored runs hold these values. */
uint64_t slice_hash(slice text);
/* A NUL-terminated copy for the caller to free. */
char *slice_copy(slice text);

/* For the tap and for signal handlers, which cannot call printf. Returns where it put the final NUL. */
enum { DECIMAL_ROOM = 21 };
char *write_decimal(char *out, uint64_t number);

#endif
