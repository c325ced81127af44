#include "core/text/text.h"

#include "core/base/mem.h"

#include <string.h>
#include <utf8proc.h>

enum { ESCAPE = 0x1b, CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421 };
enum { CUBE_START = 16, GREYS_START = 232 };

static size_t skip_range(slice text, size_t at, char low, char high)
{
    while (at < text.size && text.data[at] >= low && text.data[at] <= high) {
        at++;
    }
    return at;
}

/* A sequence that has no end does not count, so that it cannot hide the text after it. */
static size_t string_sequence_size(slice text)
{
    for (size_t at = 2; at < text.size && text.data[at] != '\n'; at++) {
        if (text.data[at] == '\a') {
            return at + 1;
        }
        if (text.data[at] == ESCAPE) {
            return slice_starts(slice_from(text, at + 1), "\\") ? at + 2 : 0;
        }
    }
    return 0;
}

/* The length of the escape sequence that starts `text`, or zero. */
static size_t escape_size(slice text)
{
    if (text.size < 2 || text.data[0] != ESCAPE) {
        return 0;
    }
    if (text.data[1] && strchr("]PX^_", text.data[1])) {
        return string_sequence_size(text);
    }

    const bool is_control = text.data[1] == '[';
    const size_t parameters_end = is_control ? skip_range(text, 2, '0', '?') : 1;
    const size_t last = skip_range(text, parameters_end, ' ', '/');
    const char lowest = is_control ? '@' : '0';
    const bool is_ended = last < text.size && text.data[last] >= lowest && text.data[last] <= '~';
    return is_ended ? last + 1 : 0;
}

static int32_t cube_level(int32_t value)
{
    if (value < 48) {
        return 0;
    }
    return value < 115 ? 1 : (MIN_OF(value, 255) - 35) / 40;
}

uint16_t text_colour_from_rgb(int32_t red, int32_t green, int32_t blue)
{
    return (uint16_t)(1 + CUBE_START + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue));
}

uint16_t text_colour_basic(uint16_t colour)
{
    const int32_t number = colour - 1;
    if (number < CUBE_START) {
        return colour;
    }
    if (number >= GREYS_START) {
        return 1 + (number < GREYS_START + 12 ? 8 : 7);
    }

    const int32_t red = (number - CUBE_START) / 36;
    const int32_t green = (number - CUBE_START) / 6 % 6;
    const int32_t blue = (number - CUBE_START) % 6;
    const int32_t half = MAX_OF(red, MAX_OF(green, blue)) / 2;
    return (uint16_t)(1 + (red > half) + 2 * (green > half) + 4 * (blue > half));
}

static int32_t take_parameter(slice *parameters)
{
    int64_t value = 0;
    slice_take_number(parameters, &value);
    *parameters = slice_from(*parameters, 1);
    return (int32_t)MIN_OF(value, 255);
}

static uint16_t take_colour(slice *parameters)
{
    if (take_parameter(parameters) == 5) {
        return (uint16_t)(1 + take_parameter(parameters));
    }
    slice_take(parameters, ":");
    const int32_t red = take_parameter(parameters);
    const int32_t green = take_parameter(parameters);
    return text_colour_from_rgb(red, green, take_parameter(parameters));
}

static void apply_colours(slice parameters, text_style *style)
{
    static const uint8_t attributes[8] = {0, TEXT_BOLD, TEXT_DIM,    TEXT_ITALIC, TEXT_UNDERLINE,
                                          0, 0,         TEXT_REVERSE};
    do {
        const int32_t code = take_parameter(&parameters);
        const int32_t digit = code % 10;
        uint16_t *colour = code / 10 == 3 || code / 10 == 9 ? &style->foreground : &style->background;
        if (code == 0) {
            *style = (text_style){0};
        } else if (code < 8) {
            style->attributes |= attributes[code];
        } else if (code == 22) {
            style->attributes &= (uint8_t) ~(TEXT_BOLD | TEXT_DIM);
        } else if (code > 22 && code < 28) {
            style->attributes &= (uint8_t)~attributes[digit];
        } else if (code == 38 || code == 48) {
            *colour = take_colour(&parameters);
        } else if (code >= 30 && code < 50) {
            *colour = (uint16_t)(digit == 9 ? 0 : 1 + digit);
        } else if (code >= 90 && code < 110 && digit < 8) {
            *colour = (uint16_t)(1 + 8 + digit);
        }
    } while (parameters.size);
}

