/* `run`: starts a build under its keeper, then watches it, passes it through, or leaves. */
#include "tui/commands/commands.h"

#include "core/checks/toolchain/toolchain.h"
#include "core/formats/env_setting.h"
#include "core/health/caches.h"
#include "core/inspect/inspector.h"
#include "core/record/keeper.h"
#include "core/report/copy.h"
#include "core/run/catalog.h"
#include "core/source/pin.h"
#include "core/text/shell.h"
#include "tui/alerts.h"
#include "tui/screen.h"

typedef enum { MODE_DASHBOARD, MODE_PLAIN, MODE_DETACHED } run_mode;

enum { POLL_MS = 50 };

/* The start may yet be refused, so the file stays as it is. A pipe is left for the keeper to open: closing it
 * would end its reader. */
static void check_writable(const char *path, buf *error)
{
    os_file_info info;
    if (os_stat(path, &info) && info.is_stream) {
        return;
    }
    const bool is_new = os_look(path).kind == OS_ABSENT;
    os_close(os_open(path, OS_APPEND, error));
    if (is_new) {
        os_remove(path);
    }
}

static bool check_options(const arguments *given, buf *error)
{
    const char *const *options = given->options;
    os_file_info info;
    if (!given->operands[0]) {
        buf_puts(error, "give the build's command after --, as in `buildsitter -- ninja`");
    } else if (options[OPTION_PLAIN] && options[OPTION_DETACH]) {
        buf_puts(error, "--plain and --detach cannot be used together");
    } else if (options[OPTION_JSON] && !options[OPTION_DETACH]) {
        buf_puts(
            error,
            "--json needs --detach, because the build writes to stdout; see `buildsitter status --json`");
    } else if (options[OPTION_NOTIFY_WARNINGS] && !options[OPTION_NOTIFY]) {
        buf_puts(error, "--notify-warnings needs --notify CMD");
    } else if (options[OPTION_PROFILE] && !toolchain_is_profile(options[OPTION_PROFILE], error)) {
        return false;
    } else if (options[OPTION_SOURCE] && !(os_stat(options[OPTION_SOURCE], &info) && info.is_dir)) {
        buf_printf(error, "--source %s: no such folder", options[OPTION_SOURCE]);
    } else if (options[OPTION_LOG] && (os_is_stream(options[OPTION_LOG], OS_STDOUT) ||
                                       os_is_stream(options[OPTION_LOG], OS_STDERR))) {
        buf_printf(error, "--log %s: the output already goes to that file", options[OPTION_LOG]);
    } else if (options[OPTION_LOG]) {
        check_writable(options[OPTION_LOG], error);
    }
    return error->size == 0;
}

static const char *full_path(const char *path)
{
    return path ? temp_keep(os_full_path(path)) : NULL;
}

static run_meta describe(const arguments *given, run_mode mode)
{
    const char *const *options = given->options;
    return (run_meta){
        .argv = given->operands,
        .command_line = temp_keep(os_command_line(given->operands)),
        .code_pages = os_current_code_pages(),
        .cwd = temp_keep(os_current_dir()),
        .attached = mode == MODE_PLAIN,
        .from_terminal = os_is_terminal(OS_STDOUT),
        .blocked_signals = os_blocked_signals(),
        .gives_terminal = mode != MODE_PLAIN && os_is_terminal(OS_STDIN),
        .tap = !options[OPTION_NO_TAP],
        .strict = options[OPTION_STRICT] != NULL,
        .shell = shell_name(shell_current()),
        .source_dir = full_path(options[OPTION_SOURCE]),
        .build_dir = full_path(options[OPTION_BUILD_DIR]),
        .log_copy = options[OPTION_LOG],
        .report_copy = full_path(options[OPTION_REPORT]),
        .profile = options[OPTION_PROFILE],
        .notify = options[OPTION_NOTIFY],
        .notifies_warnings = options[OPTION_NOTIFY_WARNINGS] != NULL,
        .logout_risk = mode == MODE_PLAIN ? NULL : os_logout_risk(),
    };
}

/* What --pin and --strict ask for before the start. */
static bool may_start(const run_meta *meta, const char *revision, buf *error)
{
    if (revision && !pin_require(meta, revision, error)) {
        return false;
    }

    findings found = {0};
    if (meta->strict) {
        toolchain_check_launch(meta, &found);
    }
    if (findings_certain_error(&found)) {
        verdict_say_findings(&found, NULL);
        buf_puts(error, "--strict: the build was not started");
    }
    findings_free(&found);
    return error->size == 0;
}

