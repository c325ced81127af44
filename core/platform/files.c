/* Files and folders, through libuv. */
#include "core/platform/platform.h"

#include "core/base/path.h"
#include "core/platform/native.h"

#include <inttypes.h>
#include <string.h>
#include <uv.h>

enum { MAX_TRANSFER = 1 << 30, PRIVATE_FILE = 0600, PRIVATE_PROGRAM = 0700, USUAL_FILE = 0666 };
enum { ALL_PERMISSIONS = 0777 };

typedef struct {
    uv_fs_t request;
    buf room; /* for native_path */
} fs_call;

static int finish(fs_call *call, int result)
{
    uv_fs_req_cleanup(&call->request);
    buf_free(&call->room);
    return result;
}

static bool fail(buf *error, const char *path, int code)
{
    if (error) {
        buf_printf(error, "%s: %s", path, uv_strerror(code));
    }
    return false;
}

static bool stat_path(const char *path, uv_stat_t *found)
{
    fs_call call = {0};
    const int result = uv_fs_stat(NULL, &call.request, native_path(path, &call.room), NULL);
    *found = call.request.statbuf;
    return finish(&call, result) == 0;
}

static bool stat_file(os_file file, uv_stat_t *found)
{
    fs_call call = {0};
    const int result = uv_fs_fstat(NULL, &call.request, file, NULL);
    *found = call.request.statbuf;
    return finish(&call, result) == 0;
}

static bool is_stream(const uv_stat_t *found)
{
    return (found->st_mode & S_IFMT) != S_IFDIR && (found->st_mode & S_IFMT) != S_IFREG;
}

bool is_windows_pipe(const char *path)
{
    if (!os_is_windows() || !path_is_slash(path[0]) || !path_is_slash(path[1])) {
        return false;
    }
    const slice share = slice_from(slice_of(path + 2), strcspn(path + 2, "/\\") + 1);
    return share.size > 4 && slice_equal_folded(slice_head(share, 4), slice_of("pipe")) &&
           path_is_slash(share.data[4]);
}

static os_file refuse_stream(const char *path, buf *error)
{
    if (error) {
        buf_printf(error, "%s: is a pipe or a device", path);
    }
    return OS_NO_FILE;
}

os_file os_open(const char *path, os_open_mode mode, buf *error)
{
    static const int flags[] = {
        [OS_READ] = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY,
        [OS_READ_ANY] = UV_FS_O_RDONLY,
        [OS_UPDATE] = UV_FS_O_RDWR | UV_FS_O_CREAT,
        [OS_REPLACE] = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC,
        [OS_APPEND] = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND,
    };

    /* Opening alone would wake a pipe's writer, so it is looked at first. */
    os_file_info info;
    if (mode == OS_READ && os_stat(path, &info) && info.is_stream) {
        return refuse_stream(path, error);
    }

    fs_call call = {0};
    const int permissions = mode == OS_UPDATE ? PRIVATE_FILE : USUAL_FILE;
    const int file = finish(&call, uv_fs_open(NULL, &call.request, native_path(path, &call.room), flags[mode],
                                              permissions, NULL));
    if (file < 0) {
        fail(error, path, file);
        return OS_NO_FILE;
    }

    /* A pipe may have taken the name since. */
    uv_stat_t found;
    if (mode == OS_READ && stat_file(file, &found) && is_stream(&found)) {
        os_close(file);
        return refuse_stream(path, error);
    }
    return file;
}

void os_close(os_file file)
{
    fs_call call = {0};
    if (file != OS_NO_FILE) {
        finish(&call, uv_fs_close(NULL, &call.request, file, NULL));
    }
}

uint64_t os_file_size(os_file file)
{
    uv_stat_t found;
    return stat_file(file, &found) ? found.st_size : 0;
}

