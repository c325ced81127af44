/* Reads zips, tars and compressed files with libarchive. Their content decides what they are. */
#ifndef CORE_FORMATS_ARCHIVE_H
#define CORE_FORMATS_ARCHIVE_H

#include "core/platform/platform.h"

typedef enum {
    PACKING_NONE,
    PACKING_ZIP,
    PACKING_STREAM, /* a tar, a compressed file, or both */
} packing;

/* `head` is a file's first bytes. */
packing packing_of(slice head);
packing packing_of_file(os_file file);
/* False for a pipe, which is left untouched. */
bool archive_is_zip(const char *path);
/* OS_NO_FILE, with the reason, for anything else. */
os_file archive_open_zip(const char *path, buf *error);

/* libarchive ignores a gzip's checksum. True for other files, and if the first `most` bytes show no fault. */
bool archive_check_gzip(os_file file, uint64_t most, const char *path, buf *error);

typedef struct {
    /* The current entry. */
    buf name; /* with "/" between its parts; empty in a compressed file that is no archive */
    bool is_file;
    bool is_folder;
    int64_t size; /* UNKNOWN if the archive does not say */

    bool has_failed; /* the reason is in `error` */
    struct archive *handle;
    struct archive_entry *entry;
    os_file file;
    uint64_t offset;
    uint64_t entry_bytes_read;
    buf block;
    const char *path;
    buf *error;
} archive_reader;

/* It borrows `file`, and `path` for its messages. The reader must not move until it is freed. */
void archive_reader_start(archive_reader *reader, os_file file, const char *path, buf *error);
/* Both are false at the end, and after a failure. */
bool archive_reader_next(archive_reader *reader);
/* Replaces `piece` with up to `most` further bytes of the entry. */
bool archive_reader_read(archive_reader *reader, size_t most, buf *piece);
/* Writes `piece`, and then the rest of the entry, to `file`. False only if writing fails. */
bool archive_reader_save(archive_reader *reader, buf *piece, os_file file);
/* How far the reader has come in the uncompressed stream, with all headers. */
uint64_t archive_reader_position(const archive_reader *reader);
void archive_reader_free(archive_reader *reader);

#endif
