#include "core/checks/forecast/cmd.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/text/charset.h"

size_t cmd_length(slice text)
{
    size_t length = 0;
    while (text.size) {
        int32_t codepoint = 0;
        text = slice_from(text, charset_decode(NULL, text, &codepoint));
        length += codepoint > 0xffff ? 2 : 1;
    }
    return length;
}

slice cmd_next_line(slice *content)
{
    return text_without("", slice_split(content, '\n'), "\r");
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

static size_t operator_size(slice text)
{
    const bool has_stream = text.size > 1 && ascii_is_digit(text.data[0]) && text.data[1] == '>';
    size_t size = has_stream ? 1 : 0;
    while (size < text.size && is_special(text.data[size])) {
        size++;
    }
    return size;
}

slice cmd_next_token(slice *line)
{
    *line = text_without(" \t", *line, "");
    size_t size = operator_size(*line);
    const bool is_word = size == 0;
    for (bool quoted = false; is_word && size < line->size; size++) {
        const char c = line->data[size];
        if (!quoted && (c == ' ' || c == '\t' || is_special(c))) {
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
    return text_without("@(\"", word, "\")");
}

bool cmd_is_program(slice word, const char *names)
{
    return words_include(names, path_program(cmd_bare(word)));
}

bool cmd_is_script(slice path)
{
    return slice_ends_folded(path, slice_of(".bat")) || slice_ends_folded(path, slice_of(".cmd"));
}