static int read_some(os_file file, int64_t offset, char *data, size_t size)
{
    fs_call call = {0};
    const uv_buf_t room = uv_buf_init(data, (unsigned)MIN_OF(size, MAX_TRANSFER));
    int count = UV_EINTR;
    while (count == UV_EINTR) {
        count = finish(&call, uv_fs_read(NULL, &call.request, file, &room, 1, offset, NULL));
    }
    return count;
}

size_t os_read_at(os_file file, uint64_t offset, void *data, size_t size)
{
    size_t done = 0;
    while (done < size && offset <= INT64_MAX - size) {
        const int count = read_some(file, (int64_t)(offset + done), (char *)data + done, size - done);
        if (count <= 0) {
            break;
        }
        done += (size_t)count;
    }
    return done;
}

size_t os_read_into(os_file file, uint64_t offset, size_t most, buf *out)
{
    const uint64_t size = os_file_size(file);
    const size_t wanted = offset < size ? (size_t)MIN_OF(most, size - offset) : 0;
    const size_t count = os_read_at(file, offset, buf_room(out, wanted), wanted);
    buf_set_size(out, out->size + count);
    return count;
}

size_t os_read(os_file file, void *data, size_t size)
{
    const int count = read_some(file, -1, data, size);
    return count > 0 ? (size_t)count : 0;
}

static int write_at(os_file file, uint64_t offset, slice bytes)
{
    while (bytes.size) {
        fs_call call = {0};
        const uv_buf_t piece = uv_buf_init((char *)bytes.data, (unsigned)MIN_OF(bytes.size, MAX_TRANSFER));
        const int count =
            finish(&call, uv_fs_write(NULL, &call.request, file, &piece, 1, (int64_t)offset, NULL));
        if (count <= 0) {
            return count < 0 ? count : UV_EIO;
        }
        offset += (uint64_t)count;
        bytes = slice_from(bytes, (size_t)count);
    }
    return 0;
}

bool os_write_at(os_file file, uint64_t offset, slice bytes)
{
    return write_at(file, offset, bytes) == 0;
}

bool os_truncate(os_file file, uint64_t size)
{
    fs_call call = {0};
    return finish(&call, uv_fs_ftruncate(NULL, &call.request, file, (int64_t)size, NULL)) == 0;
}

bool os_identify(const char *path, os_file_info *info)
{
    if (is_windows_pipe(path)) {
        *info = (os_file_info){.is_stream = true};
        return true;
    }

    uv_stat_t found;
    if (!stat_path(path, &found)) {
        return false;
    }
    info->size = found.st_size;
    info->identity = found.st_ino;
    info->mtime_ns = (int64_t)((uint64_t)found.st_mtim.tv_sec * 1000000000 + (uint64_t)found.st_mtim.tv_nsec);
    info->is_dir = (found.st_mode & S_IFMT) == S_IFDIR;
    info->is_stream = is_stream(&found);
    return true;
}

bool os_read_link(const char *path, buf *target)
{
    fs_call call = {0};
    const int result = uv_fs_readlink(NULL, &call.request, native_path(path, &call.room), NULL);
    buf_puts(target, result == 0 ? call.request.ptr : "");
    return finish(&call, result) == 0;
}

bool os_is_stream(const char *path, os_file stream)
{
    uv_stat_t named;
    uv_stat_t open;
    return stat_path(path, &named) && stat_file(stream, &open) && (open.st_mode & S_IFMT) == S_IFREG &&
           open.st_ino == named.st_ino && open.st_dev == named.st_dev;
}

static bool read_whole(const char *path, os_open_mode mode, size_t limit, buf *content, buf *error)
{
    enum { PIECE = 16 * 1024 };
    const os_file file = os_open(path, mode, error);
    if (file == OS_NO_FILE) {
        return false;
    }

    const size_t start = content->size;
    int count = 0;
    while (content->size - start <= limit &&
           (count = read_some(file, -1, buf_room(content, PIECE), PIECE)) > 0) {
        buf_set_size(content, content->size + (size_t)count);
    }
    os_close(file);

    if (count > 0 && error) {
        buf_printf(error, "%s: larger than the limit of %zu bytes", path, limit);
    } else if (count < 0) {
        fail(error, path, count);
    }
    return count == 0;
}

