#include "core/text/keywords.h"

#include <string.h>

enum { SLOT_BITS = 15, SLOTS = 1 << SLOT_BITS, GRAM = 4 };

typedef struct {
    slice text;
    uint32_t tag;
    uint64_t found_in; /* the last search that wanted only its first hit, and had it */
} keyword;

/* A gram is four bytes of a keyword, with their case folded. */
typedef struct {
    uint32_t gram;
    uint32_t keyword;
    uint32_t offset; /* of the gram in the keyword */
    uint32_t next;
} entry;

struct keyword_set {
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

keyword_set *keywords_new(void)
{
    return mem_alloc(1, sizeof(keyword_set));
}

void keywords_free(keyword_set *s)
{
    if (s) {
        VEC_FREE(&s->keywords);
        VEC_FREE(&s->entries);
        free(s);
    }
}

void keywords_add(keyword_set *s, slice text, uint32_t tag)
{
    if (text.size >= SHORTEST_KEYWORD) {
        VEC_PUSH(&s->keywords, ((keyword){text, tag, 0}));
    }
}

static uint32_t rarest_offset(slice text, const uint32_t *counts)
{
    uint32_t best = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t at = 0; at + SHORTEST_KEYWORD <= text.size; at++) {
        const uint32_t cost =
            counts[slot_of(gram_at(text.data + at))] + counts[slot_of(gram_at(text.data + at + 1))];
        if (cost <= least) {
            least = cost;
            best = at;
        }
    }
    return best;
}

void keywords_tune(keyword_set *s, slice sample)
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

static void check_candidates(keyword_set *s, slice text, size_t at, keywords_mode mode, keyword_hits *hits)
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
            VEC_PUSH(hits, ((keyword_hit){at - e->offset, k->tag}));
            k->found_in = mode == KEYWORDS_FIRST_HIT ? s->searches : 0;
        }
    }
}

static inline uint32_t is_used_at(const keyword_set *s, const char *text)
{
    return s->is_used[slot_of(gram_at(text))];
}

void keywords_find(keyword_set *s, slice text, keywords_mode mode, keyword_hits *hits)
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
                check_candidates(s, text, at, mode, hits);
            }
        }
    }
}