/* A refusal changes no file, so a script that reads the report next must be warned. */
static int32_t refuse(const arguments *given, buf *reason)
{
    fail_with(reason, OWN_FAILURE);
    if (os_is_file(given->options[OPTION_REPORT])) {
        say("--report: %s is from an earlier build", given->options[OPTION_REPORT]);
    }
    return OWN_FAILURE;
}

/* Nothing could find a detached build that has no record. `is_reserved` says that the file of --report has
 * been given this run's note already, in place of the older report. */
static int32_t refuse_detached(const arguments *given, bool is_reserved, buf *reason)
{
    const char *report = given->options[OPTION_REPORT];
    buf_puts(reason, "it was not started, because it could not be found again; set BUILDSITTER_HOME to "
                     "choose the folder for runs");
    if (!is_reserved || !report_invalidate_copy(report, "The latest build was not started.")) {
        return refuse(given, reason);
    }

    fail_with(reason, OWN_FAILURE);
    if (os_is_file(report)) {
        say("--report: %s now says that there is no report", report);
    }
    return OWN_FAILURE;
}

/* The build matters more than its record, so it runs without one. */
static int32_t run_unwatched(const arguments *given, run_mode mode, bool is_reserved, buf *reason)
{
    say("cannot record this build: %s",
        reason->size ? buf_text(reason) : "the run's folder cannot be written");
    buf_clear(reason);
    if (mode == MODE_DETACHED) {
        return refuse_detached(given, is_reserved, reason);
    }

    const char *no_log = given->options[OPTION_LOG] ? "; --log stays empty" : "";
    const char *no_report = given->options[OPTION_REPORT] ? "; --report is not written" : "";
    const char *no_notify = given->options[OPTION_NOTIFY] ? "; --notify will not be run" : "";
    say("it runs unwatched%s%s%s", no_log, no_report, no_notify);

    if (os_is_file(given->options[OPTION_LOG])) {
        os_close(os_open(given->options[OPTION_LOG], OS_REPLACE, NULL));
    }
    report_invalidate_copy(given->options[OPTION_REPORT], "The latest build ran unwatched.");

    return fail_with(reason, os_become(given->operands, temp_keep(os_command_line(given->operands)), reason));
}

/* The run, once its keeper has started the build or failed to. NULL if the keeper ended, with
 * `status`, and left none. */
static run *await_start(const char *dir, os_pid keeper, bool until_exit, int32_t *status)
{
    for (;; os_sleep_ms(1)) {
        const bool gone = os_helper_ended(keeper, until_exit, status);
        run *r = run_open(dir, NULL);
        if (r && (r->keeper.stage != KEEPER_STARTING || (gone && r->keeper.keeper_pid))) {
            return r;
        }
        run_close(r);
        if (gone) {
            return NULL;
        }
    }
}

/* A plain build is waited for to its end, and the terminal is told how it goes. */
static run *await_plain(const char *dir, os_pid keeper, int32_t *status)
{
    os_on_crash("wait", dir);
    alerts_start_plain(dir);
    early_findings_start(dir);
    run *r = await_start(dir, keeper, true, status);

    /* If that process was killed, its partner keeps the build. */
    for (os_pid partner = keeper; r && r->state == RUN_RUNNING; run_refresh_state(r)) {
        if (r->keeper.keeper_pid != partner) {
            partner = r->keeper.keeper_pid;
            os_relay_signals(partner);
        }
        os_sleep_ms(POLL_MS);
    }
    os_relay_signals(0);
    early_findings_finish();

    run *followed = alerts_finish_plain();
    if (r && followed) {
        /* This one has read most of its journal already. */
        run_close(r);
        return followed;
    }
    run_close(followed);
    return r;
}

static int32_t conclude(run *r, run_mode mode)
{
    settle(r);
    if (mode == MODE_PLAIN && r->keeper.line_open) {
        os_write(OS_STDERR, slice_of("\n"));
    }
    verdict_say(r, mode != MODE_PLAIN);

    if (r->state == RUN_RUNNING) {
        return os_quit_signal() ? 128 + os_quit_signal() : 0;
    }
    if (mode == MODE_PLAIN && !run_strict_error(r)) {
        os_end_like((int32_t)r->keeper.end_signal);
    }
    /* The command would have failed to write there itself. */
    const bool lost_output = r->keeper.pass_failed && r->state == RUN_SUCCEEDED;
    return lost_output ? OWN_FAILURE : verdict_status(r);
}

