#include "core/platform/windows/win32.h"

#include "core/platform/native.h"
#include "core/platform/platform.h"

#include <aclapi.h>
#include <io.h>
#include <sddl.h>
#include <uv.h>
#include <wchar.h>

HANDLE win32_handle(os_file file)
{
    return file == OS_NO_FILE ? INVALID_HANDLE_VALUE : uv_get_osfhandle(file);
}

void win32_close(HANDLE handle)
{
    if (handle && handle != INVALID_HANDLE_VALUE) {
        CloseHandle(handle);
    }
}

HANDLE win32_open_console(const wchar_t *name)
{
    HANDLE console = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                 OPEN_EXISTING, 0, NULL);
    return console == INVALID_HANDLE_VALUE ? NULL : console;
}

/* Straight to the handle: the C runtime would turn each newline into two bytes. */
os_write_result os_write(os_file file, slice bytes)
{
    enum { PIECE = 32 * 1024 };
    while (bytes.size) {
        DWORD count = 0;
        if (!WriteFile(win32_handle(file), bytes.data, (DWORD)MIN_OF(bytes.size, PIECE), &count, NULL)) {
            const DWORD reason = GetLastError();
            const bool gone =
                reason == ERROR_BROKEN_PIPE || reason == ERROR_NO_DATA || reason == ERROR_PIPE_NOT_CONNECTED;
            return gone ? OS_NO_READER : OS_WRITE_FAILED;
        }
        bytes = slice_from(bytes, count);
    }
    return OS_WRITTEN;
}

os_write_result os_print(os_file file, slice text)
{
    DWORD count = 0;
    if (!GetConsoleMode(win32_handle(file), &count)) {
        return os_write(file, text);
    }

    char *copy = slice_copy(text);
    wchar_t *wide = win32_widen(copy);
    const bool written =
        !wide[0] || WriteConsoleW(win32_handle(file), wide, (DWORD)wcslen(wide), &count, NULL);
    free(wide);
    free(copy);
    return written ? OS_WRITTEN : OS_WRITE_FAILED;
}

/* A lock prevents reading, so it is on a byte that no file has. The byte after it is for a second holder. */
enum { LOCKED_PLACE = 0x7fffffff, LOCK_SHARED = 0 };

static bool try_lock(os_file file, DWORD flags, DWORD first, DWORD count)
{
    OVERLAPPED place = {0};
    place.Offset = first;
    place.OffsetHigh = LOCKED_PLACE;
    return LockFileEx(win32_handle(file), flags | LOCKFILE_FAIL_IMMEDIATELY, 0, count, 0, &place);
}

static void await_lock(os_file file, DWORD byte)
{
    while (!try_lock(file, LOCKFILE_EXCLUSIVE_LOCK, byte, 1) && GetLastError() == ERROR_LOCK_VIOLATION) {
        Sleep(1);
    }
}

void win32_lock_too(os_file file)
{
    await_lock(file, 1);
}

void os_lock(os_file file)
{
    await_lock(file, 0);
}

bool os_try_lock(os_file file)
{
    return try_lock(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1);
}

void os_share_lock(os_file file)
{
    for (int i = 0;
         i < OS_SHARE_TRIES && !try_lock(file, LOCK_SHARED, 0, 1) && GetLastError() == ERROR_LOCK_VIOLATION;
         i++) {
        os_sleep_ms(1);
    }
}

bool os_is_locked(os_file file)
{
    if (!try_lock(file, LOCK_SHARED, 0, 2)) {
        return GetLastError() == ERROR_LOCK_VIOLATION;
    }
    UnlockFile(win32_handle(file), 0, LOCKED_PLACE, 2, 0);
    return false;
}

typedef union {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user_room;

/* NULL if it is not known. */
static PSID current_user(user_room *room)
{
    HANDLE token = NULL;
    DWORD size = 0;
    const bool is_known = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                          GetTokenInformation(token, TokenUser, room, sizeof *room, &size);
    win32_close(token);
    return is_known ? room->token.User.Sid : NULL;
}

/* Full control for the user and the system, passed on to all that the folder will hold. */
static PSECURITY_DESCRIPTOR private_descriptor(void)
{
    user_room room;
    PSID user = current_user(&room);
    char *sid = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    if (user && ConvertSidToStringSidA(user, &sid)) {
        buf rules = {0};
        buf_printf(&rules, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", sid);
        ConvertStringSecurityDescriptorToSecurityDescriptorA(rules.data, SDDL_REVISION_1, &descriptor, NULL);
        buf_free(&rules);
    }
    LocalFree(sid);
    return descriptor;
}

int native_make_dir(const char *path)
{
    wchar_t *wide = win32_path(path);
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, private_descriptor(), FALSE};
    const int result = CreateDirectoryW(wide, &attributes) ? 0 : uv_translate_sys_error((int)GetLastError());
    LocalFree(attributes.lpSecurityDescriptor);
    free(wide);
    return result;
}

static bool is_ours(PSID owner)
{
    user_room room;
    PSID user = current_user(&room);
    BOOL is_member = FALSE;
    return (user && EqualSid(owner, user)) || (IsWellKnownSid(owner, WinBuiltinAdministratorsSid) &&
                                               CheckTokenMembership(NULL, owner, &is_member) && is_member);
}

bool os_has_other_owner(const char *path)
{
    wchar_t *wide = win32_path(path);
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    const DWORD result = GetNamedSecurityInfoW(wide, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL,
                                               NULL, NULL, &descriptor);
    const bool is_own = result == ERROR_SUCCESS && owner && is_ours(owner);
    LocalFree(descriptor);
    free(wide);
    return !is_own && result != ERROR_FILE_NOT_FOUND && result != ERROR_PATH_NOT_FOUND;
}

/* Windows reports a write to an open file only when it flushes its cache. */
bool os_changes_await(os_changes *changes, os_file input, int32_t timeout_ms, int32_t gather_ms)
{
    (void)changes, (void)input, (void)timeout_ms, (void)gather_ms;
    return false;
}

void os_changes_close(os_changes *changes)
{
    (void)changes;
}

void os_await_unlocked(os_file file)
{
    while (os_is_locked(file)) {
        os_sleep_ms(100);
    }
}
