/* The process's arguments, environment, folders and clock. */
#include "core/platform/windows/win32.h"

#include "core/base/path.h"

#include <string.h>
#include <time.h>
#include <wchar.h>

/* What is handed out here lasts as long as the process, as the C runtime's own copies do. */
static buf arguments;
static VEC(const char *) words;
static VEC(char *) entries; /* "NAME=value" */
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

static const char *cached_env(const char *name)
{
    for (size_t i = 0; i < entries.count; i++) {
        slice value = slice_of(entries.items[i]);
        if (slice_is(slice_split(&value, '='), name)) {
            return value.size ? value.data : NULL;
        }
    }

    wchar_t *wide_name = win32_widen(name);
    const DWORD room = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = mem_alloc(room + 1, sizeof *value);
    GetEnvironmentVariableW(wide_name, value, room);

    buf entry = {0};
    buf_printf(&entry, "%s=", name);
    win32_add_utf8(&entry, value, wcslen(value));
    VEC_PUSH(&entries, buf_release(&entry));
    free(value);
    free(wide_name);
    return cached_env(name);
}

const char *os_env(const char *name)
{
    /* The inspector's threads all ask. */
    static SRWLOCK lock = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&lock);
    const char *value = cached_env(name);
    ReleaseSRWLockExclusive(&lock);
    return value;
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
