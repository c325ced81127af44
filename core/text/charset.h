/* Turns bytes into UTF-8, with iconv. The encoding is the one that the user names in BUILDSITTER_CODE_PAGE or
 * that a run recorded, else the one that uchardet names. */
#ifndef CORE_TEXT_CHARSET_H
#define CORE_TEXT_CHARSET_H

#include "core/base/buf.h"

enum { CHARSET_REPLACEMENT = 0xfffd };

/* NULL stands for UTF-8 throughout. Only one thread may use a charset. */
typedef struct charset charset;

/* By its Windows number. NULL for zero, and for a page that iconv does not know. */
charset *charset_new(int32_t code_page);
/* The one that the user names, else `code_page`. */
charset *charset_for_output(int32_t code_page);
/* For the lines of `sample` that are not UTF-8: the one that the user names, else uchardet's. In that case it
 * appends a sentence for the user to `notice`, which may be NULL. */
charset *charset_for_lines(slice sample, buf *notice);
/* For a file that starts with `head`, if it is in UTF-16 or UTF-32 and must be converted as a whole. */
charset *charset_for_wide_file(slice head);
void charset_free(charset *set);

/* False if the user names an encoding that iconv does not know. */
bool charset_check_setting(buf *error);
/* The end of an error message about a file with NUL bytes. */
#define CHARSET_UTF16_HINT                                                                                   \
    "If it is UTF-16 without a byte order mark, set BUILDSITTER_CODE_PAGE to UTF-16LE or UTF-16BE"

/* The one conversion. Appends `bytes` as UTF-8, with U+FFFD for what is invalid. Returns how many bytes it
 * used; the rest are the start of a character. `set` is not NULL. */
size_t charset_convert(charset *set, slice bytes, buf *out);

/* One log can mix tools that print UTF-8 with tools that do not. Returns NULL for a line in UTF-8, else
 * `set`. */
charset *charset_of_line(charset *set, slice line);
/* Reads the first character, and returns its length. An invalid byte gives a negative codepoint. */
size_t charset_decode(charset *set, slice text, int32_t *codepoint);

#endif
