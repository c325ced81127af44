#include "core/formats/archive.h"

#include "core/base/path.h"
#include "core/platform/archive_names.h"

#include <stdio.h>
#include <zlib.h>

enum { BLOCK = 32 * 1024, EMPTY_ZIP_BYTES = 22 };

/* For a filter that it was built without, libarchive would start a program. It says so by a warning, but only
 * once the filter is added, so each is tried on a handle that reads nothing. */
static void add_stream_formats(struct archive *handle)
{
    static int (*const filters[])(struct archive *) = {
        archive_read_support_filter_gzip,  archive_read_support_filter_xz,  archive_read_support_filter_zstd,
        archive_read_support_filter_bzip2, archive_read_support_filter_lz4,
    };
    struct archive *trial = archive_read_new();
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (filters[i](trial) == ARCHIVE_OK) {
            filters[i](handle);
        }
    }
    archive_read_free(trial);

    archive_read_support_format_tar(handle);
    archive_read_support_format_raw(handle);
    archive_read_support_format_empty(handle);
}

static int format_of(struct archive *handle)
{
    return archive_format(handle) & ARCHIVE_FORMAT_BASE_MASK;
}

packing packing_of(slice head)
{
    struct archive *handle = archive_read_new();
    struct archive_entry *entry = NULL;
    add_stream_formats(handle);
    archive_read_support_format_zip_streamable(handle);

    /* Only a filter that knows the bytes can fail to open them. */
    packing found = PACKING_STREAM;
    if (archive_read_open_memory(handle, head.data, head.size) == ARCHIVE_OK &&
        archive_filter_code(handle, 0) == ARCHIVE_FILTER_NONE) {
        /* A log that starts with NULs looks like an empty tar. */
        const bool is_empty = archive_read_next_header(handle, &entry) == ARCHIVE_EOF;
        if (format_of(handle) == ARCHIVE_FORMAT_ZIP) {
            found = PACKING_ZIP;
        } else if (format_of(handle) != ARCHIVE_FORMAT_TAR || is_empty) {
            found = PACKING_NONE;
        }
    }
    archive_read_free(handle);
    return found;
}

packing packing_of_file(os_file file)
{
    char head[4096];
    return packing_of((slice){head, os_read_at(file, 0, head, sizeof head)});
}

bool archive_is_zip(const char *path)
{
    const os_file file = os_open(path, OS_READ, NULL);
    const bool is_zip = file != OS_NO_FILE && packing_of_file(file) == PACKING_ZIP;
    os_close(file);
    return is_zip;
}

os_file archive_open_zip(const char *path, buf *error)
{
    os_file_info info;
    if (os_stat(path, &info) && info.is_dir) {
        buf_printf(error, "%s: is a folder, not a zip file", path);
        return OS_NO_FILE;
    }

    const os_file file = os_open(path, OS_READ, error);
    if (file == OS_NO_FILE || packing_of_file(file) == PACKING_ZIP) {
        return file;
    }
    buf_printf(error, "%s: %s", path, os_file_size(file) ? "not a zip file" : "the file is empty");
    os_close(file);
    return OS_NO_FILE;
}

bool archive_check_gzip(os_file file, uint64_t most, const char *path, buf *error)
{
    enum { GZIP_ONLY = 16 };
    Bytef in[BLOCK];
    Bytef out[BLOCK];
    z_stream stream = {0};
    int result = inflateInit2(&stream, MAX_WBITS + GZIP_ONLY);

    for (uint64_t offset = 0, total = 0; result == Z_OK && total <= most; total += BLOCK - stream.avail_out) {
        if (stream.avail_in == 0) {
            stream.next_in = in;
            stream.avail_in = (uInt)os_read_at(file, offset, in, BLOCK);
            offset += stream.avail_in;
        }
        stream.next_out = out;
        stream.avail_out = BLOCK;
        result = inflate(&stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END) {
            result = inflateReset(&stream);
        }
    }

    /* An error before any output means that no gzip starts there: it is another format, or padding. */
    const bool is_damaged = result == Z_DATA_ERROR && stream.total_out > 0;
    if (is_damaged) {
        buf_printf(error, "%s: it is damaged (%s)", path, stream.msg);
    }
    inflateEnd(&stream);
    return !is_damaged;
}

static la_ssize_t read_file(struct archive *handle, void *context, const void **data)
{
    (void)handle;
    archive_reader *reader = context;
    const size_t size = os_read_at(reader->file, reader->offset, buf_room(&reader->block, BLOCK), BLOCK);
    reader->offset += size;
    *data = reader->block.data;
    return (la_ssize_t)size;
}

