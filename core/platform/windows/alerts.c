/* The console's title, bell and progress indicator. */
#include "core/platform/windows/win32.h"

#include <stdio.h>
#include <string.h>

bool os_has_foreground(os_file terminal)
{
    (void)terminal;
    return true;
}

void os_set_title(os_file terminal, const char *title, bool is_first)
{
    static wchar_t before[4096];
    (void)terminal;
    if (is_first) {
        GetConsoleTitleW(before, COUNT_OF(before) - 1);
    }
    wchar_t *wide = title ? win32_widen(title) : NULL;
    SetConsoleTitleW(wide ? wide : before);
    free(wide);
}

/* To the screen buffer that shows, which under the dashboard is not stdout's. */
static void emit(const char *text, DWORD needed_mode)
{
    HANDLE screen = win32_open_console(L"CONOUT$");
    DWORD mode = 0;
    DWORD count = 0;
    const bool is_console = GetConsoleMode(screen, &mode);
    if (is_console && (mode & needed_mode) == needed_mode) {
        WriteConsoleA(screen, text, (DWORD)strlen(text), &count, NULL);
    } else if (is_console && SetConsoleMode(screen, mode | needed_mode)) {
        WriteConsoleA(screen, text, (DWORD)strlen(text), &count, NULL);
        SetConsoleMode(screen, mode);
    }
    win32_close(screen);
}

void os_ring_bell(os_file terminal)
{
    (void)terminal;
    emit("\a", ENABLE_PROCESSED_OUTPUT);
}

/* A console window of its own has no indicator, and Wine's accepts the mode but prints the sequence. */
void os_set_progress(os_file terminal, os_progress kind, int32_t percent)
{
    char text[48];
    (void)terminal;
    if ((os_env("WT_SESSION") || os_env("ConEmuPID") || os_env("TERM_PROGRAM")) && !win32_is_wine()) {
        snprintf(text, sizeof text, "\033]9;4;%d;%d\033\\", (int)kind, (int)percent);
        emit(text, ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}
