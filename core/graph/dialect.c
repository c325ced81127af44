/* What ninja does differently on Windows. */
#include "core/graph/graph.h"

#include "core/base/chars.h"
#include "core/base/path.h"

#include <string.h>

static bool is_separator(manifest_dialect dialect, char c)
{
    return c == '/' || (c == '\\' && dialect == MANIFEST_WINDOWS);
}

/* A network path keeps both of its leading slashes. */
static size_t root_size(manifest_dialect dialect, slice path)
{
    const size_t most = MIN_OF(path.size, dialect == MANIFEST_WINDOWS ? 2U : 1U);
    size_t size = 0;
    while (size < most && is_separator(dialect, path.data[size])) {
        size++;
    }
    return size;
}

static uint64_t replace_backslashes(buf *path)
{
    uint64_t backslashes = 0;
    uint64_t bit = 1;
    for (size_t i = 0; i < path->size; i++) {
        if (path->data[i] == '\\') {
            path->data[i] = '/';
            backslashes |= bit;
        }
        bit <<= path->data[i] == '/';
    }
    return backslashes;
}

uint64_t dialect_canonicalize(manifest_dialect dialect, buf *path)
{
    if (path->size == 0) {
        return 0;
    }

    char *const text = path->data;
    const size_t root = root_size(dialect, buf_slice(path));
    size_t fixed = root; /* what a ".." cannot take back */
    size_t kept = root;
    for (size_t start = root, end = root; start < path->size; start = ++end) {
        while (end < path->size && !is_separator(dialect, text[end])) {
            end++;
        }

        const size_t size = end - start;
        const bool is_up = size == 2 && text[start] == '.' && text[start + 1] == '.';
        if (is_up && kept > fixed) {
            do {
                kept--;
            } while (kept > fixed && !is_separator(dialect, text[kept - 1]));
        } else if (size > 1 || (size == 1 && text[start] != '.')) {
            /* A name moves with the byte after it: its own separator, or the final NUL. */
            memmove(text + kept, text + start, size + 1);
            kept += size + 1;
            if (is_up) {
                fixed = kept;
            }
        }
    }

    buf_set_size(path, kept > root ? kept - 1 : root);
    if (path->size == 0) {
        buf_putc(path, '.');
    }
    return dialect == MANIFEST_WINDOWS ? replace_backslashes(path) : 0;
}

void dialect_restore(buf *out, slice path, uint64_t backslashes)
{
    size_t at = out->size;
    buf_add(out, path);
    for (; backslashes && at < out->size; at++) {
        if (out->data[at] == '/') {
            out->data[at] = backslashes & 1 ? '\\' : '/';
            backslashes >>= 1;
        }
    }
}

static bool needs_quotes(manifest_dialect dialect, slice word)
{
    for (size_t i = 0; i < word.size; i++) {
        const char c = word.data[i];
        const bool is_plain =
            ascii_is_alphanumeric(c) || c == '/' || c == '.' || c == '_' || c == '-' || c == '+';
        if (dialect == MANIFEST_WINDOWS ? c == ' ' || c == '"' : !is_plain) {
            return true;
        }
    }
    return false;
}

void dialect_quote(manifest_dialect dialect, buf *out, slice word)
{
    if (!needs_quotes(dialect, word)) {
        buf_add(out, word);
    } else if (dialect == MANIFEST_WINDOWS) {
        path_add_double_quoted(out, word, false);
    } else {
        path_add_single_quoted(out, word);
    }
}

int64_t dialect_mtime(manifest_dialect dialect, int64_t unix_ns)
{
    /* On Windows ninja counts ticks of 100 ns from 12,622,770,400 s after the start of 1601. */
    const int64_t epoch_ticks = (INT64_C(12622770400) - INT64_C(11644473600)) * 10000000;
    const int64_t mtime = dialect == MANIFEST_WINDOWS ? unix_ns / 100 - epoch_ticks : unix_ns;
    return mtime ? mtime : 1;
}
