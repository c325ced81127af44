/* The user's other programs, the clipboard, and network drives. */
#include "core/platform/windows/win32.h"

#include "core/tap/windows/handover.h"

#include <string.h>
#include <wchar.h>

/* A batch file, such as code.cmd, expands its arguments again, and no quoting survives that. */
static bool is_safe(const win32_command *command, const char *const *argv, buf *error)
{
    for (size_t i = 1; wcsncmp(command->line, L"cmd.exe /d ", 11) == 0 && argv[i]; i++) {
        if (strpbrk(argv[i], "\"%!^&|<>")) {
            buf_printf(error, "%s is a batch file, and cmd.exe would misread %s", argv[0], argv[i]);
            return false;
        }
    }
    return true;
}

int64_t os_run_in_terminal(const char *const *argv, buf *error)
{
    win32_command command;
    int64_t status = OS_NOT_STARTED;
    if (win32_command_find(&command, argv, NULL, error) == 0 && is_safe(&command, argv, error)) {
        IMAGE_NT_HEADERS64 headers; /* the subsystem is at the same place in the 32-bit ones */
        const bool has_own_window = loadable_read_headers(command.program, &headers) &&
                                    headers.OptionalHeader.Subsystem == IMAGE_SUBSYSTEM_WINDOWS_GUI;
        DWORD code = 0;
        if (win32_run(&command, !has_own_window, &code)) {
            status = code;
        } else {
            win32_start_failure(argv[0], error);
        }
    }
    win32_command_free(&command);
    return status;
}

static HGLOBAL clipboard_text(slice text)
{
    buf lines = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' && (i == 0 || text.data[i - 1] != '\r')) {
            buf_putc(&lines, '\r');
        }
        buf_putc(&lines, text.data[i]);
    }

    wchar_t *wide = win32_widen(buf_text(&lines));
    const size_t size = (wcslen(wide) + 1) * sizeof *wide;
    HGLOBAL memory = GlobalAlloc(GMEM_MOVEABLE, size);
    void *room = memory ? GlobalLock(memory) : NULL;
    if (room) {
        memcpy(room, wide, size);
        GlobalUnlock(memory);
    }
    free(wide);
    buf_free(&lines);
    return memory;
}

bool os_set_clipboard(slice text)
{
    /* Clipboard managers hold it for a moment after each change. */
    enum { TRIES = 20, RETRY_MS = 10 };
    for (int tries = 1; !OpenClipboard(NULL); tries++) {
        if (tries == TRIES) {
            return false;
        }
        Sleep(RETRY_MS);
    }

    HGLOBAL memory = clipboard_text(text);
    const bool is_set = memory && EmptyClipboard() && SetClipboardData(CF_UNICODETEXT, memory);
    if (memory && !is_set) {
        GlobalFree(memory);
    }
    CloseClipboard();
    return is_set;
}

bool os_is_remote(const char *path)
{
    if (strncmp(path, "\\\\?\\", 4) == 0 && path[4] && path[5] == ':') {
        path += 4;
    }
    const size_t slashes = strspn(path, "/\\");
    if (slashes >= 2 || (slashes == 1 && path[1] == '?')) {
        return true;
    }

    const char root[] = {path[0], ':', '\\', '\0'};
    return path[0] && path[1] == ':' && GetDriveTypeA(root) == DRIVE_REMOTE;
}
