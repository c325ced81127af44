/* Unpacks the tap, which is compiled into the program, and tries it. */
#include "core/platform/windows/win32.h"

#include "core/base/embedded.h"
#include "core/base/path.h"
#include "core/tap/windows/handover.h"

/* Security software may end or hold a process that a library is loaded into. That must not be ninja. */
static bool passes_trial(const char *library)
{
    enum { TIMEOUT_MS = 10000 };
    const HANDLE none[3] = {NULL, NULL, NULL};
    win32_command command = win32_command_own(TRIAL_COMMAND, NULL);
    wchar_t *wide = win32_widen(library);
    PROCESS_INFORMATION child = {0};
    DWORD status = 0;
    if (win32_start(&command, CREATE_SUSPENDED | DETACHED_PROCESS, none, &child)) {
        inject_tap(&child, &(tap_context){.library = wide});
        ResumeThread(child.hThread);
        if (WaitForSingleObject(child.hProcess, TIMEOUT_MS) == WAIT_TIMEOUT) {
            TerminateProcess(child.hProcess, 1);
        }
        GetExitCodeProcess(child.hProcess, &status);
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    free(wide);
    win32_command_free(&command);
    return status == TAP_TRIAL_STATUS;
}

char *os_tap_install(const char *run_dir, buf *error)
{
    char *library = path_join(run_dir, "buildsitter-tap.dll");
    if (os_write_file(library, embedded_tap[0].content, NULL) && passes_trial(library)) {
        return library;
    }
    buf_puts(error, "the tap did not load in a test; security software may be blocking it");
    os_tap_remove(library, run_dir);
    return NULL;
}

/* It stays behind while a daemon has it loaded. */
void os_tap_remove(char *library, const char *run_dir)
{
    (void)run_dir;
    os_remove(library);
    free(library);
}
