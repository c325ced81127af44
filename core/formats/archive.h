/* Opens a zip file with libzip, and says plainly why not. */
#ifndef CORE_FORMATS_ARCHIVE_H
#define CORE_FORMATS_ARCHIVE_H

#include "core/base/buf.h"

#include <zip.h>

/* Whether it is a regular file that starts as a zip does. */
bool archive_is_zip(const char *path);
/* For reading; end with zip_discard. NULL on failure. */
zip_t *archive_open(const char *path, buf *error);
/* Replaces `head` with up to `size` bytes from the start of an entry. */
bool archive_read_head(zip_t *archive, zip_uint64_t index, size_t size, buf *head);

#endif
