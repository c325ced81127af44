/* Looking at many files, and keeping the cost of that down. */
#include "core/platform/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <string.h>
#include <sys/stat.h>

struct os_folder {
    DIR *stream;
    const struct dirent *current;
    bool broke_off;
};

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static os_entry look_in(int folder, const char *name)
{
    struct stat found;
    if (fstatat(folder, name, &found, AT_SYMLINK_NOFOLLOW) != 0) {
        return (os_entry){.kind = errno == ENOENT || errno == ENOTDIR ? OS_ABSENT : OS_UNREADABLE};
    }
    const os_kind kind = S_ISREG(found.st_mode)   ? OS_PLAIN_FILE
                         : S_ISDIR(found.st_mode) ? OS_FOLDER
                         : S_ISLNK(found.st_mode) ? OS_LINK
                                                  : OS_SPECIAL;
    return (os_entry){kind, (found.st_mode & S_IXUSR) != 0, (uint64_t)found.st_size,
                      nanoseconds(found.st_mtim), nanoseconds(found.st_ctim)};
}

os_entry os_look(const char *path)
{
    return look_in(AT_FDCWD, path);
}

os_folder *os_folder_open(const char *path)
{
    DIR *stream = opendir(path);
    if (!stream) {
        return NULL;
    }
    os_folder *folder = mem_alloc(1, sizeof *folder);
    folder->stream = stream;
    return folder;
}

const char *os_folder_next(os_folder *folder)
{
    for (errno = 0; (folder->current = readdir(folder->stream)) != NULL;) {
        const char *name = folder->current->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            return name;
        }
    }
    folder->broke_off = errno != 0;
    return NULL;
}

bool os_folder_at_folder(os_folder *folder)
{
    const unsigned char type = folder->current->d_type;
    return type == DT_UNKNOWN ? os_folder_entry(folder).kind == OS_FOLDER : type == DT_DIR;
}

os_entry os_folder_entry(os_folder *folder)
{
    return look_in(dirfd(folder->stream), folder->current->d_name);
}

bool os_folder_close(os_folder *folder)
{
    const bool whole = !folder->broke_off;
    closedir(folder->stream);
    free(folder);
    return whole;
}

int64_t os_thread_cpu_us(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return nanoseconds(used) / 1000;
}

void os_trim_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
