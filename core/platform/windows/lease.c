/* A lease is an oplock that caches the handle. Windows holds up whoever would delete, rename or replace that
 * file, or open it without sharing, until the lease's handle is closed. Without one, they would fail. */
#include "core/platform/windows/win32.h"

#include <winioctl.h>

struct os_lease {
    os_lease *earlier;
    HANDLE file;
    /* The system may write to these until the request has ended. */
    OVERLAPPED request;
    REQUEST_OPLOCK_OUTPUT_BUFFER notice;
};

/* The request stays pending for as long as the lease is held. */
static bool request(os_lease *lease)
{
    REQUEST_OPLOCK_INPUT_BUFFER wanted = {
        .StructureVersion = REQUEST_OPLOCK_CURRENT_VERSION,
        .StructureLength = sizeof wanted,
        .RequestedOplockLevel = OPLOCK_LEVEL_CACHE_READ | OPLOCK_LEVEL_CACHE_HANDLE,
        .Flags = REQUEST_OPLOCK_INPUT_FLAG_REQUEST,
    };
    return !DeviceIoControl(lease->file, FSCTL_REQUEST_OPLOCK, &wanted, sizeof wanted, &lease->notice,
                            sizeof lease->notice, NULL, &lease->request) &&
           GetLastError() == ERROR_IO_PENDING;
}

void os_lease_take(os_lease **leases, const char *path)
{
    os_file_info info;
    if (!os_stat(path, &info) || info.is_stream) {
        return;
    }

    /* With the first flag, nobody can meet the handle between the opening and the request. */
    CREATEFILE2_EXTENDED_PARAMETERS how = {
        .dwSize = sizeof how,
        .dwFileFlags = FILE_FLAG_OPEN_REQUIRING_OPLOCK | FILE_FLAG_OVERLAPPED | FILE_FLAG_BACKUP_SEMANTICS,
    };
    wchar_t *wide = win32_path(path);
    os_lease *lease = mem_alloc(1, sizeof *lease);
    lease->request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    lease->file = CreateFile2(wide, FILE_READ_DATA, WIN32_SHARE_ALL, OPEN_EXISTING, &how);
    free(wide);

    if (lease->request.hEvent && lease->file != INVALID_HANDLE_VALUE && request(lease)) {
        lease->earlier = *leases;
        *leases = lease;
        return;
    }
    win32_close(lease->file);
    win32_close(lease->request.hEvent);
    free(lease);
}

void os_lease_release(os_lease **leases)
{
    enum { TIMEOUT_MS = 1000 };
    while (*leases) {
        os_lease *lease = *leases;
        *leases = lease->earlier;
        CloseHandle(lease->file);
        /* Closing ends the request. If a network drive is slow, it may still write here, so we leak. */
        if (WaitForSingleObject(lease->request.hEvent, TIMEOUT_MS) == WAIT_OBJECT_0) {
            CloseHandle(lease->request.hEvent);
            free(lease);
        }
    }
}
