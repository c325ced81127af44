#include "core/tap/linux/note_writer.h"

#include "core/base/budget.h"
#include "core/base/mem.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <time.h>
#include <unistd.h>

static int open_dir(const char *run_dir)
{
    return open(run_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static int open_in(int dir, const char *name, int flags)
{
    return dir < 0 ? -1 : openat(dir, name, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static void close_if_open(int file)
{
    if (file >= 0) {
        close(file);
    }
}

int note_open(const char *run_dir, const char *name, int flags)
{
    const int dir = open_dir(run_dir);
    const int file = open_in(dir, name, flags);
    close_if_open(dir);
    return file;
}

/* Straight from the kernel, which needs no lock. Only the pages that get used cost anything. */
static note_header *new_note(void)
{
    void *room = mmap(NULL, NOTE_MAX_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room == MAP_FAILED ? NULL : room;
}

static void free_note(note_header *note)
{
    if (note) {
        munmap(note, NOTE_MAX_SIZE);
    }
}

int64_t note_clock_us(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Writing past `ulimit -f` would kill the process. */
static bool may_grow_to(rlim_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= size;
}

static bool write_whole(int file, slice bytes)
{
    return file >= 0 && write(file, bytes.data, bytes.size) == (ssize_t)bytes.size;
}

static void write_file(const char *run_dir, const char *name, int flags, slice bytes)
{
    if (bytes.size && may_grow_to(bytes.size)) {
        const int file = note_open(run_dir, name, O_WRONLY | O_CREAT | flags);
        write_whole(file, bytes);
        close_if_open(file);
    }
}

void note_variables(const char *run_dir, char *const *argv, char *const *environment, bool only_secrets)
{
    const int saved = errno;
    note_header *note = new_note();
    if (!note) {
        errno = saved;
        return;
    }

    for (size_t i = 0; environment && environment[i]; i++) {
        note_add_variable(note, slice_of(environment[i]));
    }
    for (size_t i = 0; argv && argv[i]; i++) {
        note_add_argument(note, slice_of(argv[i]));
    }

    const note_prints prints = note_fingerprint_variables(note);
    write_file(run_dir, prints.file_name, O_EXCL, prints.line);
    if (!only_secrets) {
        note->clock_us = note_clock_us();
        write_file(run_dir, RUN_FILE_RECEIVED, 0, note_seal_variables(note));
    }
    free_note(note);
    errno = saved;
}

static bool add_text(note_header *note, const char *text, char end)
{
    const size_t size = strlen(text) + 1;
    if (size > NOTE_MAX_TEXT - note->text_size) {
        return false;
    }
    *stpcpy((char *)(note + 1) + note->text_size, text) = end;
    note->text_size += (uint32_t)size;
    return true;
}

static bool describe_command(note_header *note, const char *dir, char *const *argv)
{
    char *text = (char *)(note + 1);
    if ((!dir || dir[0] != '/') && getcwd(text, PATH_MAX)) {
        note->text_size = (uint32_t)strlen(text);
    }

    bool fits =
        (!dir || note->text_size == 0 || add_text(note, "", '/')) && add_text(note, dir ? dir : "", 0);
    for (size_t i = 0; fits && argv[i]; i++) {
        fits = add_text(note, argv[i], 0);
    }
    return fits;
}

/* Some compilers fail when they cannot print. */
static bool has_room(const char *run_dir, uint64_t floor_bytes)
{
    struct statfs disk;
    return may_grow_to(RLIM_INFINITY) && statfs(run_dir, &disk) == 0 &&
           (disk.f_blocks == 0 ||
            disk.f_bavail * (uint64_t)disk.f_bsize >= MAX_OF(floor_bytes, RUN_INDEX_FLOOR_BYTES));
}

int note_silenced_start(const char *run_dir, uint64_t floor_bytes, int64_t pid, const char *dir,
                        char *const *argv)
{
    const int saved = errno;
    const silenced_name name = note_silenced_name(pid);
    note_header *note = has_room(run_dir, floor_bytes) ? new_note() : NULL;
    const int folder = note && describe_command(note, dir, argv) ? open_dir(run_dir) : -1;
    int file = open_in(folder, name.text, O_WRONLY | O_APPEND | O_CREAT | O_EXCL);
    if (file >= 0 && !write_whole(file, note_seal(note))) {
        unlinkat(folder, name.text, 0);
        close(file);
        file = -1;
    }

    close_if_open(folder);
    free_note(note);
    errno = saved;
    return file;
}

void note_silenced_move(const char *run_dir, int64_t from_pid, int64_t to_pid)
{
    const int saved = errno;
    const silenced_name from = note_silenced_name(from_pid);
    const silenced_name to = note_silenced_name(to_pid);
    const int dir = open_dir(run_dir);
    renameat(dir, from.text, dir, to.text);
    close_if_open(dir);
    errno = saved;
}

static off_t most_kept(int dir)
{
    struct statfs disk = {0};
    fstatfs(dir, &disk);
    return (off_t)MIN_OF(budget_of_free(disk.f_bavail * (uint64_t)disk.f_bsize, SHARE_DISCARDED),
                         NOTE_MAX_KEPT);
}

static void keep_failure(int dir, int silenced, int64_t exit_code)
{
    note_header *note = may_grow_to(RLIM_INFINITY) ? new_note() : NULL;
    const ssize_t size = note ? pread(silenced, note, NOTE_MAX_SIZE, 0) : 0;
    const slice bytes =
        size > 0 ? note_of_failure(note, (size_t)size, exit_code, note_clock_us()) : slice_of(NULL);

    const int file = bytes.size ? open_in(dir, RUN_FILE_DISCARDED, O_WRONLY | O_APPEND | O_CREAT) : -1;
    if (file >= 0 && (lseek(file, 0, SEEK_END) < most_kept(dir) || ftruncate(file, 0) == 0)) {
        write_whole(file, bytes);
    }
    close_if_open(file);
    free_note(note);
}

void note_silenced_end(const char *run_dir, int64_t pid, int64_t exit_code)
{
    const int saved = errno;
    const silenced_name name = note_silenced_name(pid);
    /* Most processes have none, and another thread may need the last free descriptor. */
    char *path = alloca(strlen(run_dir) + 1 + sizeof name.text);
    stpcpy(stpcpy(stpcpy(path, run_dir), "/"), name.text);
    const int dir = access(path, F_OK) == 0 ? open_dir(run_dir) : -1;
    const int silenced = open_in(dir, name.text, O_RDONLY);
    if (silenced >= 0 && unlinkat(dir, name.text, 0) == 0 && exit_code != 0) {
        keep_failure(dir, silenced, exit_code);
    }
    close_if_open(silenced);
    close_if_open(dir);
    errno = saved;
}
