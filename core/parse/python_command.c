#include "core/parse/python.h"

#include "core/parse/readers.h"
#include "core/text/pattern.h"
#include "core/text/text.h"

void command_add_word(buf *out, size_t start, shell_kind shell, slice word)
{
    if (out->size > start) {
        buf_putc(out, ' ');
    } else if (shell == SHELL_POWERSHELL) {
        /* To PowerShell, a quoted first word is a string and not a command. */
        buf_puts(out, "& ");
    }
    shell_add_word(out, shell, word);
}

/* `text` follows a backslash. */
static void take_escape(slice *text, buf *word)
{
    static lazy_pattern numeric = {.source = "\\A(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"};
    pattern_match match;
    if (lazy_find(&numeric, *text, &match)) {
        char *digits = slice_copy(slice_from(slice_head(*text, match.end), 1));
        const uint32_t codepoint = (uint32_t)strtoul(digits, NULL, 16);
        text_add_codepoint(word, codepoint < ' ' || codepoint > 0x10ffff ? ' ' : codepoint);
        *text = slice_from(*text, match.end);
        free(digits);
    } else if (text->data[0] == '\\' || text->data[0] == '\'' || text->data[0] == '"') {
        buf_putc(word, text->data[0]);
        *text = slice_from(*text, 1);
    } else {
        /* Markdown drops doubled backslashes, so "\t" is more likely part of a path than a tab. */
        buf_putc(word, '\\');
    }
}

/* 'text', "text", b'text' or WindowsPath('text'). */
static bool take_string(slice *text, buf *word)
{
    const bool is_path = slice_take(text, "PosixPath(") || slice_take(text, "WindowsPath(");
    slice_take(text, "b");
    const char *quote = slice_starts(*text, "'") ? "'" : "\"";
    if (!slice_take(text, quote)) {
        return false;
    }

    while (text->size && !slice_starts(*text, quote)) {
        const char c = text->data[0];
        *text = slice_from(*text, 1);
        if (c == '\\' && text->size) {
            take_escape(text, word);
        } else {
            buf_putc(word, c);
        }
    }
    return slice_take(text, quote) && (!is_path || slice_take(text, ")"));
}

static bool add_list(slice list, shell_kind shell, buf *out)
{
    const size_t start = out->size;
    buf word = {0};
    bool is_read = true;
    do {
        buf_clear(&word);
        is_read = take_string(&list, &word);
        command_add_word(out, start, shell, buf_slice(&word));
    } while (is_read && slice_take(&list, ", "));
    buf_free(&word);

    /* Only the closing bracket may be left. */
    slice_take(&list, ",");
    if (!is_read || list.size != 1) {
        buf_set_size(out, start);
        return false;
    }
    return true;
}

bool python_add_command(slice line, shell_kind shell, buf *out)
{
    static lazy_pattern ending = {.source =
                                      "' (?:returned non-zero exit status|died with |timed out after )"};
    slice quoted = text_after(line, "Command '");
    pattern_match match;
    if (!quoted.size || !lazy_find(&ending, quoted, &match) || match.start == 0) {
        return false;
    }

    quoted.size = match.start;
    if (slice_take(&quoted, "[") || slice_take(&quoted, "(")) {
        return add_list(quoted, shell, out);
    }

    /* With shell=True it is a command line already. */
    buf_add(out, quoted);
    return true;
}
