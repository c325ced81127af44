#include "tui/view.h"

#include "core/tools/command_line.h"

typedef VEC(const char *) word_list;

static const char *base64(slice bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    buf out = {0};
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = MIN_OF(bytes.size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (i < count ? (uint8_t)bytes.data[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            buf_putc(&out, (char)(i <= count ? digits[group >> (18 - 6 * i) & 63] : '='));
        }
    }
    return temp_take(&out);
}

/* An escape in pasted text could end the shell's bracketed paste, and have the rest run unseen. */
static slice pastable(slice text)
{
    buf plain = {0};
    buf out = {0};
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (((uint8_t)c >= ' ' && c != '\177') || c == '\n' || c == '\t') {
            buf_putc(&plain, c);
        }
    }
    text_add_utf8(&out, slice_of(temp_take(&plain)), NULL);
    return slice_of(temp_take(&out));
}

void desktop_copy(dashboard *d, slice text, const char *what)
{
    const slice safe = pastable(text);

    /* Over ssh, this machine's clipboard is not the one that the user pastes from. */
    const bool is_set = os_set_clipboard(safe);
    if ((!is_set || os_env("SSH_CONNECTION")) &&
        screen_send(slice_of(temp_printf("\033]52;c;%s\a", base64(safe))))) {
        dashboard_say(d, "Copied %s, if %s.", what,
                      os_env("TMUX") ? "tmux has set-clipboard on" : "your terminal allows OSC 52");
    } else {
        dashboard_say(d, is_set ? "Copied %s." : "Cannot copy %s: no clipboard is available.", what);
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

static void add_place(word_list *words, const char *path, int64_t line)
{
    for (slice form = slice_of(line > 0 ? place_form(words->items[0]) : "F"); form.size;) {
        const slice part = slice_word(&form);
        buf word = {0};
        for (size_t i = 0; i < part.size; i++) {
            if (part.data[i] == 'L') {
                buf_printf(&word, "%" PRId64, line);
            } else {
                buf_add(&word, part.data[i] == 'F' ? slice_of(path) : (slice){part.data + i, 1});
            }
        }
        VEC_PUSH(words, temp_take(&word));
    }
}

static void run_editor(dashboard *d, const char *path, int64_t line)
{
    arena memory = {0};
    word_list words = {0};
    buf error = {0};
    os_file_info info;
    const char *setting = os_env("VISUAL") ? os_env("VISUAL") : os_env("EDITOR");
    /* A path with spaces needs no quotes if it is the whole setting. */
    if (path_is_absolute(slice_of(setting)) && os_stat(setting, &info) && !info.is_dir) {
        VEC_PUSH(&words, setting);
    } else {
        for (const char *const *word = command_split(&memory, slice_of(setting)); *word; word++) {
            VEC_PUSH(&words, *word);
        }
    }
    if (words.count == 0) {
        VEC_PUSH(&words, os_is_windows() ? "notepad" : "vi");
    }
    add_place(&words, path, line);
    VEC_PUSH(&words, NULL);

    screen_leave();
    const int64_t status = os_run_in_terminal(words.items, &error);
    screen_return();

    if (status == OS_NOT_STARTED) {
        dashboard_say(d, "Set VISUAL or EDITOR to your editor: %s", temp_take(&error));
    } else if (status != 0) {
        dashboard_say(d, "The editor failed (%s).", format_exit(status).text);
    }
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
        run_editor(d, temp_keep(os_full_path(path)), line);
    }
}
