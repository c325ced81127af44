/* The part of make's syntax in which compilers list the headers that they read. */
#include "core/graph/planner.h"

#include <string.h>

enum { MAX_DEPFILE = 64 * 1024 * 1024 };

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
        if ((uint8_t)c <= ' ' || strchr("*;<>^`|", c)) {
            return c == '\n';
        }
        buf_putc(path, c);
    }
    return false;
}

bool planner_read_depfile(plan *p, uint32_t edge)
{
    buf content = {0};
    buf path = {0};
    const bool is_read = os_read_file_in(p->m->dir, p->m->edges.items[edge].depfile, MAX_DEPFILE, &content);

    bool is_for_edge = false;
    bool is_past_colon = false; /* of the current rule */
    for (slice rest = buf_slice(&content); is_read && rest.size; buf_clear(&path)) {
        const bool is_input = is_past_colon;
        const bool ends_rule = take_word(&rest, &path);
        const bool has_colon = slice_ends(buf_slice(&path), ":");
        if (has_colon) {
            buf_set_size(&path, path.size - 1);
        }
        is_past_colon = (is_past_colon || has_colon) && !ends_rule;

        if (path.size && !is_for_edge) {
            if (is_input ||
                graph_find_spelled(p->m, buf_slice(&path)) != graph_outputs(p->m, edge).items[0]) {
                break;
            }
            is_for_edge = true;
        } else if (path.size && is_input) {
            index_list *inputs = &planner_extras(p, edge)->inputs;
            VEC_PUSH(inputs, planner_file(p, &path));
        }
    }

    buf_free(&path);
    buf_free(&content);
    return is_for_edge;
}
