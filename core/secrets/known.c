#include "core/secrets/known.h"

#include "core/base/secret_names.h"
#include "core/secrets/unescape.h"

enum { FRAGMENT = sizeof(uint64_t), LONGEST_FRAGMENTED = 4096, SHORTEST_DISTINCT = 10 };

/* No fingerprint has the size that this bit stands for. */
#define FRAGMENT_ENDS_HERE UINT64_C(1)

static void mark_start(known_secrets *known, uint32_t start, uint64_t bit)
{
    if (!known->sizes) {
        known->sizes = mem_alloc(FINGERPRINT_STARTS, sizeof *known->sizes);
    }
    known->sizes[start] |= bit;
}

void known_add_print(known_secrets *known, fingerprint print)
{
    if (fingerprint_size(print) < FINGERPRINT_SHORTEST || map_get(&known->indexes, print) != NO_INDEX) {
        return;
    }
    mark_start(known, fingerprint_start(print), UINT64_C(1) << (fingerprint_size(print) - 1));
    map_put(&known->indexes, print, (uint32_t)known->prints.count);
    VEC_PUSH(&known->prints, print);
}

static void take_print(void *known, fingerprint print)
{
    known_add_print(known, print);
}

/* A compiler takes a secret apart at its punctuation, and a title or an excerpt may cut it. */
static void add_fragments(known_secrets *known, slice value)
{
    for (size_t start = 0, end = 0; start < value.size; start = end + 1) {
        for (end = start; end < value.size && ascii_is_alphanumeric(value.data[end]);) {
            end++;
        }
        const slice word = {value.data + start, end - start};
        if (!secret_is_random(word)) {
            continue;
        }

        uint64_t window = 0;
        for (size_t i = 0; i < word.size; i++) {
            window = window << 8 | (uint8_t)word.data[i];
            if (i + 1 >= FRAGMENT &&
                secret_count_changes(slice_from(slice_head(word, i + 1), i + 1 - FRAGMENT)) > 1) {
                map_put(&known->fragments, window, 0);
                mark_start(known, fingerprint_start_of_window(window), FRAGMENT_ENDS_HERE);
            }
        }
    }
}

void known_add_value(known_secrets *known, slice value)
{
    const fingerprint_sink sink = {take_print, known};
    buf unescaped = {0};
    fingerprint_secret(value, sink);
    add_fragments(known, slice_head(value, LONGEST_FRAGMENTED));

    /* A password in a URL is escaped, and a tool may print it plain. */
    unescape_all(value, &unescaped);
    if (unescaped.size != value.size) {
        fingerprint_secret(buf_slice(&unescaped), sink);
    }
    buf_free(&unescaped);
}

slice known_add_digits(known_secrets *known, slice digits)
{
    for (fingerprint print = 0; fingerprint_read(&digits, &print);) {
        known_add_print(known, print);
    }
    return digits;
}

void known_write_digits(const known_secrets *known, buf *out)
{
    for (size_t i = 0; i < known->prints.count; i++) {
        char digits[FINGERPRINT_DIGITS];
        fingerprint_write(known->prints.items[i], digits);
        buf_add(out, (slice){digits, sizeof digits});
    }
}

void known_free(known_secrets *known)
{
    VEC_FREE(&known->prints);
    map_free(&known->indexes);
    map_free(&known->fragments);
    free(known->sizes);
    known->sizes = NULL;
}

/* The bytes of a text that count for fingerprints, with its escapes either decoded or left as they are. */
typedef struct {
    slice text;
    bool reads_escapes;
    buf bytes;
    span_list origins; /* of each of those bytes; worked out only once something is found */
} counted_text;

static void keep_counted(slice text, buf *bytes)
{
    /* A table and no branch, because every byte of the log comes through here. */
    bool counts[UINT8_MAX + 1];
    for (size_t c = 0; c <= UINT8_MAX; c++) {
        counts[c] = fingerprint_counts((char)c);
    }

    char *out = buf_room(bytes, text.size);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        out[size] = text.data[i];
        size += counts[(uint8_t)text.data[i]];
    }
    buf_set_size(bytes, size);
}

static void find_origins(counted_text *r)
{
    buf room = {0};
    for (size_t at = 0, size = 0; at < r->text.size; at += size) {
        buf_clear(&room);
        const bool may_escape = r->reads_escapes && unescape_may_start(r->text.data[at]);
        size = may_escape ? unescape_first(slice_from(r->text, at), &room) : 0;
        if (size == 0) {
            buf_putc(&room, r->text.data[at]);
            size = 1;
        }

        for (size_t i = 0; i < room.size; i++) {
            if (fingerprint_counts(room.data[i])) {
                VEC_PUSH(&r->origins, ((span){at, at + size, false}));
            }
        }
    }
    buf_free(&room);
}

