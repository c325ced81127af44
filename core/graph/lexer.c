#include "core/graph/lexer.h"

#include "core/base/chars.h"

#include <string.h>

bool lexer_open(ninja_lexer *lexer, const char *path, buf *error)
{
    *lexer = (ninja_lexer){0};
    return window_open(&lexer->window, path, error);
}

void lexer_close(ninja_lexer *lexer)
{
    window_close(&lexer->window);
    buf_free(&lexer->joined);
}

static slice after_spaces(slice text)
{
    size_t count = 0;
    while (count < text.size && text.data[count] == ' ') {
        count++;
    }
    return slice_from(text, count);
}

static void skip_gap(slice *text)
{
    do {
        *text = after_spaces(*text);
    } while (slice_take(text, "$\n"));
}

/* One line of the file, without its ending. */
static bool read_physical(ninja_lexer *lexer, slice *line)
{
    *line = window_line(&lexer->window);
    if (lexer->lines_read++ == 0) {
        slice_take(line, "\xef\xbb\xbf");
    }
    if (line->size == 0) {
        lexer->problem = lexer->joined.size ? "unexpected end of file" : NULL;
        return false;
    }

    if (memchr(line->data, '\0', line->size)) {
        lexer->problem = "unexpected NUL byte";
    } else if (line->size + lexer->joined.size > WINDOW_MAX_LINE) {
        lexer->problem = "line longer than the limit of 64 MB";
    } else if (line->data[line->size - 1] != '\n') {
        lexer->problem = "unexpected end of file";
    }

    line->size -= line->size > 1 && line->data[line->size - 2] == '\r' ? 2 : 1;
    return !lexer->problem;
}

static bool is_continued(slice line)
{
    size_t dollars = 0;
    while (dollars < line.size && line.data[line.size - 1 - dollars] == '$') {
        dollars++;
    }
    return dollars % 2 == 1;
}

static bool join_continued(ninja_lexer *lexer, slice *line)
{
    while (is_continued(*line)) {
        buf_add(&lexer->joined, *line);
        buf_putc(&lexer->joined, '\n');
        if (!read_physical(lexer, line)) {
            return false;
        }
    }

    if (lexer->joined.size) {
        buf_add(&lexer->joined, *line);
        *line = buf_slice(&lexer->joined);
    }
    return true;
}

/* Passes over comments, but stops at a blank line, since that ends a block. */
static bool next_line(ninja_lexer *lexer)
{
    if (lexer->is_put_back || lexer->problem) {
        lexer->is_put_back = false;
        return !lexer->problem;
    }

    slice line;
    buf_clear(&lexer->joined);
    do {
        lexer->line = lexer->lines_read + 1;
        if (!read_physical(lexer, &line)) {
            return false;
        }
    } while (slice_starts(after_spaces(line), "#"));
    if (!join_continued(lexer, &line)) {
        return false;
    }

    lexer->rest = line;
    skip_gap(&lexer->rest);
    lexer->is_indented = lexer->rest.size && line.data[0] == ' ';
    return true;
}

bool lexer_next_statement(ninja_lexer *lexer)
{
    while (next_line(lexer)) {
        if (lexer->rest.size) {
            return true;
        }
    }
    return false;
}

bool lexer_next_binding(ninja_lexer *lexer)
{
    const bool has_line = next_line(lexer);
    lexer->is_put_back = has_line && !lexer->is_indented;
    return has_line && lexer->is_indented;
}

static slice take_name(slice *text, bool with_dots)
{
    size_t size = 0;
    for (; size < text->size; size++) {
        const char c = text->data[size];
        if (!ascii_is_alphanumeric(c) && c != '_' && c != '-' && !(with_dots && c == '.')) {
            break;
        }
    }

    const slice name = slice_head(*text, size);
    *text = slice_from(*text, size);
    return name;
}

slice lexer_name(slice *text)
{
    const slice name = take_name(text, true);
    skip_gap(text);
    return name;
}

bool lexer_take(slice *text, const char *mark)
{
    const bool is_longer = slice_starts(*text, "||") || slice_starts(*text, "|@");
    if ((is_longer && strlen(mark) == 1) || !slice_take(text, mark)) {
        return false;
    }
    skip_gap(text);
    return true;
}

bool lexer_at_path(slice text)
{
    return text.size && text.data[0] != ':' && text.data[0] != '|';
}

/* `text` starts just after a dollar sign. */
static const char *expand_escape(slice *text, lexer_lookup lookup, void *context, buf *out)
{
    if (slice_take(text, "\n")) {
        *text = after_spaces(*text);
        return NULL;
    }
    if (text->size && (text->data[0] == '$' || text->data[0] == ' ' || text->data[0] == ':')) {
        buf_putc(out, text->data[0]);
        *text = slice_from(*text, 1);
        return NULL;
    }

    const bool is_braced = slice_take(text, "{");
    const slice name = take_name(text, is_braced);
    if (name.size == 0 || (is_braced && !slice_take(text, "}"))) {
        return "bad $-escape";
    }
    return lookup ? lookup(context, name, out) : NULL;
}

const char *lexer_expand_value(slice text, lexer_lookup lookup, void *context, buf *out)
{
    const char *problem = NULL;
    while (text.size && !problem) {
        const size_t size = text.size;
        const slice plain = slice_split(&text, '$');
        buf_add(out, plain);
        if (plain.size < size) {
            problem = expand_escape(&text, lookup, context, out);
        }
    }
    return problem;
}

const char *lexer_expand_path(slice *text, lexer_lookup lookup, void *context, buf *out)
{
    const char *problem = NULL;
    while (!problem) {
        size_t size = 0;
        for (; size < text->size; size++) {
            const char c = text->data[size];
            if (c == '$' || c == ' ' || c == ':' || c == '|') {
                break;
            }
        }
        buf_add(out, slice_head(*text, size));
        *text = slice_from(*text, size);

        if (!slice_take(text, "$")) {
            break;
        }
        problem = expand_escape(text, lookup, context, out);
    }
    skip_gap(text);
    return problem;
}
