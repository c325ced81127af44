/* `report`: the bug report on stdout or in a file, and on stderr how to file it. */
#include "tui/commands/commands.h"

#include "core/report/copy.h"

#define SUGGESTED_FILE "report.md"

static bool read_options(const arguments *given, report_options *options, buf *error)
{
    const char *format = given->options[OPTION_FORMAT];
    const char *output = given->options[OPTION_OUTPUT];
    os_file_info written;
    os_file_info read;
    *options = (report_options){.includes_patch = given->options[OPTION_INCLUDE_PATCH] != NULL,
                                .is_unredacted = given->options[OPTION_NO_REDACT] != NULL,
                                .is_short = given->options[OPTION_SHORT] != NULL};

    if (format && strcmp(format, "html") != 0 && strcmp(format, "md") != 0) {
        buf_printf(error, "there is no format '%s'; choose md or html", format);
    } else if (options->is_short && options->includes_patch) {
        buf_puts(error, "--short has no room for a patch; leave out --short or --include-patch");
    } else if (output && given->run && os_identify(output, &written) && os_identify(given->run, &read) &&
               !read.is_stream && written.identity == read.identity && written.size == read.size &&
               written.mtime_ns == read.mtime_ns) {
        buf_printf(error, "-o %s would overwrite what the report is about", output);
    } else if (given->options[OPTION_TEMPLATE]) {
        report_template_named(given->options[OPTION_TEMPLATE], &options->form, error);
    }
    return error->size == 0;
}

static void say_to_reporter(const bug_report *made)
{
    enum { WIDTH = 100 };
    if (made->advice.size) {
        buf text = {0};
        say("what to try (this is not in the report):");
        add_advice(&text, "  ", made->advice.data, WIDTH);
        os_print(OS_STDERR, slice_of(temp_take(&text)));
    }
    say_lines(buf_text(&made->cautions));
}

/* Each stands alone on its line, so that it can be copied whole. */
static void say_how_to_file(const bug_report *made, const char *body_file)
{
    buf line = {0};
    buf text = {0};
    if (made->form == TEMPLATE_PYTORCH) {
        say("PyTorch closes issues that break its contribution policy; read it, and this report, first");
    }

    const char *first = body_file ? "" : "save it with `-o " SUGGESTED_FILE "` and ";
    const char *where = made->repository.size ? "" : " in a clone of the project";
    say("nothing was sent; to submit it, %srun this%s:", first, where);
    report_add_gh_command(made, shell_current(), body_file ? body_file : SUGGESTED_FILE, &line);
    add_line(&text, "  %s", temp_take(&line));
    report_add_url(made, &line);
    if (line.size) {
        add_line(&text, "buildsitter: or open this in a browser:");
        add_line(&text, "  %s", temp_take(&line));
    } else {
        add_line(&text,
                 "buildsitter: there is no link to open an issue, since no GitHub repository is known; "
                 "choose one with --template");
    }
    os_print(OS_STDERR, slice_of(temp_take(&text)));
}

/* The run's own report file, if it says the same. */
static const char *same_report(const run *r, const bug_report *made)
{
    const char *path = r->dir ? temp_keep(path_join(r->dir, RUN_FILE_REPORT)) : NULL;
    buf stored = {0};
    buf markdown = {0};
    report_add_markdown(made, &markdown);
    const bool is_same = path && os_read_file(path, REPORT_LIMIT, &stored, NULL) &&
                         slice_equal(buf_slice(&stored), buf_slice(&markdown));
    buf_free(&stored);
    buf_free(&markdown);
    return is_same ? path : NULL;
}

static int32_t deliver(const run *r, const bug_report *made, const char *output, slice format, bool is_short)
{
    /* Markdown holds the log's own markup, so a browser gets it only escaped. */
    const bool is_page = slice_is(format, "html") || report_is_page_name(output ? output : "/dev/stdout");
    const char *body_file = output && !is_page ? output : same_report(r, made);
    buf text = {0};
    if (!is_page) {
        report_add_markdown(made, &text);
    } else if (slice_is(format, "md")) {
        report_add_escaped_markdown(made, &text);
    } else {
        report_add_html(made, &text);
    }

    buf error = {0};
    int32_t status = 0;
    if (!output) {
        status = print_text(&text);
    } else if (report_write_file(output, buf_slice(&text), &error)) {
        say("wrote %s", output);
    } else {
        status = fail_with(&error, BAD_USAGE);
    }
    if (status == 0) {
        say_to_reporter(made);
    }
    if (status == 0 && !is_short) {
        say_how_to_file(made, body_file);
    }
    buf_free(&text);
    return status;
}

int32_t command_report(const arguments *given)
{
    const char *output = given->options[OPTION_OUTPUT];
    buf error = {0};
    report_options options;
    run *r = read_options(given, &options, &error) ? open_subject(given->run, true, &error) : NULL;
    if (!r) {
        return fail_with(&error, BAD_USAGE);
    }

    diagnosis found = {0};
    diagnose_run(r, &found, &error);
    say_lines(temp_take(&error));
    bug_report *made = report_new(r, &found, options);
    const int32_t status = deliver(r, made, slice_is(slice_of(output), "-") ? NULL : output,
                                   slice_of(given->options[OPTION_FORMAT]), options.is_short);

    report_free(made);
    diagnosis_free(&found);
    run_close(r);
    return status;
}
