/* A compiler that is given its own stdout or stderr as a file, as with `-o /dev/stderr`, must keep the null
 * device there: if it found an ordinary file behind that name, it might delete the name. Safe between vfork
 * and exec. */

#include "core/tap/linux/tap.h"

#include "core/base/mem.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_behind(int stream, const struct stat *file)
{
    struct stat info;
    return syscall(SYS_fstat, stream, &info) == 0 && info.st_dev == file->st_dev &&
           info.st_ino == file->st_ino;
}

/* However it is spelled, such a name ends in a link: /dev/stdout and /proc/self/fd/1 both are links. */
static bool leads_to_stream(int dir, slice name)
{
    char path[PATH_MAX];
    struct stat info;
    if (name.size == 0 || name.size >= sizeof path) {
        return false;
    }

    memcpy(path, name.data, name.size);
    path[name.size] = '\0';
    if (syscall(SYS_newfstatat, dir, path, &info, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISLNK(info.st_mode)) {
        return false;
    }
    return syscall(SYS_newfstatat, dir, path, &info, 0) != 0 || is_behind(STDOUT_FILENO, &info) ||
           is_behind(STDERR_FILENO, &info);
}

/* A name may follow its option with nothing between, as in -oNAME, -MFNAME or -aux-info/dev/stdout. */
static bool option_leads_to_stream(int dir, slice option)
{
    const size_t slash = slice_find(option, slice_of("/"));
    return leads_to_stream(dir, slice_from(option, strlen("-o"))) ||
           leads_to_stream(dir, slice_from(option, strlen("-MF"))) ||
           (slash != SLICE_NOT_FOUND && leads_to_stream(dir, slice_from(option, slash)));
}

static bool may_name_stream(int dir, slice word)
{
    static const char *const options[] = {"--config", "-specs", "--specs", "--options-file", "-optf"};
    const bool brings_arguments = slice_starts(word, "@") || slice_is_any(word, options, COUNT_OF(options));
    return brings_arguments || leads_to_stream(dir, word) ||
           (slice_starts(word, "-") && option_leads_to_stream(dir, word));
}

bool stream_may_be_named(int dir, char *const argv[])
{
    for (size_t i = 1; argv[i]; i++) {
        const size_t size = strlen(argv[i]);
        /* One argument may hold several, as -Wl,-Map=NAME does. A name may have those signs too. */
        for (size_t start = 0; start < size;) {
            const slice rest = {argv[i] + start, size - start};
            const slice part = slice_head(rest, strcspn(rest.data, ",=: "));
            if (may_name_stream(dir, part) || (part.size < rest.size && may_name_stream(dir, rest))) {
                return true;
            }
            start += part.size + 1;
        }
    }
    return false;
}
