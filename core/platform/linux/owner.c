#include "core/platform/owner.h"

#include "core/platform/platform.h"

#include <sys/stat.h>
#include <unistd.h>

bool os_has_other_owner(const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0 || info.st_uid == geteuid()) {
        return false;
    }

    slice sudo_uid = slice_of(os_env("SUDO_UID"));
    int64_t caller = 0;
    const bool is_sudo = geteuid() == 0 && slice_take_number(&sudo_uid, &caller) && sudo_uid.size == 0;
    return !is_sudo || info.st_uid != caller;
}
