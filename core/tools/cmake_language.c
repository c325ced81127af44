#include "core/tools/cmake_language.h"

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_WORD } token;

static size_t count_equal_signs(slice text)
{
    size_t count = 0;
    while (count < text.size && text.data[count] == '=') {
        count++;
    }
    return count;
}

/* Takes "[==[text]==]", if `rest` starts with that. */
static bool take_bracketed(slice *rest, slice *text)
{
    const size_t level = slice_starts(*rest, "[") ? count_equal_signs(slice_from(*rest, 1)) : 0;
    if (!slice_starts(*rest, "[") || !slice_starts(slice_from(*rest, level + 1), "[")) {
        return false;
    }

    const slice inside = slice_from(*rest, level + 2);
    size_t size = 0;
    while (size < inside.size &&
           !(inside.data[size] == ']' && count_equal_signs(slice_from(inside, size + 1)) == level &&
             slice_starts(slice_from(inside, size + 1 + level), "]"))) {
        size++;
    }
    *text = slice_head(inside, size);
    *rest = slice_from(inside, size + level + 2);
    return true;
}

static void skip_blanks_and_comments(slice *rest)
{
    for (slice comment; rest->size;) {
        if ((uint8_t)rest->data[0] <= ' ') {
            *rest = slice_from(*rest, 1);
        } else if (!slice_take(rest, "#")) {
            return;
        } else if (!take_bracketed(rest, &comment)) {
            slice_split(rest, '\n');
        }
    }
}

/* Quotes may also open inside a word, as in -DNAME="a b". */
static slice take_word(slice *rest)
{
    const bool is_quoted = slice_take(rest, "\"");
    bool in_quotes = is_quoted;
    size_t size = 0;
    for (; size < rest->size; size++) {
        const char c = rest->data[size];
        const bool is_separator = (uint8_t)c <= ' ' || c == '(' || c == ')' || c == '#';
        if (is_quoted ? c == '"' : is_separator && !in_quotes) {
            break;
        }
        in_quotes ^= c == '"';
        size += c == '\\';
    }

    const slice word = slice_head(*rest, size);
    *rest = slice_from(*rest, size + is_quoted);
    return word;
}

static token take_token(slice *rest, slice *word)
{
    skip_blanks_and_comments(rest);
    if (!rest->size) {
        return TOKEN_END;
    }
    if (slice_take(rest, "(")) {
        return TOKEN_OPEN;
    }
    if (slice_take(rest, ")")) {
        return TOKEN_CLOSE;
    }

    if (!take_bracketed(rest, word)) {
        *word = take_word(rest);
    }
    return TOKEN_WORD;
}

bool cmake_next_command(slice *rest, slice *name, slice *arguments)
{
    *name = slice_of(NULL);
    for (token kind; (kind = take_token(rest, name)) != TOKEN_OPEN;) {
        if (kind == TOKEN_END) {
            return false;
        }
    }

    const slice start = *rest;
    slice word;
    for (size_t depth = 1; depth;) {
        const token kind = take_token(rest, &word);
        if (kind == TOKEN_END) {
            return false;
        }
        depth += kind == TOKEN_OPEN;
        depth -= kind == TOKEN_CLOSE;
    }
    *arguments = slice_head(start, start.size - rest->size - 1);
    return true;
}

bool cmake_next_argument(slice *arguments, slice *argument)
{
    token kind;
    do {
        kind = take_token(arguments, argument);
    } while (kind == TOKEN_OPEN || kind == TOKEN_CLOSE);
    return kind == TOKEN_WORD;
}

slice cmake_arguments_of(slice script, const char *command)
{
    for (slice name, arguments; cmake_next_command(&script, &name, &arguments);) {
        if (words_include(command, name)) {
            return arguments;
        }
    }
    return slice_of("");
}

slice cmake_argument_after(slice arguments, const char *keyword)
{
    for (slice word; cmake_next_argument(&arguments, &word);) {
        if (slice_is(word, keyword) && cmake_next_argument(&arguments, &word)) {
            return word;
        }
    }
    return slice_of("");
}

bool cmake_is_on(slice value)
{
    return words_include("1 on yes true y", slice_trim(value));
}

bool cmake_is_off(slice value)
{
    return words_include("0 off no false n", slice_trim(value));
}

bool cmake_switches_agree(slice a, slice b)
{
    return (cmake_is_on(a) && cmake_is_on(b)) || (cmake_is_off(a) && cmake_is_off(b));
}
