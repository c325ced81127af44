#include "core/report/excerpt.h"

#include "core/base/chars.h"
#include "core/parse/readers.h"
#include "core/parse/wrapping.h"
#include "core/report/command.h"
#include "core/text/lines.h"
#include "core/text/text.h"

#include <inttypes.h>

#define COMMAND_MARK "[the failing command]"
#define REPEAT_MARK "[... shown above ...]"

/* The error is never cut to make room, so together these must leave some. */
enum { LONGEST_ERROR = 24000, LONGEST_CONTEXT_SIDE = 3000, LONGEST_CONTEXT_LINE = 600 };
enum { LONGEST_PROGRESS = 300 };
/* In letters and digits. What is shorter may be alike by chance. */
enum { SHORTEST_OWN_LINE = 12, SHORTEST_QUOTED_COMMAND = 20, SHORTEST_CUT_COMMAND = 200 };

slice read_log_lines(document *d, log_source source, size_t count, kept_side side)
{
    /* A line is read well past what shows of it, so that a secret at the cut is still known for one. */
    enum { LONGEST_READ = 32 * 1024 };
    log_lines lines = {.source = source};
    buf room = {0};
    buf out = {0};
    for (uint64_t at = side == KEEP_END ? lines_tail(&lines, count) : 0; count > 0 && at < source.size;
         count--) {
        const log_line line = lines_read(&lines, at);
        const uint64_t size = line.text.size + line.folded_bytes;
        slice text = source_read(&source, line.text_offset, (size_t)MIN_OF(size, LONGEST_READ), &room);
        while (size > LONGEST_READ && text.size && text.data[text.size - 1] != ' ') {
            text.size--;
        }

        text_add_printable(&out, text, source.charset);
        if (size > LONGEST_READ) {
            buf_printf(&out, "[... %" PRIu64 " bytes cut ...]", size - text.size);
        }
        buf_putc(&out, '\n');
        at = line.next;
    }
    buf_free(&room);
    lines_free(&lines);
    return document_keep(d, &out);
}

/* ---- Copies of the command ---- */

/* A shell, Python and MSBuild each quote a command in their own way, so only letters and digits are compared.
 * Returns where the next one is. */
static size_t next_letter(slice text, size_t at)
{
    static const char *const classes[] = {"PosixPath(", "WindowsPath("};
    for (slice rest = slice_from(text, at); rest.size; rest = slice_from(rest, 1)) {
        if (ascii_is_alphanumeric(rest.data[0]) && !text_take_any(&rest, classes, COUNT_OF(classes))) {
            return text.size - rest.size;
        }
    }
    return text.size;
}

static slice letters_of(document *d, slice text)
{
    buf letters = {0};
    for (size_t at = next_letter(text, 0); at < text.size; at = next_letter(text, at + 1)) {
        buf_putc(&letters, text.data[at]);
    }
    return document_keep(d, &letters);
}

/* Where the letter with this index is in the text. */
static size_t place_of_letter(slice text, size_t index)
{
    size_t at = next_letter(text, 0);
    while (index-- > 0) {
        at = next_letter(text, at + 1);
    }
    return at;
}

excerpts excerpts_start(document *d, slice command)
{
    const slice own = text_before(command_from_compiler(command), " && ");
    return (excerpts){d, .forms = {letters_of(d, command), letters_of(d, own)},
                      .output = meaning_output_of(own)};
}

void excerpts_free(excerpts *e)
{
    map_free(&e->shown);
}

/* The words of the line that spell `form`, or its start if the line was cut. Empty if there are none. */
static slice find_form(document *d, slice line, slice form)
{
    const slice uncut = slice_ends(line, " cut ...]") ? text_before(line, "[... ") : line;
    const slice letters = letters_of(d, uncut);
    const size_t first = slice_find(letters, slice_head(form, SHORTEST_CUT_COMMAND));
    const slice copy = slice_head(slice_from(letters, first), form.size);
    if (!copy.size || !slice_equal(copy, slice_head(form, copy.size)) ||
        (copy.size < SHORTEST_QUOTED_COMMAND && copy.size < letters.size)) {
        return slice_of(NULL);
    }

    size_t start = place_of_letter(line, first);
    size_t end = copy.size < form.size ? line.size : place_of_letter(line, first + copy.size - 1) + 1;
    if (end < line.size && ascii_is_alphanumeric(line.data[end])) {
        return slice_of(NULL);
    }
    while (start > 0 && line.data[start - 1] != ' ') {
        start--;
    }
    while (end < line.size && line.data[end] != ' ') {
        end++;
    }
    return (slice){line.data + start, end - start};
}

