/* Looking at many files, and keeping the cost of that down. No file is opened, since any handle is in the way
 * of a program that replaces that file. */
#include "core/platform/native.h"
#include "core/platform/windows/win32.h"

#include "core/tap/windows/text.h"

#include <malloc.h>
#include <string.h>
#include <winternl.h>

/* It is read whole at the start, so that it does not stay open. */
struct os_folder {
    buf names; /* each ends in NUL */
    VEC(os_entry) entries;
    size_t taken;
    size_t name_at;
    bool is_whole;
};

/* FILE_NETWORK_OPEN_INFORMATION, which the SDK has only for drivers. */
typedef struct {
    LARGE_INTEGER created;
    LARGE_INTEGER accessed;
    LARGE_INTEGER written;
    LARGE_INTEGER changed;
    LARGE_INTEGER allocated;
    LARGE_INTEGER size;
    ULONG attributes;
} file_facts;

typedef NTSTATUS(WINAPI *facts_query)(OBJECT_ATTRIBUTES *name, file_facts *facts);

static int64_t unix_ns(LARGE_INTEGER time)
{
    return (int64_t)(((uint64_t)time.QuadPart - UINT64_C(116444736000000000)) * 100);
}

/* A junction counts as a folder, as it does for git. */
static os_entry entry_of(DWORD attributes, DWORD tag, LARGE_INTEGER size, LARGE_INTEGER written,
                         LARGE_INTEGER changed)
{
    const bool is_link = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) && tag == IO_REPARSE_TAG_SYMLINK;
    const os_kind kind = is_link                                 ? OS_LINK
                         : attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER
                                                                 : OS_PLAIN_FILE;
    /* FAT keeps no time of change. */
    return (os_entry){kind, false, (uint64_t)size.QuadPart, unix_ns(written),
                      unix_ns(changed.QuadPart ? changed : written)};
}

static HANDLE open_for(const char *path, DWORD access, DWORD flags)
{
    wchar_t *wide = win32_path(path);
    HANDLE handle = CreateFileW(wide, access, WIN32_SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    const DWORD reason = GetLastError();
    free(wide);
    SetLastError(reason);
    return handle;
}

/* The call beneath GetFileAttributesEx, which drops the time of change. Returns a Windows error. */
static DWORD query(const char *path, file_facts *facts)
{
    static const wchar_t system_prefix[] = {L'\\', L'?', L'?', L'\\'};
    const facts_query ask = (facts_query)tap_function(L"ntdll.dll", "NtQueryFullAttributesFile");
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
        reason = RtlNtStatusToDosError(ask(&name, facts));
    }
    tap_free(full);
    free(wide);
    return reason;
}

/* OS_SPECIAL for what only a handle can describe, such as a link or a device. */
static os_entry look_unopened(const char *path)
{
    file_facts facts = {0};
    const DWORD reason = query(path, &facts);
    if (reason == ERROR_FILE_NOT_FOUND || reason == ERROR_PATH_NOT_FOUND) {
        return (os_entry){.kind = OS_ABSENT};
    }
    if (reason != ERROR_SUCCESS || (facts.attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return (os_entry){.kind = OS_SPECIAL};
    }
    return entry_of(facts.attributes, 0, facts.size, facts.written, facts.changed);
}

native_answer native_stat(const char *path, os_file_info *info)
{
    const os_entry entry = look_unopened(path);
    if (entry.kind == OS_SPECIAL) {
        return NATIVE_ASK_LIBUV;
    }
    if (entry.kind == OS_ABSENT) {
        return NATIVE_ABSENT;
    }
    *info = (os_file_info){.size = entry.size, .mtime_ns = entry.mtime_ns, .is_dir = entry.kind == OS_FOLDER};
    return NATIVE_FOUND;
}

static os_entry look_opened(const char *path)
{
    HANDLE handle = open_for(path, FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT);
    if (handle == INVALID_HANDLE_VALUE) {
        const DWORD reason = GetLastError();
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

static void add_batch(os_folder *folder, const char *batch)
{
    for (const char *at = batch; at;) {
        const FILE_ID_BOTH_DIR_INFO *found = (const void *)at;
        const size_t start = folder->names.size;
        win32_add_utf8(&folder->names, found->FileName, found->FileNameLength / sizeof(wchar_t));
        const slice name = slice_from(buf_slice(&folder->names), start);
        if (slice_is(name, ".") || slice_is(name, "..")) {
            buf_set_size(&folder->names, start);
        } else {
            buf_putc(&folder->names, '\0');
            /* A reparse point has its tag in place of this size. */
            VEC_PUSH(&folder->entries, entry_of(found->FileAttributes, found->EaSize, found->EndOfFile,
                                                found->LastWriteTime, found->ChangeTime));
        }
        at = found->NextEntryOffset ? at + found->NextEntryOffset : NULL;
    }
}

static os_folder *read_folder(HANDLE handle)
{
    LONGLONG batch[2048];
    os_folder *folder = mem_alloc(1, sizeof *folder);
    while (GetFileInformationByHandleEx(handle, FileIdBothDirectoryInfo, batch, sizeof batch)) {
        add_batch(folder, (const char *)batch);
    }
    folder->is_whole = GetLastError() == ERROR_NO_MORE_FILES || GetLastError() == ERROR_FILE_NOT_FOUND;
    return folder;
}

os_folder *os_folder_open(const char *path)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    HANDLE handle = open_for(path, FILE_LIST_DIRECTORY, 0);
    os_folder *folder = handle == INVALID_HANDLE_VALUE ? NULL : read_folder(handle);
    win32_close(handle);
    os_lease_release(&lease);
    return folder;
}

const char *os_folder_next(os_folder *folder)
{
    if (folder->taken == folder->entries.count) {
        return NULL;
    }
    const char *name = folder->names.data + folder->name_at;
    folder->name_at += strlen(name) + 1;
    folder->taken++;
    return name;
}

bool os_folder_at_folder(os_folder *folder)
{
    return os_folder_entry(folder).kind == OS_FOLDER;
}

os_entry os_folder_entry(os_folder *folder)
{
    return folder->entries.items[folder->taken - 1];
}

bool os_folder_close(os_folder *folder)
{
    const bool whole = folder->is_whole;
    buf_free(&folder->names);
    VEC_FREE(&folder->entries);
    free(folder);
    return whole;
}

static int64_t microseconds(FILETIME time)
{
    return (int64_t)(((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10);
}

int64_t os_thread_cpu_us(void)
{
    FILETIME times[4] = {0};
    GetThreadTimes(GetCurrentThread(), &times[0], &times[1], &times[2], &times[3]);
    return microseconds(times[2]) + microseconds(times[3]);
}

void os_trim_memory(void)
{
    _heapmin();
}
