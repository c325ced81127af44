/* Tracebacks, and the commands that they quote. */
#include "core/parse/readers.h"

#include "core/base/chars.h"
#include "core/text/pattern.h"
#include "core/text/text.h"

severity_words python_class_endings = {
    [SEVERITY_WARNING] = {"Warning"},
    [SEVERITY_ERROR] = {"Error", "Exception", "NotFound", "Failed", "Unavailable", "Expired"},
};

severity python_severity_of_class(slice name)
{
    enum { LONGEST_NAME = 120 };
    static const char *const plain_words[] = {"Warning", "Error", "Failed"};
    for (size_t i = 0; i < name.size; i++) {
        if (!ascii_is_alphanumeric(name.data[i]) && name.data[i] != '_' && name.data[i] != '.') {
            return SEVERITY_NONE;
        }
    }
    if (name.size > LONGEST_NAME || slice_is_any(name, plain_words, COUNT_OF(plain_words))) {
        return SEVERITY_NONE;
    }
    return severity_in(python_class_endings, name, slice_ends);
}

bool python_read(diagnostic *d)
{
    if (slice_ends(d->body, "(most recent call last):")) {
        return read_as(d, FORM_TRACEBACK, SEVERITY_ERROR);
    }

    slice rest = d->body;
    if (slice_take(&rest, "File \"")) {
        const slice file = slice_split(&rest, '"');
        if (!slice_take(&rest, ", line ") || !slice_take_number(&rest, &d->line)) {
            return false;
        }
        d->file = file;
        return read_as(d, FORM_FRAME, SEVERITY_NONE);
    }

    const slice name = slice_split(&rest, ':');
    if ((rest.size && rest.data[0] != ' ') || python_severity_of_class(name) != SEVERITY_ERROR) {
        return false;
    }
    d->code = name;
    d->message = slice_trim(rest);
    return read_as(d, FORM_EXCEPTION, SEVERITY_ERROR);
}

void python_read_after_frames(diagnostic *d)
{
    slice rest = d->body;
    const slice name = slice_split(&rest, ':');
    if (d->form == FORM_TEXT && !slice_has(name, " ") && (rest.size || slice_has(name, "Interrupt"))) {
        read_as(d, FORM_EXCEPTION, SEVERITY_ERROR);
    }
}

bool python_is_exception_link(slice line)
{
    return slice_starts(line, "During handling of ") || slice_starts(line, "The above exception ");
}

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

/* Markdown drops doubled backslashes, so "\t" is more likely part of a path than a tab, and stays. */
static void add_unescaped(buf *word, slice text)
{
    static lazy_pattern escape = {.source = "\\\\(?:[\\\\'\"]|x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"};
    for (pattern_match match; lazy_find(&escape, text, &match); text = slice_from(text, match.end)) {
        char *code = slice_copy(slice_from(slice_head(text, match.end), match.start + 1));
        const uint32_t codepoint = code[1] ? (uint32_t)strtoul(code + 1, NULL, 16) : (uint32_t)code[0];
        buf_add(word, slice_head(text, match.start));
        text_add_codepoint(word, codepoint < ' ' || codepoint > 0x10ffff ? ' ' : codepoint);
        free(code);
    }
    buf_add(word, text);
}

static bool add_list(slice list, shell_kind shell, buf *out)
{
    /* 'text', "text", b'text' or WindowsPath('text'), and then a comma or the closing bracket. */
    static lazy_pattern item = {
        .source = "\\A((?:Posix|Windows)Path\\()?b?"
                  "(?:'(?<text>(?:[^'\\\\]++|\\\\.)*+)'|\"(?<text>(?:[^\"\\\\]++|\\\\.)*+)\")"
                  "(?(1)\\))(?:, (?!\\z)|,?[\\])]\\z)"};
    const size_t start = out->size;
    for (pattern_match match; lazy_find(&item, list, &match); list = slice_from(list, match.end)) {
        buf word = {0};
        add_unescaped(&word, pattern_group(item.compiled, list, "text"));
        command_add_word(out, start, shell, buf_slice(&word));
        buf_free(&word);
    }

    if (list.size) {
        buf_set_size(out, start);
    }
    return out->size > start;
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
