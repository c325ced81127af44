#include "core/base/fingerprint.h"

#include "core/base/secret_names.h"

/* A part still fits a fingerprint in hexadecimal. A piece is too long to find by brute force. */
enum { PART = FINGERPRINT_LONGEST / 2, PIECE = 12, LONGEST_SECRET = 16 * 1024 };

static const char lower_hex[] = "0123456789abcdef";

static uint64_t rotate(uint64_t bits, int count)
{
    return bits << count | bits >> (64 - count);
}

static void mix(uint64_t v[4], int rounds)
{
    for (int i = 0; i < rounds; i++) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate(v[1], 13) ^ v[0];
        v[3] = rotate(v[3], 16) ^ v[2];
        v[0] = rotate(v[0], 32) + v[3];
        v[2] += v[1];
        v[1] = rotate(v[1], 17) ^ v[2];
        v[3] = rotate(v[3], 21) ^ v[0];
        v[2] = rotate(v[2], 32);
    }
}

/* SipHash-2-4 with a key of zeros. Unlike slice_hash, it cannot be worked backwards. */
static uint64_t one_way_hash(slice text)
{
    uint64_t v[4] = {UINT64_C(0x736f6d6570736575), UINT64_C(0x646f72616e646f6d), UINT64_C(0x6c7967656e657261),
                     UINT64_C(0x7465646279746573)};
    for (size_t at = 0; at <= text.size; at += 8) {
        uint64_t word = at + 8 > text.size ? (uint64_t)text.size << 56 : 0;
        for (size_t i = 0; i < 8 && at + i < text.size; i++) {
            word |= (uint64_t)(uint8_t)text.data[at + i] << (8 * i);
        }
        v[3] ^= word;
        mix(v, 2);
        v[0] ^= word;
    }

    v[2] ^= 0xff;
    mix(v, 4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

fingerprint fingerprint_of(slice text)
{
    uint64_t window = 0;
    for (size_t i = 0; i < FINGERPRINT_SHORTEST; i++) {
        window = window << 8 | (uint8_t)text.data[i];
    }
    return (uint64_t)fingerprint_start_of_window(window) << 52 | (uint64_t)(text.size - 1) << 46 |
           one_way_hash(text) >> 19 << 1;
}

/* One way to write a part. */
typedef struct {
    char bytes[FINGERPRINT_LONGEST];
    size_t size;
} variant;

static void put(variant *s, char c)
{
    if (fingerprint_counts(c)) {
        s->bytes[s->size++] = c;
    }
}

static void emit(const variant *s, fingerprint flags, fingerprint_sink sink)
{
    if (s->size >= FINGERPRINT_SHORTEST) {
        sink.take(sink.context, fingerprint_of((slice){s->bytes, s->size}) | flags);
    }
}

/* With `by` in place of each `replaced`. */
static void emit_replaced(slice part, char replaced, const char *by, fingerprint flags, fingerprint_sink sink)
{
    variant s = {.size = 0};
    for (size_t i = 0; i < part.size; i++) {
        if (part.data[i] != replaced) {
            put(&s, part.data[i]);
            continue;
        }
        for (const char *c = by; *c; c++) {
            put(&s, *c);
        }
    }
    emit(&s, flags, sink);
}

static void emit_hex(slice part, const char *digits, fingerprint_sink sink)
{
    variant s = {.size = 0};
    for (size_t i = 0; i < part.size; i++) {
        put(&s, digits[(uint8_t)part.data[i] >> 4]);
        put(&s, digits[part.data[i] & 15]);
    }
    emit(&s, 0, sink);
}

/* Only the digits that depend on no neighbour. `skipped` bits share a digit with what precedes the part. */
static void emit_base64(slice part, size_t skipped, const char *last_two, fingerprint_sink sink)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    variant s = {.size = 0};
    for (size_t bit = skipped; bit + 6 <= part.size * 8; bit += 6) {
        const size_t at = bit / 8;
        const uint32_t next = at + 1 < part.size ? (uint8_t)part.data[at + 1] : 0U;
        const uint32_t value = ((uint32_t)(uint8_t)part.data[at] << 8 | next) >> (10 - bit % 8) & 63;
        put(&s, (char)(value < 62 ? digits[value] : last_two[value - 62]));
    }
    emit(&s, FINGERPRINT_PIECE, sink);
}

static void emit_part(slice part, fingerprint_sink sink)
{
    emit_replaced(part, ' ', "", 0, sink);

    /* As web forms write a space, and as make, ninja and batch files escape their own sign. */
    static const char *const escapes[] = {" +", "$$$", "%%%"};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (slice_find(part, (slice){escapes[i], 1}) != SLICE_NOT_FOUND) {
            emit_replaced(part, escapes[i][0], escapes[i] + 1, 0, sink);
        }
    }

    emit_hex(part, lower_hex, sink);
    emit_hex(part, "0123456789ABCDEF", sink);
    for (size_t skipped = 0; skipped < 6; skipped += 2) {
        emit_base64(part, skipped, "+/", sink);
        emit_base64(part, skipped, "-_", sink);
    }
}

/* The `size` bytes from `at`. The last window reaches back, so that it is as long as the others. */
static slice window_at(slice text, size_t at, size_t size)
{
    return slice_head(slice_from(text, MIN_OF(at, text.size - MIN_OF(size, text.size))), size);
}

static void emit_line(slice line, fingerprint_sink sink)
{
    for (size_t at = 0; line.size >= FINGERPRINT_SHORTEST && at < line.size; at += PART) {
        emit_part(window_at(line, at, PART), sink);
    }

    /* A tool may print only the start or the end, and a gap in the record may cut it anywhere. */
    for (size_t at = 0; line.size > PIECE && at < line.size; at += PIECE) {
        const slice piece = window_at(line, at, PIECE);
        if (secret_is_random(piece)) {
            emit_replaced(piece, ' ', "", FINGERPRINT_PIECE, sink);
        }
    }
}

void fingerprint_secret(slice value, fingerprint_sink sink)
{
    value = slice_trim(slice_head(value, LONGEST_SECRET));
    emit_line(value, sink);
    if (slice_has(value, "\n")) {
        while (value.size) {
            emit_line(slice_trim(slice_split(&value, '\n')), sink);
        }
    }
}

void fingerprint_write(fingerprint print, char digits[FINGERPRINT_DIGITS])
{
    for (size_t i = FINGERPRINT_DIGITS; i-- > 0; print >>= 4) {
        digits[i] = lower_hex[print & 15];
    }
}

bool fingerprint_read(slice *digits, fingerprint *print)
{
    *print = 0;
    for (size_t i = 0; i < FINGERPRINT_DIGITS; i++) {
        const size_t value = slice_find(slice_of(lower_hex), slice_head(slice_from(*digits, i), 1));
        if (i == digits->size || value == SLICE_NOT_FOUND) {
            return false;
        }
        *print = *print << 4 | value;
    }
    *digits = slice_from(*digits, FINGERPRINT_DIGITS);
    return true;
}
