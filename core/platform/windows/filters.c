/* Finds the processes of a build whose stdin is a pipe, as that of `tee` is. To ask such a pipe what it holds
 * would block while its owner reads it, so nothing more is known. */
#include "core/platform/windows/build.h"

#include <winternl.h>

/* A copy of the process's stdin, or NULL. */
static HANDLE input_of(os_pid pid)
{
    /* The headers leave this field of the start-up parameters unnamed. */
    enum { STANDARD_INPUT = 0x20 };
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_DUP_HANDLE,
                                 FALSE, (DWORD)pid);
    PROCESS_BASIC_INFORMATION basics;
    const char *parameters = NULL;
    HANDLE theirs = NULL;
    HANDLE ours = NULL;
    if (process &&
        NtQueryInformationProcess(process, ProcessBasicInformation, &basics, sizeof basics, NULL) >= 0 &&
        ReadProcessMemory(process, &basics.PebBaseAddress->ProcessParameters, &parameters, sizeof parameters,
                          NULL) &&
        ReadProcessMemory(process, parameters + STANDARD_INPUT, &theirs, sizeof theirs, NULL) && theirs) {
        DuplicateHandle(process, theirs, GetCurrentProcess(), &ours, 0, FALSE, DUPLICATE_SAME_ACCESS);
    }
    win32_close(process);
    return ours;
}

os_filters os_build_filters(const os_build *build)
{
    os_filters found = {0};
    os_process_list processes = {0};
    os_process_tree(os_own_pid(), &processes);
    for (size_t i = 0; i < processes.count && !found.exist; i++) {
        const bool is_standby = processes.items[i].pid == GetProcessId(build->standby);
        HANDLE input = is_standby ? NULL : input_of(processes.items[i].pid);
        found.exist = input && GetFileType(input) == FILE_TYPE_PIPE &&
                      !win32_is_same_object(input, GetStdHandle(STD_INPUT_HANDLE));
        win32_close(input);
    }
    VEC_FREE(&processes);
    return found;
}