bool os_read_file(const char *path, size_t limit, buf *content, buf *error)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    const bool is_read = read_whole(path, OS_READ, limit, content, error);
    os_lease_release(&lease);
    return is_read;
}

bool os_read_part(const char *path, uint64_t offset, size_t most, buf *out)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    const os_file file = os_open(path, OS_READ, NULL);
    if (file != OS_NO_FILE) {
        os_read_into(file, offset, most, out);
    }
    os_close(file);
    os_lease_release(&lease);
    return file != OS_NO_FILE;
}

bool os_read_any_file(const char *path, size_t limit, buf *content, buf *error)
{
    return read_whole(path, OS_READ_ANY, limit, content, error);
}

bool os_is_file(const char *path)
{
    os_file_info info;
    return path && os_stat(path, &info) && !info.is_dir && !info.is_stream;
}

bool os_stat_in(const char *dir, const char *name, os_file_info *info)
{
    char *path = path_join(dir, name);
    const bool exists = os_stat(path, info);
    free(path);
    return exists;
}

bool os_read_file_in(const char *dir, const char *name, size_t limit, buf *content)
{
    char *path = path_join(dir, name);
    const bool is_read = os_read_file(path, limit, content, NULL);
    free(path);
    return is_read;
}

bool os_write_file(const char *path, slice content, buf *error)
{
    const os_file file = os_open(path, OS_UPDATE, error);
    if (file == OS_NO_FILE) {
        return false;
    }

    const int result = write_at(file, 0, content);
    os_truncate(file, result == 0 ? content.size : 0);
    os_close(file);
    return result == 0 || fail(error, path, result);
}

/* Windows refuses while a reader has the old file open. */
static int rename_file(const char *from, const char *to)
{
    enum { TRIES = 50, RETRY_MS = 4 };
    for (int tries = 1;; tries++) {
        fs_call call = {0};
        buf room = {0};
        const int result = finish(&call, uv_fs_rename(NULL, &call.request, native_path(from, &room),
                                                      native_path(to, &call.room), NULL));
        buf_free(&room);
        if (tries == TRIES || (result != UV_EBUSY && result != UV_EPERM && result != UV_EACCES)) {
            return result;
        }
        os_sleep_ms(RETRY_MS);
    }
}

bool os_replace_file(const char *path, slice content)
{
    buf draft = {0};
    buf_printf(&draft, "%s.%08" PRIx32 ".new", path, os_random());
    const bool is_replaced = os_write_file(draft.data, content, NULL) && rename_file(draft.data, path) == 0;
    if (!is_replaced) {
        os_remove(draft.data);
    }
    buf_free(&draft);
    return is_replaced;
}

static bool set_permissions(const char *path, int mode)
{
    fs_call call = {0};
    const int result = uv_fs_chmod(NULL, &call.request, native_path(path, &call.room), mode, NULL);
    return finish(&call, result) == 0;
}

bool os_replace_with(const char *path, const char *draft, buf *error)
{
    uv_stat_t old;
    if (stat_path(path, &old)) {
        set_permissions(draft, (int)(old.st_mode & ALL_PERMISSIONS));
    }

    const int result = rename_file(draft, path);
    if (result != 0) {
        os_remove(draft);
    }
    return result == 0 || fail(error, path, result);
}

bool os_make_executable(const char *path)
{
    return set_permissions(path, PRIVATE_PROGRAM);
}

static int make_dir(const char *path)
{
    const int result = native_make_dir(path);
    os_file_info info;
    return result != 0 && os_stat(path, &info) && info.is_dir ? 0 : result;
}

