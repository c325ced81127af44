/* Borrowed bytes, which may hold NULs and need not end in one. */
#ifndef CORE_BASE_SLICE_H
#define CORE_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *data;
    size_t size;
} slice;

#define SLICE_NOT_FOUND SIZE_MAX

/* NULL gives the empty slice. */
slice slice_of(const char *text);
/* The first `size` bytes, and all after the first `offset`. Both stop at the end. */
slice slice_head(slice text, size_t size);
slice slice_from(slice text, size_t offset);
slice slice_trim(slice text);

bool slice_equal(slice a, slice b);
bool slice_is(slice text, const char *other);
bool slice_is_any(slice text, const char *const *others, size_t count);
bool slice_starts(slice text, const char *prefix);
bool slice_ends(slice text, const char *suffix);
bool slice_has(slice text, const char *needle);
size_t slice_find(slice text, slice needle);
size_t slice_find_last(slice text, char wanted);
/* These ignore the case of ASCII letters. */
bool slice_equal_folded(slice a, slice b);
bool slice_ends_folded(slice text, slice suffix);
size_t slice_find_folded(slice text, slice needle);
/* `words` are separated by single spaces. */
bool words_include(const char *words, slice word);

/* Drops `prefix` from the front, if it is there. */
bool slice_take(slice *text, const char *prefix);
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
