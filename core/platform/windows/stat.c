/* Looks at a file, if possible without opening it: a handle hinders a program that replaces the file. */
#include "core/platform/native.h"
#include "core/platform/windows/win32.h"

#include "core/tap/windows/text.h"

#include <string.h>
#include <winternl.h>

/* FILE_NETWORK_OPEN_INFORMATION, which the SDK has only for drivers. */
typedef struct {
    LARGE_INTEGER created;
    LARGE_INTEGER accessed;
    LARGE_INTEGER written;
    LARGE_INTEGER changed;
    LARGE_INTEGER allocated;
    LARGE_INTEGER size;
    ULONG attributes;
} open_information;

typedef NTSTATUS(WINAPI *information_query)(OBJECT_ATTRIBUTES *name, open_information *found);

static int64_t unix_ns(LARGE_INTEGER time)
{
    return (int64_t)(((uint64_t)time.QuadPart - UINT64_C(116444736000000000)) * 100);
}

/* A junction counts as a folder, as it does for git. */
static os_entry entry_of(DWORD attributes, DWORD tag, LARGE_INTEGER size, LARGE_INTEGER written,
                         LARGE_INTEGER changed)
{
    os_kind kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_PLAIN_FILE;
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && tag == IO_REPARSE_TAG_SYMLINK) {
        kind = OS_LINK;
    }

    /* FAT keeps no time of change. */
    return (os_entry){kind, false, (uint64_t)size.QuadPart, unix_ns(written),
                      unix_ns(changed.QuadPart ? changed : written)};
}

/* The call beneath GetFileAttributesEx, which drops the time of change. Returns a Windows error. */
static DWORD query(const char *path, open_information *found)
{
    static const wchar_t system_prefix[] = {L'\\', L'?', L'?', L'\\'};
    const information_query ask = (information_query)tap_function(L"ntdll.dll", "NtQueryFullAttributesFile");
    wchar_t *wide = win32_widen(path);
    wchar_t *full = tap_long_path(wide, NULL);

    DWORD reason = ERROR_NOT_SUPPORTED;
    const bool is_device = full && full[2] == L'.';
    if (ask && full && !is_device && wcslen(full) < SHRT_MAX) {
        UNICODE_STRING text;
        OBJECT_ATTRIBUTES name;
        memcpy(full, system_prefix, sizeof system_prefix);
        RtlInitUnicodeString(&text, full);
        InitializeObjectAttributes(&name, &text, OBJ_CASE_INSENSITIVE, NULL, NULL);
        reason = RtlNtStatusToDosError(ask(&name, found));
    }
    tap_free(full);
    free(wide);
    return reason;
}

/* OS_SPECIAL for what only a handle can describe, such as a link or a device. */
static os_entry look_unopened(const char *path)
{
    open_information found = {0};
    const DWORD reason = query(path, &found);
    if (reason == ERROR_FILE_NOT_FOUND || reason == ERROR_PATH_NOT_FOUND) {
        return (os_entry){.kind = OS_ABSENT};
    }
    if (reason != ERROR_SUCCESS || (found.attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return (os_entry){.kind = OS_SPECIAL};
    }
    return entry_of(found.attributes, 0, found.size, found.written, found.changed);
}

bool os_stat(const char *path, os_file_info *info)
{
    const os_entry entry = is_windows_pipe(path) ? (os_entry){.kind = OS_SPECIAL} : look_unopened(path);
    if (entry.kind == OS_SPECIAL) {
        return os_identify(path, info);
    }
    if (entry.kind != OS_ABSENT) {
        *info = (os_file_info){entry.size, entry.mtime_ns, .is_dir = entry.kind == OS_FOLDER};
    }
    return entry.kind != OS_ABSENT;
}

static os_entry look_opened(const char *path)
{
    wchar_t *wide = win32_path(path);
    HANDLE handle = CreateFileW(wide, FILE_READ_ATTRIBUTES, WIN32_SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    const DWORD reason = GetLastError();
    free(wide);
    if (handle == INVALID_HANDLE_VALUE) {
        const bool absent =
            reason == ERROR_FILE_NOT_FOUND || reason == ERROR_PATH_NOT_FOUND || reason == ERROR_INVALID_NAME;
        return (os_entry){.kind = absent ? OS_ABSENT : OS_UNREADABLE};
    }

    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO standard;
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    os_entry entry = {.kind = OS_UNREADABLE};
    if (GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof basic) &&
        GetFileInformationByHandleEx(handle, FileStandardInfo, &standard, sizeof standard)) {
        if (basic.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
            GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag);
        }
        entry = entry_of(basic.FileAttributes, tag.ReparseTag, standard.EndOfFile, basic.LastWriteTime,
                         basic.ChangeTime);
    }
    CloseHandle(handle);
    return entry;
}

os_entry os_look(const char *path)
{
    const os_entry entry = look_unopened(path);
    return entry.kind == OS_SPECIAL ? look_opened(path) : entry;
}