bool os_make_dirs(const char *path, buf *error)
{
    int result = make_dir(path);
    const size_t parent_size = path_folder(slice_of(path)).size;
    if (result == UV_ENOENT && parent_size > 1) {
        char *parent = slice_copy(slice_head(slice_of(path), parent_size - 1));
        const bool made = os_make_dirs(parent, error);
        free(parent);
        if (!made) {
            return false;
        }
        result = make_dir(path);
    }
    return result == 0 || fail(error, path, result);
}

void os_remove(const char *path)
{
    fs_call call = {0};
    if (finish(&call, uv_fs_unlink(NULL, &call.request, native_path(path, &call.room), NULL)) != 0) {
        finish(&call, uv_fs_rmdir(NULL, &call.request, native_path(path, &call.room), NULL));
    }
}

void os_remove_tree(const char *path)
{
    /* Unlike os_look, libuv counts a junction as a link. */
    fs_call call = {0};
    if (finish(&call, uv_fs_lstat(NULL, &call.request, native_path(path, &call.room), NULL)) == 0 &&
        (call.request.statbuf.st_mode & S_IFMT) == S_IFDIR) {
        os_name_list names = os_list_dir(path);
        for (size_t i = 0; i < names.count; i++) {
            char *inner = path_join(path, names.items[i]);
            os_remove_tree(inner);
            free(inner);
        }
        os_name_list_free(&names);
    }
    os_remove(path);
}

/* A name in the temporary folder, for mkdtemp or mkstemp to complete. The caller frees it. */
static char *temp_template(void)
{
    char dir[4096];
    size_t size = sizeof dir;
    const bool is_set = uv_os_tmpdir(dir, &size) == 0 && size > 0;
    return path_join(is_set ? dir : "/tmp", "buildsitter-XXXXXX");
}

char *os_make_temp_dir(buf *error)
{
    char *template = temp_template();
    fs_call call = {0};
    const int result = uv_fs_mkdtemp(NULL, &call.request, template, NULL);
    char *dir = result == 0 ? mem_strdup(call.request.path) : NULL;
    if (finish(&call, result) != 0) {
        fail(error, template, result);
    }
    free(template);
    return dir;
}

os_file os_open_scratch(void)
{
    char *template = temp_template();
    fs_call call = {0};
    const int file = uv_fs_mkstemp(NULL, &call.request, template, NULL);
    if (file >= 0) {
        os_remove(call.request.path);
    }

    finish(&call, 0);
    free(template);
    return file >= 0 ? file : OS_NO_FILE;
}

os_name_list os_list_dir(const char *path)
{
    os_name_list names = {0};
    fs_call call = {0};
    uv_dirent_t entry;
    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    const int result = uv_fs_scandir(NULL, &call.request, native_path(path, &call.room), 0, NULL);
    os_lease_release(&lease);

    while (result >= 0 && uv_fs_scandir_next(&call.request, &entry) == 0) {
        VEC_PUSH(&names, mem_strdup(entry.name));
    }
    finish(&call, 0);
    return names;
}

void os_name_list_free(os_name_list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        free(names->items[i]);
    }
    VEC_FREE(names);
}

char *os_full_path(const char *path)
{
    fs_call call = {0};
    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    const int result = uv_fs_realpath(NULL, &call.request, native_path(path, &call.room), NULL);
    os_lease_release(&lease);
    char *full = result == 0 ? mem_strdup(call.request.ptr) : NULL;
    finish(&call, 0);

    if (!full) {
        char *here = os_current_dir();
        full = path_join(here, path);
        free(here);
    }
    return full;
}

uint64_t os_free_space(const char *path)
{
    fs_call call = {0};
    uint64_t space = UINT64_MAX;
    if (uv_fs_statfs(NULL, &call.request, native_path(path, &call.room), NULL) == 0) {
        const uv_statfs_t *disk = call.request.ptr;
        /* Some virtual file systems report no size at all. */
        space = disk->f_blocks ? disk->f_bavail * disk->f_bsize : UINT64_MAX;
    }
    finish(&call, 0);
    return space;
}
