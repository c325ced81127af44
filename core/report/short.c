/* A report of a few lines, for a chat or a comment. */
#include "core/report/writer.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/diagnose/headline.h"
#include "core/parse/readers.h"
#include "core/report/command.h"

#include <inttypes.h>

enum { LONGEST_SENTENCE = 400, SHORTEST_SENTENCE = 16 };

static const char *short_code(document *d, const char *text, size_t most)
{
    return as_code(d, clipped(d, slice_of(text), most));
}

static void write_outcome(writer *w, const char *outcome, size_t most)
{
    document *d = w->doc;
    const run *r = w->run;
    document_paragraph(d, NULL, "%s%s", outcome, w->is_windows ? " on Windows" : "");
    if (w->step_name) {
        const slice name = slice_of(w->step_name);
        document_text(d, " at %s",
                      short_code(d, name.size > most / 4 ? path_base(name).data : name.data, most / 3));
    }
    if (w->step_name && w->root && w->root->step_place > 0 && w->root->step_total > 0) {
        document_text(d, " (%" PRId64 "/%" PRId64 ")", w->root->step_place, w->root->step_total);
    }

    if (r->dir) {
        document_text(d, ": %s", build_command_as_code(d, r, most / 3));
    }
    if (r->dir && r->state == RUN_FAILED) {
        document_text(d, ", %s", format_exit(run_exit_code(r)).text);
    }
}

static void write_cause(writer *w, size_t most)
{
    document *d = w->doc;
    const cause *root = w->root;
    const slice words = headline_tool_words(root);
    if (words.size) {
        const slice error = document_cleaned(d, words);
        document_redacted_block(d, "text", document_shortened(d, error, most, KEEP_BOTH_ENDS), KEEP_START);
    }

    if (!headline_is_message(root)) {
        document_item(d, NULL, "Cause%s: %s", root->is_title_inferred ? " (inferred)" : "",
                      as_prose(d, clipped(d, slice_of(root->title), most / 2)));
    } else if (root->is_title_inferred) {
        document_item(d, NULL, "That this line is the cause is a guess.");
    }
    if (root->reason && root->reason != root->title) {
        document_item(d, NULL, "A likely reason (inferred): %s",
                      as_prose(d, clipped(d, slice_of(root->reason), most / 2)));
    }
}

static void write_commit(writer *w, size_t most)
{
    document *d = w->doc;
    document_item(d, NULL, "Commit %s", as_code(d, arena_printf(&d->memory, "%.12s", w->pin.commit)));
    if (w->pin.remote) {
        document_text(d, " of %s", short_code(d, w->pin.remote, most / 3));
    }
    document_text(d, "%s", w->pin.dirty == PIN_YES ? ", with local changes" : "");

    buf unpushed = {0};
    pin_add_unpushed(&w->pin.upstream, &unpushed);
    if (unpushed.size) {
        document_text(d, "; %s", document_keep(d, &unpushed).data);
    }
}

/* A header's language is that of the source that includes it. */
static bool is_in_c(const writer *w)
{
    static const char source[] = "\\.c(?:[:(]\\d|\\.o|\\z)";
    return w->root && (text_matches(w->root->file, source) || text_matches(w->root->chain, source) ||
                       text_matches(w->step_name, source));
}

/* The key in the run's versions of the compiler that failed, else of the build's main one. */
static const char *compiler_key(const writer *w)
{
    slice own = command_from_compiler(w->command);
    const slice program = path_program(text_before(slice_word(&own), "\""));
    const slice file = slice_of(w->root ? w->root->file : NULL);
    if (slice_ends(file, ".rs")) {
        return "rustc";
    }

    const variables *known = &w->versions;
    for (size_t i = 0; program.size && i < known->list.count; i++) {
        const named_value *one = &known->list.items[i];
        const slice path = text_before(slice_of(one->value), " (");
        if (slice_equal_folded(path_program(path), program) ||
            slice_equal_folded(slice_of(one->name), program)) {
            return one->name;
        }
    }
    if (words_include("icpx icx-cl dpcpp", program)) {
        return "icx";
    }
    for (slice rest = slice_of(is_in_c(w) ? "C compiler|C++ compiler|MSVC|Clang|GCC"
                                          : "C++ compiler|C compiler|MSVC|Clang|GCC");
         rest.size;) {
        const char *key = arena_copy(&w->doc->memory, slice_split(&rest, '|'));
        if (variables_get(known, key)) {
            return key;
        }
    }
    return NULL;
}

