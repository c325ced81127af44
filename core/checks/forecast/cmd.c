#include "core/checks/forecast/cmd.h"

#include "core/base/path.h"
#include "core/platform/platform.h"
#include "core/text/text_file.h"

#include <utf8proc.h>

enum { SCRIPT_LIMIT = 64 * 1024 * 1024 };

size_t cmd_length(slice text)
{
    size_t length = 0;
    for (size_t at = 0; at < text.size;) {
        utf8proc_int32_t codepoint = 0;
        const utf8proc_ssize_t size = (uint8_t)text.data[at] < 0x80
                                          ? 1
                                          : utf8proc_iterate((const uint8_t *)text.data + at,
                                                             (utf8proc_ssize_t)(text.size - at), &codepoint);
        at += size > 0 ? (size_t)size : 1;
        length += codepoint > 0xffff ? 2 : 1;
    }
    return length;
}

bool cmd_read_script(const char *path, buf *content)
{
    buf raw = {0};
    const bool is_read = os_read_file(path, SCRIPT_LIMIT, &raw, NULL);
    if (is_read) {
        text_file_add(content, buf_slice(&raw));
    }
    buf_free(&raw);
    return is_read;
}

slice cmd_next_line(slice *content)
{
    slice line = slice_split(content, '\n');
    while (slice_ends(line, "\r")) {
        line.size--;
    }
    return line;
}

bool cmd_is_comment(slice line)
{
    const slice first = cmd_bare(slice_word(&line));
    return slice_starts(first, "::") || slice_equal_folded(first, slice_of("rem"));
}

static bool is_special(char c)
{
    return c == '&' || c == '|' || c == '<' || c == '>';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static size_t operator_size(slice text)
{
    const bool has_stream =
        text.size > 1 && text.data[0] >= '0' && text.data[0] <= '9' && text.data[1] == '>';
    size_t size = has_stream ? 1 : 0;
    while (size < text.size && is_special(text.data[size])) {
        size++;
    }
    return size;
}

slice cmd_next_token(slice *line)
{
    while (line->size && is_blank(line->data[0])) {
        *line = slice_from(*line, 1);
    }
    size_t size = operator_size(*line);
    const bool is_word = size == 0;
    for (bool quoted = false; is_word && size < line->size; size++) {
        const char c = line->data[size];
        if (!quoted && (is_blank(c) || is_special(c))) {
            break;
        }
        quoted ^= c == '"';
        size += c == '^' && !quoted;
    }
    const slice token = slice_head(*line, size);
    *line = slice_from(*line, size);
    return token;
}

bool cmd_is_operator(slice token)
{
    return operator_size(token) > 0;
}

slice cmd_bare(slice word)
{
    while (slice_take(&word, "@") || slice_take(&word, "(") || slice_take(&word, "\"")) {
    }
    while (slice_ends(word, "\"") || slice_ends(word, ")")) {
        word.size--;
    }
    return word;
}

bool cmd_is_program(slice word, const char *names)
{
    const slice program = path_program(cmd_bare(word));
    for (slice rest = slice_of(names); rest.size;) {
        if (slice_equal_folded(slice_word(&rest), program)) {
            return true;
        }
    }
    return false;
}

bool cmd_is_script(slice path)
{
    const slice ending = slice_from(path, path.size - MIN_OF(path.size, 4));
    return slice_equal_folded(ending, slice_of(".bat")) || slice_equal_folded(ending, slice_of(".cmd"));
}
