#include "core/text/shell.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/platform/platform.h"

#include <string.h>

const char *shell_name(shell_kind shell)
{
    static const char *const names[] = {"bash", "cmd", "powershell"};
    return names[shell];
}

bool shell_named(const char *name, shell_kind *shell)
{
    static const char *const programs[] = {"bash sh zsh dash", "cmd", "powershell pwsh powershell_ise"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (words_include(programs[i], path_program(slice_of(name)))) {
            *shell = (shell_kind)i;
            return true;
        }
    }
    return false;
}

shell_kind shell_current(void)
{
    enum { GENERATIONS = 8 };
    shell_kind shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX;
    os_process process;
    bool found = os_process_find(os_own_pid(), &process);
    for (int i = 0; found && i < GENERATIONS && !shell_named(process.name, &shell); i++) {
        /* Windows keeps a dead parent's pid, which a younger process may have by now. */
        const uint64_t birth = process.birth;
        found = os_process_find(process.parent, &process) && process.birth <= birth;
    }
    return shell;
}

static bool is_bare(slice word, const char *allowed)
{
    for (size_t i = 0; i < word.size; i++) {
        const char c = word.data[i];
        if (!ascii_is_alphanumeric(c) && !(c && strchr(allowed, c))) {
            return false;
        }
    }
    return word.size > 0;
}

/* cmd.exe has no way to write a line break or another control character. */
static void add_cmd_char(buf *out, char c)
{
    buf_putc(out, (char)((uint8_t)c < ' ' ? ' ' : c));
}

/* PowerShell takes the curly single quotes, U+2018 to U+201B, for its own. */
static void add_powershell_string(buf *out, slice text)
{
    buf_putc(out, '\'');
    for (size_t i = 0; i < text.size; i++) {
        const slice rest = slice_from(text, i);
        const bool is_curly =
            slice_starts(rest, "\xe2\x80") && rest.size > 2 && ((uint8_t)rest.data[2] & 0xfc) == 0x98;
        if (is_curly) {
            buf_add(out, slice_head(rest, 3));
        } else if (text.data[i] == '\'') {
            buf_putc(out, '\'');
        }
        buf_putc(out, text.data[i]);
    }
    buf_putc(out, '\'');
}

/* Quotes do not stop cmd.exe from expanding %NAME%, so a percent sign goes outside them. Backslashes before a
 * quote are doubled. */
static void add_cmd_string(buf *out, slice text)
{
    size_t backslashes = 0;
    buf_putc(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (c == '"' || c == '%') {
            buf_add(out, (slice){text.data + i - backslashes, backslashes});
            buf_puts(out, c == '%' ? "\"^%\"" : "\"\"");
        } else {
            add_cmd_char(out, c);
        }
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    buf_add(out, slice_from(text, text.size - backslashes));
    buf_putc(out, '"');
}

void shell_add_word(buf *out, shell_kind shell, slice word)
{
    /* PowerShell splits a bare word such as -DX=1.0 at its dot or colon. */
    const bool is_option = shell == SHELL_POWERSHELL && slice_starts(word, "-");
    if (shell == SHELL_POSIX) {
        path_add_quoted(out, word);
    } else if (is_bare(word, is_option ? "-_=+/" : "-_=+/\\.:")) {
        buf_add(out, word);
    } else if (shell == SHELL_CMD) {
        add_cmd_string(out, word);
    } else {
        add_powershell_string(out, word);
    }
}

static void add_cmd_set(buf *out, const char *name, const char *value)
{
    buf entry = {0};
    buf_printf(&entry, "%s=%s", name, value ? value : "");
    const bool is_quotable = !strpbrk(buf_text(&entry), "\"%");

    buf_puts(out, is_quotable ? "set \"" : "set ");
    for (const char *c = buf_text(&entry); *c; c++) {
        if (!is_quotable && strchr("\"%^&|<>()", *c)) {
            buf_putc(out, '^');
        }
        add_cmd_char(out, *c);
    }
    buf_puts(out, is_quotable ? "\"" : "");
    buf_free(&entry);
}

void shell_add_set(buf *out, shell_kind shell, const char *name, const char *value)
{
    if (shell == SHELL_CMD) {
        add_cmd_set(out, name, value);
    } else if (shell == SHELL_POSIX) {
        buf_puts(out, value ? "export " : "unset ");
        path_add_quoted(out, slice_of(name));
        if (value) {
            buf_putc(out, '=');
            path_add_quoted(out, slice_of(value));
        }
    } else if (is_bare(slice_of(name), "_")) {
        buf_printf(out, "$env:%s = %s", name, value ? "" : "$null");
        if (value) {
            add_powershell_string(out, slice_of(value));
        }
    } else {
        buf_puts(out, "[Environment]::SetEnvironmentVariable(");
        add_powershell_string(out, slice_of(name));
        buf_puts(out, ", ");
        add_powershell_string(out, slice_of(value));
        buf_putc(out, ')');
    }
}

void shell_add_cd(buf *out, shell_kind shell, const char *dir)
{
    static const char *const commands[] = {"cd ", "cd /d ", "Set-Location -LiteralPath "};
    buf_puts(out, commands[shell]);
    shell_add_word(out, shell, slice_of(dir));
}
