/* libarchive gives an entry's name in the locale's encoding, and drops a name that does not fit there. */
#ifndef CORE_PLATFORM_ARCHIVE_NAMES_H
#define CORE_PLATFORM_ARCHIVE_NAMES_H

#include "core/base/buf.h"

#include <archive.h>
#include <archive_entry.h>

/* archive_read_next_header, which also appends the entry's name in UTF-8. */
int os_archive_next_header(struct archive *archive, struct archive_entry **entry, buf *name);

#endif
