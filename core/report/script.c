#include "core/report/script.h"

#include "core/base/path.h"
#include "core/text/text.h"

#include <string.h>

#define TOP_VARIABLE "REPRO_DIR"

/* In a word, these stand for the top and for the home folder. Printable text has neither. */
#define TOP_MARK "\001"
#define HOME_MARK "\002"
/* The same as Unicode non-characters, which quoting leaves alone. */
#define TOP_PLACEHOLDER "\xef\xb7\x90"
#define HOME_PLACEHOLDER "\xef\xb7\x91"

static slice parent_of(slice dir)
{
    while (dir.size && path_is_slash(dir.data[dir.size - 1])) {
        dir.size--;
    }
    return path_folder(dir);
}

static bool contains(slice dir, slice path)
{
    const size_t size = privacy_match_folder(path, dir);
    return dir.size <= 1 || (size && (size == path.size || path_is_slash(path.data[size])));
}

void script_place(script *s, const char *cwd)
{
    s->top = parent_of(slice_of(s->tree));
    while (!contains(s->top, slice_of(cwd)) || (s->build_dir && !contains(s->top, slice_of(s->build_dir)))) {
        s->top = parent_of(s->top);
    }
}

static char separator(const script *s)
{
    return s->is_windows && s->shell != SHELL_POSIX ? '\\' : '/';
}

/* Appends each component after a slash. A drive becomes a folder. */
static void add_components(buf *out, slice path, char slash)
{
    bool needs_slash = true;
    for (size_t i = 0; i < path.size; i++) {
        if (path_is_slash(path.data[i])) {
            needs_slash = true;
        } else if (path.data[i] != ':' || i != 1) {
            if (needs_slash) {
                buf_putc(out, slash);
            }
            buf_putc(out, path.data[i]);
            needs_slash = false;
        }
    }
}

/* The names between `top` and a folder are redacted here, where the path is still whole enough to show a
 * home. */
static void add_below_top(const script *s, buf *out, const char *dir, char slash)
{
    const privacy *hidden = s->doc->privacy;
    slice rest = slice_from(slice_of(dir), privacy_match_folder(slice_of(dir), s->top));
    const bool is_in_homes = words_include("home users", path_base(slice_head(s->top, s->top.size - 1)));
    buf whole = {0};
    buf clean = {0};
    buf_puts(&whole, is_in_homes ? "/home" : "");
    add_components(&whole, rest, '/');

    privacy names = *hidden;
    names.homes = (variables){0};
    privacy_apply(&names, &clean, buf_slice(&whole));
    add_components(out, slice_from(buf_slice(&clean), is_in_homes ? strlen("/home") : 0), slash);
    buf_free(&clean);
    buf_free(&whole);
}

static size_t take_place(const script *s, buf *out, slice text)
{
    const char *const dirs[] = {s->tree, s->tree ? s->build_dir : NULL};
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        const size_t size = privacy_match_folder(text, slice_of(dirs[i]));
        if (size) {
            buf_puts(out, TOP_MARK);
            add_below_top(s, out, dirs[i], memchr(text.data, '\\', size) ? '\\' : '/');
            return size;
        }
    }

    const variables *homes = &s->doc->privacy->homes;
    for (size_t i = 0; i < homes->list.count; i++) {
        const size_t size = privacy_match_folder(text, slice_of(homes->list.items[i].name));
        if (size) {
            buf_puts(out, HOME_MARK);
            return size;
        }
    }
    return 0;
}

static void add_portable(script *s, buf *out, const char *word)
{
    static const privacy nothing = {0};
    buf printable = {0};
    buf marked = {0};
    document_clean(&(document){.privacy = &nothing}, &printable, slice_of(word));

    const slice text = buf_slice(&printable);
    for (size_t at = 0; at < text.size;) {
        const bool may_start = path_is_slash(text.data[at]) || slice_starts(slice_from(text, at + 1), ":");
        const size_t size =
            may_start && privacy_starts_path(text, at) ? take_place(s, &marked, slice_from(text, at)) : 0;
        if (size == 0) {
            buf_putc(&marked, text.data[at]);
        }
        at += MAX_OF(size, 1);
    }

    privacy_apply(s->doc->privacy, out, buf_slice(&marked));
    s->uses_top |= slice_has(buf_slice(out), TOP_MARK);
    buf_free(&marked);
    buf_free(&printable);
}

