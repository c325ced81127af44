#include "core/secrets/known.h"

#include "core/base/secret_names.h"
#include "core/text/text.h"

enum { FRAGMENT = sizeof(uint64_t), LONGEST_FRAGMENTED = 4096, SHORTEST_DISTINCT = 10 };

/* No fingerprint has the size that this bit stands for. */
#define FRAGMENT_ENDS_HERE UINT64_C(1)

/* ---- The escapes of URLs, of C, Python and JSON strings, and of HTML ---- */

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400, LAST_CODEPOINT = 0x10ffff };

static bool unescape_may_start(char c)
{
    return c == '%' || c == '\\' || c == '&' || c == '\xef';
}

static uint32_t digit_value(char c)
{
    if (ascii_is_digit(c)) {
        return (uint32_t)(c - '0');
    }
    return ascii_is_letter(c) ? (uint32_t)((c | 0x20) - 'a' + 10) : UINT32_MAX;
}

/* Takes `prefix` and from `fewest` to `most` digits, or else nothing. */
static bool take_number(slice *text, const char *prefix, uint32_t base, size_t fewest, size_t most,
                        uint32_t *value)
{
    slice rest = *text;
    size_t count = 0;
    if (!slice_take(&rest, prefix)) {
        return false;
    }
    for (*value = 0; count < MIN_OF(most, rest.size) && digit_value(rest.data[count]) < base; count++) {
        *value = *value * base + digit_value(rest.data[count]);
    }
    if (count >= fewest) {
        *text = slice_from(rest, count);
    }
    return count >= fewest;
}

/* U+FFFD reads as a space, since that is how a report shows the NULs between the letters of UTF-16. */
static bool take_byte(slice *text, uint32_t *value)
{
    static const struct {
        const char *escape;
        char byte;
    } named[] = {{"\\\\", '\\'}, {"\\n", '\n'}, {"\\r", '\r'},   {"\\t", '\t'},    {"&amp;", '&'},
                 {"&lt;", '<'},  {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}, {"\xef\xbf\xbd", ' '}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (slice_take(text, named[i].escape)) {
            *value = (uint8_t)named[i].byte;
            return true;
        }
    }
    return take_number(text, "%", 16, 2, 2, value) || take_number(text, "\\x", 16, 2, 2, value) ||
           take_number(text, "\\", 8, 3, 3, value);
}

static bool take_codepoint(slice *text, uint32_t *value)
{
    uint32_t low = 0;
    if (take_number(text, "\\u", 16, 4, 4, value)) {
        if (*value - HIGH_SURROGATE < SURROGATES && take_number(text, "\\u", 16, 4, 4, &low)) {
            *value = 0x10000 + (*value - HIGH_SURROGATE) * SURROGATES + (low - LOW_SURROGATE) % SURROGATES;
        }
        return true;
    }
    return take_number(text, "\\U", 16, 8, 8, value) ||
           ((take_number(text, "&#x", 16, 1, 6, value) || take_number(text, "&#", 10, 1, 7, value)) &&
            slice_take(text, ";"));
}

/* If `text` starts with an escape, appends the bytes that it stands for and returns its size. Else zero. */
static size_t unescape_first(slice text, buf *out)
{
    slice rest = text;
    uint32_t value = 0;
    if (take_byte(&rest, &value)) {
        buf_putc(out, (char)value);
    } else if (take_codepoint(&rest, &value) && value <= LAST_CODEPOINT) {
        text_add_codepoint(out, value);
    } else {
        return 0;
    }
    return text.size - rest.size;
}

static void unescape_all(slice text, buf *out)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.size; at++) {
        if (at >= copied && unescape_may_start(text.data[at])) {
            buf_add(out, (slice){text.data + copied, at - copied});
            copied = at + unescape_first(slice_from(text, at), out);
        }
    }
    buf_add(out, slice_from(text, copied));
}

/* ---- Learning ---- */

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

/* ---- Searching ---- */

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

/* Adds the place in the text of some counted bytes. */
static void add_place(counted_text *r, size_t start, size_t size, span_list *out)
{
    if (!r->origins.count) {
        find_origins(r);
    }
    if (start + size <= r->origins.count) {
        VEC_PUSH(out, ((span){r->origins.items[start].start, r->origins.items[start + size - 1].end, false}));
    }
}

/* `source` is the text, or the text with its escapes read. */
static void search(const known_secrets *known, slice text, slice source, span_list *wholes, span_list *pieces)
{
    counted_text r = {.text = text, .reads_escapes = source.data != text.data};
    keep_counted(source, &r.bytes);
    const slice bytes = buf_slice(&r.bytes);

    uint64_t window = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        window = window << 8 | (uint8_t)bytes.data[i];
        const uint64_t sizes = known->sizes[fingerprint_start_of_window(window)];
        if (!sizes || i + 1 < FINGERPRINT_SHORTEST) {
            continue;
        }
        if ((sizes & FRAGMENT_ENDS_HERE) && map_get(&known->fragments, window) != NO_INDEX) {
            add_place(&r, i + 1 - FRAGMENT, FRAGMENT, pieces);
        }

        const size_t start = i + 1 - FINGERPRINT_SHORTEST;
        const size_t longest = MIN_OF(FINGERPRINT_LONGEST, bytes.size - start);
        for (size_t size = FINGERPRINT_SHORTEST; size <= longest && sizes >> (size - 1); size++) {
            if (!(sizes >> (size - 1) & 1)) {
                continue;
            }
            const fingerprint print = fingerprint_of((slice){bytes.data + start, size});
            if (map_get(&known->indexes, print) != NO_INDEX) {
                add_place(&r, start, size, wholes);
            } else if (map_get(&known->indexes, print | FINGERPRINT_PIECE) != NO_INDEX) {
                add_place(&r, start, size, pieces);
            }
        }
    }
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
