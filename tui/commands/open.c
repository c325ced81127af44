/* `open`: the dashboard on a run, a log file, or a stream. */
#include "tui/commands/commands.h"

#include "tui/screen.h"

bool load_dashboard_options(const arguments *given, dashboard_options *options, buf *error)
{
    const bool loaded = theme_load(&options->theme, given->options[OPTION_THEME], error);
    options->theme.ascii = given->options[OPTION_ASCII] || os_env("BUILDSITTER_ASCII");
    options->closes_at_end = given->options[OPTION_CLOSE] != NULL;
    return loaded;
}

/* Switches between the dashboard and the picker. Returns the run that was seen last. */
static run *browse(run *r, const dashboard_options *options)
{
    while (r && dashboard_show(r, options) == DASHBOARD_WANTS_PICKER) {
        run *chosen = picker_show(&options->theme, r->dir);
        /* A log's steps were found by the dashboard that has just closed, so there is no way back to it. */
        if (chosen || !r->dir) {
            run_close(r);
            r = chosen;
        }
    }
    return r;
}

int32_t command_open(const arguments *given)
{
    buf error = {0};
    dashboard_options options = {.offers_picker = true};
    const bool picks = given->options[OPTION_PICK] != NULL;
    if (picks && given->run) {
        return fail("--pick chooses the run, so '%s' cannot be given too", given->run);
    }
    if (!load_dashboard_options(given, &options, &error)) {
        return fail_with(&error, BAD_USAGE);
    }

    run *r = picks ? NULL : open_subject(given->run, false, &error);
    if (!r && !picks) {
        return fail_with(&error, BAD_USAGE);
    }
    if (!screen_is_available() || !screen_start()) {
        run_close(r);
        return fail("the dashboard needs a terminal that TERM describes; without one, use %s",
                    picks ? "`buildsitter runs`" : "`buildsitter status` or `log`");
    }

    r = browse(picks ? picker_show(&options.theme, NULL) : r, &options);
    screen_stop();

    if (r && r->dir) {
        settle(r);
        verdict_say(r, true);
    }
    run_close(r);
    return 0;
}
