/* The journal's container: a header with the format's version, then records. A record is its size,
 * a checksum and some events, and counts whole or not at all. So it can be read while it is
 * written, and after a crash. */
#ifndef CORE_RUN_JOURNAL_H
#define CORE_RUN_JOURNAL_H

#include "core/platform/platform.h"

/* Writes the header of a new journal. */
bool journal_create(const char *path, buf *error);
/* The offset of the first record; zero if the file has no header of a version that we read. */
uint64_t journal_first_record(os_file file);

/* Replaces `events` with those of the record at `offset`, and moves past it. False if no whole
 * record is there. */
bool journal_read(os_file file, uint64_t *offset, buf *events);
/* Writes a record at `offset`, and moves past it. On failure the file ends at `offset`. */
bool journal_write(os_file file, uint64_t *offset, slice events);

/* Changes with the record at the offset, and is cheaper than reading it. Zero if there is none. */
uint64_t journal_stamp(os_file file, uint64_t offset);

#endif
