/* The process's arguments, environment, folders and clock, and what system this is. */
#include "core/platform/windows/win32.h"

#include "core/base/path.h"
#include "core/tap/windows/text.h"

#include <uv.h>
#include <wchar.h>

/* What is handed out here lasts as long as the process, as the C runtime's own copies do. */
static buf arguments;
static VEC(const char *) words;
static UINT inherited_error_mode;

UINT win32_inherited_error_mode(void)
{
    return inherited_error_mode;
}

const char *const *os_start(char **argv)
{
    (void)argv;
    inherited_error_mode = GetErrorMode();
    win32_add_arguments(&arguments, GetCommandLineW());
    for (slice rest = buf_slice(&arguments); rest.size;) {
        VEC_PUSH(&words, slice_split(&rest, '\0').data);
    }
    VEC_PUSH(&words, NULL);

    const slice command = slice_of(words.items[0] ? words.items[1] : NULL);
    if (slice_is(command, DRAIN_COMMAND)) {
        win32_drain();
    }
    if (slice_is(command, DRAIN_COMMAND) || slice_is(command, TRIAL_COMMAND)) {
        ExitProcess(0);
    }
    return words.items;
}

static const wchar_t *skip_word(const wchar_t *line, bool is_program)
{
    size_t backslashes = 0;
    for (bool quoted = false; *line && (quoted || (*line != ' ' && *line != '\t')); line++) {
        quoted ^= *line == '"' && (is_program || backslashes % 2 == 0);
        backslashes = *line == '\\' ? backslashes + 1 : 0;
    }
    return line + wcsspn(line, L" \t");
}

char *os_command_line(const char *const *tail)
{
    const wchar_t *line = GetCommandLineW();
    for (const char *const *word = words.items; *word && word != tail; word++) {
        line = skip_word(line, word == words.items);
    }
    buf text = {0};
    win32_add_utf8(&text, line, wcslen(line));
    return buf_release(&text);
}

int32_t os_exit_status(int64_t exit_code)
{
    return (int32_t)(uint32_t)exit_code;
}

const char *os_env(const char *name)
{
    enum { LONGEST_VALUE = 3 * 32768 };
    static variables cache;
    static SRWLOCK lock = SRWLOCK_INIT; /* the inspector's threads all ask */

    AcquireSRWLockExclusive(&lock);
    if (!variables_get(&cache, name)) {
        size_t size = LONGEST_VALUE;
        char *room = mem_alloc(size, 1);
        const bool is_set = uv_os_getenv(name, room, &size) == 0;
        variables_set(&cache, slice_of(name), slice_of(is_set ? room : ""));
        free(room);
    }
    const char *value = variables_get(&cache, name);
    ReleaseSRWLockExclusive(&lock);
    return value[0] ? value : NULL;
}

char *os_state_dir(void)
{
    return os_env("LOCALAPPDATA") ? path_join(os_env("LOCALAPPDATA"), "buildsitter") : NULL;
}

char *os_config_dir(void)
{
    return os_env("APPDATA") ? path_join(os_env("APPDATA"), "buildsitter") : NULL;
}

bool os_local_time(int64_t wall_ms, struct tm *local)
{
    const time_t seconds = wall_ms / 1000;
    return localtime_s(local, &seconds) == 0;
}

bool os_is_windows(void)
{
    return true;
}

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