static slice find_command(const excerpts *e, slice line)
{
    const slice whole = find_form(e->doc, line, e->forms[0]);
    return whole.size ? whole : find_form(e->doc, line, e->forms[1]);
}

/* Whether the line is the failing command and says nothing else. */
static bool is_command(const excerpts *e, const diagnostic *d)
{
    const slice copy = find_command(e, d->body);
    if (command_is_echoed(d->body)) {
        return copy.size || (e->output.size && slice_equal(meaning_output_of(d->body), e->output));
    }

    /* make prints a recipe of several lines as it was written. */
    const slice letters = letters_of(e->doc, d->body);
    const bool is_part = slice_ends(d->body, "\\") && letters.size >= SHORTEST_OWN_LINE &&
                         slice_find(e->forms[0], letters) != SLICE_NOT_FOUND;
    const bool is_all = copy.size && letters_of(e->doc, copy).size == letters.size;
    return is_part || is_all || (copy.size && d->form == FORM_STATUS);
}

static slice without_command(const excerpts *e, slice line)
{
    const slice copy = find_command(e, line);
    if (!copy.size || copy.size == slice_trim(line).size) {
        return line;
    }

    const size_t start = (size_t)(copy.data - line.data);
    const slice after = slice_from(line, start + copy.size);
    return slice_of(arena_printf(&e->doc->memory, "%.*s" COMMAND_MARK "%.*s", (int)start, line.data,
                                 (int)after.size, after.data));
}

/* ---- Lines ---- */

static diagnostic parse_line(slice line)
{
    return diagnostic_parse(wrapping_strip(line));
}

/* The same for a line as the log has it, and as a cause's context does. */
static uint64_t key_of(document *d, const diagnostic *line)
{
    return slice_hash(letters_of(d, slice_head(wrapping_strip_labels(line->body), LONGEST_CONTEXT_LINE)));
}

/* Whether it only tells that a step ran. */
static bool is_progress(const diagnostic *d)
{
    static const char *const of_folders[] = {": Entering directory ", ": Leaving directory "};
    return d->form == FORM_STATUS || d->form == FORM_PERCENT || d->step.kind == LINE_ANNOUNCE ||
           slice_has(d->body, of_folders[0]) || slice_has(d->body, of_folders[1]) ||
           command_is_echoed(d->body);
}

/* The same, or that the build tool stopped. */
static bool is_routine(const diagnostic *d)
{
    const line_kind kind = d->step.kind;
    return !d->body.size || d->form == FORM_FAILED || kind == LINE_NINJA_STOPPED ||
           kind == LINE_MAKE_FAILED || kind == LINE_MAKE_NOTE || is_progress(d);
}

static void add_line(const excerpts *e, slice line, buf *out)
{
    buf_add(out, document_shortened(e->doc, without_command(e, line), LONGEST_CONTEXT_LINE, KEEP_BOTH_ENDS));
    buf_putc(out, '\n');
}

/* Takes the lines of progress at the start, if they are many or long, and returns their number. */
static size_t take_progress(slice *lines)
{
    size_t count = 0;
    slice rest = *lines;
    for (slice ahead = rest; ahead.size; rest = ahead, count++) {
        const diagnostic d = parse_line(slice_split(&ahead, '\n'));
        if (!is_progress(&d)) {
            break;
        }
    }

    if (lines->size - rest.size <= LONGEST_PROGRESS) {
        return 0;
    }
    *lines = rest;
    return count;
}

static void remember(excerpts *e, slice lines)
{
    while (lines.size) {
        const diagnostic d = parse_line(slice_split(&lines, '\n'));
        map_put(&e->shown, key_of(e->doc, &d), 0);
    }
}

/* Takes the lines at the start that were shown before. A few such as "}" and "|" are no repeat, and stay. */
static bool take_repeat(const excerpts *e, slice *lines)
{
    bool is_repeat = false;
    slice rest = *lines;
    for (slice ahead = rest; ahead.size; rest = ahead) {
        const diagnostic d = parse_line(slice_split(&ahead, '\n'));
        const bool is_new = d.body.size && map_get(&e->shown, key_of(e->doc, &d)) == NO_INDEX;
        const bool is_of_line_before = !is_repeat && (d.form == FORM_SOURCE || !d.body.size);
        if (is_command(e, &d)) {
            is_repeat = true;
        } else if (is_new || is_of_line_before) {
            break;
        }
        is_repeat |= letters_of(e->doc, d.body).size >= SHORTEST_OWN_LINE;
    }

    if (is_repeat) {
        *lines = rest;
    }
    return is_repeat;
}

