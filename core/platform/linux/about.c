/* What system this is. */
#include "core/platform/platform.h"

#include <sys/utsname.h>
#include <unistd.h>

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
