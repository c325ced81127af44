/* What system this is. */
#include "core/platform/windows/win32.h"

#include "core/tap/windows/text.h"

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

/* GetVersionEx tells a program without a manifest that all is Windows 8. */
uint32_t os_windows_build(void)
{
    typedef LONG(WINAPI * version_getter)(OSVERSIONINFOW *);
    const version_getter get = (version_getter)tap_function(L"ntdll.dll", "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    return get && get(&version) == 0 ? version.dwBuildNumber : 0;
}

bool win32_is_wine(void)
{
    return tap_function(L"ntdll.dll", "wine_get_version") != NULL;
}
