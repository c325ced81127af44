/* Gives the console back however the dashboard ends, and sets its title, bell and progress indicator. */
#include "core/platform/windows/win32.h"

#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

static struct {
    bool active;
    HANDLE screen;
    DWORD input_mode;
    DWORD output_mode;
} guard;
static volatile LONG quit_signal;
static const char *successor[2];

bool os_ends_with_terminal(void)
{
    return GetConsoleWindow() != NULL && os_is_terminal(OS_STDERR);
}

os_file os_take_stdin(void)
{
    HANDLE console = win32_open_console(L"CONIN$");
    if (!console) {
        return OS_NO_FILE;
    }

    const os_file stream = _dup(OS_STDIN);
    const os_file keys = uv_open_osfhandle(console);
    _dup2(keys, OS_STDIN);
    os_close(keys);
    SetStdHandle(STD_INPUT_HANDLE, win32_handle(OS_STDIN));
    return stream;
}

void os_unguard_terminal(void)
{
    if (guard.active) {
        SetConsoleActiveScreenBuffer(guard.screen);
        SetConsoleMode(guard.screen, guard.output_mode);
        SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), guard.input_mode);
    }
    guard.active = false;
}

static LONG WINAPI handle_crash(EXCEPTION_POINTERS *exception)
{
    int32_t status = (int32_t)exception->ExceptionRecord->ExceptionCode;
    os_unguard_terminal();
    os_write(OS_STDERR, slice_of("buildsitter: crashed; the build is not affected\n"));

    const os_pid waiter = successor[0] ? os_start_helper(successor[0], successor[1], OS_ATTACHED, NULL) : 0;
    if (waiter) {
        os_helper_ended(waiter, true, &status);
    }
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void handle_abort(int number)
{
    (void)number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): abort calls this directly */
    RaiseException(STATUS_STACK_BUFFER_OVERRUN, EXCEPTION_NONCONTINUABLE, 0, NULL);
}

static void catch_crashes(void)
{
    SetUnhandledExceptionFilter(handle_crash);
    signal(SIGABRT, handle_abort);
}

void os_on_crash(const char *command, const char *argument)
{
    successor[0] = command;
    successor[1] = argument;
    catch_crashes();
}

/* The numbers are those of SIGINT and SIGHUP, so that the exit status is the same everywhere. */
static BOOL WINAPI note_quit(DWORD event)
{
    quit_signal = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? 2 : 1;
    return TRUE;
}

/* Full-screen mode is a screen buffer of its own here, so no bytes are needed to leave it. */
void os_guard_terminal(const char *leave)
{
    (void)leave;
    if (!guard.active) {
        guard.screen = GetStdHandle(STD_OUTPUT_HANDLE);
        guard.active = GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &guard.input_mode) &&
                       GetConsoleMode(guard.screen, &guard.output_mode);
    }
    catch_crashes();
    SetConsoleCtrlHandler(note_quit, TRUE);
}

int32_t os_quit_signal(void)
{
    DWORD mode = 0;
    if (!quit_signal && guard.active && !GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode)) {
        quit_signal = 1;
    }
    return quit_signal;
}

/* A console has no job control. */
bool os_can_suspend(void)
{
    return false;
}

void os_suspend(void)
{
}

/* cmd.exe and PowerShell go by the event itself, which they get too. */
void os_end_like(int32_t number)
{
    (void)number;
}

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
