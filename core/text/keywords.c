#include "core/text/keywords.h"

#include "core/base/arena.h"

#include <string.h>

enum { SLOTS = UINT16_MAX + 1, GRAM = 4, GROUP = 8 };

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
    uint8_t is_used[SLOTS]; /* apart from the rest, so that the slots in use fit the fastest cache */
    uint32_t first[SLOTS];
    VEC(keyword) keywords;
    VEC(entry) entries;
    arena texts;
    uint64_t searches;
};

static inline uint32_t gram_at(const char *text)
{
    uint32_t gram = 0;
    memcpy(&gram, text, GRAM);
    return gram | UINT32_C(0x20202020);
}

/* It works on 16 bits at a time, so that compilers turn a loop over it into vector instructions. */
static inline uint16_t slot_at(const char *text)
{
    uint16_t first = 0;
    uint16_t second = 0;
    memcpy(&first, text, sizeof first);
    memcpy(&second, text + sizeof first, sizeof second);
    return (uint16_t)((first | 0x2020U) * 0xd81fU + (second | 0x2020U) * 0x6133U);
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
        arena_free(&s->texts);
        free(s);
    }
}

void keywords_add(keyword_set *s, slice text, uint32_t tag)
{
    if (text.size >= SHORTEST_KEYWORD) {
        VEC_PUSH(&s->keywords, ((keyword){{arena_copy(&s->texts, text), text.size}, tag, 0}));
    }
}

static uint32_t rarest_offset(slice text, const uint32_t *counts)
{
    uint32_t best = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t at = 0; at + SHORTEST_KEYWORD <= text.size; at++) {
        const uint32_t cost = counts[slot_at(text.data + at)] + counts[slot_at(text.data + at + 1)];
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
        counts[slot_at(sample.data + at)]++;
    }

    memset(s->is_used, 0, sizeof s->is_used);
    s->entries.count = 0;
    for (uint32_t i = 0; i < s->keywords.count; i++) {
        const slice text = s->keywords.items[i].text;
        const uint32_t rarest = rarest_offset(text, counts);
        for (uint32_t offset = rarest; offset <= rarest + 1; offset++) {
            const uint32_t gram = gram_at(text.data + offset);
            const uint32_t slot = slot_at(text.data + offset);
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
    for (uint32_t i = s->first[slot_at(text.data + at)]; i != NO_INDEX; i = s->entries.items[i].next) {
        const entry *e = &s->entries.items[i];
        keyword *k = &s->keywords.items[e->keyword];
        if (e->gram != gram || k->found_in == s->searches || at < e->offset ||
            at - e->offset + k->text.size > text.size) {
            continue;
        }

        const char *start = text.data + at - e->offset;
        size_t left = k->text.size;
        while (left && (start[left - 1] | 0x20) == (k->text.data[left - 1] | 0x20)) {
            left--;
        }
        if (!left) {
            VEC_PUSH(hits, ((keyword_hit){at - e->offset, k->tag}));
            k->found_in = mode == KEYWORDS_FIRST_HIT ? s->searches : 0;
        }
    }
}

static inline bool is_any_used(const keyword_set *s, const uint16_t slots[GROUP])
{
    const uint8_t *used = s->is_used;
    return used[slots[0]] | used[slots[1]] | used[slots[2]] | used[slots[3]] | used[slots[4]] |
           used[slots[5]] | used[slots[6]] | used[slots[7]];
}

void keywords_find(keyword_set *s, slice text, keywords_mode mode, keyword_hits *hits)
{
    enum { BATCH = 128, BATCH_BYTES = 2 * BATCH };
    hits->count = 0;
    s->searches++;

    size_t at = 0;
    for (; at + BATCH_BYTES + GRAM <= text.size; at += BATCH_BYTES) {
        uint16_t slots[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            slots[i] = slot_at(text.data + at + 2 * i);
        }

        for (size_t group = 0; group < BATCH; group += GROUP) {
            if (!is_any_used(s, slots + group)) {
                continue;
            }
            for (size_t i = group; i < group + GROUP; i++) {
                if (s->is_used[slots[i]]) {
                    check_candidates(s, text, at + 2 * i, mode, hits);
                }
            }
        }
    }

    for (; at + GRAM <= text.size; at += 2) {
        if (s->is_used[slot_at(text.data + at)]) {
            check_candidates(s, text, at, mode, hits);
        }
    }
}
