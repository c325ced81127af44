/* A fingerprint finds a secret in text without holding it, so a run can store one. The taps make them too,
 * so nothing here allocates. */
#ifndef CORE_BASE_FINGERPRINT_H
#define CORE_BASE_FINGERPRINT_H

#include "core/base/slice.h"

/* From the top: 12 bits that depend on the first six bytes, 6 for the size, a hash, and FINGERPRINT_PIECE.
 * Runs store these, so the way in which they are made never changes. */
typedef uint64_t fingerprint;

enum {
    FINGERPRINT_PIECE = 1, /* it is of a part of a word, and the rest of that word is secret too */
    FINGERPRINT_SHORTEST = 6,
    FINGERPRINT_LONGEST = 64,
    FINGERPRINT_STARTS = 4096,
    FINGERPRINT_DIGITS = 16,
};

/* Quoting and wrapping add the other bytes, so a fingerprint leaves them out. */
static inline bool fingerprint_counts(char c)
{
    return (uint8_t)c > ' ' && c != '\'' && c != '"' && c != '`' && c != '\\' && c != '^';
}

/* The last byte that went into `window` is its lowest. */
static inline uint32_t fingerprint_start_of_window(uint64_t window)
{
    return (uint32_t)(((window << 16) * UINT64_C(0x9e3779b97f4a7c15)) >> 52);
}

static inline uint32_t fingerprint_start(fingerprint print)
{
    return (uint32_t)(print >> 52);
}

static inline size_t fingerprint_size(fingerprint print)
{
    return (size_t)(print >> 46 & 63) + 1;
}

/* Every byte of `text` counts, and its size is from the shortest to the longest. */
fingerprint fingerprint_of(slice text);

typedef struct {
    void (*take)(void *context, fingerprint print);
    void *context;
} fingerprint_sink;

/* Gives those of a secret, of its lines and pieces, and of its forms in base64 and hexadecimal. */
void fingerprint_secret(slice value, fingerprint_sink sink);

void fingerprint_write(fingerprint print, char digits[FINGERPRINT_DIGITS]);
/* Takes one from the front of such digits. */
bool fingerprint_read(slice *digits, fingerprint *print);

#endif
