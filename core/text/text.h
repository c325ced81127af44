/* Turns a build's bytes into characters that are safe to show. Colours become a style, every other
 * escape sequence is dropped, and a control or invalid byte becomes a visible stand-in. */
#ifndef CORE_TEXT_TEXT_H
#define CORE_TEXT_TEXT_H

#include "core/text/charset.h"

enum { TEXT_BOLD = 1, TEXT_DIM = 2, TEXT_ITALIC = 4, TEXT_UNDERLINE = 8, TEXT_REVERSE = 16 };

/* A colour is one more than its number in the 256-colour palette; zero is the terminal's own. */
typedef struct {
    uint16_t foreground;
    uint16_t background;
    uint8_t attributes;
} text_style;

typedef struct {
    uint32_t codepoint; /* printable, or a tab */
    int32_t width;      /* zero for a combining mark; one for a tab */
    size_t offset;      /* of its first byte */
} text_glyph;

typedef struct {
    slice text;
    charset *charset; /* from charset_of_line */
    size_t offset;
    text_style style; /* in force at the last glyph */
} text_reader;

bool text_next(text_reader *reader, text_glyph *glyph);
int32_t text_width(slice text);
/* How many of the first bytes are ASCII other than NUL. */
size_t text_ascii_size(slice text);
/* Takes the next line, with its newline. */
slice text_take_line(slice *text);

/* `text` without its escape sequences, and in UTF-8. It is copied into `room` only if it has to change. */
slice text_strip(slice text, charset *set, buf *room);
/* Where a byte of `text` is in the stripped text, and the reverse. */
size_t text_stripped_offset(slice text, charset *set, size_t offset);
size_t text_unstripped_offset(slice text, charset *set, size_t stripped_offset);

/* Appends one line's glyphs, for printing outside the dashboard. */
void text_add_printable(buf *out, slice text, charset *set);
/* Appends valid UTF-8, with U+FFFD for each invalid byte and for NUL. */
void text_add_utf8(buf *out, slice text, charset *set);
/* The same without escape sequences, and with "\n" between the lines. */
void text_add_plain(buf *out, slice text, charset *set);
/* Web pages and French messages have no-break spaces. This appends the text with plain ones. */
#define NO_BREAK_SPACE "\xc2\xa0"
void text_add_with_plain_spaces(buf *out, slice text);
void text_add_codepoint(buf *out, uint32_t codepoint);

/* The palette entry nearest to a colour. */
uint16_t text_colour_from_rgb(int32_t red, int32_t green, int32_t blue);
/* The nearest of the 16 basic colours. */
uint16_t text_colour_basic(uint16_t colour);

#endif
