#include "core/platform/platform.h"

#include "core/util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

void os_start(void)
{
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) {
        if (fcntl(file, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            break;
        }
    }
}

os_write_result os_write(os_file file, slice bytes)
{
    while (bytes.size) {
        const ssize_t count = write(file, bytes.data, bytes.size);
        if (count >= 0) {
            bytes = slice_from(bytes, (size_t)count);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){file, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return errno == EPIPE ? OS_NO_READER : OS_WRITE_FAILED;
        }
    }
    return OS_WRITTEN;
}

os_file os_open_scratch(void)
{
    const char *dir = os_env("TMPDIR");
    char *path = path_join(dir ? dir : "/tmp", "buildsitter-XXXXXX");
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) {
        unlink(path);
    }
    free(path);
    return file;
}

void os_lock(os_file file)
{
    while (flock(file, LOCK_EX) != 0 && errno == EINTR) {
    }
}

bool os_is_locked(os_file file)
{
    if (flock(file, LOCK_SH | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK;
    }
    flock(file, LOCK_UN);
    return false;
}

void os_format_time(buf *out, int64_t wall_ms, const char *format)
{
    enum { ROOM = 128 };
    const time_t seconds = wall_ms / 1000;
    struct tm local;
    if (localtime_r(&seconds, &local)) {
        const size_t size = strftime(buf_room(out, ROOM), ROOM, format, &local);
        buf_set_size(out, out->size + size);
    }
}

const char *os_env(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static char *user_dir(const char *variable, const char *inside_home)
{
    const char *base = os_env(variable);
    if (base && base[0] == '/') {
        return path_join(base, "buildsitter");
    }
    const struct passwd *user = os_env("HOME") ? NULL : getpwuid(getuid());
    const char *home = user ? user->pw_dir : os_env("HOME");
    return home ? path_join(home, inside_home) : NULL;
}

char *os_state_dir(void)
{
    return user_dir("XDG_STATE_HOME", ".local/state/buildsitter");
}

char *os_config_dir(void)
{
    return user_dir("XDG_CONFIG_HOME", ".config/buildsitter");
}
