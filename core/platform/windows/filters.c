/* Finds the processes of a build whose stdin is a pipe, as that of `tee` is. To ask such a pipe what it holds
 * would block while its owner reads it, so nothing more is known. */
#include "core/platform/windows/build.h"

os_filters os_build_filters(const os_build *build)
{
    os_filters found = {0};
    os_process_list processes = {0};
    os_process_tree(os_own_pid(), &processes);
    for (size_t i = 0; i < processes.count && !found.exist; i++) {
        const bool is_standby = processes.items[i].pid == GetProcessId(build->standby);
        HANDLE input = is_standby ? NULL : win32_stdin_of(processes.items[i].pid);
        found.exist = input && GetFileType(input) == FILE_TYPE_PIPE &&
                      !win32_is_same_object(input, GetStdHandle(STD_INPUT_HANDLE));
        win32_close(input);
    }
    VEC_FREE(&processes);
    return found;
}
