#include "core/checks/toolchain/saved.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/checks/toolchain/saved_wrapping.h"
#include "core/platform/platform.h"
#include "core/text/pattern.h"
#include "core/text/text.h"
#include "core/text/text_file.h"

#include <string.h>

typedef struct {
    saved_lines lines;
    size_t at;
    size_t wrap_width; /* of the widest line that PowerShell wrapped */
    saved_environment *saved;
    buf value;
    arena memory;
} reader;

/* `env -0` ends its lines with NULs. */
static void add_plain_text(slice bytes, buf *out, buf *notice)
{
    buf text = {0};
    text_file_add(&text, bytes);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\0' || (text.data[i] == '\r' && text.data[i + 1] != '\n')) {
            text.data[i] = '\n';
        }
    }

    charset *set = charset_for_lines(buf_slice(&text), notice);
    text_add_plain(out, buf_slice(&text), set);
    charset_free(set);
    buf_free(&text);
}

static size_t indent_of(slice line)
{
    return line.size - text_without(" ", line, "").size;
}

static bool is_name(slice name)
{
    static lazy_pattern valid = {.source = "\\A(?![-# ])[^\\x00-\\x1f\"'<>|\\\\/[\\]{}$;,]+\\z"};
    return lazy_find(&valid, name, NULL);
}

static void store(reader *r, slice name, slice value)
{
    if (is_name(name) && r->saved->env.list.count <= SAVED_MOST_VARIABLES) {
        variables_set(&r->saved->env, name, value);
    }
}

static void mark_cut(reader *r, slice name)
{
    if (r->saved->cut.list.count <= SAVED_MOST_VARIABLES) {
        variables_set(&r->saved->cut, name, slice_of(""));
    }
}

static void unwrap(reader *r, saved_line_test *is_start, size_t column)
{
    buf *notice = &r->saved->notice;
    const size_t width = saved_unwrap(&r->lines, is_start, column, &r->memory);
    if (width) {
        buf_printf(notice,
                   "%sits lines are wrapped at %zu columns, and were joined again. If a value looks wrong, "
                   "save the environment straight to a file",
                   notice->size ? ". Also, " : "", width);
    }
}

/* ---- PowerShell ---- */

static bool continues_at(const reader *r, size_t at, size_t column)
{
    return at < r->lines.count && slice_trim(r->lines.items[at]).size &&
           indent_of(r->lines.items[at]) >= column;
}

/* PowerShell breaks a line at a space where it can, and the space may be lost. A line that it filled was
 * broken inside a word. */
static void take_wrapped(reader *r, slice name, slice first, size_t column)
{
    buf_clear(&r->value);
    buf_add(&r->value, saved_without_padding(first));
    for (; continues_at(r, r->at + 1, column); r->at++) {
        const slice line = r->lines.items[r->at];
        const slice next = saved_without_padding(slice_from(r->lines.items[r->at + 1], column));
        const bool at_space = slice_ends(line, " ") || (size_t)text_width(line) < r->wrap_width;
        if (at_space && !slice_starts(next, " ")) {
            buf_putc(&r->value, ' ');
        }
        buf_add(&r->value, next);
    }

    slice value = buf_slice(&r->value);
    if (slice_ends(value, "...") || slice_ends(value, "\xe2\x80\xa6")) {
        value.size -= 3;
        mark_cut(r, name);
    }
    store(r, name, value);
}

static void measure_wrapping(reader *r, size_t column)
{
    for (size_t i = 0; i < r->lines.count; i++) {
        if (continues_at(r, i + 1, column)) {
            r->wrap_width =
                MAX_OF(r->wrap_width, (size_t)text_width(saved_without_padding(r->lines.items[i])));
        }
    }
}

/* Columns count characters, and a name may have some of several bytes. */
static size_t offset_of_column(slice line, size_t column)
{
    size_t offset = 0;
    for (; offset < line.size && (column || utf8_is_continuation(line.data[offset])); offset++) {
        column -= !utf8_is_continuation(line.data[offset]);
    }
    return offset;
}

/* A row has a name or nothing, then spaces up to the column of the values. */
static bool starts_row(slice line, bool follows_full, size_t column)
{
    const slice head = slice_head(line, offset_of_column(line, column));
    const slice name = slice_trim(head);
    (void)follows_full;
    return head.size < line.size && slice_ends(head, " ") &&
           (!name.size || name.data[0] == '-' || is_name(name));
}

static bool read_table(reader *r)
{
    /* The second underline of the headings is in the column of the values. */
    static lazy_pattern underline = {.source = "\\A\\s*---\\S*\\s+(?=-----\\s*\\z)"};
    size_t column = 0;
    for (r->at = 0; r->at < r->lines.count && !column; r->at++) {
        pattern_match match;
        column = lazy_find(&underline, r->lines.items[r->at], &match) ? match.end : 0;
    }
    if (column) {
        unwrap(r, starts_row, column);
        measure_wrapping(r, column);
    }

    for (; r->at < r->lines.count; r->at++) {
        const slice line = r->lines.items[r->at];
        const size_t offset = offset_of_column(line, column);
        take_wrapped(r, slice_trim(slice_head(line, offset)), slice_from(line, offset), column);
    }
    return r->saved->env.list.count > 0;
}

