/* All that differs between ncurses and PDCurses, for screen.c alone. curses_port.c also defines the functions
 * of screen.h that differ entirely. */
#ifndef TUI_CURSES_PORT_H
#define TUI_CURSES_PORT_H

#include "tui/screen.h"

#include <wchar.h>

#ifdef _WIN32
#define PDC_WIDE
#define PDC_NCMOUSE
#else
#define NCURSES_WIDECHAR 1
#endif
#include <curses.h>

enum { PORT_MOST_MARKS = 4 };

bool port_start(screen_abilities *abilities);
void port_stop(void);
void port_use_mouse(bool wanted);

/* Whether the terminal shows the character in exactly `width` cells. */
bool port_can_show(uint32_t codepoint, int32_t width);
/* `text` is a character and its combining marks. */
void port_put(int32_t x, int32_t y, const wchar_t *text, int32_t width, attr_t attributes, short pair);

/* As get_wch, but waits no longer than it is told. */
int port_get(wint_t *code, int32_t timeout_ms);
/* A key that only this curses has, or else INPUT_OTHER. */
uint32_t port_key(wint_t code);

#endif
