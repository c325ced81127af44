#include "core/formats/archive.h"

#include "core/platform/platform.h"

bool archive_is_zip(const char *path)
{
    char head[4] = "";
    const os_file file = os_open(path, OS_READ, NULL);
    const slice start = {head, file == OS_NO_FILE ? 0 : os_read_at(file, 0, head, sizeof head)};
    os_close(file);
    return slice_is(start, "PK\3\4") || slice_is(start, "PK\5\6");
}

zip_t *archive_open(const char *path, buf *error)
{
    os_file_info info;
    if (os_stat(path, &info) && (info.is_dir || info.is_stream)) {
        buf_printf(error, "%s: is %s, not a zip file", path, info.is_dir ? "a folder" : "a pipe or a device");
        return NULL;
    }
    const os_file file = os_open(path, OS_READ, error);
    os_close(file);
    int code = 0;
    zip_t *archive = file == OS_NO_FILE ? NULL : zip_open(path, ZIP_RDONLY, &code);
    if (!archive && file != OS_NO_FILE) {
        zip_error_t reason;
        zip_error_init_with_code(&reason, code);
        if (!archive_is_zip(path)) {
            buf_printf(error, "%s: %s", path,
                       os_stat(path, &info) && info.size ? "not a zip file" : "the file is empty");
        } else {
            buf_printf(error, "%s: the zip is damaged or cut short (%s)", path,
                       code == ZIP_ER_NOZIP ? "its index is missing" : zip_error_strerror(&reason));
        }
        zip_error_fini(&reason);
    }
    return archive;
}

bool archive_read_head(zip_t *archive, zip_uint64_t index, size_t size, buf *head)
{
    buf_clear(head);
    zip_file_t *entry = zip_fopen_index(archive, index, 0);
    const zip_int64_t count = entry ? zip_fread(entry, buf_room(head, size), size) : -1;
    if (entry) {
        buf_set_size(head, count > 0 ? (size_t)count : 0);
        zip_fclose(entry);
    }
    return count >= 0;
}
