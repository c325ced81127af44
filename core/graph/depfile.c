#include "core/graph/depfile.h"

#include <string.h>

static bool ends_path(char c)
{
    return (uint8_t)c <= ' ' || strchr("*;<>^`|", c);
}

/* A backslash is part of a Windows path, unless it escapes a space, '#', ':' or the line's end. */
static void take_backslashes(slice *text, buf *path)
{
    size_t count = 0;
    while (count < text->size && text->data[count] == '\\') {
        count++;
    }

    const slice after = slice_from(*text, count);
    const bool is_space = slice_starts(after, " ") && count % 2 == 1;
    const bool is_colon = slice_starts(after, ":") && after.size > 1 && (uint8_t)after.data[1] > ' ';
    if (is_space || is_colon || slice_starts(after, "#")) {
        buf_add(path, slice_head(*text, is_space ? count / 2 : count - 1));
        buf_putc(path, after.data[0]);
        *text = slice_from(after, 1);
        return;
    }

    const bool is_last = slice_starts(after, "\n") || slice_starts(after, "\r\n");
    buf_add(path, slice_head(*text, count - is_last));
    *text = slice_from(*text, count - is_last);
}

/* Reads up to and over one separator. Returns whether that ends the rule. */
static bool take_word(slice *text, buf *path)
{
    while (text->size && !slice_take(text, "\\\n") && !slice_take(text, "\\\r\n")) {
        const char c = text->data[0];
        if (c == '\\') {
            take_backslashes(text, path);
            continue;
        }
        *text = slice_from(*text, slice_starts(*text, "$$") ? 2 : 1);
        if (ends_path(c)) {
            return c == '\n';
        }
        buf_putc(path, c);
    }
    return false;
}

bool depfile_next(depfile_reader *reader, buf *path, bool *is_input)
{
    buf_clear(path);
    while (reader->rest.size && path->size == 0) {
        *is_input = reader->is_past_colon;
        const bool ends_rule = take_word(&reader->rest, path);
        if (slice_ends(buf_slice(path), ":")) {
            buf_set_size(path, path->size - 1);
            reader->is_past_colon = true;
        }
        reader->is_past_colon &= !ends_rule;
    }
    return path->size > 0;
}
