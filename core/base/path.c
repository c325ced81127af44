#include "core/base/path.h"

#include <string.h>

bool path_starts_with_drive(slice path)
{
    return path.size > 2 && path.data[1] == ':' && path_is_slash(path.data[2]);
}

bool path_is_absolute(slice path)
{
    return (path.size && path_is_slash(path.data[0])) || path_starts_with_drive(path);
}

slice path_base(slice path)
{
    size_t start = path.size;
    while (start && !path_is_slash(path.data[start - 1])) {
        start--;
    }
    return slice_from(path, start);
}

slice path_folder(slice path)
{
    return slice_head(path, path.size - path_base(path).size);
}

slice path_program(slice path)
{
    const slice base = path_base(path);
    return slice_ends(base, ".exe") || slice_ends(base, ".EXE") ? slice_head(base, base.size - 4) : base;
}

bool path_ends_with(slice path, slice tail)
{
    if (tail.size == 0 || tail.size > path.size) {
        return false;
    }

    const size_t start = path.size - tail.size;
    for (size_t i = 0; i < tail.size; i++) {
        const char c = path.data[start + i];
        if (c != tail.data[i] && !(path_is_slash(c) && path_is_slash(tail.data[i]))) {
            return false;
        }
    }
    return start == 0 || path_is_slash(path.data[start - 1]);
}

char *path_join(const char *dir, const char *name)
{
    buf path = {0};
    if (!path_is_absolute(slice_of(name))) {
        buf_puts(&path, dir);
    }
    if (path.size && !path_is_slash(path.data[path.size - 1])) {
        buf_putc(&path, dir[0] != '/' && strchr(dir, '\\') ? '\\' : '/');
    }
    buf_puts(&path, name);
    return buf_release(&path);
}

void path_add_with_slashes(buf *out, slice path)
{
    for (size_t i = 0; i < path.size; i++) {
        buf_putc(out, (char)(path.data[i] == '\\' ? '/' : path.data[i]));
    }
}

void path_add_single_quoted(buf *out, slice word)
{
    buf_putc(out, '\'');
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '\'') {
            buf_puts(out, "'\\'");
        }
        buf_putc(out, word.data[i]);
    }
    buf_putc(out, '\'');
}

/* Backslashes are doubled only where a quote follows them, the closing one included. Only a doubled quote
 * leaves cmd.exe's idea of what is quoted alone. cmd.exe expands %NAME% even in quotes, so each percent sign
 * gets an expansion to nothing. */
void path_add_double_quoted(buf *out, slice word, bool for_cmd)
{
    size_t backslashes = 0;
    buf_putc(out, '"');
    for (size_t i = 0; i < word.size; i++) {
        const char c = word.data[i];
        if (c == '"') {
            buf_add(out, (slice){word.data + i - backslashes, backslashes});
            buf_putc(out, for_cmd ? '"' : '\\');
        } else if (c == '%' && for_cmd) {
            buf_puts(out, "%%cd:~,");
        }
        buf_putc(out, c);
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    buf_add(out, slice_from(word, word.size - backslashes));
    buf_putc(out, '"');
}

void path_add_quoted(buf *out, slice word)
{
    /* zsh takes =name for the path of that program. */
    bool plain = word.size > 0 && word.data[0] != '=';
    for (size_t i = 0; i < word.size; i++) {
        plain &= (uint8_t)word.data[i] > ' ' && !strchr("!\"#$&'()*;<>?[\\]^`{|}~", word.data[i]);
    }

    if (plain) {
        buf_add(out, word);
    } else {
        path_add_single_quoted(out, word);
    }
}
