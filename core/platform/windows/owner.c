#include "core/platform/owner.h"

#include "core/platform/windows/win32.h"

#include <aclapi.h>

static bool is_current_user(PSID owner)
{
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token = NULL;
    DWORD size = 0;
    const bool is_known = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                          GetTokenInformation(token, TokenUser, &user, sizeof user, &size);
    win32_close(token);
    return is_known && EqualSid(owner, user.token.User.Sid);
}

static bool is_own_group(PSID owner)
{
    BOOL is_member = FALSE;
    return IsWellKnownSid(owner, WinBuiltinAdministratorsSid) &&
           CheckTokenMembership(NULL, owner, &is_member) && is_member;
}

bool os_has_other_owner(const char *path)
{
    wchar_t *wide = win32_path(path);
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    const DWORD result = GetNamedSecurityInfoW(wide, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL,
                                               NULL, NULL, &descriptor);
    const bool is_own = result == ERROR_SUCCESS && owner && (is_current_user(owner) || is_own_group(owner));
    LocalFree(descriptor);
    free(wide);
    return !is_own && result != ERROR_FILE_NOT_FOUND && result != ERROR_PATH_NOT_FOUND;
}
