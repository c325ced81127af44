#include "core/tap/windows/text.h"

#include <string.h>

enum { LONGEST_PATH = 32768 };

void *tap_alloc(size_t size)
{
    return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
}

void tap_free(void *memory)
{
    if (memory) {
        HeapFree(GetProcessHeap(), 0, memory);
    }
}

any_function tap_function(const wchar_t *module, const char *name)
{
    HMODULE handle = GetModuleHandleW(module);
    return handle ? (any_function)GetProcAddress(handle, name) : NULL;
}

char *tap_utf8(const wchar_t *text)
{
    const int size = text ? WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL) : 0;
    char *result = size > 0 ? tap_alloc((size_t)size) : NULL;
    if (result) {
        WideCharToMultiByte(CP_UTF8, 0, text, -1, result, size, NULL, NULL);
    }
    return result;
}

wchar_t *tap_widen(const char *text)
{
    const int count = text ? MultiByteToWideChar(CP_ACP, 0, text, -1, NULL, 0) : 0;
    wchar_t *result = count > 0 ? tap_alloc((size_t)count * sizeof *result) : NULL;
    if (result) {
        MultiByteToWideChar(CP_ACP, 0, text, -1, result, count);
    }
    return result;
}

char *tap_lower(char *text)
{
    for (char *at = text; at && *at; at++) {
        if (*at >= 'A' && *at <= 'Z') {
            *at = (char)(*at - 'A' + 'a');
        }
    }
    return text;
}

/* Splitting only ever shortens the text, so it is done in place. */
typedef struct {
    const char *from;
    char *to;
    bool quoted;
} splitter;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Backslashes escape only where a quote follows them. */
static void take_backslashes(splitter *s)
{
    size_t count = 0;
    for (; *s->from == '\\'; s->from++) {
        count++;
    }

    const bool escapes = *s->from == '"';
    const size_t kept = escapes ? count / 2 : count;
    memset(s->to, '\\', kept);
    s->to += kept;
    if (escapes && count % 2) {
        *s->to++ = *s->from++;
    }
}

/* In the program's name nothing escapes. */
static void take_argument(splitter *s, bool is_program)
{
    while (*s->from && (s->quoted || !is_blank(*s->from))) {
        if (*s->from == '\\' && !is_program) {
            take_backslashes(s);
        } else if (*s->from != '"') {
            *s->to++ = *s->from++;
        } else if (s->quoted && s->from[1] == '"' && !is_program) {
            *s->to++ = '"';
            s->from += 2;
        } else {
            s->quoted = !s->quoted;
            s->from++;
        }
    }
    while (is_blank(*s->from)) {
        s->from++;
    }
}

char *tap_arguments(const wchar_t *command, size_t *size)
{
    char *text = tap_utf8(command);
    splitter s = {text, text, false};
    for (bool more = text != NULL; more;) {
        take_argument(&s, s.to == text);
        more = *s.from != '\0';
        *s.to++ = '\0';
        *size = (size_t)(s.to - text);
    }
    return text;
}

const char **tap_argv(const wchar_t *command)
{
    size_t size = 0;
    char *arguments = tap_arguments(command, &size);
    const char **argv = arguments ? tap_alloc((size + 1) * sizeof *argv + size) : NULL;
    const char *copy = argv ? memcpy(argv + size + 1, arguments, size) : NULL;
    for (size_t at = 0, count = 0; copy && at < size; at += strlen(copy + at) + 1) {
        argv[count++] = copy + at;
    }
    tap_free(arguments);
    return argv;
}

char *tap_dir_and_arguments(const wchar_t *dir, const wchar_t *command, size_t *size)
{
    size_t arguments_size = 0;
    char *arguments = tap_arguments(command, &arguments_size);
    wchar_t *full = tap_full_path(dir);
    char *folder = tap_utf8(full);

    const size_t folder_size = slice_of(folder).size + 1;
    *size = folder_size + arguments_size;
    char *text = folder && arguments ? tap_alloc(*size) : NULL;
    if (text) {
        memcpy(text, folder, folder_size);
        memcpy(text + folder_size, arguments, arguments_size);
    }

    tap_free(folder);
    tap_free(full);
    tap_free(arguments);
    return text;
}

wchar_t *tap_image_path(HANDLE process)
{
    DWORD count = LONGEST_PATH - 1;
    wchar_t *path = tap_alloc(LONGEST_PATH * sizeof *path);
    if (path && QueryFullProcessImageNameW(process, 0, path, &count)) {
        return path;
    }
    tap_free(path);
    return NULL;
}

char *tap_program(HANDLE process)
{
    wchar_t *image = tap_image_path(process);
    char *name = tap_lower(tap_utf8(image));
    tap_free(image);
    return name;
}

static wchar_t *joined(const wchar_t *first, const wchar_t *second, const wchar_t *third)
{
    wchar_t *text = tap_alloc((wcslen(first) + wcslen(second) + wcslen(third) + 1) * sizeof *text);
    return text ? wcscat(wcscat(wcscat(text, first), second), third) : NULL;
}

wchar_t *tap_full_path(const wchar_t *path)
{
    const DWORD count = path ? GetFullPathNameW(path, 0, NULL, NULL) : 0;
    wchar_t *full = count ? tap_alloc(count * sizeof *full) : NULL;
    if (full && GetFullPathNameW(path, count, full, NULL) && full[0]) {
        return full;
    }
    tap_free(full);
    return NULL;
}

static wchar_t *with_long_prefix(const wchar_t *full)
{
    if (full[0] != L'\\' || full[1] != L'\\') {
        return joined(L"\\\\?\\", full, L"");
    }
    const bool has_prefix = (full[2] == L'?' || full[2] == L'.') && full[3] == L'\\';
    return has_prefix ? joined(full, L"", L"") : joined(L"\\\\?\\UNC", full + 1, L"");
}

wchar_t *tap_long_path(const wchar_t *path, const wchar_t *name)
{
    wchar_t *whole = path && name ? joined(path, L"\\", name) : NULL;
    wchar_t *full = tap_full_path(name ? whole : path);
    wchar_t *result = full ? with_long_prefix(full) : NULL;
    tap_free(full);
    tap_free(whole);
    return result;
}

HANDLE tap_open(const wchar_t *path, const char *name, DWORD access, DWORD disposition, DWORD flags)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    wchar_t *wide = tap_widen(name);
    wchar_t *full = wide || !name ? tap_long_path(path, wide) : NULL;
    HANDLE file = full ? CreateFileW(full, access, sharing, NULL, disposition, flags, NULL) : NULL;
    tap_free(full);
    tap_free(wide);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

bool tap_judge(bool (*test)(slice program, const char *const *argv), HANDLE process, const wchar_t *command)
{
    char *name = tap_program(process);
    const char **argv = name ? tap_argv(command) : NULL;
    const bool result = argv && test(slice_of(name), argv);
    tap_free(argv);
    tap_free(name);
    return result;
}