static const char *expansion(const script *s, char mark)
{
    static const char *const tops[] = {("\"$" TOP_VARIABLE "\""), ("%" TOP_VARIABLE "%"), ("$" TOP_VARIABLE)};
    static const char *const homes[] = {"\"$HOME\"", "%USERPROFILE%", "$HOME"};
    return mark == TOP_MARK[0] ? tops[s->shell] : homes[s->shell];
}

/* cmd.exe expands a variable even inside quotes, so the marks are replaced after the quoting. */
static void add_for_cmd(script *s, const char *name, slice marked)
{
    buf plain = {0};
    for (size_t i = 0; i < marked.size; i++) {
        if (marked.data[i] == TOP_MARK[0]) {
            buf_puts(&plain, TOP_PLACEHOLDER);
        } else if (marked.data[i] == HOME_MARK[0]) {
            buf_puts(&plain, HOME_PLACEHOLDER);
        } else {
            buf_putc(&plain, marked.data[i]);
        }
    }

    buf quoted = {0};
    if (name) {
        shell_add_set(&quoted, SHELL_CMD, name, buf_text(&plain));
    } else {
        shell_add_word(&quoted, SHELL_CMD, buf_slice(&plain));
    }

    for (slice rest = buf_slice(&quoted); rest.size;) {
        if (slice_take(&rest, TOP_PLACEHOLDER)) {
            buf_puts(&s->text, expansion(s, TOP_MARK[0]));
        } else if (slice_take(&rest, HOME_PLACEHOLDER)) {
            buf_puts(&s->text, expansion(s, HOME_MARK[0]));
        } else {
            buf_putc(&s->text, rest.data[0]);
            rest = slice_from(rest, 1);
        }
    }
    buf_free(&quoted);
    buf_free(&plain);
}

static void add_powershell_piece(buf *out, slice piece)
{
    buf set = {0};
    char *value = slice_copy(piece);
    shell_add_set(&set, SHELL_POWERSHELL, "x", value);
    buf_add(out, slice_from(buf_slice(&set), slice_find(buf_slice(&set), slice_of("'"))));
    free(value);
    buf_free(&set);
}

/* The other shells join quoted pieces and variables. */
static void add_joined(script *s, const char *marked)
{
    const bool is_powershell = s->shell == SHELL_POWERSHELL;
    buf_puts(&s->text, is_powershell ? "(" : "");
    for (const char *at = marked; *at;) {
        const slice piece = {at, strcspn(at, TOP_MARK HOME_MARK)};
        buf_puts(&s->text, is_powershell && at != marked ? " + " : "");
        if (!piece.size) {
            buf_puts(&s->text, expansion(s, *at));
        } else if (is_powershell) {
            add_powershell_piece(&s->text, piece);
        } else {
            path_add_quoted(&s->text, piece);
        }
        at += MAX_OF(piece.size, 1);
    }
    buf_puts(&s->text, is_powershell ? ")" : "");
}

static bool starts_line(const script *s)
{
    return !s->text.size || slice_ends(buf_slice(&s->text), "\n");
}

void script_literal(script *s, const char *words)
{
    buf_printf(&s->text, "%s%s", starts_line(s) ? "" : " ", words);
}

static void add_marked(script *s, const buf *marked)
{
    const size_t start = s->text.size;
    const bool is_program = starts_line(s);
    script_literal(s, "");
    if (s->shell == SHELL_CMD) {
        add_for_cmd(s, NULL, buf_slice(marked));
    } else if (strpbrk(buf_text(marked), TOP_MARK HOME_MARK)) {
        add_joined(s, buf_text(marked));
    } else {
        shell_add_word(&s->text, s->shell, buf_slice(marked));
    }

    /* PowerShell would print a quoted program's name, not run it. */
    if (is_program && s->shell == SHELL_POWERSHELL && strchr("'(", s->text.data[start])) {
        char *program = mem_strdup(s->text.data + start);
        buf_set_size(&s->text, start);
        buf_printf(&s->text, "& %s", program);
        free(program);
    }
}

void script_word(script *s, const char *word)
{
    buf marked = {0};
    add_portable(s, &marked, word);
    add_marked(s, &marked);
    buf_free(&marked);
}

