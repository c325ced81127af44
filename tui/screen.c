#include "tui/screen.h"

#include "core/platform/platform.h"
#include "tui/curses_port.h"

#include <string.h>

enum { MOST_PAIRS = 255 };

#define CLICKS (BUTTON1_PRESSED | BUTTON1_CLICKED | BUTTON1_DOUBLE_CLICKED)
#define WHEEL (BUTTON4_PRESSED | BUTTON5_PRESSED)

/* There is one terminal, and curses keeps its state globally too. */
static struct {
    int32_t starts; /* that have not been stopped yet */
    screen_abilities abilities;
    int32_t colours;
    bool has_default_colours;
    uint32_t pairs[MOST_PAIRS];
    int32_t pair_count;
    bool has_mouse;
    text_style background;
    /* The last cell that was put, for a combining mark to join. */
    wchar_t last[PORT_MOST_MARKS + 2];
    int32_t last_x;
    int32_t last_end;
} terminal;

static void use_mouse(bool wanted)
{
    mousemask(wanted ? CLICKS | WHEEL : 0, NULL);
    port_use_mouse(wanted);
}

const screen_abilities *screen_start(void)
{
    terminal.has_mouse = true;
    if (terminal.starts) {
        terminal.starts++;
        use_mouse(true);
        return &terminal.abilities;
    }
    if (!port_start(&terminal.abilities)) {
        os_unguard_terminal();
        return NULL;
    }

    terminal.starts = 1;
    raw();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    mouseinterval(0);
    if (has_colors()) {
        start_color();
        terminal.colours = MIN_OF(COLORS, terminal.abilities.most_colours);
        terminal.has_default_colours = use_default_colors() == OK;
    }
    use_mouse(true);
    return &terminal.abilities;
}

void screen_stop(void)
{
    if (--terminal.starts == 0) {
        use_mouse(false);
        port_stop();
        os_unguard_terminal();
    }
}

bool screen_toggle_mouse(void)
{
    terminal.has_mouse = !terminal.has_mouse;
    use_mouse(terminal.has_mouse);
    return terminal.has_mouse;
}

void screen_leave(void)
{
    use_mouse(false);
    endwin();
}

void screen_return(void)
{
    screen_show();
    use_mouse(terminal.has_mouse);
    screen_repaint();
}

void screen_repaint(void)
{
    clearok(curscr, TRUE);
}

static short colour_number(uint16_t colour, short fallback)
{
    const int32_t number = (colour > terminal.colours ? text_colour_basic(colour) : colour) - 1;
    /* With eight colours, grey would become black. */
    if (number < 0 || (number == 8 && terminal.colours <= 8)) {
        return (short)(terminal.has_default_colours ? -1 : fallback);
    }

    /* Not every curses numbers the basic colours as terminals do. */
    static const short basic[] = {COLOR_BLACK, COLOR_RED,     COLOR_GREEN, COLOR_YELLOW,
                                  COLOR_BLUE,  COLOR_MAGENTA, COLOR_CYAN,  COLOR_WHITE};
    return (short)((number < 16 ? basic[number % 8] + number / 8 * 8 : number) % terminal.colours);
}

static short pair_of(text_style style)
{
    const uint16_t foreground = style.foreground ? style.foreground : terminal.background.foreground;
    const uint16_t background = style.background ? style.background : terminal.background.background;
    const uint32_t key = (uint32_t)foreground << 16 | background;
    for (int32_t i = 0; i < terminal.pair_count; i++) {
        if (terminal.pairs[i] == key) {
            return (short)(i + 1);
        }
    }

    if (key == 0 || terminal.colours == 0 || terminal.pair_count >= MIN_OF(MOST_PAIRS, COLOR_PAIRS - 1)) {
        return 0;
    }
    terminal.pairs[terminal.pair_count++] = key;
    init_pair((short)terminal.pair_count, colour_number(foreground, COLOR_WHITE),
              colour_number(background, COLOR_BLACK));
    return (short)terminal.pair_count;
}

static attr_t attributes_of(text_style style)
{
    /* In the order of the bits from TEXT_BOLD on. */
    static const attr_t known[] = {A_BOLD, A_DIM, A_ITALIC, A_UNDERLINE, A_REVERSE};
    attr_t attributes = A_NORMAL;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (style.attributes & 1U << i) {
            attributes |= known[i];
        }
    }
    return attributes;
}

rect screen_begin(text_style background)
{
    /* A log with many colours can use up the pairs; those of earlier frames are then reused. */
    if (terminal.pair_count >= MIN_OF(MOST_PAIRS, COLOR_PAIRS - 1)) {
        terminal.pair_count = 0;
    }

    terminal.background = background;
    cchar_t blank;
    setcchar(&blank, L" ", A_NORMAL, pair_of((text_style){0}), NULL);
    bkgrndset(&blank);
    erase();
    return (rect){0, 0, COLS, LINES};
}

