/* The user's other programs, the clipboard, and which Windows this is. */
#include "core/platform/windows/win32.h"

#include <string.h>
#include <wchar.h>

static BOOL WINAPI leave_to_program(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static bool has_own_window(const wchar_t *program)
{
    buf path = {0};
    IMAGE_DOS_HEADER dos = {0};
    IMAGE_NT_HEADERS32 headers = {0}; /* the subsystem is at the same place in the 64-bit ones */
    win32_add_utf8(&path, program, wcslen(program));
    const os_file file = os_open(buf_text(&path), OS_READ, NULL);
    if (file != OS_NO_FILE) {
        os_read_at(file, 0, &dos, sizeof dos);
        os_read_at(file, (uint32_t)dos.e_lfanew, &headers, sizeof headers);
    }
    os_close(file);
    buf_free(&path);
    return headers.OptionalHeader.Subsystem == IMAGE_SUBSYSTEM_WINDOWS_GUI;
}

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
    const HANDLE ours[3] = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                            GetStdHandle(STD_ERROR_HANDLE)};
    win32_command command;
    PROCESS_INFORMATION child = {0};
    DWORD code = 0;
    SetConsoleCtrlHandler(leave_to_program, TRUE);
    const bool found = win32_command_find(&command, argv, NULL, error) == 0 && is_safe(&command, argv, error);
    const bool started = found && win32_start(&command, 0, ours, &child);
    if (found && !started) {
        win32_start_failure(argv[0], error);
    } else if (started && !has_own_window(command.program)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &code);
    }
    SetConsoleCtrlHandler(leave_to_program, FALSE);
    win32_close(child.hThread);
    win32_close(child.hProcess);
    win32_command_free(&command);
    return started ? (int64_t)code : OS_NOT_STARTED;
}

static HGLOBAL clipboard_text(slice text)
{
    buf lines = {0};
    for (size_t i = 0; i < text.size; i++) {
        buf_puts(&lines, text.data[i] == '\n' && (i == 0 || text.data[i - 1] != '\r') ? "\r" : "");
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
    bool is_open = false;
    for (int i = 0; i < TRIES && !is_open; i++) {
        Sleep(i ? RETRY_MS : 0);
        is_open = OpenClipboard(NULL);
    }
    if (!is_open) {
        return false;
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
    const bool is_extended = strncmp(path, "\\\\?\\", 4) == 0 && path[4] && path[5] == ':';
    path += is_extended ? 4 : 0;
    const size_t slashes = strspn(path, "/\\");
    if (slashes >= 2 || (slashes == 1 && path[1] == '?')) {
        return true;
    }
    const char root[] = {path[0], ':', '\\', '\0'};
    return path[0] && path[1] == ':' && GetDriveTypeA(root) == DRIVE_REMOTE;
}

/* GetVersionEx tells a program without a manifest that all is Windows 8. */
uint32_t os_windows_build(void)
{
    typedef LONG(WINAPI * version_getter)(OSVERSIONINFOW *);
    FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll"), "RtlGetVersion");
    const version_getter get = (version_getter)(void (*)(void))found;
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    return get && get(&version) == 0 ? version.dwBuildNumber : 0;
}