static lazy_pattern label = {.source = "\\A\\s*(Name|Key|Value)\\s+:(?!\\S)"};

/* PowerShell indents what it wraps by itself. */
static bool starts_item(slice line, bool follows_full, size_t column)
{
    (void)follows_full;
    return lazy_find(&label, line, NULL) || indent_of(line) >= column;
}

static bool read_list(reader *r)
{
    size_t first = 0;
    while (first < r->lines.count && !lazy_find(&label, r->lines.items[first], NULL)) {
        first++;
    }
    if (first < r->lines.count) {
        unwrap(r, starts_item, strlen("Value : "));
    }

    slice name = slice_of("");
    bool measured = false;
    for (r->at = 0; r->at < r->lines.count; r->at++) {
        const slice line = r->lines.items[r->at];
        pattern_match match;
        const size_t column = lazy_find(&label, line, &match) ? match.end + 1 : 0;
        const bool is_value = slice_starts(slice_trim(line), "Value");
        if (column && !is_value) {
            name = slice_trim(slice_from(line, column));
        } else if (column && name.size) {
            if (!measured) {
                measure_wrapping(r, column);
                measured = true;
            }
            take_wrapped(r, name, slice_from(line, column), column);
        }
    }
    return r->saved->env.list.count > 0;
}

/* ---- NAME=value ---- */

/* Undoes a POSIX shell's quoting, which may continue over several lines. */
static void take_quoted(reader *r, slice text)
{
    const char *quote = NULL;
    bool is_ansi = false; /* within $'...' */
    buf_clear(&r->value);
    while (text.size || (quote && r->at + 1 < r->lines.count)) {
        if (text.size == 0) {
            buf_putc(&r->value, '\n');
            text = r->lines.items[++r->at];
        } else if (quote && slice_take(&text, quote)) {
            quote = NULL;
        } else if (!quote && text_starts_with_any(text, "'|\"|$'")) {
            is_ansi = slice_take(&text, "$");
            quote = slice_starts(text, "'") ? "'" : "\"";
            text = slice_from(text, 1);
        } else if (quote && is_ansi && slice_take(&text, "\\n")) {
            buf_putc(&r->value, '\n');
        } else {
            const bool is_escape = text.size > 1 && text.data[0] == '\\' &&
                                   (!quote || is_ansi || (*quote == '"' && strchr("\"\\$`", text.data[1])));
            buf_putc(&r->value, text.data[is_escape]);
            text = slice_from(text, is_escape ? 2 : 1);
        }
    }
}

static lazy_pattern declaration = {.source = "\\A((declare|typeset) -\\S* |export )"};

/* The rest of a value may hold "=" too, as "march=native" does. So after a full line, only a usual name
 * starts a variable. */
static bool starts_assignment(slice line, bool follows_full, size_t column)
{
    static lazy_pattern usual = {.source = "\\A(windir|(?=[a-z0-9]*[A-Z_])[A-Za-z_][\\w()%.]*)="};
    const size_t equals = slice_find(line, slice_of("="));
    (void)column;
    if (lazy_find(&declaration, line, NULL)) {
        return true;
    }
    return follows_full ? lazy_find(&usual, line, NULL)
                        : equals != SLICE_NOT_FOUND && is_name(slice_head(line, equals));
}

/* No value on Windows has a line break, so a stray piece of a path was torn from the value above it. */
static bool is_torn(const reader *r, slice value)
{
    const slice next = r->at + 1 < r->lines.count ? r->lines.items[r->at + 1] : slice_of("");
    return slice_has(value, ":\\") && text_has_any(next, "\\|;") && saved_may_continue(next) &&
           !starts_assignment(slice_trim(next), false, 0);
}

static void read_assignments(reader *r)
{
    unwrap(r, starts_assignment, 0);

    /* In the output of a POSIX shell's `set`, quotes are syntax. In that of `env`, they are text. */
    bool is_shell_dump = false;
    size_t margin = 0;
    for (size_t i = 0; i < r->lines.count; i++) {
        const slice line = r->lines.items[i];
        is_shell_dump |= slice_starts(line, "OPTIND=") || slice_starts(line, "IFS=");
    }

    for (r->at = 0; r->at < r->lines.count; r->at++) {
        slice line = r->lines.items[r->at];
        /* A pasted block may be indented as a whole. What is indented further is a function's body. */
        if (!is_shell_dump && r->saved->env.list.count == 0 && slice_has(line, "=")) {
            margin = indent_of(line);
        }
        line = slice_from(line, MIN_OF(indent_of(line), margin));

        pattern_match prefix = {0};
        const bool is_declared = lazy_find(&declaration, line, &prefix);
        line = slice_from(line, is_declared ? prefix.end : 0);
        const size_t equals = slice_find(line, slice_of("="));
        if (equals == SLICE_NOT_FOUND || !is_name(slice_head(line, equals))) {
            continue;
        }

        slice value = slice_from(line, equals + 1);
        if ((is_declared || is_shell_dump) && !slice_starts(value, "(")) {
            take_quoted(r, value);
            value = buf_slice(&r->value);
            r->saved->shell = SHELL_POSIX;
        }
        if (is_torn(r, value)) {
            mark_cut(r, slice_head(line, equals));
        }
        store(r, slice_head(line, equals), value);
    }
}