static bool has_print(const known_secrets *known, fingerprint print)
{
    return map_get(&known->indexes, print) != NO_INDEX;
}

/* The places that it finds are in `bytes`. */
static void find_prints(const known_secrets *known, slice bytes, span_list *wholes, span_list *pieces)
{
    uint64_t window = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        window = window << 8 | (uint8_t)bytes.data[i];
        const uint64_t sizes = known->sizes[fingerprint_start_of_window(window)];
        if (!sizes || i + 1 < FINGERPRINT_SHORTEST) {
            continue;
        }
        if ((sizes & FRAGMENT_ENDS_HERE) && map_get(&known->fragments, window) != NO_INDEX) {
            VEC_PUSH(pieces, ((span){i + 1 - FRAGMENT, i + 1, false}));
        }

        const size_t start = i + 1 - FINGERPRINT_SHORTEST;
        const size_t longest = MIN_OF(FINGERPRINT_LONGEST, bytes.size - start);
        for (size_t size = FINGERPRINT_SHORTEST; size <= longest && sizes >> (size - 1); size++) {
            if (!(sizes >> (size - 1) & 1)) {
                continue;
            }
            const fingerprint print = fingerprint_of((slice){bytes.data + start, size});
            if (has_print(known, print)) {
                VEC_PUSH(wholes, ((span){start, start + size, false}));
            } else if (has_print(known, print | FINGERPRINT_PIECE)) {
                VEC_PUSH(pieces, ((span){start, start + size, false}));
            }
        }
    }
}

/* Turns places in the counted bytes into places in its text, and moves them to `out`. */
static void move_to_text(counted_text *r, span_list *places, span_list *out)
{
    if (places->count && !r->origins.count) {
        find_origins(r);
    }
    for (size_t i = 0; i < places->count && places->items[i].end <= r->origins.count; i++) {
        const span place = places->items[i];
        VEC_PUSH(out,
                 ((span){r->origins.items[place.start].start, r->origins.items[place.end - 1].end, false}));
    }
    VEC_FREE(places);
}

/* `source` is the text, or the text with its escapes read. */
static void search(const known_secrets *known, slice text, slice source, span_list *wholes, span_list *pieces)
{
    counted_text r = {.text = text, .reads_escapes = source.data != text.data};
    span_list own_wholes = {0};
    span_list own_pieces = {0};
    keep_counted(source, &r.bytes);
    find_prints(known, buf_slice(&r.bytes), &own_wholes, &own_pieces);
    move_to_text(&r, &own_wholes, wholes);
    move_to_text(&r, &own_pieces, pieces);
    VEC_FREE(&r.origins);
    buf_free(&r.bytes);
}

/* A password that is a short word is also the start of other words, and may be the project's name. */
static bool is_coincidence(slice text, span place, const char *public_names)
{
    const slice found = span_text(place, text);
    if (secret_is_random(found)) {
        return false;
    }
    const bool is_in_word = (place.start > 0 && ascii_is_letter(text.data[place.start - 1])) ||
                            (place.end < text.size && ascii_is_letter(text.data[place.end]));
    return (is_in_word && found.size < SHORTEST_DISTINCT && secret_is_words(found)) ||
           words_include(public_names, found);
}

void known_find(const known_secrets *known, slice text, const char *public_names, span_list *found)
{
    if (!known->prints.count || text.size < FINGERPRINT_SHORTEST) {
        return;
    }

    span_list wholes = {0};
    span_list pieces = {0};
    buf unescaped = {0};
    /* Both searches are needed: "\t" may be an escape, or a backslash and then a secret's first letter. */
    search(known, text, text, &wholes, &pieces);
    unescape_all(text, &unescaped);
    if (unescaped.size != text.size) {
        search(known, text, buf_slice(&unescaped), &wholes, &pieces);
    }

    spans_merge(&wholes);
    spans_merge(&pieces);
    for (size_t i = 0; i < wholes.count; i++) {
        if (!is_coincidence(text, wholes.items[i], public_names)) {
            VEC_PUSH(found, wholes.items[i]);
        }
    }

    for (size_t i = 0, next = 0; i < pieces.count; i++) {
        const span piece = pieces.items[i];
        while (next < wholes.count && wholes.items[next].end < piece.end) {
            next++;
        }
        if (next == wholes.count || wholes.items[next].start > piece.start) {
            VEC_PUSH(found, span_widen_to_word(piece, text));
        }
    }

    buf_free(&unescaped);
    VEC_FREE(&pieces);
    VEC_FREE(&wholes);
}
