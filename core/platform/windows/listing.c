/* Looking at many files, and keeping the cost of that down. A listing holds each file's size and times, so
 * no file is opened. */
#include "core/platform/windows/win32.h"

#include <malloc.h>

struct os_folder {
    HANDLE handle;
    const FILE_ID_BOTH_DIR_INFO *current;
    buf name;
    bool broke_off;
    LONGLONG batch[2048];
};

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
    HANDLE handle = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    const DWORD reason = GetLastError();
    free(wide);
    SetLastError(reason);
    return handle;
}

os_entry os_look(const char *path)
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

os_folder *os_folder_open(const char *path)
{
    HANDLE handle = open_for(path, FILE_LIST_DIRECTORY, 0);
    if (handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    os_folder *folder = mem_alloc(1, sizeof *folder);
    folder->handle = handle;
    return folder;
}

static bool advance(os_folder *folder)
{
    if (folder->current && folder->current->NextEntryOffset) {
        folder->current = (const void *)((const char *)folder->current + folder->current->NextEntryOffset);
        return true;
    }
    if (!GetFileInformationByHandleEx(folder->handle, FileIdBothDirectoryInfo, folder->batch,
                                      sizeof folder->batch)) {
        folder->broke_off = GetLastError() != ERROR_NO_MORE_FILES && GetLastError() != ERROR_FILE_NOT_FOUND;
        return false;
    }
    folder->current = (const void *)folder->batch;
    return true;
}

const char *os_folder_next(os_folder *folder)
{
    while (advance(folder)) {
        buf_clear(&folder->name);
        win32_add_utf8(&folder->name, folder->current->FileName,
                       folder->current->FileNameLength / sizeof(wchar_t));
        if (!slice_is(buf_slice(&folder->name), ".") && !slice_is(buf_slice(&folder->name), "..")) {
            return buf_text(&folder->name);
        }
    }
    return NULL;
}

bool os_folder_at_folder(os_folder *folder)
{
    return os_folder_entry(folder).kind == OS_FOLDER;
}

os_entry os_folder_entry(os_folder *folder)
{
    const FILE_ID_BOTH_DIR_INFO *found = folder->current;
    /* A reparse point has its tag in place of this size. */
    return entry_of(found->FileAttributes, found->EaSize, found->EndOfFile, found->LastWriteTime,
                    found->ChangeTime);
}

bool os_folder_close(os_folder *folder)
{
    const bool whole = !folder->broke_off;
    CloseHandle(folder->handle);
    buf_free(&folder->name);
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