slice excerpt_of_lines(excerpts *e, slice lines)
{
    const slice clean = document_cleaned(e->doc, lines);
    buf out = {0};
    bool has_news = false;
    for (slice rest = clean; rest.size;) {
        if (take_repeat(e, &rest)) {
            buf_puts(&out, REPEAT_MARK "\n");
            continue;
        }
        const size_t skipped = take_progress(&rest);
        if (skipped) {
            buf_printf(&out, "[... %zu line%s of progress and commands ...]\n", skipped,
                       skipped > 1 ? "s" : "");
            continue;
        }

        const slice line = slice_split(&rest, '\n');
        const diagnostic d = parse_line(line);
        has_news |= !is_routine(&d) && map_get(&e->shown, key_of(e->doc, &d)) == NO_INDEX;
        add_line(e, line, &out);
    }

    if (has_news) {
        remember(e, clean);
    } else {
        buf_clear(&out);
    }
    return document_keep(e->doc, &out);
}

/* ---- The error ---- */

typedef struct {
    slice before;
    slice line;
    slice after;
} error_excerpt;

/* Finds the error's line in its context. If it is not there, all of the context comes before it. */
static error_excerpt split_context(slice context, slice line)
{
    for (slice rest = context; rest.size && line.size;) {
        const slice one = slice_split(&rest, '\n');
        const slice before = {context.data, (size_t)(one.data - context.data)};
        if (slice_find(one, line) != SLICE_NOT_FOUND) {
            return (error_excerpt){before, one.size <= LONGEST_ERROR ? one : line, rest};
        }

        /* The context has lost the prefixes of wrappers such as pip, and may have lost a long line's end. */
        const slice start = slice_head(slice_trim(one), LONGEST_CONTEXT_LINE / 2);
        if (start.size * 2 > MIN_OF(line.size, LONGEST_CONTEXT_LINE / 2) &&
            slice_find(line, start) != SLICE_NOT_FOUND && slice_find(rest, line) == SLICE_NOT_FOUND) {
            return (error_excerpt){before, line, rest};
        }
    }
    return (error_excerpt){context, line, slice_of(NULL)};
}

/* The report names the step and gives its command elsewhere. What precedes them is of other steps. */
static slice step_output_before(const excerpts *e, slice lines, const cause *root)
{
    slice own = lines;
    for (slice rest = lines; rest.size;) {
        const diagnostic d = parse_line(slice_split(&rest, '\n'));
        if (is_command(e, &d) || (d.form == FORM_FAILED && root->step_name)) {
            own = rest;
        }
    }
    return own;
}

static slice neighbours(const excerpts *e, slice lines, const cause *root, uint64_t error_key)
{
    buf out = {0};
    while (lines.size) {
        const slice line = slice_split(&lines, '\n');
        const diagnostic d = parse_line(line);
        const bool is_known = command_is_echoed(d.body) ? e->forms[0].size > 0 : root->step_name != NULL;
        if (is_command(e, &d) || (is_known && is_progress(&d))) {
            continue;
        }

        /* MSBuild repeats it in its summary, and a header's error comes from each source. */
        const bool is_error = d.severity && key_of(e->doc, &d) == error_key;
        add_line(e, is_error ? slice_of("[the same error]") : line, &out);
    }
    return document_keep(e->doc, &out);
}

slice excerpt_of_error(excerpts *e, const cause *root)
{
    document *d = e->doc;
    const error_excerpt parts = split_context(document_cleaned(d, slice_of(root->context)),
                                              document_cleaned(d, slice_trim(slice_of(root->evidence))));
    const diagnostic error = parse_line(parts.line);
    const uint64_t key = key_of(d, &error);
    const slice before = step_output_before(e, parts.before, root);
    const slice pieces[] = {
        document_shortened(d, neighbours(e, before, root, key), LONGEST_CONTEXT_SIDE, KEEP_END),
        document_shortened(d, without_command(e, parts.line), LONGEST_ERROR, KEEP_BOTH_ENDS),
        document_shortened(d, neighbours(e, parts.after, root, key), LONGEST_CONTEXT_SIDE, KEEP_START)};
    remember(e, before);
    remember(e, parts.line);
    remember(e, parts.after);

    buf shown = {0};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        buf_printf(&shown, "%s%s", pieces[i].data,
                   pieces[i].size && !slice_ends(pieces[i], "\n") ? "\n" : "");
    }
    return document_keep(d, &shown);
}
