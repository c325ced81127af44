#include "core/base/hash.h"

uint64_t hash_murmur(slice text)
{
    const uint64_t factor = UINT64_C(0xc6a4a7935bd1e995);
    const size_t whole = text.size - text.size % 8;
    uint64_t hash = UINT64_C(0xdecafbaddecafbad) ^ (text.size * factor);
    for (size_t at = 0; at < whole; at += 8) {
        const uint64_t word = little_endian_64(text.data + at) * factor;
        hash = (hash ^ ((word ^ (word >> 47)) * factor)) * factor;
    }

    for (size_t at = whole; at < text.size; at++) {
        hash ^= (uint64_t)(uint8_t)text.data[at] << (at % 8 * 8);
    }
    if (whole < text.size) {
        hash *= factor;
    }

    hash = (hash ^ (hash >> 47)) * factor;
    return hash ^ (hash >> 47);
}

static const uint64_t secrets[] = {
    UINT64_C(0x2d358dccaa6c78a5),
    UINT64_C(0x8bb84b93962eacc9),
    UINT64_C(0x4b33a62ed433d4a3),
};

/* The upper half of the 128-bit product. */
static uint64_t product_high(uint64_t a, uint64_t b)
{
    const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t first = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    const uint64_t second = (a & UINT32_MAX) * (b >> 32) + (first & UINT32_MAX);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

static uint64_t fold(uint64_t a, uint64_t b)
{
    return (a * b) ^ product_high(a, b);
}

static uint64_t absorb_16(const char *at, uint64_t secret, uint64_t state)
{
    return fold(little_endian_64(at) ^ secret, little_endian_64(at + 8) ^ state);
}

/* Takes in a text of more than 16 bytes, in three lanes for as long as it lasts. */
static uint64_t absorb(slice text, uint64_t state)
{
    size_t at = 0;
    if (text.size > 48) {
        uint64_t lanes[] = {state, state, state};
        for (; text.size - at >= 48; at += 48) {
            for (size_t lane = 0; lane < 3; lane++) {
                lanes[lane] = absorb_16(text.data + at + 16 * lane, secrets[lane], lanes[lane]);
            }
        }
        state = lanes[0] ^ lanes[1] ^ lanes[2];
    }

    if (text.size - at > 16) {
        state = absorb_16(text.data + at, secrets[2], state ^ secrets[1]);
    }
    if (text.size - at > 32) {
        state = absorb_16(text.data + at + 16, secrets[2], state);
    }
    return state;
}

/* Four bytes from each end, `inset` bytes in. */
static uint64_t both_ends(slice text, size_t inset)
{
    return (uint64_t)little_endian_32(text.data + inset) << 32 |
           little_endian_32(text.data + text.size - 4 - inset);
}

uint64_t hash_rapid(slice text)
{
    const uint64_t seed = UINT64_C(0xbdd89aa982704029);
    uint64_t state = seed ^ fold(seed ^ secrets[0], secrets[1]) ^ text.size;
    uint64_t left = 0;
    uint64_t right = 0;
    if (text.size > 16) {
        state = absorb(text, state);
        left = little_endian_64(text.data + text.size - 16);
        right = little_endian_64(text.data + text.size - 8);
    } else if (text.size >= 4) {
        left = both_ends(text, 0);
        right = both_ends(text, text.size >= 8 ? 4 : 0);
    } else if (text.size) {
        const uint8_t *bytes = (const uint8_t *)text.data;
        left = (uint64_t)bytes[0] << 56 | (uint64_t)bytes[text.size / 2] << 32 | bytes[text.size - 1];
    }

    left ^= secrets[1];
    right ^= state;
    return fold((left * right) ^ secrets[0] ^ text.size, product_high(left, right) ^ secrets[1]);
}
