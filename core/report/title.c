/* The report's title: how the build ended, and the error in words that a search finds. */
#include "core/report/writer.h"

#include "core/base/chars.h"
#include "core/diagnose/headline.h"
#include "core/parse/diagnostic.h"
#include "core/parse/severity.h"

enum { LONGEST_QUOTE_IN_TITLE = 160, LONGEST_TITLE = 200 };

/* An issue's title has no code spans, so a space has to break each @name and #123. */
static void add_title_word(buf *out, slice word)
{
    for (size_t i = 0; i < word.size; i++) {
        const char c = word.data[i];
        const bool has_next = i + 1 < word.size;
        const bool is_mention = c == '@' && has_next && (i == 0 || word.data[i - 1] < '0');
        const bool is_reference = c == '#' && has_next && ascii_is_digit(word.data[i + 1]);
        buf_putc(out, (char)(c == '`' ? '\'' : c));
        buf_puts(out, is_mention || is_reference ? " " : "");
    }
}

/* Without the folders that differ from one machine to the next, so that a search finds it. */
static slice searchable(document *d, const char *line)
{
    pattern *finder = pattern_new_search(
        slice_of("(?<![\\w./\\\\~-])(?:(?:[A-Za-z]:|~)[/\\\\](?:[^:'\"/\\\\]{0,80}+[/\\\\]++(?=\\S))*+|"
                 "\\.{0,2}+/(?!/)(?:[^\\s:'\"/\\\\]*+[/\\\\])++|\\.\\.[/\\\\])"),
        NULL);
    const slice clean =
        diagnostic_parse(slice_trim(document_cleaned(d, slice_head(slice_of(line), REPORT_LIMIT)))).body;
    span_list folders = {0};
    buf bare = {0};
    spans_add_matches(&folders, finder, clean);
    spans_replace(&bare, clean, &folders, "");

    VEC_FREE(&folders);
    pattern_free(finder);

    buf out = {0};
    slice rest = document_keep(d, &bare);
    for (slice word = slice_word(&rest); word.size; word = slice_word(&rest)) {
        buf_puts(&out, out.size ? " " : "");
        add_title_word(&out, word);
    }
    return document_keep(d, &out);
}

static bool has_error_line(const char *text)
{
    return severity_of_text(slice_of(text), NULL) == SEVERITY_ERROR;
}

/* A line that has more than `room` bytes loses what precedes its message. If that is too long too, the
 * title's end cuts it. Empty if it has no message. */
static slice message_of(slice line, size_t room)
{
    static lazy_pattern start = {.source =
                                     "\\b(?:(?:fatal )?error|warning)(?::| [A-Z]++\\d)|undefined reference"};
    pattern_match match = {0};
    const bool has_message = line.size <= room || lazy_find(&start, line, &match);
    return slice_from(line, has_message ? match.start : line.size);
}

/* The error's own words are what people search for. A certain reason leads if those alone say too little. */
static slice subject_of(document *d, const cause *root)
{
    const slice error = searchable(d, arena_copy(&d->memory, headline_tool_words(root)));
    const bool is_enough = error.size <= LONGEST_QUOTE_IN_TITLE && has_error_line(error.data);
    if (error.size && (is_enough || root->title != root->reason || root->is_title_inferred)) {
        return error;
    }

    const slice title = searchable(d, root->title);
    const slice message = message_of(error, LONGEST_TITLE - MIN_OF(title.size + 3, LONGEST_TITLE));
    if (!message.size || slice_find(title, message) != SLICE_NOT_FOUND) {
        return title;
    }
    return slice_of(arena_printf(&d->memory, "%s (%s)", title.data, message.data));
}

const char *outcome_of(const writer *w)
{
    static const char *const outcomes[] = {[RUN_RUNNING] = "Build still running",
                                           [RUN_SUCCEEDED] = "Build succeeds",
                                           [RUN_FAILED] = "Build fails",
                                           [RUN_CANCELLED] = "Build cancelled",
                                           [RUN_LOST] = "Build lost"};
    const run *r = w->run;
    if (!w->root) {
        return r->dir ? outcomes[r->state] : "Build log with no error found";
    }

    if (r->dir ? r->state == RUN_SUCCEEDED : w->diagnosis->shows_success) {
        return "Build has a problem";
    }
    return r->dir && r->state != RUN_RUNNING ? outcomes[r->state] : outcomes[RUN_FAILED];
}

void write_title(const writer *w, buf *title)
{
    document *d = w->doc;
    const slice subject = w->root ? subject_of(d, w->root) : slice_of(NULL);
    const slice head = utf8_head(subject, LONGEST_TITLE);
    const char *cut =
        arena_printf(&d->memory, "%.*s%s", (int)head.size, head.data, head.size < subject.size ? "..." : "");
    const slice quote = document_redacted(d, slice_of(cut));

    buf_printf(title, "%s%s%s", outcome_of(w), w->is_windows ? " on Windows" : "", quote.size ? ": " : "");
    document_heading(d, 1, buf_text(title));
    document_text(d, "%s", as_code(d, quote.data));
    buf_add(title, quote);
}
