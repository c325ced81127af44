#include "tui/temp.h"

#ifdef _WIN32
#include <windows.h>
/* curses.h has one of its own. */
#undef MOUSE_MOVED
#endif

#include "tui/curses_port.h"

static void put_cell(int32_t x, int32_t y, const wchar_t *text, attr_t attributes, short pair)
{
    cchar_t cell;
    setcchar(&cell, text, attributes, pair, NULL);
    mvadd_wch(y, x, &cell);
}

#ifdef PDCURSES

/* PDCurses 3.9 gives every character one cell. So it is given blanks for a wide one, which is then
 * written over them. */
typedef struct {
    int32_t x;
    int32_t y;
    uint32_t character;
    uint32_t look;
} wide_cell;
typedef VEC(wide_cell) wide_cells;

static struct {
    HANDLE screen;
    bool is_legacy;
    bool is_wine;
    COORD size; /* of its window, as last seen */
    wide_cells wide;
    wide_cells wide_before;
} console;

static COORD window_size(const CONSOLE_SCREEN_BUFFER_INFO *info)
{
    return (COORD){(SHORT)(info->srWindow.Right - info->srWindow.Left + 1),
                   (SHORT)(info->srWindow.Bottom - info->srWindow.Top + 1)};
}

/* PDCurses lets a variable override the size. It has read its own copy of those before we could hide one. */
static bool is_accepted(const char *variable, int actual, int largest)
{
    enum { SMALLEST = 2 };
    const char *given = os_env(variable);
    const long size = given ? strtol(given, NULL, 10) : actual;
    const bool fits = size >= SMALLEST && size <= largest;
    if (!fits && given) {
        os_print(OS_STDERR,
                 slice_of(temp_printf("buildsitter: no dashboard, because %s=%s does not fit this console\n",
                                      variable, given)));
    }
    return fits;
}

/* initscr ends the process on a size that it does not accept. */
bool screen_is_available(void)
{
    CONSOLE_SCREEN_BUFFER_INFO info;
    return os_is_terminal(OS_STDIN) && os_is_terminal(OS_STDOUT) &&
           GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &info) &&
           is_accepted("LINES", window_size(&info).Y, info.dwMaximumWindowSize.Y) &&
           is_accepted("COLS", window_size(&info).X, info.dwMaximumWindowSize.X);
}

/* PDCurses 3.9 copies each run of cells that look alike into a buffer of 512, unchecked. A cell in italics
 * ends a run, and the console does not show those. This must come before anything that may refresh. */
static void split_long_runs(void)
{
    enum { LONGEST_RUN = 512 };
    for (int x = LONGEST_RUN; x < COLS; x += LONGEST_RUN) {
        for (int y = 0; y < LINES; y++) {
            const chtype cell = mvinch(y, x);
            if (((cell ^ mvinch(y, x - 1)) & A_ITALIC) == 0) {
                mvchgat(y, x, 1, (cell & A_ATTRIBUTES & ~A_COLOR) ^ A_ITALIC, (short)PAIR_NUMBER(cell), NULL);
            }
        }
    }
}

bool port_start(screen_abilities *abilities)
{
    CPINFO page;
    /* Without pseudo consoles, sshd relays only the first screen buffer. PDCurses has read its setting by
     * now. */
    if (os_env("SSH_CONNECTION") && !os_env("PDC_RESTORE_SCREEN") &&
        !GetProcAddress(GetModuleHandleW(L"kernel32"), "CreatePseudoConsole")) {
        os_print(OS_STDERR, slice_of("buildsitter: if no dashboard appears, press d, set "
                                     "PDC_RESTORE_SCREEN=0 and run `buildsitter open`\n"));
    }

    os_guard_terminal("");
    /* The window may have shrunk since the caller asked. */
    if (!screen_is_available() || !initscr()) {
        return false;
    }
    console.size = (COORD){(SHORT)COLS, (SHORT)LINES};
    /* PDCurses has just put its own handlers in place of ours. */
    os_guard_terminal("");
    /* Wine reads the terminal only once it has been asked. */
    PeekConsoleInputW(GetStdHandle(STD_INPUT_HANDLE), &(INPUT_RECORD){0}, 1, &(DWORD){0});

    console.screen = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                 NULL, OPEN_EXISTING, 0, NULL);
    console.is_wine = GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_get_version") != NULL;
    console.is_legacy = !os_env("WT_SESSION") && !os_env("TERM_PROGRAM");

    abilities->unicode = true;
    /* For more, PDCurses writes escape sequences, which not every console that accepts them understands. */
    abilities->most_colours = 16;
    /* The console's East Asian fonts draw lines and shapes two cells wide. */
    abilities->line_drawing =
        !console.is_legacy || !GetCPInfo(GetConsoleOutputCP(), &page) || page.MaxCharSize != 2;
    return true;
}