static la_int64_t seek_file(struct archive *handle, void *context, la_int64_t offset, int origin)
{
    (void)handle;
    archive_reader *reader = context;
    uint64_t position = (uint64_t)offset;
    if (origin == SEEK_CUR) {
        position += reader->offset;
    } else if (origin == SEEK_END) {
        position += os_file_size(reader->file);
    }

    if (position > os_file_size(reader->file)) {
        return ARCHIVE_FATAL;
    }
    reader->offset = position;
    return (la_int64_t)position;
}

/* `reason` may be NULL. */
static bool fail(archive_reader *reader, const char *reason)
{
    buf_printf(reader->error, "%s: it is damaged, cut short or packed in an unknown way", reader->path);
    const slice detail = slice_trim(slice_of(reason));
    if (detail.size) {
        buf_printf(reader->error, " (%.*s)", (int)detail.size, detail.data);
    }
    if (reader->name.size) {
        buf_printf(reader->error, ", at its file %.200s", buf_text(&reader->name));
    }
    reader->has_failed = true;
    return false;
}

void archive_reader_start(archive_reader *reader, os_file file, const char *path, buf *error)
{
    *reader = (archive_reader){.handle = archive_read_new(), .file = file, .path = path, .error = error};

    /* Only a zip's index tells its links from its files, and has all sizes. */
    const bool is_zip = packing_of_file(file) == PACKING_ZIP;
    if (is_zip && os_file_size(file) <= EMPTY_ZIP_BYTES) {
        archive_read_support_format_zip_streamable(reader->handle);
    } else if (is_zip) {
        archive_read_support_format_zip_seekable(reader->handle);
        archive_read_set_seek_callback(reader->handle, seek_file);
    } else {
        add_stream_formats(reader->handle);
    }

    if (archive_read_open(reader->handle, reader, NULL, read_file, NULL) != ARCHIVE_OK) {
        fail(reader, is_zip ? "the zip's index is missing" : archive_error_string(reader->handle));
    }
}

bool archive_reader_next(archive_reader *reader)
{
    if (reader->has_failed) {
        return false;
    }

    buf name = {0};
    const int result = os_archive_next_header(reader->handle, &reader->entry, &name);
    buf_clear(&reader->name);
    if (format_of(reader->handle) != ARCHIVE_FORMAT_RAW) {
        /* Some Windows tools write backslashes. */
        path_add_with_slashes(&reader->name, buf_slice(&name));
    }
    buf_free(&name);
    if (result == ARCHIVE_EOF) {
        return false;
    }

    /* In a zip, a warning says that a header and the index disagree. In a tar it is about an attribute. */
    const bool is_harmless = result == ARCHIVE_WARN && format_of(reader->handle) == ARCHIVE_FORMAT_TAR;
    if (result != ARCHIVE_OK && !is_harmless) {
        return fail(reader, archive_error_string(reader->handle));
    }
    reader->is_file = archive_entry_filetype(reader->entry) == AE_IFREG;
    reader->is_folder = archive_entry_filetype(reader->entry) == AE_IFDIR;
    reader->size = archive_entry_size_is_set(reader->entry) ? archive_entry_size(reader->entry) : UNKNOWN;
    reader->entry_bytes_read = 0;
    return true;
}

bool archive_reader_read(archive_reader *reader, size_t most, buf *piece)
{
    buf_clear(piece);
    if (reader->has_failed) {
        return false;
    }
    if (archive_entry_is_encrypted(reader->entry)) {
        buf_printf(reader->error, "%s: its file %.200s is encrypted; unpack it with its password first",
                   reader->path, buf_text(&reader->name));
        reader->has_failed = true;
        return false;
    }

    const la_ssize_t size = archive_read_data(reader->handle, buf_room(piece, most), most);
    if (size < 0) {
        return fail(reader, archive_error_string(reader->handle));
    }
    reader->entry_bytes_read += (uint64_t)size;
    if (reader->size != UNKNOWN && reader->entry_bytes_read > (uint64_t)reader->size) {
        return fail(reader, "a file is larger than its header says");
    }
    buf_set_size(piece, (size_t)size);
    return size > 0;
}

bool archive_reader_save(archive_reader *reader, buf *piece, os_file file)
{
    for (uint64_t offset = 0; file != OS_NO_FILE && os_write_at(file, offset, buf_slice(piece));) {
        offset += piece->size;
        if (!archive_reader_read(reader, 8 * BLOCK, piece)) {
            return true;
        }
    }
    return false;
}

uint64_t archive_reader_position(const archive_reader *reader)
{
    return (uint64_t)MAX_OF(archive_filter_bytes(reader->handle, 0), 0);
}

void archive_reader_free(archive_reader *reader)
{
    archive_read_free(reader->handle);
    buf_free(&reader->name);
    buf_free(&reader->block);
}