void script_cmd_line(script *s, const char *line)
{
    if (s->shell != SHELL_CMD) {
        script_literal(s, s->shell == SHELL_POSIX ? "cmd //c" : "cmd /c");
        script_word(s, line);
        return;
    }
    buf marked = {0};
    add_portable(s, &marked, line);
    for (const char *c = buf_text(&marked); *c; c++) {
        buf_add(&s->text, strchr(TOP_MARK HOME_MARK, *c) ? slice_of(expansion(s, *c)) : (slice){c, 1});
    }
    buf_free(&marked);
}

static void add_relative(const script *s, buf *out, const char *dir)
{
    const char slash = separator(s);
    buf from = {0};
    buf to = {0};
    buf path = {0};
    if (s->here) {
        add_below_top(s, &from, s->here, '/');
    }
    add_below_top(s, &to, dir, '/');

    slice shared = buf_slice(&from);
    for (; !contains(shared, buf_slice(&to)); shared = parent_of(shared)) {
        buf_puts(&path, "/..");
    }
    buf_add(&path, slice_from(buf_slice(&to), privacy_match_folder(buf_slice(&to), shared)));
    buf_clear(&to);
    add_components(&to, buf_slice(&path), slash);

    /* It starts with a slash. A dot goes in front if the rest is empty, or would look like an option. */
    const bool needs_dot = to.size < 2 || to.data[1] == '-';
    buf_puts(out, needs_dot ? "." : "");
    text_add_printable(out, slice_from(buf_slice(&to), needs_dot ? 0 : 1), NULL);
    buf_free(&path);
    buf_free(&to);
    buf_free(&from);
}

void script_folder(script *s, const char *dir)
{
    if (!s->tree || !contains(s->top, slice_of(dir))) {
        script_word(s, dir);
        return;
    }
    buf path = {0};
    add_relative(s, &path, dir);
    add_marked(s, &path);
    buf_free(&path);
}

void script_end_line(script *s)
{
    buf_putc(&s->text, '\n');
}

void script_set(script *s, const char *name, const char *value)
{
    buf marked = {0};
    buf safe_name = {0};
    add_portable(s, &marked, value);
    document_clean(s->doc, &safe_name, slice_of(name));

    if (s->shell == SHELL_CMD) {
        add_for_cmd(s, buf_text(&safe_name), buf_slice(&marked));
    } else if (strpbrk(buf_text(&marked), TOP_MARK HOME_MARK)) {
        /* An empty value is two quotes in both shells. */
        shell_add_set(&s->text, s->shell, buf_text(&safe_name), "");
        const bool is_call = slice_ends(buf_slice(&s->text), ")");
        buf_set_size(&s->text, s->text.size - 2 - is_call);
        add_joined(s, buf_text(&marked));
        buf_puts(&s->text, is_call ? ")" : "");
    } else {
        shell_add_set(&s->text, s->shell, buf_text(&safe_name), buf_text(&marked));
    }
    script_end_line(s);
    buf_free(&safe_name);
    buf_free(&marked);
}

void script_make_dir(script *s, const char *dir)
{
    static const char *const commands[] = {"mkdir -p", "mkdir 2>nul",
                                           "$null = New-Item -ItemType Directory -Force"};
    script_literal(s, commands[s->shell]);
    script_folder(s, dir);
    script_end_line(s);
}

void script_cd(script *s, const char *dir)
{
    static const char *const commands[] = {"cd", "cd /d", "Set-Location -LiteralPath"};
    const slice here = s->here ? slice_of(s->here) : s->top;
    if (!s->tree || !contains(here, slice_of(dir)) || !contains(slice_of(dir), here)) {
        script_literal(s, commands[s->shell]);
        script_folder(s, dir);
        script_end_line(s);
    }
    s->here = dir;
}

void script_finish(script *s, buf *out)
{
    static const char *const tops[] = {TOP_VARIABLE "=$PWD\n", "set \"" TOP_VARIABLE "=%CD%\"\n",
                                       "$" TOP_VARIABLE " = $PWD.Path\n"};
    buf_puts(out, s->uses_top ? tops[s->shell] : "");
    buf_add(out, buf_slice(&s->text));
    buf_free(&s->text);
}