void port_stop(void)
{
    /* Wine does not bring the earlier screen back. */
    bkgrndset(&(cchar_t){' '});
    erase();
    split_long_runs();
    refresh();
    endwin();
    CloseHandle(console.screen);
    VEC_FREE(&console.wide);
    VEC_FREE(&console.wide_before);
}

void port_use_mouse(bool wanted)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD mode = 0;
    if (wanted) {
        mouse_on(MOUSE_WHEEL_SCROLL);
    }
    /* Selecting with the mouse is a mode of the console's, which keeps clicks from the program. */
    if (GetConsoleMode(input, &mode)) {
        mode &= ~(DWORD)(ENABLE_MOUSE_INPUT | ENABLE_QUICK_EDIT_MODE);
        SetConsoleMode(input, mode | ENABLE_EXTENDED_FLAGS | ENABLE_WINDOW_INPUT |
                                  (wanted ? ENABLE_MOUSE_INPUT : ENABLE_QUICK_EDIT_MODE));
    }
}

bool screen_send(slice sequence)
{
    DWORD mode = 0;
    DWORD count = 0;
    if (console.is_wine || !GetConsoleMode(console.screen, &mode) ||
        !SetConsoleMode(console.screen,
                        mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING)) {
        return false;
    }
    const bool sent = WriteConsoleA(console.screen, sequence.data, (DWORD)sequence.size, &count, NULL);
    SetConsoleMode(console.screen, mode);
    return sent;
}

/* A cell of the console holds one UTF-16 unit, and no combining mark. */
bool port_can_show(uint32_t codepoint, int32_t width)
{
    return codepoint <= 0xffff && width > 0;
}

/* The console's own fonts lack these. */
static wchar_t legacy_substitute(wchar_t character)
{
    static const wchar_t twins[][2] = {{0x2713, 0x221a}, {0x2717, 'X'}, {0x25b8, 0x25ba}, {0x25be, 0x25bc}};
    for (size_t i = 0; console.is_legacy && i < COUNT_OF(twins); i++) {
        if (twins[i][0] == character) {
            return twins[i][1];
        }
    }
    return character;
}

void port_put(int32_t x, int32_t y, const wchar_t *text, int32_t width, attr_t attributes, short pair)
{
    const wchar_t shown[] = {width == 1 ? legacy_substitute(text[0]) : L' ', L'\0'};
    for (int32_t i = 0; i < width; i++) {
        put_cell(x + i, y, shown, attributes, pair);
    }

    for (size_t i = console.wide.count; i > 0; i--) {
        const wide_cell *under = &console.wide.items[i - 1];
        if (under->y == y && under->x < x + width && x < under->x + 2) {
            console.wide.items[i - 1] = console.wide.items[--console.wide.count];
        }
    }
    /* Writing the very last cell would scroll the screen. */
    if (width == 2 && (y < LINES - 1 || x + 2 < COLS)) {
        VEC_PUSH(&console.wide, ((wide_cell){x, y, text[0], (uint32_t)attributes ^ (uint32_t)pair}));
    }
}

/* Wine counts one cell where its terminal draws two, which a character of no width makes up for. */
static void write_wide(const wide_cell *cell)
{
    const COORD place = {(SHORT)cell->x, (SHORT)cell->y};
    const wchar_t text[] = {(wchar_t)cell->character, 0x200b};
    WORD colours = 0;
    DWORD count = 0;
    ReadConsoleOutputAttribute(console.screen, &colours, 1, place, &count);
    SetConsoleTextAttribute(console.screen,
                            (WORD)(colours & ~(COMMON_LVB_LEADING_BYTE | COMMON_LVB_TRAILING_BYTE)));
    SetConsoleCursorPosition(console.screen, place);
    WriteConsoleW(console.screen, text, console.is_wine ? 2 : 1, &count, NULL);
}

void screen_show(void)
{
    const wide_cells now = console.wide;
    const wide_cells before = console.wide_before;
    const bool moved = now.count != before.count ||
                       (now.count && memcmp(now.items, before.items, now.count * sizeof *now.items) != 0);
    /* PDCurses thinks those cells are blank. This rewrites all without clearing, so nothing flickers. */
    if (moved && before.count) {
        clearok(curscr, TRUE);
    }

    split_long_runs();
    refresh();
    for (size_t i = 0; i < now.count; i++) {
        write_wide(&now.items[i]);
    }
    console.wide_before = now;
    console.wide = before;
    console.wide.count = 0;
}