/* ---- Where it came from ---- */

static bool has_any(const variables *env, const char *names)
{
    for (size_t i = 0; i < env->list.count; i++) {
        if (words_include(names, slice_of(env->list.items[i].name))) {
            return true;
        }
    }
    return false;
}

static bool is_from_windows(const variables *env)
{
    bool found = has_any(env, "ComSpec SystemRoot windir PATHEXT PROCESSOR_ARCHITECTURE VSCMD_ARG_TGT_ARCH "
                              "VCINSTALLDIR MSYSTEM");
    for (size_t i = 0; i < env->list.count; i++) {
        slice value = slice_of(env->list.items[i].value);
        const bool names_a_place = words_include("PATH ZE_PATH LEVEL_ZERO_V1_SDK_PATH CMPLR_ROOT OS",
                                                 slice_of(env->list.items[i].name));
        slice_take(&value, "\"");
        found |= names_a_place && (slice_is(value, "Windows_NT") || path_starts_with_drive(value));
    }
    return found;
}

static shell_kind shell_of_assignments(const saved_environment *saved)
{
    const variables *env = &saved->env;
    if (!env->ignores_case || saved->shell == SHELL_POSIX ||
        slice_starts(slice_of(variables_get(env, "PATH")), "/")) {
        return SHELL_POSIX;
    }

    /* cmd.exe always sets PROMPT, and PowerShell adds the user's own modules to this path. */
    return !variables_get(env, "PROMPT") && text_mentions(variables_get(env, "PSModulePath"), "Documents\\")
               ? SHELL_POWERSHELL
               : SHELL_CMD;
}

bool saved_parse(slice bytes, saved_environment *saved, buf *error)
{
    buf text = {0};
    reader r = {.saved = saved};
    add_plain_text(bytes, &text, &saved->notice);
    for (slice rest = buf_slice(&text); rest.size;) {
        slice line = slice_split(&rest, '\n');
        /* Files that were joined have a byte order mark each. */
        slice_take(&line, "\xef\xbb\xbf");
        VEC_PUSH(&r.lines, line);
    }

    saved_remove_padding(&r.lines);
    saved->shell = SHELL_CMD;
    const bool is_powershell = read_table(&r) || read_list(&r);
    if (!is_powershell) {
        read_assignments(&r);
    }
    saved->env.ignores_case = saved->cut.ignores_case = is_from_windows(&saved->env);
    saved->shell = is_powershell ? SHELL_POWERSHELL : shell_of_assignments(saved);

    VEC_FREE(&r.lines);
    arena_free(&r.memory);
    buf_free(&r.value);
    buf_free(&text);

    if (saved->env.list.count > SAVED_MOST_VARIABLES) {
        buf_printf(error, "more than the limit of %d variables", SAVED_MOST_VARIABLES);
        return false;
    }
    if (!saved->env.ignores_case &&
        !has_any(&saved->env, "PATH HOME SHELL PWD USER CC CXX CFLAGS ZE_PATH LEVEL_ZERO_V1_SDK_PATH "
                              "CMPLR_ROOT ONEAPI_ROOT INCLUDE LIB")) {
        buf_printf(error, "%s; expected the output of `set`, `env` or `Get-ChildItem env:`",
                   saved->env.list.count ? "no PATH or other usual variable" : "no variables");
        if (bytes.size && memchr(bytes.data, '\0', bytes.size)) {
            buf_puts(error, ". " CHARSET_UTF16_HINT);
        }
        return false;
    }
    return true;
}

static bool read_input(buf *bytes, buf *error)
{
    enum { PIECE = 16 * 1024 };
    for (size_t count = 1; count && bytes->size <= SAVED_MOST_BYTES;) {
        count = os_read(OS_STDIN, buf_room(bytes, PIECE), PIECE);
        buf_set_size(bytes, bytes->size + count);
    }
    if (bytes->size > SAVED_MOST_BYTES) {
        buf_printf(error, "-: larger than the limit of %d bytes", SAVED_MOST_BYTES);
    }
    return bytes->size <= SAVED_MOST_BYTES;
}

bool saved_load(const char *path, saved_environment *saved, buf *error)
{
    if (!charset_check_setting(error)) {
        return false;
    }

    buf bytes = {0};
    buf reason = {0};
    bool is_loaded = strcmp(path, "-") == 0 ? read_input(&bytes, error)
                                            : os_read_any_file(path, SAVED_MOST_BYTES, &bytes, error);
    if (is_loaded && !saved_parse(buf_slice(&bytes), saved, &reason)) {
        buf_printf(error, "%s: %s", path, buf_text(&reason));
        is_loaded = false;
    }
    buf_free(&reason);
    buf_free(&bytes);
    return is_loaded;
}

void saved_free(saved_environment *saved)
{
    variables_free(&saved->env);
    variables_free(&saved->cut);
    buf_free(&saved->notice);
}
