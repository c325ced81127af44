/* `stop` and `wait`. */
#include "tui/commands/commands.h"

#include "core/record/cancel.h"
#include "core/run/catalog.h"
#include "core/run/export.h"

enum { POLL_MS = 50 };

static int32_t stop_run(const arguments *given, run *r)
{
    if (export_is_unpacked(r->dir)) {
        return fail("%s is an exported copy; stop the build on the machine where it runs", given->run);
    }

    settle(r);
    /* A run that lost its keeper may still have a build. */
    const bool ended = r->state != RUN_RUNNING && r->state != RUN_LOST;
    buf error = {0};
    if (!ended && !cancel_run(r, &error)) {
        return fail_with(&error, BAD_USAGE);
    }

    run_settle(r);
    say("%s %s%s", r->meta.id, ended ? "had already ended: " : "", verdict_summary(r));
    if (r->state == RUN_LOST && !cancel_can_signal(r)) {
        say("nothing was signalled: it ran on another machine, in another container, or before a restart");
    }
    say_other_live_runs(given, r);
    return given->options[OPTION_JSON] ? print_status_json(r) : 0;
}

int32_t command_stop(const arguments *given)
{
    buf error = {0};
    run *r = catalog_open(given->run, RUN_TO_ACT_ON, &error);
    const int32_t status = r ? stop_run(given, r) : fail_with(&error, BAD_USAGE);
    run_close(r);
    return status;
}

int32_t command_wait(const arguments *given)
{
    buf error = {0};
    run *r = catalog_open(given->run, RUN_TO_ACT_ON, &error);
    if (!r) {
        return fail_with(&error, BAD_USAGE);
    }

    /* After a crash this stands in for `run`, so by default it reads no journal or log. */
    for (bool was_asking = false; r->state == RUN_RUNNING; run_refresh_state(r)) {
        if (run_awaits_answer(r) && !was_asking) {
            say("the build is waiting for an answer: press i in `buildsitter open %s`", r->meta.id);
        }
        was_asking = run_awaits_answer(r);
        os_sleep_ms(POLL_MS);
    }

    run_await_inspection(r);
    if (given->options[OPTION_JSON]) {
        run_settle(r);
        print_status_json(r);
    }
    const int32_t status = verdict_status(r);
    run_close(r);
    return status;
}
