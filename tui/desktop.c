#include "tui/desktop.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/tools/command_line.h"

#include <inttypes.h>

typedef VEC(const char *) word_list;

static void add_base64(buf *out, slice bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = MIN_OF(bytes.size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (i < count ? (uint8_t)bytes.data[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            buf_putc(out, (char)(i <= count ? digits[group >> (18 - 6 * i) & 63] : '='));
        }
    }
}

/* An escape in pasted text could end the shell's bracketed paste, and have the rest run unseen. */
static void add_pastable(buf *out, slice text)
{
    buf plain = {0};
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (((uint8_t)c >= ' ' && c != '\177') || c == '\n' || c == '\t') {
            buf_putc(&plain, c);
        }
    }
    text_add_utf8(out, buf_slice(&plain), NULL);
    buf_free(&plain);
}

static bool send_to_terminal(slice text)
{
    buf sequence = {0};
    buf_puts(&sequence, "\033]52;c;");
    add_base64(&sequence, text);
    buf_putc(&sequence, '\a');
    const bool sent = screen_send(buf_slice(&sequence));
    buf_free(&sequence);
    return sent;
}

void desktop_copy(dashboard *d, slice text, const char *what)
{
    buf safe = {0};
    add_pastable(&safe, text);

    /* Over ssh, this machine's clipboard is not the one that the user pastes from. */
    const bool is_set = os_set_clipboard(buf_slice(&safe));
    if ((!is_set || os_env("SSH_CONNECTION")) && send_to_terminal(buf_slice(&safe))) {
        dashboard_say(d, "Copied %s, if %s.", what,
                      os_env("TMUX") ? "tmux has set-clipboard on" : "your terminal allows OSC 52");
    } else {
        dashboard_say(d, is_set ? "Copied %s." : "Cannot copy %s: no clipboard is available.", what);
    }
    buf_free(&safe);
}

/* A path with spaces needs no quotes if it is the whole setting. */
static void split_setting(const char *setting, arena *memory, word_list *words)
{
    os_file_info info;
    if (path_is_absolute(slice_of(setting)) && os_stat(setting, &info) && !info.is_dir) {
        VEC_PUSH(words, setting);
        return;
    }
    for (const char *const *word = command_split(memory, slice_of(setting)); *word; word++) {
        VEC_PUSH(words, *word);
    }
}

/* How an editor is told the place: F is the file and L the line. */
static const char *place_form(const char *program)
{
    static const struct {
        const char *names;
        const char *form;
    } forms[] = {
        {"code code-insiders codium cursor", "-g F:L"},
        {"subl sublime_text zed hx helix", "F:L"},
        {"kate kwrite clion clion64 idea idea64 pycharm pycharm64", "--line L F"},
        {"notepad++", "-nL F"},
        {"devenv", "/edit F"},
        {"notepad wordpad xdg-open ed", "F"},
    };
    slice name = path_base(slice_of(program));
    name = slice_split(&name, '.');
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (words_include(forms[i].names, name)) {
            return forms[i].form;
        }
    }
    return "+L F";
}

static void add_place(word_list *words, arena *memory, const char *path, int64_t line)
{
    buf word = {0};
    for (slice form = slice_of(line > 0 ? place_form(words->items[0]) : "F"); form.size;) {
        const slice part = slice_word(&form);
        buf_clear(&word);
        for (size_t i = 0; i < part.size; i++) {
            if (part.data[i] == 'L') {
                buf_printf(&word, "%" PRId64, line);
            } else {
                buf_add(&word, part.data[i] == 'F' ? slice_of(path) : (slice){part.data + i, 1});
            }
        }
        VEC_PUSH(words, arena_copy(memory, buf_slice(&word)));
    }
    buf_free(&word);
}

static void run_editor(dashboard *d, const char *path, int64_t line)
{
    arena memory = {0};
    word_list words = {0};
    buf error = {0};
    const char *setting = os_env("VISUAL") ? os_env("VISUAL") : os_env("EDITOR");
    split_setting(setting ? setting : "", &memory, &words);
    if (words.count == 0) {
        VEC_PUSH(&words, os_is_windows() ? "notepad" : "vi");
    }
    add_place(&words, &memory, path, line);
    VEC_PUSH(&words, NULL);

    screen_use_mouse(false);
    screen_leave();
    const int64_t status = os_run_in_terminal(words.items, &error);
    screen_show();
    screen_use_mouse(d->mouse);
    screen_repaint();

    if (status == OS_NOT_STARTED) {
        dashboard_say(d, "Set VISUAL or EDITOR to your editor: %s", buf_text(&error));
    } else if (status != 0) {
        dashboard_say(d, "The editor failed (%s).", format_exit(status).text);
    }
    buf_free(&error);
    VEC_FREE(&words);
    arena_free(&memory);
}

void desktop_edit(dashboard *d, const char *path, int64_t line)
{
    os_file_info info;
    if (os_is_remote(path)) {
        dashboard_say(d, "A network path is never opened: %s", path);
    } else if (!os_stat(path, &info) || info.is_dir || info.is_stream) {
        dashboard_say(d, "No such file on this machine: %s", path);
    } else {
        /* An absolute path cannot be taken for one of the editor's options or commands. */
        char *full = os_full_path(path);
        run_editor(d, full, line);
        free(full);
    }
}
