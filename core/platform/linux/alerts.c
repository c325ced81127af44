/* The terminal's title, bell and progress indicator, by xterm's and ConEmu's sequences. */
#include "core/platform/platform.h"

#include <termios.h>
#include <unistd.h>

/* A terminal that is not the controlling one has no job control for us. */
bool os_has_foreground(os_file terminal)
{
    const pid_t group = tcgetpgrp(terminal);
    return group <= 0 || group == getpgrp();
}

/* After `stty tostop`, a write from the background would stop the build along with us. */
static void emit(os_file terminal, buf *bytes)
{
    struct termios modes;
    if (os_has_foreground(terminal) || (tcgetattr(terminal, &modes) == 0 && !(modes.c_lflag & TOSTOP))) {
        os_write(terminal, buf_slice(bytes));
    }
    buf_free(bytes);
}

/* A terminal that keeps no stack of titles is at least left with its default one. */
void os_set_title(os_file terminal, const char *title, bool is_first)
{
    buf bytes = {0};
    if (is_first) {
        buf_puts(&bytes, "\033[22;2t");
    }
    if (title) {
        buf_printf(&bytes, "\033]2;%s\033\\", title);
    } else {
        buf_puts(&bytes, "\033]2;\033\\\033[23;2t");
    }
    emit(terminal, &bytes);
}

void os_ring_bell(os_file terminal)
{
    buf bytes = {0};
    buf_putc(&bytes, '\a');
    emit(terminal, &bytes);
}

void os_set_progress(os_file terminal, os_progress kind, int32_t percent)
{
    buf bytes = {0};
    buf_printf(&bytes, "\033]9;4;%d;%d\033\\", (int)kind, (int)percent);
    emit(terminal, &bytes);
}
