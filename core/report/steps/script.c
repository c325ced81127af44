#include "core/report/steps/script.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/report/steps/links.h"
#include "core/text/text.h"

#include <string.h>

#define TOP_VARIABLE "REPRO_DIR"

/* In a word, these stand for the top and for the home folder. Printable text has neither. */
#define TOP_MARK "\001"
#define HOME_MARK "\002"
static const char *const marks[] = {TOP_MARK, HOME_MARK};
/* The same as Unicode non-characters, which quoting leaves alone. */
static const char *const placeholders[] = {"\xef\xb7\x90", "\xef\xb7\x91"};
static const char *const expansions[][2] = {[SHELL_POSIX] = {"\"$" TOP_VARIABLE "\"", "\"$HOME\""},
                                            [SHELL_CMD] = {"%" TOP_VARIABLE "%", "%USERPROFILE%"},
                                            [SHELL_POWERSHELL] = {"$" TOP_VARIABLE, "$HOME"}};

static slice parent_of(slice dir)
{
    while (dir.size && path_is_slash(dir.data[dir.size - 1])) {
        dir.size--;
    }
    return path_folder(dir);
}

static bool contains(slice dir, slice path)
{
    return dir.size <= 1 || folder_holds(dir, path);
}

const char *script_resolve(const script *s, const char *path)
{
    return path && s->tree ? links_resolve(s->links, &s->doc->memory, slice_of(path)).data : path;
}

void script_place(script *s, const char *cwd)
{
    s->tree = script_resolve(s, s->tree);
    s->build_dir = script_resolve(s, s->build_dir);
    cwd = script_resolve(s, cwd);
    s->top = parent_of(slice_of(s->tree));
    while (!contains(s->top, slice_of(cwd)) || (s->build_dir && !contains(s->top, slice_of(s->build_dir)))) {
        s->top = parent_of(s->top);
    }
}

/* Each component after a slash. A drive becomes a folder. */
static slice components(const script *s, slice path, char slash)
{
    buf out = {0};
    bool needs_slash = true;
    for (size_t i = 0; i < path.size; i++) {
        if (path_is_slash(path.data[i])) {
            needs_slash = true;
        } else if (path.data[i] != ':' || i != 1) {
            if (needs_slash) {
                buf_putc(&out, slash);
            }
            buf_putc(&out, path.data[i]);
            needs_slash = false;
        }
    }
    return document_keep(s->doc, &out);
}

/* The names between `top` and a folder are redacted here, where the path is still whole enough to show a
 * home. */
static slice below_top(const script *s, const char *dir, char slash)
{
    const slice rest = slice_from(slice_of(dir), privacy_match_folder(slice_of(dir), s->top));
    const bool is_in_homes = words_include("home users", path_base(slice_head(s->top, s->top.size - 1)));
    const char *start = is_in_homes ? "/home" : "";
    const char *whole = arena_printf(&s->doc->memory, "%s%s", start, components(s, rest, '/').data);

    privacy names = *s->doc->privacy;
    names.homes = (variables){0};
    buf clean = {0};
    privacy_apply(&names, &clean, slice_of(whole));
    return components(s, slice_from(document_keep(s->doc, &clean), strlen(start)), slash);
}

/* Where the reader's copy of a file is, from the top. */
static slice place_of_file(const script *s, const char *path)
{
    if (contains(s->top, slice_of(path))) {
        return below_top(s, path, '/');
    }
    return components(s, document_cleaned(s->doc, path_base(slice_of(path))), '/');
}

