/* A build file without its comments, which often name variables that nothing reads. */
#include "core/checks/variables/uses.h"

#include "core/checks/toolchain/compare.h"
#include "core/text/comments.h"

/* The size of the comment or the docstring that starts here, or zero. */
static size_t comment_size(file_syntax syntax, slice rest, char last)
{
    const char *end = NULL;
    if (syntax == SYNTAX_BATCH) {
        end = last == '\n' && text_starts_with_any(rest, "rem |@rem |::") ? "\n" : NULL;
    } else if (syntax == SYNTAX_CMAKE && slice_starts(rest, "#[[")) {
        end = "]]";
    } else if (syntax == SYNTAX_PYTHON && last == '\n' && text_starts_with_any(rest, "\"\"\"|r\"\"\"")) {
        end = "\"\"\"";
    } else if (rest.data[0] == '#') {
        end = "\n";
    }
    if (!end) {
        return 0;
    }

    const size_t skipped = *end == '"' ? strlen("r\"\"") : 0;
    const slice inside = slice_from(rest, skipped);
    const size_t size = slice_head(inside, slice_find(inside, slice_of(end))).size;
    return MIN_OF(skipped + size + (*end == '\n' ? 0 : strlen(end)), rest.size);
}

/* A string that may run over many lines, and must not be taken for a docstring where it ends. */
static size_t long_string_size(file_syntax syntax, slice rest)
{
    if (syntax != SYNTAX_PYTHON || !slice_take(&rest, "\"\"\"")) {
        return 0;
    }
    return slice_head(rest, slice_find(rest, slice_of("\"\"\""))).size + 2 * strlen("\"\"\"");
}

void uses_add_code(buf *code, file_syntax syntax, slice text)
{
    if (syntax == SYNTAX_RUST || syntax == SYNTAX_PRESETS || syntax == SYNTAX_MSBUILD) {
        comments_remove(text, syntax == SYNTAX_RUST ? COMMENTS_OF_C : COMMENTS_UNKNOWN, code);
        return;
    }

    char last = '\n'; /* that is not a blank */
    char quote = 0;   /* one without a partner ends with its line */
    size_t kept = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        const slice rest = slice_from(text, i);
        const bool may_start = !quote && (last == '\n' || c == '#') && c != ' ' &&
                               (i == 0 || (uint8_t)text.data[i - 1] <= ' ' || text.data[i - 1] == ')');
        const size_t size = may_start ? comment_size(syntax, rest, last) : 0;
        if (size) {
            buf_add(code, slice_from(slice_head(text, i), kept));
            kept = i + size;
            i = kept - 1;
        } else if (c == '"' && !quote && long_string_size(syntax, rest)) {
            i += long_string_size(syntax, rest) - 1;
        } else if (c == '\n' || c == quote) {
            quote = 0;
        } else if (!quote && (c == '"' || c == '\'')) {
            quote = c;
        }
        if (c != ' ' && c != '\t') {
            last = c;
        }
    }
    buf_add(code, slice_from(text, kept));
}
