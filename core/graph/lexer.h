/* The lines, words and $-escapes of ninja's language, which manifests and dyndep files share. */
#ifndef CORE_GRAPH_LEXER_H
#define CORE_GRAPH_LEXER_H

#include "core/graph/window.h"

typedef struct {
    file_window window;
    /* What is left of the current line, with no indent and no newline. Continued lines are part of
     * it, each after its "$\n". Lent until the next line is read. */
    slice rest;
    uint32_t line;       /* where the current line starts */
    const char *problem; /* why reading stopped before the end */
    bool is_indented;
    bool is_put_back;
    uint32_t lines_read;
    buf joined;
} ninja_lexer;

bool lexer_open(ninja_lexer *lexer, const char *path, buf *error);
void lexer_close(ninja_lexer *lexer);

/* Moves to the next line that is not blank or a comment. */
bool lexer_next_statement(ninja_lexer *lexer);
/* Moves to the next line only if it is indented under the statement. */
bool lexer_next_binding(ninja_lexer *lexer);

/* These drop what they read, and the spaces after it, from the front of `text`. */
slice lexer_name(slice *text);
/* One of "=", ":", "|", "||" and "|@". */
bool lexer_take(slice *text, const char *mark);
/* Whether a path comes next, rather than a mark or the end. */
bool lexer_at_path(slice text);

/* Appends a variable's value. Returns NULL, or what is wrong. */
typedef const char *(*lexer_lookup)(void *context, slice name, buf *out);

/* These append text with its escapes resolved, and return NULL or what is wrong. With no `lookup`,
 * every variable is empty. */
const char *lexer_expand_value(slice text, lexer_lookup lookup, void *context, buf *out);
const char *lexer_expand_path(slice *text, lexer_lookup lookup, void *context, buf *out);

#endif
