/* The stdin of a build that has left the user's console: the keeper's own, which has no window. */
#include "core/platform/windows/build.h"

static void put(const os_build *build, const INPUT_RECORD *record)
{
    DWORD count = 0;
    WriteConsoleInputW(build->console, record, 1, &count);
}

/* Whoever waits for a key throws other events away, so one that has gone shows a reader. */
os_terminal_state os_build_terminal(os_build *build)
{
    DWORD mode = 0;
    DWORD waiting = 0;
    if (!build->console || !GetConsoleMode(build->console, &mode) ||
        !GetNumberOfConsoleInputEvents(build->console, &waiting)) {
        return (os_terminal_state){0};
    }

    const bool has_reader = build->has_sent_probe && waiting == 0;
    if (waiting == 0) {
        put(build, &(INPUT_RECORD){.EventType = MENU_EVENT});
        build->has_sent_probe = true;
    }
    return (os_terminal_state){.exists = true,
                               .has_reader = has_reader,
                               .passes_keys = !(mode & ENABLE_LINE_INPUT),
                               .echoes = mode & ENABLE_ECHO_INPUT};
}

static void press(const os_build *build, wchar_t character)
{
    INPUT_RECORD record = {.EventType = KEY_EVENT};
    record.Event.KeyEvent.wRepeatCount = 1;
    record.Event.KeyEvent.wVirtualKeyCode = character == L'\r' ? VK_RETURN : 0;
    record.Event.KeyEvent.uChar.UnicodeChar = character;
    record.Event.KeyEvent.bKeyDown = TRUE;
    put(build, &record);
    record.Event.KeyEvent.bKeyDown = FALSE;
    put(build, &record);
}

void os_build_type(os_build *build, slice line)
{
    if (!build->console) {
        return;
    }

    /* Ctrl-Z on a line of its own ends the input. */
    char *text = slice_copy(line.size ? line : slice_of("\x1a\n"));
    wchar_t *keys = win32_widen(text);
    for (const wchar_t *key = keys; *key; key++) {
        press(build, *key == L'\n' ? L'\r' : *key);
    }
    build->has_sent_probe = false;
    free(keys);
    free(text);
}
