/* Reads the escapes of URLs, of C, Python and JSON strings, and of HTML. U+FFFD reads as a space,
 * since that is how a report shows the NULs between the letters of UTF-16. */
#ifndef CORE_SECRETS_UNESCAPE_H
#define CORE_SECRETS_UNESCAPE_H

#include "core/base/buf.h"

static inline bool unescape_may_start(char c)
{
    return c == '%' || c == '\\' || c == '&' || c == '\xef';
}

/* If `text` starts with an escape, appends the bytes that it stands for and returns its size. Else zero. */
size_t unescape_first(slice text, buf *out);
/* Appends `text` with all its escapes read. */
void unescape_all(slice text, buf *out);

#endif