static int32_t watch(run *r, run_mode mode, const arguments *given, const dashboard_options *options)
{
    /* From here on, a crash of ours still ends in the build's own status. */
    os_on_crash("wait", r->dir);
    os_file_info log;
    if (r->keeper.start_error[0] && os_is_file(r->meta.log_copy) && os_stat(r->meta.log_copy, &log) &&
        log.size) {
        say("--log: %s is from an earlier build", r->meta.log_copy);
    }

    if (mode == MODE_DETACHED && !r->keeper.start_error[0]) {
        buf id = {0};
        add_line(&id, "%s", r->meta.id);
        say_lines(r->meta.logout_risk);
        const int32_t status = given->options[OPTION_JSON] ? print_status_json(r) : print_text(&id);
        buf_free(&id);
        return status ? OWN_FAILURE : 0;
    }
    if (mode == MODE_DASHBOARD && !r->keeper.start_error[0] && !dashboard_show(r, options)) {
        say("this terminal cannot show the dashboard; waiting for the build");
        run_await(r);
    }
    return conclude(r, mode);
}

static int32_t start(const char *dir, run_mode mode, const arguments *given, const dashboard_options *options)
{
    buf error = {0};
    if (mode == MODE_PLAIN) {
        say("watch this build with `buildsitter open %s`", path_base(slice_of(dir)).data);
        if (os_ends_with_terminal()) {
            say("closing this terminal or logging out will end it; use --detach to avoid that");
        }
    }
    buf faults = {0};
    setting_add_faults(&faults);
    say_lines(temp_take(&faults));

    /* From here on, however the inspector ends, an older report cannot be mistaken for this run's. */
    report_reserve_copy(given->options[OPTION_REPORT], path_base(slice_of(dir)).data);
    caches_note_start(dir);
    pin_mark_start(dir);
    if (os_start_helper(INSPECTOR_COMMAND, dir, OS_DETACHED, NULL)) {
        pin_await_scan(dir);
    }

    const os_attachment detached = os_is_terminal(OS_STDIN) ? OS_DETACHED : OS_DETACHED_WITH_INPUT;
    const os_pid keeper =
        os_start_helper(KEEPER_COMMAND, dir, mode == MODE_PLAIN ? OS_ATTACHED : detached, &error);
    int32_t status = OWN_FAILURE;
    run *r = NULL;
    if (keeper) {
        r = mode == MODE_PLAIN ? await_plain(dir, keeper, &status) : await_start(dir, keeper, false, &status);
    }

    if (r) {
        status = watch(r, mode, given, options);
    } else if (!keeper || keeper_declined(dir, &error)) {
        os_remove_tree(dir);
        status = run_unwatched(given, mode, true, &error);
    } else {
        say("the run's folder has gone: %s", dir);
        if (status < 0 || mode != MODE_PLAIN) {
            status = OWN_FAILURE;
        }
    }
    run_close(r);
    return status;
}

int32_t command_run(const arguments *given)
{
    run_mode mode = MODE_DETACHED;
    if (!given->options[OPTION_DETACH]) {
        mode = given->options[OPTION_PLAIN] || !screen_is_available() ? MODE_PLAIN : MODE_DASHBOARD;
    }

    buf error = {0};
    dashboard_options options = {.started_build = true};
    const bool needs_theme = mode == MODE_DASHBOARD || given->options[OPTION_THEME];
    if ((needs_theme && !load_dashboard_options(given, &options, &error)) || !check_options(given, &error)) {
        return refuse(given, &error);
    }

    const run_meta meta = describe(given, mode);
    if (!may_start(&meta, given->options[OPTION_PIN], &error)) {
        return refuse(given, &error);
    }

    os_survive_file_limits();
    char *dir = NULL;
    if (os_has_spare_files()) {
        dir = catalog_create(&meta, &error);
    } else {
        buf_puts(&error, "the limit on open files (ulimit -n) is too low");
    }
    const int32_t status =
        dir ? start(dir, mode, given, &options) : run_unwatched(given, mode, false, &error);
    free(dir);
    return status;
}
