/* Turns a build's bytes into characters that are safe to show. Colours become a style, every other
 * escape sequence is dropped, and a control or invalid byte becomes a visible stand-in. */
#ifndef CORE_LOG_TEXT_H
#define CORE_LOG_TEXT_H

#include "core/util/buf.h"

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
    size_t offset;
    text_style style; /* in force at the last glyph */
} text_reader;

bool text_next(text_reader *reader, text_glyph *glyph);
int32_t text_width(slice text);

/* The length of the escape sequence that starts `text`, or zero. */
size_t text_escape_size(slice text);
/* `text` without its escape sequences. It is copied into `room` only if it has any. */
slice text_strip(slice text, buf *room);
/* Where a byte of the stripped text was in `text`. */
size_t text_unstripped_offset(slice text, size_t stripped_offset);

/* Appends one line's glyphs, for printing outside the dashboard. */
void text_add_printable(buf *out, slice text);
/* Appends valid UTF-8: all that is valid, and U+FFFD for each other byte and for NUL. */
void text_add_utf8(buf *out, slice text);
void text_add_codepoint(buf *out, uint32_t codepoint);

/* The palette entry nearest to a colour. */
uint16_t text_colour_from_rgb(int32_t red, int32_t green, int32_t blue);
/* The nearest of the 16 basic colours. */
uint16_t text_colour_basic(uint16_t colour);

#endif
