/* Brings a file that a person saved, in UTF-16 or with old Mac line ends, to bytes that read like any
 * other. A code page is left as it is. */
#ifndef CORE_TEXT_TRANSCODE_H
#define CORE_TEXT_TRANSCODE_H

#include "core/base/buf.h"

typedef enum { UNITS_BYTES, UNITS_LITTLE, UNITS_BIG } text_units;

typedef struct {
    text_units units;
    size_t mark_size;  /* of a byte order mark that is still to be dropped */
    bool bare_returns; /* "\r" ends the lines */
} transcoder;

/* Judges a file by its first bytes. */
transcoder transcoder_for(slice head);
bool transcoder_changes(const transcoder *t);
/* Appends what `bytes` come to, and returns how many it used. The rest begin a character. */
size_t transcode(transcoder *t, slice bytes, buf *out);

#endif
