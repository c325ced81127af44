/* The terminal, as a grid of cells and a source of keys. Nothing above this knows of curses. */
#ifndef TUI_SCREEN_H
#define TUI_SCREEN_H

#include "core/text/text.h"

/* Keys that are not characters are numbered past Unicode. */
enum {
    INPUT_NONE = 0,
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 0x1b,
    INPUT_BACKSPACE = 0x7f,
    INPUT_UP = 0x110000,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACK_TAB,
    INPUT_F1,
    INPUT_CLICK,
    INPUT_OTHER, /* a resize, or a key with no meaning here */
};

#define INPUT_CONTROL(letter) ((uint32_t)(letter) - 'a' + 1)

typedef struct {
    uint32_t key;
    int32_t x; /* of a click */
    int32_t y;
    bool is_wheel; /* the mouse's wheel gives INPUT_UP and INPUT_DOWN */
} screen_input;

typedef struct {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} rect;

typedef struct {
    bool unicode;
    bool line_drawing;
    int32_t most_colours;
} screen_abilities;

/* Whether there is a terminal that a dashboard can use. */
bool screen_is_available(void);
/* Captures the mouse. These nest, so that one screen can follow another without a flicker. NULL if the
 * terminal is unusable. */
const screen_abilities *screen_start(void);
void screen_stop(void);

/* Returns whether the mouse is now captured. */
bool screen_toggle_mouse(void);
void screen_repaint(void);
/* Between these two, the terminal has the shell's modes. */
void screen_leave(void);
void screen_return(void);
/* Sends an escape sequence that draws nothing. False if the terminal would show it as text. */
bool screen_send(slice sequence);

/* Clears the grid for a new frame, and returns its bounds. */
rect screen_begin(text_style background);
/* A glyph of width zero joins the one that ends at `x`. */
void screen_put(int32_t x, int32_t y, uint32_t codepoint, int32_t width, text_style style);
void screen_show(void);

screen_input screen_read(int32_t timeout_ms);

#endif
