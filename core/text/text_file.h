/* Makes a file that a person saved read like a build's output: no UTF-16, no byte order mark, and no old Mac
 * line ends. Lines in a code page keep their bytes; text_add_utf8 converts those. */
#ifndef CORE_TEXT_TEXT_FILE_H
#define CORE_TEXT_TEXT_FILE_H

#include "core/text/charset.h"

/* Appends a whole file. */
void text_file_add(buf *out, slice bytes);

/* For a file that is read in pieces. */
typedef struct {
    charset *wide; /* of UTF-16 or UTF-32; the caller frees it */
    bool may_have_mark;
    bool has_bare_returns; /* "\r" ends the lines */
} text_file;

/* `head` is the file's first bytes. */
text_file text_file_start(slice head);
/* Appends the next piece, and returns how many bytes it used. The rest are the start of a character. */
size_t text_file_next(text_file *file, slice bytes, buf *out);

#endif