static void add_versions_of_run(const writer *w, buf *lines)
{
    const char *keys[] = {compiler_key(w), "OS", NULL, NULL};
    if (w->form != TEMPLATE_GENERIC) {
        keys[2] = "Python";
        keys[3] = slice_is(slice_of(keys[0]), "icx") ? NULL : "icx";
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = keys[i] ? variables_get(&w->versions, keys[i]) : NULL;
        if (value) {
            buf_printf(lines, "%s: %s\n", keys[i], value);
        }
    }
}

/* The log's first line about the compiler that failed, else about any, and its line about the OS. */
static void add_versions_of_log(const writer *w, buf *lines)
{
    const char *const compilers[] = {is_in_c(w) ? "^The C compiler" : "DPC\\+\\+", "^The CXX compiler",
                                     "(?i)compil|\\b(?:gcc|clang|msvc)\\b"};
    const size_t start = lines->size;
    buf banners = {0};
    add_versions_in_log(w->run, &banners);
    for (size_t i = 0; i <= COUNT_OF(compilers); i++) {
        const bool is_os = i == COUNT_OF(compilers);
        const size_t size = is_os ? lines->size : start;
        for (slice rest = buf_slice(&banners); rest.size && lines->size == size;) {
            const char *line = arena_copy(&w->doc->memory, slice_split(&rest, '\n'));
            if (text_matches(line, is_os ? "^OS: " : compilers[i])) {
                buf_printf(lines, "%s\n", line);
            }
        }
    }
    buf_free(&banners);
}

static void write_lines(writer *w, const char *outcome, slice versions, size_t most)
{
    document *d = w->doc;
    write_outcome(w, outcome, most);
    if (w->root) {
        write_cause(w, most);
    }
    if (w->pin.commit) {
        write_commit(w, most);
    }
    write_short_changes(w, most);

    const finding *error = findings_certain_error(&w->run->findings);
    if (error && !slice_is(slice_of(error->id), NOTIFY_CHECK_ID) &&
        !(w->root && slice_is(slice_of(w->root->title), error->summary))) {
        document_item(d, NULL, "A check found: %s",
                      as_prose(d, clipped(d, slice_of(error->summary), most / 2)));
    }

    for (bool is_first = true; versions.size; is_first = false) {
        const char *line = as_code(d, clipped(d, slice_split(&versions, '\n'), most / 3));
        if (is_first) {
            document_item(d, NULL, "%s", line);
        } else {
            document_text(d, ", %s", line);
        }
    }
}

void write_short_report(writer *w, const char *outcome)
{
    buf versions = {0};
    const char *project = project_and_version(w);
    if (project) {
        buf_printf(&versions, "%s\n", project);
    }
    if (w->run->dir) {
        add_versions_of_run(w, &versions);
    } else {
        add_versions_of_log(w, &versions);
    }

    buf markdown = {0};
    size_t most = LONGEST_SENTENCE;
    do {
        document_clear(w->doc);
        write_lines(w, outcome, buf_slice(&versions), most);
        buf_clear(&markdown);
        document_add_markdown(w->doc, &markdown);
        most = most * 2 / 3;
    } while (markdown.size > SHORT_REPORT_LIMIT && most >= SHORTEST_SENTENCE);
    buf_free(&markdown);
    buf_free(&versions);
}
