/* Text in a Windows code page. A run keeps its bytes as they came, and they are decoded for showing. */
#ifndef CORE_TEXT_CHARSET_H
#define CORE_TEXT_CHARSET_H

#include "core/base/buf.h"

/* NULL stands for UTF-8 throughout. */
typedef struct charset charset;

/* NULL for zero and for UTF-8's own number. */
charset *charset_new(int32_t code_page);
void charset_free(charset *set);

/* The code page in which the sample's lines that are not UTF-8 read most like a tool's messages. With no such
 * sign, or if `usual` is a page that cannot be judged, it is `usual`. */
int32_t charset_guess(slice sample, int32_t usual);

/* Tools that print UTF-8 mix with those that do not, so each line is judged by itself. Returns `set`,
 * or NULL if the line reads better as UTF-8. */
charset *charset_of_line(charset *set, slice line);
/* Decodes the first character, and returns its length. An invalid byte gives a negative codepoint. */
size_t charset_decode(charset *set, slice text, int32_t *codepoint);

#endif
