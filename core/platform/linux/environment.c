/* The process's arguments, environment, folders and clock, and what system this is. */
#include "core/platform/platform.h"

#include "core/base/path.h"

#include <fcntl.h>
#include <malloc.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *const *os_start(char **argv)
{
    /* A standard stream that came closed must not become one of our files. */
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) {
        if (fcntl(file, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            break;
        }
    }
#ifdef M_MMAP_THRESHOLD
    /* Left to itself, glibc raises this until the large arrays that we outgrow are never given back. */
    mallopt(M_MMAP_THRESHOLD, 1024 * 1024);
#endif
    return (const char *const *)argv;
}

char *os_command_line(const char *const *tail)
{
    (void)tail;
    return NULL;
}

/* Only the low byte gets through, and a failure must stay one. */
int32_t os_exit_status(int64_t exit_code)
{
    const int32_t low_byte = (int32_t)(exit_code % 256);
    return low_byte == 0 && exit_code != 0 ? 1 : low_byte;
}

os_code_pages os_current_code_pages(void)
{
    return (os_code_pages){0};
}

bool os_local_time(int64_t wall_ms, struct tm *local)
{
    const time_t seconds = wall_ms / 1000;
    return localtime_r(&seconds, local) != NULL;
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

    const char *home = os_env("HOME");
    if (!home) {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : NULL;
    }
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

bool os_is_windows(void)
{
    return false;
}

static slice pretty_name(slice release)
{
    while (release.size) {
        slice line = slice_split(&release, '\n');
        if (slice_take(&line, "PRETTY_NAME=")) {
            slice_take(&line, "\"");
            return slice_split(&line, '"');
        }
    }
    return slice_of("Linux");
}

void os_describe(variables *about)
{
    enum { RELEASE_LIMIT = 64 * 1024 };
    buf release = {0};
    buf name = {0};
    struct utsname kernel;
    char libc[64] = "";

    os_read_file("/etc/os-release", RELEASE_LIMIT, &release, NULL);
    buf_add(&name, pretty_name(buf_slice(&release)));
    if (uname(&kernel) == 0) {
        buf_printf(&name, " (%s)", kernel.machine);
        variables_set(about, slice_of("machine"), slice_of(kernel.machine));
    }
    variables_set(about, slice_of("OS"), buf_slice(&name));

    if (confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc) > 0) {
        variables_set(about, slice_of("Libc"), slice_of(libc));
    }
    buf_free(&name);
    buf_free(&release);
}

uint32_t os_windows_build(void)
{
    return 0;
}