void screen_put(int32_t x, int32_t y, uint32_t codepoint, int32_t width, text_style style)
{
    const bool fits = codepoint < 0x80 || port_can_show(codepoint, width);
    const size_t length = width ? 0 : wcslen(terminal.last);
    if (width == 0 && (!fits || x != terminal.last_end || length == 0 || length > PORT_MOST_MARKS)) {
        return;
    }

    terminal.last[length] = fits ? (wchar_t)codepoint : L'?';
    terminal.last[length + 1] = L'\0';
    if (width) {
        terminal.last_x = x;
    }
    terminal.last_end = x + width;

    const int32_t cells = fits ? terminal.last_end - terminal.last_x : 1;
    for (int32_t at = terminal.last_x; at < terminal.last_end; at += cells) {
        port_put(at, y, terminal.last, cells, attributes_of(style), pair_of(style));
    }
}

static screen_input read_mouse(void)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK || !(mouse.bstate & (CLICKS | WHEEL))) {
        return (screen_input){.key = INPUT_OTHER};
    }
    if (mouse.bstate & CLICKS) {
        return (screen_input){INPUT_CLICK, mouse.x, mouse.y, false};
    }
    return (screen_input){.key = mouse.bstate & BUTTON4_PRESSED ? INPUT_UP : INPUT_DOWN, .is_wheel = true};
}

/* "<BUTTON;COLUMN;ROWM" is a press. */
static screen_input parse_mouse(slice report)
{
    enum { LEFT_BUTTON = 0, WHEEL_UP = 64, WHEEL_DOWN = 65 };
    int64_t fields[3] = {-1, 0, 0};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        report = slice_from(report, 1);
        slice_take_number(&report, &fields[i]);
    }

    const int64_t pressed = slice_is(report, "M") ? fields[0] : -1;
    if (pressed == LEFT_BUTTON) {
        return (screen_input){INPUT_CLICK, (int32_t)(fields[1] - 1), (int32_t)(fields[2] - 1), false};
    }
    if (pressed == WHEEL_UP || pressed == WHEEL_DOWN) {
        return (screen_input){.key = pressed == WHEEL_UP ? INPUT_UP : INPUT_DOWN, .is_wheel = true};
    }
    return (screen_input){.key = INPUT_OTHER};
}

/* A sequence that the terminal's description lacks must not be taken for the keys that spell it. */
static screen_input read_after_escape(void)
{
    static const struct {
        const char *text;
        uint32_t key;
    } known[] = {
        {"A", INPUT_UP},    {"B", INPUT_DOWN}, {"C", INPUT_RIGHT}, {"D", INPUT_LEFT},     {"H", INPUT_HOME},
        {"1~", INPUT_HOME}, {"F", INPUT_END},  {"4~", INPUT_END},  {"Z", INPUT_BACK_TAB},
    };

    char text[32] = "";
    timeout(0);
    int next = getch();
    if (next != '[' && next != 'O') {
        if (next != ERR) {
            ungetch(next);
        }
        return (screen_input){.key = INPUT_ESCAPE};
    }

    next = 0;
    for (size_t size = 0; size + 1 < sizeof text && next < '@' && (next = getch()) != ERR; size++) {
        text[size] = (char)next;
    }
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(text, known[i].text) == 0) {
            return (screen_input){.key = known[i].key};
        }
    }
    return text[0] == '<' ? parse_mouse(slice_of(text)) : (screen_input){.key = INPUT_OTHER};
}

screen_input screen_read(int32_t timeout_ms)
{
    static const struct {
        wint_t code;
        uint32_t key;
    } named[] = {{KEY_UP, INPUT_UP},
                 {KEY_DOWN, INPUT_DOWN},
                 {KEY_LEFT, INPUT_LEFT},
                 {KEY_RIGHT, INPUT_RIGHT},
                 {KEY_PPAGE, INPUT_PAGE_UP},
                 {KEY_NPAGE, INPUT_PAGE_DOWN},
                 {KEY_HOME, INPUT_HOME},
                 {KEY_END, INPUT_END},
                 {KEY_BTAB, INPUT_BACK_TAB},
                 {KEY_F(1), INPUT_F1},
                 {KEY_ENTER, INPUT_ENTER},
                 {'\r', INPUT_ENTER},
                 {KEY_BACKSPACE, INPUT_BACKSPACE},
                 {'\b', INPUT_BACKSPACE}};

    wint_t code = 0;
    const int kind = port_get(&code, timeout_ms);
    if (kind == ERR) {
        return (screen_input){.key = INPUT_NONE};
    }

    /* Characters past ASCII have the same numbers as the keys of curses. */
    for (size_t i = 0; i < COUNT_OF(named) && (kind == KEY_CODE_YES || code < ' '); i++) {
        if (named[i].code == code) {
            return (screen_input){.key = named[i].key};
        }
    }
    if (kind == KEY_CODE_YES) {
        return code == KEY_MOUSE ? read_mouse() : (screen_input){.key = port_key(code)};
    }
    return code == INPUT_ESCAPE ? read_after_escape() : (screen_input){.key = code};
}
