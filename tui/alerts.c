#include "tui/alerts.h"

#include "core/base/path.h"
#include "core/health/health.h"
#include "core/report/leaks.h"
#include "core/text/text.h"
#include "core/timing/estimate.h"

enum { BELL = 1, TITLE = 2, PROGRESS = 4 };
enum { LONGEST_NAME = 60, FIRST_LOOK_MS = 100, LOOK_MS = 500 };

/* These show the indicator's sequence as a desktop notification, or did until recently. */
static bool misreads_progress(slice term)
{
    return slice_has(term, "kitty") || slice_starts(term, "foot") || slice_starts(term, "rxvt") ||
           slice_is(slice_of(os_env("TERM_PROGRAM")), "iTerm.app") ||
           slice_is(slice_of(os_env("LC_TERMINAL")), "iTerm2");
}

static uint32_t wanted_alerts(void)
{
    const slice term = slice_of(os_env("TERM"));
    const slice choice = slice_of(os_env("BUILDSITTER_ALERTS"));
    if (choice.size) {
        uint32_t wanted = slice_has(choice, "bell") ? BELL : 0U;
        wanted |= slice_has(choice, "title") ? TITLE : 0U;
        wanted |= slice_has(choice, "progress") ? PROGRESS : 0U;
        return wanted;
    }
    if (slice_is(term, "dumb") || (term.size == 0 && !os_is_windows())) {
        return 0;
    }
    if (slice_starts(term, "linux") || slice_starts(term, "vt1") || slice_starts(term, "vt2")) {
        return BELL;
    }
    return misreads_progress(term) ? BELL | TITLE : BELL | TITLE | PROGRESS;
}

/* Of the work if that is known, as the dashboard's bar is. */
static int32_t percent_of(const run *r)
{
    const run_progress progress = model_progress(&r->model, false);
    const int64_t permille = estimate_of(r).work_permille;
    int64_t percent = r->model.percent;
    if (permille != UNKNOWN) {
        percent = permille / 10;
    } else if (progress.total > 0) {
        percent = progress.finished * 100 / progress.total;
    }

    /* CMake counts a step when it starts, so it says 100% all through the last link. */
    return (int32_t)MIN_OF(MAX_OF(percent, UNKNOWN), 99);
}

/* A title shows in screenshots and in a shared session, and a folder may be named after a token. */
static void name_project(alerts *a, const run *r)
{
    const slice folder = path_base(slice_of(run_source_dir(r)));
    if (slice_equal(folder, buf_slice(&a->folder))) {
        return;
    }

    leak_search search = {0};
    buf printable = {0};
    buf_clear(&a->folder);
    buf_add(&a->folder, folder);
    buf_clear(&a->project);
    leaks_open(&search, r);
    const secret_context secrets = leaks_context(&search);
    text_add_printable(&printable, folder, NULL);
    redact_text(&secrets, &a->project, buf_slice(&printable));
    buf_free(&printable);
    leaks_free(&search);
}

/* What matters most comes first, since a tab shows little. */
static void add_title(const run *r, slice project, int32_t percent, buf *title)
{
    if (r->state == RUN_FAILED) {
        buf_puts(title, "FAILED: ");
    } else if (r->state != RUN_RUNNING) {
        buf_printf(title, "%s: ", run_bad_wheel(r) ? "BAD WHEEL" : run_state_name(r->state));
    } else if (r->model.failed.count) {
        buf_printf(title, "%zu FAILED: ", r->model.failed.count);
    } else if (health_trouble(r)) {
        buf_printf(title, "%s: ", health_trouble(r));
    }
    if (r->state == RUN_RUNNING && percent != UNKNOWN) {
        buf_printf(title, "%d%% ", (int)percent);
    }
    text_add_printable(title, slice_head(project, LONGEST_NAME), NULL);
    buf_puts(title, " - buildsitter");
}

static void show_title(alerts *a, const run *r, int32_t percent, os_file terminal)
{
    buf title = {0};
    name_project(a, r);
    add_title(r, buf_slice(&a->project), percent, &title);
    if (!slice_equal(buf_slice(&title), buf_slice(&a->title))) {
        os_set_title(terminal, buf_text(&title), a->title.size == 0);
        buf_clear(&a->title);
        buf_add(&a->title, buf_slice(&title));
    }
    buf_free(&title);
}

static os_progress progress_of(const run *r, int32_t percent)
{
    const bool is_live = r->state == RUN_RUNNING;
    if (r->state == RUN_FAILED || run_bad_wheel(r) || (is_live && r->model.failed.count)) {
        return OS_PROGRESS_FAILED;
    }
    if (r->state != RUN_SUCCEEDED && (!is_live || health_trouble(r))) {
        return OS_PROGRESS_WARNING;
    }
    return percent == UNKNOWN ? OS_PROGRESS_UNKNOWN : OS_PROGRESS;
}

