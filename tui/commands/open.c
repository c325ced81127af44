/* `open`: the dashboard on a run, a log file, or a stream. */
#include "tui/commands/commands.h"

#include "core/run/catalog.h"
#include "core/run/log_file.h"
#include "tui/screen.h"

bool load_dashboard_options(const arguments *given, dashboard_options *options, buf *error)
{
    const bool loaded = theme_load(&options->theme, given->options[OPTION_THEME], error);
    options->theme.ascii = given->options[OPTION_ASCII] || os_env("BUILDSITTER_ASCII");
    options->closes_at_end = given->options[OPTION_CLOSE] != NULL;
    return loaded;
}

static run *open_stdin(buf *error)
{
    if (os_is_terminal(OS_STDIN)) {
        buf_puts(error, "`open -` reads a log from a pipe, as in `ninja | buildsitter open -`");
        return NULL;
    }
    return log_file_open(os_take_stdin(), true, "standard input", error);
}

static run *open_subject(const char *name, buf *error)
{
    os_file_info info;
    if (slice_is(slice_of(name), "-")) {
        return open_stdin(error);
    }
    if (name && os_stat(name, &info) && !info.is_dir) {
        const os_file file = os_open(name, OS_READ, error);
        return file == OS_NO_FILE ? NULL : log_file_open(file, info.is_stream, name, error);
    }
    return catalog_open(name, error);
}

int32_t command_open(const arguments *given)
{
    buf error = {0};
    dashboard_options options;
    run *r = load_dashboard_options(given, &options, &error) ? open_subject(given->run, &error) : NULL;
    if (r && !(screen_is_available() && dashboard_show(r, &options))) {
        buf_puts(&error,
                 "the dashboard needs a terminal that TERM describes; `buildsitter status` and `log` do not");
    } else if (r && r->dir) {
        run_settle(r);
        verdict_say(r, true);
    }
    run_close(r);
    return error.size ? fail_with(&error, BAD_USAGE) : 0;
}
