/* `open`: the dashboard on a run, a log file, or a stream. */
#include "tui/commands/commands.h"

#include "tui/screen.h"

bool load_dashboard_options(const arguments *given, dashboard_options *options, buf *error)
{
    const bool loaded = theme_load(&options->theme, given->options[OPTION_THEME], error);
    options->theme.ascii = given->options[OPTION_ASCII] || os_env("BUILDSITTER_ASCII");
    options->offers_picker = false;
    options->closes_at_end = given->options[OPTION_CLOSE] != NULL;
    return loaded;
}

int32_t command_open(const arguments *given)
{
    buf error = {0};
    dashboard_options options;
    run *r = load_dashboard_options(given, &options, &error) ? open_subject(given->run, false, &error) : NULL;
    if (r && !(screen_is_available() && dashboard_show(r, &options))) {
        buf_puts(&error,
                 "the dashboard needs a terminal that TERM describes; `buildsitter status` and `log` do not");
    } else if (r && r->dir) {
        run_settle(r);
        run_await_inspection(r);
        verdict_say(r, true);
    }
    run_close(r);
    return error.size ? fail_with(&error, BAD_USAGE) : 0;
}