/* Shrinking the console's window sends no event. LINES and COLS cannot tell, since they never go below 2. */
static bool note_resize(void)
{
    CONSOLE_SCREEN_BUFFER_INFO info;
    const COORD before = console.size;
    if (GetConsoleScreenBufferInfo(console.screen, &info)) {
        console.size = window_size(&info);
    }
    return console.size.X != before.X || console.size.Y != before.Y;
}

/* PDCurses's own timeout sleeps 50 ms at a time, and a key does not wake it. */
int port_get(wint_t *code, int32_t timeout_ms)
{
    split_long_runs();
    timeout(0);
    int kind = get_wch(code);
    if (kind == ERR &&
        WaitForSingleObject(GetStdHandle(STD_INPUT_HANDLE), (DWORD)timeout_ms) == WAIT_OBJECT_0) {
        kind = get_wch(code);
    }

    if ((kind == ERR && note_resize()) || (kind == KEY_CODE_YES && *code == KEY_RESIZE)) {
        note_resize();
        resize_term(0, 0);
        curs_set(0);
        clearok(curscr, TRUE);
        console.wide_before.count = 0;
        *code = KEY_RESIZE;
        return KEY_CODE_YES;
    }
    return kind;
}

/* The keypad's keys have codes of their own, and some consoles send those for the arrows too. */
uint32_t port_key(wint_t code)
{
    static const uint32_t keypad_keys[][2] = {
        {KEY_A1, INPUT_HOME},    {KEY_A2, INPUT_UP},
        {KEY_A3, INPUT_PAGE_UP}, {KEY_B1, INPUT_LEFT},
        {KEY_B3, INPUT_RIGHT},   {KEY_C1, INPUT_END},
        {KEY_C2, INPUT_DOWN},    {KEY_C3, INPUT_PAGE_DOWN},
        {PADENTER, INPUT_ENTER}, {PADSLASH, '/'},
        {PADSTAR, '*'},          {PADMINUS, '-'},
        {PADPLUS, '+'},          {CTL_BKSP, INPUT_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keypad_keys); i++) {
        if (keypad_keys[i][0] == code) {
            return keypad_keys[i][1];
        }
    }
    return INPUT_OTHER;
}

#else /* ncurses */

#include <langinfo.h>
#include <locale.h>
#include <term.h>

static buf restore_sequence;

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value && (intptr_t)value != -1 ? value : "";
}

bool screen_is_available(void)
{
    int status = 0;
    if (!os_is_terminal(OS_STDIN) || !os_is_terminal(OS_STDOUT) ||
        setupterm(NULL, OS_STDOUT, &status) != OK) {
        return false;
    }
    const bool can_move = capability("cup")[0];
    del_curterm(cur_term);
    return can_move;
}

bool port_start(screen_abilities *abilities)
{
    enum { ESCAPE_WAIT_MS = 25 };
    static const char *const leaving[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    setlocale(LC_CTYPE, "");
    abilities->most_colours = 256;
    abilities->unicode = abilities->line_drawing = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;

    os_guard_terminal("");
    if (!newterm(NULL, stdout, stdin)) {
        return false;
    }
    set_escdelay(ESCAPE_WAIT_MS);
    typeahead(-1);

    buf_puts(&restore_sequence, "\033[?1006;1000l");
    for (size_t i = 0; i < COUNT_OF(leaving); i++) {
        slice text = slice_of(capability(leaving[i]));
        buf_add(&restore_sequence, slice_split(&text, '$'));
    }
    os_guard_terminal(buf_text(&restore_sequence));
    return true;
}

void port_stop(void)
{
    endwin();
}

/* Some descriptions only know the old reports, which stop at column 223. */
void port_use_mouse(bool wanted)
{
    if (capability("kmous")[0]) {
        putp(wanted ? "\033[?1006h" : "\033[?1006l");
    }
    fflush(stdout);
}

/* The kernel's console prints what follows an unknown "ESC ]". */
bool screen_send(slice sequence)
{
    return !slice_starts(slice_of(os_env("TERM")), "linux") && fflush(stdout) == 0 &&
           os_write(OS_STDOUT, sequence) == OS_WRITTEN;
}

/* If the C library gives a character another width than we do, the rest of the row would shift. */
bool port_can_show(uint32_t codepoint, int32_t width)
{
    return wcwidth((wchar_t)codepoint) == width;
}

void port_put(int32_t x, int32_t y, const wchar_t *text, int32_t width, attr_t attributes, short pair)
{
    (void)width;
    put_cell(x, y, text, attributes, pair);
}

void screen_show(void)
{
    refresh();
}

int port_get(wint_t *code, int32_t timeout_ms)
{
    timeout(timeout_ms);
    return get_wch(code);
}

uint32_t port_key(wint_t code)
{
    (void)code;
    return INPUT_OTHER;
}

#endif