static size_t take_place(const script *s, buf *out, slice text)
{
    for (size_t i = 0; i < s->written.count; i++) {
        const size_t size = privacy_match_folder(text, slice_of(s->written.items[i]));
        if (size) {
            buf_printf(out, TOP_MARK "%s", place_of_file(s, s->written.items[i]).data);
            return size;
        }
    }

    const char *const dirs[] = {s->tree, s->tree ? s->build_dir : NULL};
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        const size_t size = privacy_match_folder(text, slice_of(dirs[i]));
        if (size) {
            buf_printf(out, TOP_MARK "%s",
                       below_top(s, dirs[i], slice_has(slice_head(text, size + 1), "\\") ? '\\' : '/').data);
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

/* The same for the path that a link leads to, or else for the path as it is. `text` ends in NUL. */
static size_t take_path(const script *s, buf *out, slice text)
{
    const slice resolved = slice_of(script_resolve(s, text.data));
    const size_t size = take_place(s, out, resolved);
    if (!size) {
        return take_place(s, out, text);
    }

    /* The two end alike. What the link stands for beyond that place is added here. */
    size_t left = 0;
    while (left < MIN_OF(resolved.size - size, text.size - 1) &&
           resolved.data[resolved.size - 1 - left] == text.data[text.size - 1 - left]) {
        left++;
    }
    buf_add(out, slice_from(slice_head(resolved, resolved.size - left), size));
    return text.size - left;
}

/* The word without secrets, and with marks in place of the reporter's folders. */
static const char *portable(script *s, const char *word)
{
    const slice text = document_printable(s->doc, slice_of(word));
    buf marked = {0};
    for (size_t at = 0; at < text.size;) {
        const bool may_start = path_is_slash(text.data[at]) || slice_starts(slice_from(text, at + 1), ":");
        const size_t size =
            may_start && privacy_starts_path(text, at) ? take_path(s, &marked, slice_from(text, at)) : 0;
        if (size == 0) {
            buf_putc(&marked, text.data[at]);
        }
        at += MAX_OF(size, 1);
    }

    buf out = {0};
    privacy_apply(s->doc->privacy, &out, document_keep(s->doc, &marked));
    s->uses_top |= slice_has(buf_slice(&out), TOP_MARK);
    return document_keep(s->doc, &out).data;
}

static const char *replace(const script *s, slice text, const char *const from[2], const char *const to[2])
{
    buf out = {0};
    while (text.size) {
        if (slice_take(&text, from[0])) {
            buf_puts(&out, to[0]);
        } else if (slice_take(&text, from[1])) {
            buf_puts(&out, to[1]);
        } else {
            buf_putc(&out, text.data[0]);
            text = slice_from(text, 1);
        }
    }
    return document_keep(s->doc, &out).data;
}

/* One word, or with a name the command that sets it. cmd.exe expands a variable even inside quotes, so the
 * marks are replaced after the quoting. */
static const char *quote_whole(const script *s, const char *name, const char *marked)
{
    const bool has_marks = strpbrk(marked, TOP_MARK HOME_MARK) != NULL;
    const char *plain = replace(s, slice_of(marked), marks, placeholders);
    buf out = {0};
    if (name) {
        shell_add_set(&out, s->shell, name, plain);
    } else {
        shell_add_word(&out, s->shell, slice_of(plain));
    }
    const slice quoted = document_keep(s->doc, &out);
    return has_marks ? replace(s, quoted, placeholders, expansions[s->shell]) : quoted.data;
}

static bool needs_joining(const script *s, const char *marked)
{
    return s->shell != SHELL_CMD && strpbrk(marked, TOP_MARK HOME_MARK);
}

/* The other shells join quoted pieces and variables. */
static const char *quote_joined(const script *s, const char *marked)
{
    const bool is_powershell = s->shell == SHELL_POWERSHELL;
    buf out = {0};
    buf_puts(&out, is_powershell ? "(" : "");
    for (const char *at = marked; *at;) {
        const slice piece = {at, strcspn(at, TOP_MARK HOME_MARK)};
        buf_puts(&out, is_powershell && at != marked ? " + " : "");
        if (!piece.size) {
            buf_puts(&out, expansions[s->shell][*at == HOME_MARK[0]]);
        } else if (is_powershell) {
            /* A variable's value is always quoted, which a word is not. */
            buf_puts(&out, strchr(quote_whole(s, "x", arena_copy(&s->doc->memory, piece)), '\''));
        } else {
            path_add_quoted(&out, piece);
        }
        at += MAX_OF(piece.size, 1);
    }
    buf_puts(&out, is_powershell ? ")" : "");
    return document_keep(s->doc, &out).data;
}

void script_line(script *s, const char *format, ...)
{
    buf line = {0};
    BUF_PRINTF_REST(&line, format);
    /* PowerShell would print a quoted program's name, not run it. */
    const bool needs_call = s->shell == SHELL_POWERSHELL && strspn(buf_text(&line), "'(") > 0;
    buf_printf(&s->text, "%s%s\n", needs_call ? "& " : "", document_keep(s->doc, &line).data);
}

const char *script_word(script *s, const char *word)
{
    const char *marked = portable(s, word);
    return needs_joining(s, marked) ? quote_joined(s, marked) : quote_whole(s, NULL, marked);
}

void script_cmd_line(script *s, const char *line)
{
    if (s->shell == SHELL_CMD) {
        script_line(s, "%s", replace(s, slice_of(portable(s, line)), marks, expansions[SHELL_CMD]));
    } else {
        script_line(s, "cmd %s %s", s->shell == SHELL_POSIX ? "//c" : "/c", script_word(s, line));
    }
}

const char *script_folder(script *s, const char *dir)
{
    const char *resolved = script_resolve(s, dir);
    if (!s->tree || !contains(s->top, slice_of(resolved))) {
        return script_word(s, dir);
    }

    const slice to = below_top(s, resolved, '/');
    slice shared = s->here ? below_top(s, s->here, '/') : slice_of(NULL);
    buf out = {0};
    for (; !contains(shared, to); shared = parent_of(shared)) {
        buf_puts(&out, "/..");
    }
    buf_add(&out, slice_from(to, privacy_match_folder(to, shared)));
    const char slash = s->is_windows && s->shell != SHELL_POSIX ? '\\' : '/';
    const slice path = components(s, document_keep(s->doc, &out), slash);

    /* It starts with a slash. A dot goes in front if the rest is empty, or would look like an option. */
    const bool needs_dot = path.size < 2 || path.data[1] == '-';
    buf_puts(&out, needs_dot ? "." : "");
    text_add_printable(&out, slice_from(path, needs_dot ? 0 : 1), NULL);
    return quote_whole(s, NULL, document_keep(s->doc, &out).data);
}

void script_set(script *s, const char *name, const char *value)
{
    const char *safe_name = document_cleaned(s->doc, slice_of(name)).data;
    const char *marked = portable(s, value);
    if (!needs_joining(s, marked)) {
        script_line(s, "%s", quote_whole(s, safe_name, marked));
        return;
    }

    /* An empty value is two quotes in both shells. */
    const slice empty = slice_of(quote_whole(s, safe_name, ""));
    const bool is_call = slice_ends(empty, ")");
    script_line(s, "%.*s%s%s", (int)empty.size - 2 - is_call, empty.data, quote_joined(s, marked),
                is_call ? ")" : "");
}

void script_make_dir(script *s, const char *dir)
{
    static const char *const commands[] = {"mkdir -p", "mkdir 2>nul",
                                           "$null = New-Item -ItemType Directory -Force"};
    script_line(s, "%s %s", commands[s->shell], script_folder(s, dir));
}

/* After echo, quotes are text like any other. */
static const char *echoed(script *s, const char *line)
{
    static const char *const with_slashes[] = {"%" TOP_VARIABLE ":\\=/%", "%USERPROFILE:\\=/%"};
    buf out = {0};
    for (const char *c = portable(s, line); *c; c++) {
        buf_puts(&out, strchr("\"%^&|<>()", *c) ? "^" : "");
        buf_putc(&out, *c);
    }
    return replace(s, document_keep(s->doc, &out), marks, with_slashes);
}

void script_write_file(script *s, const char *path, slice text)
{
    path = script_resolve(s, path);
    const char *dir = arena_copy(&s->doc->memory, parent_of(slice_of(path)));
    if (contains(s->top, slice_of(dir)) && !contains(slice_of(dir), slice_of(s->tree))) {
        script_make_dir(s, dir);
    }
    VEC_PUSH(&s->written, path);
    const char *file = script_word(s, path);

    buf words = {0};
    for (bool is_first = true; text.size; is_first = false) {
        const char *line = arena_copy(&s->doc->memory, slice_split(&text, '\n'));
        if (s->shell == SHELL_CMD) {
            script_line(s, "%s%s echo %s", is_first ? ">" : ">>", file, echoed(s, line));
        } else if (s->shell == SHELL_POWERSHELL) {
            buf_printf(&words, "%s%s", is_first ? "" : ", ", quote_joined(s, portable(s, line)));
        } else {
            buf_printf(&words, " %s", script_word(s, line));
        }
    }

    if (s->shell == SHELL_POWERSHELL) {
        script_line(s, "Set-Content -LiteralPath %s -Value %s", file, buf_text(&words));
    } else if (s->shell == SHELL_POSIX) {
        script_line(s, "printf '%%s\\n'%s > %s", buf_text(&words), file);
    }
    buf_free(&words);
}

void script_cd(script *s, const char *dir)
{
    static const char *const commands[] = {"cd", "cd /d", "Set-Location -LiteralPath"};
    dir = script_resolve(s, dir);
    const slice here = s->here ? slice_of(s->here) : s->top;
    if (!s->tree || !contains(here, slice_of(dir)) || !contains(slice_of(dir), here)) {
        script_line(s, "%s %s", commands[s->shell], script_folder(s, dir));
    }
    s->here = dir;
}

slice script_finish(script *s)
{
    static const char *const tops[] = {TOP_VARIABLE "=$PWD\n", "set \"" TOP_VARIABLE "=%CD%\"\n",
                                       "$" TOP_VARIABLE " = $PWD.Path\n"};
    const slice text = document_keep(s->doc, &s->text);
    VEC_FREE(&s->written);
    return slice_of(arena_printf(&s->doc->memory, "%s%s", s->uses_top ? tops[s->shell] : "", text.data));
}