static void show_progress(alerts *a, os_progress progress, int32_t percent, os_file terminal)
{
    /* A coloured bar of no length would not show. */
    if (percent <= 0) {
        percent = progress == OS_PROGRESS_FAILED || progress == OS_PROGRESS_WARNING ? 100 : 0;
    }
    if (progress != a->progress || percent != a->percent) {
        os_set_progress(terminal, progress, percent);
        a->progress = progress;
        a->percent = percent;
    }
}

static void show_state(alerts *a, const run *r, os_file terminal)
{
    const int32_t percent = r->state == RUN_RUNNING ? percent_of(r) : 100;
    if (a->wanted & TITLE) {
        show_title(a, r, percent, terminal);
    }
    if ((a->wanted & PROGRESS) && a->follows) {
        show_progress(a, progress_of(r, percent), percent, terminal);
    }
}

void alerts_update(alerts *a, const run *r, os_file terminal)
{
    if (!r->dir) {
        return;
    }

    const bool has_ended = r->state != RUN_RUNNING;
    const bool has_failure = r->model.failed.count > 0;
    const bool has_question = run_awaits_answer(r);
    const bool has_trouble = health_trouble(r) && !has_question;
    if (!a->started) {
        a->started = true;
        a->wanted = wanted_alerts();
        a->knows_failure = has_failure && !a->follows;
        a->knows_trouble = has_trouble && !a->follows;
        a->knows_end = has_ended && !a->follows;
        a->follows |= !has_ended;
    }

    const bool has_new_event = (has_failure && !a->knows_failure) || (has_trouble && !a->knows_trouble) ||
                               (has_question && !a->knows_question);
    /* A user who cancels a build is at the terminal already. */
    const bool is_end_unexpected = r->state != RUN_CANCELLED || run_strict_error(r);
    const bool rings = !a->knows_end && (has_ended ? is_end_unexpected : has_new_event);
    a->knows_question = has_question;
    a->knows_trouble |= has_trouble;
    a->knows_failure |= has_failure;
    a->knows_end |= has_ended;

    if (os_has_foreground(terminal)) {
        show_state(a, r, terminal);
    }
    if (rings && (a->wanted & BELL)) {
        os_ring_bell(terminal);
    }
}

void alerts_end(alerts *a, os_file terminal)
{
    if (a->progress != OS_NO_PROGRESS) {
        os_set_progress(terminal, OS_NO_PROGRESS, 0);
    }
    if (a->title.size) {
        os_set_title(terminal, NULL, false);
    }
    buf_free(&a->title);
    buf_free(&a->folder);
    buf_free(&a->project);
    *a = (alerts){0};
}

struct plain_alerts {
    alerts state;
    run *run;
    os_file terminal;
    os_event *build_ended;
    os_event *thread_ended;
};

/* In the middle of a line, the build may be in the middle of a character or a sequence too. */
static void follow_plain(void *context)
{
    plain_alerts *plain = context;
    run *r = plain->run;
    for (int32_t wait_ms = FIRST_LOOK_MS; !os_event_await(plain->build_ended, wait_ms); wait_ms = LOOK_MS) {
        run_refresh_state(r);
        if (r->keeper.stage == KEEPER_RUNNING) {
            run_refresh(r);
        }
        if (r->state == RUN_RUNNING && !r->keeper.line_open && r->keeper.sequence % 2 == 0) {
            alerts_update(&plain->state, r, plain->terminal);
        }
    }
    os_event_set(plain->thread_ended);
}

plain_alerts *alerts_start_plain(const char *dir)
{
    /* Events last as long as the process, which follows one build. */
    static plain_alerts plain;
    const os_file terminal = os_is_terminal(OS_STDERR) ? OS_STDERR : OS_STDOUT;
    run *r = os_is_terminal(terminal) && wanted_alerts() ? run_open(dir, NULL) : NULL;
    if (!r) {
        return NULL;
    }

    plain = (plain_alerts){{.follows = true}, r, terminal, os_event_new(), os_event_new()};
    if (!os_start_thread(follow_plain, &plain)) {
        os_event_set(plain.thread_ended);
    }
    return &plain;
}

run *alerts_finish_plain(plain_alerts *plain)
{
    if (!plain) {
        return NULL;
    }
    os_event_set(plain->build_ended);
    while (!os_event_await(plain->thread_ended, LOOK_MS)) {
    }

    run *r = plain->run;
    run_refresh_state(r);
    if (r->keeper.stage != KEEPER_STARTING && !r->keeper.start_error[0]) {
        run_refresh_documents(r);
        alerts_update(&plain->state, r, plain->terminal);
    }
    alerts_end(&plain->state, plain->terminal);
    return r;
}
