#include "core/parse/readers.h"

#include "core/base/chars.h"
#include "core/parse/wrapping.h"
#include "core/text/text.h"

/* Of tools that do one thing at a time. */
static bool read_progress(diagnostic *d)
{
    static const char *const starts[] = {
        "-- ",          "checking ",     "Checking ",  "Has header ",    "Run-time dependency ", "Program ",
        "Collecting ",  "running ",      "copying ",   "creating ",      "Requirement already ", "Compiling ",
        "Downloading ", "Setting up ",   "Unpacking ", "Compiler for C", "Cloning into ",        "adding '",
        "building '",   "Using cached ", "Submodule "};
    return text_starts_any(d->body, starts, COUNT_OF(starts)) && read_as(d, FORM_PROGRESS, SEVERITY_NONE);
}

static bool read_logger(diagnostic *d)
{
    slice message = d->body;
    static const char *const labels[] = {"[ERROR] ", "[FATAL] ", "[error] "};
    if (!text_take_any(&message, labels, COUNT_OF(labels))) {
        return false;
    }

    const bool is_located = slice_has(message, ": ") && compiler_read_place(d, text_before(message, ": "));
    d->message = is_located ? text_after(message, ": ") : message;
    return read_as(d, is_located ? FORM_LOCATED : FORM_BARE, SEVERITY_ERROR);
}

/* What Rust's panic quotes may look like a compiler's message. */
static bool read_panic(diagnostic *d)
{
    return slice_starts(d->body, "thread '") && slice_has(d->body, " panicked at ") &&
           read_as(d, FORM_BARE, SEVERITY_ERROR);
}

/* The first reader that knows a line decides what it is. */
static bool (*const readers[])(diagnostic *d) = {
    ninja_read,        make_read_percent, read_progress,      compiler_read_source,
    python_read,       read_panic,        cmake_read_heading, compiler_read_message,
    make_read_message, linker_read,       read_logger,        compiler_read_context,
};

diagnostic diagnostic_parse(slice text)
{
    diagnostic d = diagnostic_of_text(text);
    const slice body = msbuild_strip(d.body);
    const bool is_from_msbuild = body.size < d.body.size;
    d.body = body;

    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i](&d)) {
            break;
        }
    }

    if (is_from_msbuild) {
        d.is_parallel = true;
        d.fails_step = d.severity == SEVERITY_ERROR && d.code.size;
    }
    return d;
}

bool diagnostic_has_margin(slice line)
{
    size_t size = 0;
    while (size < line.size && (line.data[size] == ' ' || ascii_is_digit(line.data[size]))) {
        size++;
    }
    return size > 0 && line.data[0] == ' ' && slice_starts(slice_from(line, size - 1), " | ");
}

slice line_take(slice *text)
{
    /* Looking a part at a time keeps a log that has only one of the two line ends from being read again. */
    enum { PART = 256 };
    size_t size = 0;
    for (size_t found = PART; found == PART; size += found) {
        slice part = slice_head(slice_from(*text, size), PART);
        part = slice_split(&part, '\n');
        found = slice_split(&part, '\r').size;
    }

    const slice line = slice_head(*text, size);
    *text = slice_from(*text, size + 1);
    return line;
}

slice line_parser_decode(line_parser *parser, slice raw)
{
    const slice rest = text_strip(raw, parser->charset, &parser->stripped);
    if (msbuild_rewrite_error_row(rest, &parser->rewritten)) {
        return buf_slice(&parser->rewritten);
    }
    if (!slice_has(rest, NO_BREAK_SPACE)) {
        return rest;
    }

    buf_clear(&parser->rewritten);
    text_add_with_plain_spaces(&parser->rewritten, rest);
    return buf_slice(&parser->rewritten);
}

diagnostic line_parser_parse(line_parser *parser, slice decoded)
{
    diagnostic d = diagnostic_parse(wrapping_strip_labels(decoded));
    msbuild_follow_summary(&d, &parser->is_in_summary);

    /* The user's own status line may look like a wrapper's prefix, so the whole line is tried. */
    if (parser->status_format && d.severity == SEVERITY_NONE) {
        diagnostic status = diagnostic_of_text(decoded);
        if (ninja_read_status(&status, parser->status_format)) {
            return status;
        }
    }
    return d;
}

void line_parser_free(line_parser *parser)
{
    buf_free(&parser->stripped);
    buf_free(&parser->rewritten);
}

bool diagnostic_counts_as_warning(const diagnostic *d)
{
    return d->severity == SEVERITY_WARNING && !d->is_repeat;
}

bool diagnostic_is_progress(const diagnostic *d)
{
    return d->form >= FORM_STATUS;
}

bool diagnostic_is_informational(const diagnostic *d)
{
    return d->severity == SEVERITY_WARNING || d->severity == SEVERITY_NOTE || d->form >= FORM_CHAIN;
}

const char *severity_name(severity level)
{
    static const char *const names[] = {NULL, "note", "warning", "error"};
    return names[level];
}
