/* What system this is. */
#include "core/platform/platform.h"

#include <uv.h>

void os_describe(variables *about)
{
    uv_utsname_t system;
    buf name = {0};
    if (uv_os_uname(&system) == 0) {
        buf_printf(&name, "%s (%s)", system.version[0] ? system.version : "Windows", system.release);
        variables_set(about, slice_of("machine"), slice_of(system.machine));
    }
    variables_set(about, slice_of("OS"), name.size ? buf_slice(&name) : slice_of("Windows"));
    buf_free(&name);
}
