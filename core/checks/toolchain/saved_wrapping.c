#include "core/checks/toolchain/saved_wrapping.h"

#include "core/base/chars.h"
#include "core/checks/toolchain/compare.h"
#include "core/text/pattern.h"
#include "core/text/text.h"

enum { NARROWEST_CONSOLE = 20 };

slice saved_without_padding(slice line)
{
    return text_without("", line, " \t");
}

static void remove_indent(saved_lines *lines)
{
    size_t indent = SIZE_MAX;
    for (size_t i = 0; i < lines->count; i++) {
        const slice line = lines->items[i];
        if (saved_may_continue(line)) {
            indent = MIN_OF(indent, line.size - text_without(" ", line, "").size);
        }
    }
    for (size_t i = 0; i < lines->count; i++) {
        if (saved_may_continue(lines->items[i])) {
            lines->items[i] = slice_from(lines->items[i], indent);
        }
    }
}

void saved_remove_padding(saved_lines *lines)
{
    remove_indent(lines);

    size_t widest = 0;
    for (size_t i = 0; i < lines->count; i++) {
        widest = MAX_OF(widest, utf8_count(saved_without_padding(lines->items[i])));
    }

    /* A full line has no room for padding. */
    size_t with_room = 0;
    size_t padded = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const slice text = saved_without_padding(lines->items[i]);
        if (text.size && utf8_count(text) < widest) {
            with_room++;
            padded += text.size < lines->items[i].size;
        }
    }

    for (size_t i = 0; padded > 1 && 2 * padded > with_room && i < lines->count; i++) {
        lines->items[i] = saved_without_padding(lines->items[i]);
    }
}

bool saved_may_continue(slice line)
{
    static lazy_pattern other = {.source = "\\A\\s*(\\z|```|(\\(\\S+\\) )?"
                                           "((PS )?[A-Za-z]:\\\\[^;>]*>|(\\S+@\\S+( \\S+)?)?[$#](\\s|\\z)))"};
    return !lazy_find(&other, line, NULL);
}

/* Of the widest line among the variables. A command or a remark around them may be wider. */
static size_t measure(const saved_lines *lines, saved_line_test *is_start, size_t column)
{
    size_t width = 0;
    bool is_inside = false;
    for (size_t i = 0; i < lines->count; i++) {
        const slice line = lines->items[i];
        is_inside = saved_may_continue(line) && (is_inside || is_start(line, false, column));
        if (is_inside) {
            width = MAX_OF(width, utf8_count(line));
        }
    }
    return width;
}

/* A console counts cells, and other programs count characters or bytes. */
static bool is_full(slice line, size_t width)
{
    return utf8_count(line) >= width || line.size == width || (size_t)text_width(line) == width;
}

/* Whether the next word would not have fitted. The space that stood between them may be lost. */
static bool is_broken_at_space(slice line, slice next, size_t width)
{
    return line.size + 1 + slice_word(&next).size > width;
}

/* A mail program breaks at spaces, and so leaves lines well short of the margin. A console does not. */
static bool breaks_at_spaces(const saved_lines *lines, saved_line_test *is_start, size_t column, size_t width)
{
    for (size_t i = 0; i + 1 < lines->count; i++) {
        const slice line = lines->items[i];
        const slice next = lines->items[i + 1];
        if (line.size + 1 < width && is_start(line, false, column) && saved_may_continue(next) &&
            !is_start(next, false, column) && is_broken_at_space(line, next, width)) {
            return true;
        }
    }
    return false;
}

/* Such a program breaks only a word that is wider than a line. */
static bool is_one_long_word(slice line, slice next, size_t width)
{
    const size_t space = slice_find_last(line, ' ');
    return space == SLICE_NOT_FOUND || line.size - space - 1 + slice_word(&next).size > width;
}

size_t saved_unwrap(saved_lines *lines, saved_line_test *is_start, size_t column, arena *memory)
{
    const size_t width = measure(lines, is_start, column);
    if (width < NARROWEST_CONSOLE) {
        return 0;
    }

    /* Every file has a widest line, so one alone is no sign of a margin. */
    size_t full_lines = 0;
    for (size_t i = 0; i < lines->count; i++) {
        full_lines += is_full(lines->items[i], width);
    }

    const bool keeps_words = breaks_at_spaces(lines, is_start, column, width);
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        buf joined = {0};
        buf_add(&joined, lines->items[i]);
        const bool is_variable = is_start(lines->items[i], false, column);
        for (; is_variable && i + 1 < lines->count; i++) {
            const slice line = lines->items[i];
            const slice next = lines->items[i + 1];
            const bool full = is_full(line, width);
            const bool is_at_margin = full && (full_lines > 1 || slice_ends(line, "-"));
            if (!saved_may_continue(next) || is_start(next, is_at_margin, column) ||
                !(full || is_broken_at_space(line, next, width))) {
                break;
            }

            const bool had_space = !full || (keeps_words && !is_one_long_word(line, next, width));
            if (had_space && !slice_ends(line, " ") && !slice_ends(line, "-") && !slice_starts(next, " ")) {
                buf_putc(&joined, ' ');
            }
            buf_add(&joined, next);
        }
        lines->items[kept++] = slice_of(arena_take_buf(memory, &joined));
    }

    const bool was_wrapped = kept < lines->count;
    lines->count = kept;
    return was_wrapped ? width : 0;
}
