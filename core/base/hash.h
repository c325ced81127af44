/* The two hashes that ninja has used for the commands in its log. */
#ifndef CORE_BASE_HASH_H
#define CORE_BASE_HASH_H

#include "core/base/slice.h"

/* MurmurHash64A with ninja's seed: log versions 5 and 6. Several times as fast as slice_hash, so
 * paths and commands are also looked up by it. */
uint64_t hash_murmur(slice text);
/* The first version of rapidhash: log version 7. */
uint64_t hash_rapid(slice text);

/* Four bytes, the least significant first. */
static inline uint32_t little_endian_32(const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t little_endian_64(const char *at)
{
    return little_endian_32(at) | (uint64_t)little_endian_32(at + 4) << 32;
}

#endif
