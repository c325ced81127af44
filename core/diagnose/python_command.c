#include "core/diagnose/python_command.h"

#include "core/base/mem.h"
#include "core/text/text.h"

#include <string.h>

void command_add_word(buf *out, size_t start, shell_kind shell, slice word)
{
    /* To PowerShell, a quoted first word is a string and no command. */
    buf_puts(out, out->size > start ? " " : shell == SHELL_POWERSHELL ? "& " : "");
    shell_add_word(out, shell, word);
}

static void take_escape(slice *text, buf *word)
{
    static const char digits[] = "0123456789abcdef";
    const char kind = text->data[0];
    const size_t size = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
    uint32_t codepoint = 0;
    size_t taken = 0;
    for (; taken < size && taken + 1 < text->size && text->data[taken + 1] &&
           strchr(digits, text->data[taken + 1]);
         taken++) {
        codepoint = codepoint * 16 + (uint32_t)(strchr(digits, text->data[taken + 1]) - digits);
    }
    if (size && taken == size) {
        text_add_codepoint(word, codepoint < ' ' || codepoint > 0x10ffff ? ' ' : codepoint);
        *text = slice_from(*text, 1 + size);
    } else if (kind && strchr("\\'\"", kind)) {
        buf_putc(word, kind);
        *text = slice_from(*text, 1);
    } else {
        /* Markdown eats doubled backslashes, so "\t" is likelier part of a path than a tab. */
        buf_putc(word, '\\');
    }
}

/* 'text', "text", b'text' or WindowsPath('text'). */
static bool take_string(slice *text, buf *word)
{
    const bool is_path = slice_take(text, "PosixPath(") || slice_take(text, "WindowsPath(");
    slice_take(text, "b");
    if (!slice_starts(*text, "'") && !slice_starts(*text, "\"")) {
        return false;
    }
    const char quote = text->data[0];
    for (*text = slice_from(*text, 1); text->size && text->data[0] != quote;) {
        const char c = text->data[0];
        *text = slice_from(*text, 1);
        if (c == '\\' && text->size) {
            take_escape(text, word);
        } else {
            buf_putc(word, c);
        }
    }
    const bool is_closed = text->size > 0;
    *text = slice_from(*text, 1);
    return is_closed && (!is_path || slice_take(text, ")"));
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
    slice_take(&list, ",");
    is_read = is_read && list.size == 1;
    buf_set_size(out, is_read ? out->size : start);
    buf_free(&word);
    return is_read;
}

bool python_add_command(slice line, shell_kind shell, buf *out)
{
    static const char *const endings[] = {"' returned non-zero exit status", "' died with ",
                                          "' timed out after "};
    const size_t lead = slice_find(line, slice_of("Command '"));
    slice quoted = slice_from(line, lead == SLICE_NOT_FOUND ? line.size : lead + strlen("Command '"));
    size_t end = SLICE_NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        end = MIN_OF(end, slice_find(quoted, slice_of(endings[i])));
    }
    if (end == SLICE_NOT_FOUND || end == 0) {
        return false;
    }
    quoted.size = end;
    if (slice_take(&quoted, "[") || slice_take(&quoted, "(")) {
        return add_list(quoted, shell, out);
    }
    /* With shell=True it is a command line already. */
    buf_add(out, quoted);
    return true;
}