/* False for an invisible character that could reorder or join its neighbours. */
static bool make_glyph(int32_t codepoint, text_glyph *glyph)
{
    glyph->codepoint = (uint32_t)codepoint;
    glyph->width = 1;
    if (codepoint == 0x7f) {
        glyph->codepoint = DELETE_PICTURE;
    } else if (codepoint >= 0 && codepoint < ' ' && codepoint != '\t') {
        glyph->codepoint += CONTROL_PICTURES;
    }
    if (codepoint >= 0 && codepoint < 0x80) {
        return true;
    }

    const utf8proc_category_t category = codepoint < 0 ? UTF8PROC_CATEGORY_CC : utf8proc_category(codepoint);
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
        category == UTF8PROC_CATEGORY_ZP) {
        glyph->codepoint = CHARSET_REPLACEMENT;
        return true;
    }

    glyph->width = utf8proc_charwidth(codepoint);
    const bool is_variation = codepoint >= 0xfe00 && codepoint <= 0xfe0f;
    return category != UTF8PROC_CATEGORY_CF && !is_variation;
}

bool text_next(text_reader *reader, text_glyph *glyph)
{
    while (reader->offset < reader->text.size) {
        const slice rest = {reader->text.data + reader->offset, reader->text.size - reader->offset};
        const size_t escape = escape_size(rest);
        if (escape) {
            if (rest.data[1] == '[' && rest.data[escape - 1] == 'm' && (escape == 3 || rest.data[2] <= ';')) {
                apply_colours((slice){rest.data + 2, escape - 3}, &reader->style);
            }
            reader->offset += escape;
            continue;
        }

        int32_t codepoint = 0;
        glyph->offset = reader->offset;
        reader->offset += charset_decode(reader->charset, rest, &codepoint);
        if (make_glyph(codepoint, glyph)) {
            return true;
        }
    }
    return false;
}

size_t text_ascii_size(slice text)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    size_t size = 0;
    for (uint64_t word = 0; size + sizeof word <= text.size; size += sizeof word) {
        memcpy(&word, text.data + size, sizeof word);
        if ((word | (word - ones)) & ones << 7) {
            break;
        }
    }
    while (size < text.size && text.data[size] && (uint8_t)text.data[size] < 0x80) {
        size++;
    }
    return size;
}

int32_t text_width(slice text)
{
    /* Most texts have only printable ASCII, which needs no decoding. */
    size_t plain = 0;
    while (plain < text.size && text.data[plain] >= ' ' && text.data[plain] <= '~') {
        plain++;
    }

    text_reader reader = {.text = text, .offset = plain};
    text_glyph glyph;
    int32_t width = (int32_t)plain;
    while (text_next(&reader, &glyph)) {
        width += glyph.width;
    }
    return width;
}

slice text_take_line(slice *text)
{
    const slice all = *text;
    slice_split(text, '\n');
    return slice_head(all, all.size - text->size);
}

typedef struct {
    size_t raw;
    size_t stripped;
} offsets;

/* The next stretch that is copied as it is, or one character that is decoded into `room`. Returns the
 * raw bytes that it covers; an escape sequence gives nothing. */
static size_t next_stretch(slice line, charset *set, char room[4], slice *stretch)
{
    size_t size = escape_size(line);
    *stretch = slice_head(line, 0);
    if (size) {
        return size;
    }

    if (set && (uint8_t)line.data[0] >= 0x80) {
        int32_t codepoint = 0;
        size = charset_decode(set, line, &codepoint);
        *stretch = (slice){room, (size_t)utf8proc_encode_char(codepoint < 0 ? CHARSET_REPLACEMENT : codepoint,
                                                              (utf8proc_uint8_t *)room)};
        return size;
    }

    slice rest = slice_from(line, 1);
    size = set ? 1 : 1 + slice_split(&rest, ESCAPE).size;
    while (size < line.size && line.data[size] != ESCAPE && !(set && (uint8_t)line.data[size] >= 0x80)) {
        size++;
    }
    *stretch = slice_head(line, size);
    return size;
}

