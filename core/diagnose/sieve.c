#include "core/diagnose/sieve.h"

#include <string.h>

enum { SLOT_BITS = 15, SLOTS = 1 << SLOT_BITS, GRAM = 4 };

typedef struct {
    slice text;
    uint32_t tag;
    uint64_t found_in; /* the last search that wanted only its first hit, and had it */
} keyword;

typedef struct {
    uint32_t gram;
    uint32_t keyword;
    uint32_t offset; /* of the gram in the keyword */
    uint32_t next;
} entry;

struct sieve {
    uint8_t is_used[SLOTS]; /* apart from the rest, so that it fits the fastest cache */
    uint32_t first[SLOTS];
    VEC(keyword) keywords;
    VEC(entry) entries;
    uint64_t searches;
};

static inline uint32_t gram_at(const char *text)
{
    uint32_t gram = 0;
    memcpy(&gram, text, GRAM);
    return gram | UINT32_C(0x20202020);
}

static inline uint32_t slot_of(uint32_t gram)
{
    return gram * UINT32_C(0x9e3779b1) >> (32 - SLOT_BITS);
}

sieve *sieve_new(void)
{
    return mem_alloc(1, sizeof(sieve));
}

void sieve_free(sieve *s)
{
    if (s) {
        VEC_FREE(&s->keywords);
        VEC_FREE(&s->entries);
        free(s);
    }
}

void sieve_add(sieve *s, slice text, uint32_t tag)
{
    if (text.size >= SIEVE_SHORTEST) {
        VEC_PUSH(&s->keywords, ((keyword){text, tag, 0}));
    }
}

static uint32_t rarest_offset(slice text, const uint32_t *counts)
{
    uint32_t best = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t at = 0; at + SIEVE_SHORTEST <= text.size; at++) {
        const uint32_t cost =
            counts[slot_of(gram_at(text.data + at))] + counts[slot_of(gram_at(text.data + at + 1))];
        if (cost <= least) {
            least = cost;
            best = at;
        }
    }
    return best;
}

void sieve_tune(sieve *s, slice sample)
{
    uint32_t *counts = mem_alloc(SLOTS, sizeof *counts);
    for (size_t at = 0; at + GRAM <= sample.size; at++) {
        counts[slot_of(gram_at(sample.data + at))]++;
    }
    memset(s->is_used, 0, sizeof s->is_used);
    s->entries.count = 0;
    for (uint32_t i = 0; i < s->keywords.count; i++) {
        const slice text = s->keywords.items[i].text;
        const uint32_t rarest = rarest_offset(text, counts);
        for (uint32_t offset = rarest; offset <= rarest + 1; offset++) {
            const uint32_t gram = gram_at(text.data + offset);
            const uint32_t slot = slot_of(gram);
            VEC_PUSH(&s->entries, ((entry){gram, i, offset, s->is_used[slot] ? s->first[slot] : NO_INDEX}));
            s->first[slot] = (uint32_t)s->entries.count - 1;
            s->is_used[slot] = 1;
            counts[slot]++;
        }
    }
    free(counts);
}

static void check(sieve *s, slice text, size_t at, bool only_first, sieve_hits *hits)
{
    const uint32_t gram = gram_at(text.data + at);
    for (uint32_t i = s->first[slot_of(gram)]; i != NO_INDEX; i = s->entries.items[i].next) {
        const entry *e = &s->entries.items[i];
        keyword *k = &s->keywords.items[e->keyword];
        if (e->gram != gram || k->found_in == s->searches || at < e->offset ||
            at - e->offset + k->text.size > text.size) {
            continue;
        }
        const char *start = text.data + at - e->offset;
        size_t same = 0;
        while (same < k->text.size && (start[same] | 0x20) == (k->text.data[same] | 0x20)) {
            same++;
        }
        if (same == k->text.size) {
            VEC_PUSH(hits, ((sieve_hit){at - e->offset, k->tag}));
            k->found_in = only_first ? s->searches : 0;
        }
    }
}

static inline uint32_t is_used_at(const sieve *s, const char *text)
{
    return s->is_used[slot_of(gram_at(text))];
}

static void search(sieve *s, slice text, bool only_first, sieve_hits *hits)
{
    enum { GROUP = 8 };
    hits->count = 0;
    s->searches++;
    for (size_t at = 0; at + GRAM <= text.size;) {
        const char *p = text.data + at;
        const char *last = text.data + (text.size - MIN_OF(text.size, GROUP + GRAM));
        while (p < last &&
               !(is_used_at(s, p) | is_used_at(s, p + 2) | is_used_at(s, p + 4) | is_used_at(s, p + 6))) {
            p += GROUP;
        }
        at = (size_t)(p - text.data);
        for (const size_t end = at + GROUP; at < end && at + GRAM <= text.size; at += 2) {
            if (is_used_at(s, text.data + at)) {
                check(s, text, at, only_first, hits);
            }
        }
    }
}

void sieve_find(sieve *s, slice text, sieve_hits *hits)
{
    search(s, text, false, hits);
}

void sieve_find_first(sieve *s, slice text, sieve_hits *hits)
{
    search(s, text, true, hits);
}