/* Strips `text` into `out`, which may be NULL, until it reaches either offset of `stop`. */
static offsets strip(slice text, charset *set, offsets stop, buf *out)
{
    offsets at = {0, 0};
    for (slice lines = text; lines.size;) {
        charset *line_set = charset_of_line(set, slice_split(&lines, '\n'));
        for (const size_t end = text.size - lines.size; at.raw < end;) {
            char room[4];
            slice stretch;
            const size_t size =
                next_stretch((slice){text.data + at.raw, end - at.raw}, line_set, room, &stretch);
            if (stop.raw - at.raw < size || stop.stripped - at.stripped < stretch.size) {
                const bool is_copied = stretch.size && stretch.data != room;
                const size_t part = is_copied ? MIN_OF(stop.raw - at.raw, stop.stripped - at.stripped) : 0;
                return (offsets){at.raw + part, at.stripped + part};
            }
            if (out) {
                buf_add(out, stretch);
            }
            at = (offsets){at.raw + size, at.stripped + stretch.size};
        }
    }
    return at;
}

static bool is_plain(slice text, const charset *set)
{
    if (set && text_ascii_size(text) < text.size) {
        return false;
    }
    return text.size == 0 || !memchr(text.data, ESCAPE, text.size);
}

slice text_strip(slice text, charset *set, buf *room)
{
    if (is_plain(text, set)) {
        return text;
    }
    buf_clear(room);
    strip(text, set, (offsets){SIZE_MAX, SIZE_MAX}, room);
    return buf_slice(room);
}

size_t text_stripped_offset(slice text, charset *set, size_t offset)
{
    return is_plain(text, set) ? MIN_OF(offset, text.size)
                               : strip(text, set, (offsets){offset, SIZE_MAX}, NULL).stripped;
}

size_t text_unstripped_offset(slice text, charset *set, size_t stripped_offset)
{
    return is_plain(text, set) ? MIN_OF(stripped_offset, text.size)
                               : strip(text, set, (offsets){SIZE_MAX, stripped_offset}, NULL).raw;
}

void text_add_codepoint(buf *out, uint32_t codepoint)
{
    const utf8proc_ssize_t size =
        utf8proc_encode_char((int32_t)codepoint, (utf8proc_uint8_t *)buf_room(out, 4));
    buf_set_size(out, out->size + (size_t)size);
}

void text_add_printable(buf *out, slice text, charset *set)
{
    text_reader reader = {.text = text, .charset = charset_of_line(set, text)};
    text_glyph glyph;
    while (text_next(&reader, &glyph)) {
        text_add_codepoint(out, glyph.codepoint);
    }
}

void text_add_utf8(buf *out, slice text, charset *set)
{
    while (text.size) {
        slice line = text_take_line(&text);
        charset *line_set = charset_of_line(set, line);
        for (size_t size = 0; line.size; line = slice_from(line, size)) {
            size = text_ascii_size(line);
            buf_add(out, slice_head(line, size));
            if (!size) {
                int32_t codepoint = 0;
                size = charset_decode(line_set, line, &codepoint);
                text_add_codepoint(out, codepoint > 0 ? (uint32_t)codepoint : CHARSET_REPLACEMENT);
            }
        }
    }
}

void text_add_plain(buf *out, slice text, charset *set)
{
    buf room = {0};
    while (text.size) {
        slice line = slice_split(&text, '\n');
        if (slice_ends(line, "\r")) {
            line.size--;
        }
        text_add_utf8(out, text_strip(line, set, &room), NULL);
        buf_puts(out, text.size ? "\n" : "");
    }
    buf_free(&room);
}

void text_add_with_plain_spaces(buf *out, slice text)
{
    for (size_t at; (at = slice_find(text, slice_of(NO_BREAK_SPACE))) != SLICE_NOT_FOUND;) {
        buf_add(out, slice_head(text, at));
        buf_putc(out, ' ');
        text = slice_from(text, at + sizeof NO_BREAK_SPACE - 1);
    }
    buf_add(out, text);
}
