/* `run`: starts a build under its keeper, then watches it, passes it through, or leaves. */
#include "tui/commands/commands.h"

#include "core/base/path.h"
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

static const char *full_path(const char *path, arena *memory)
{
    char *full = path ? os_full_path(path) : NULL;
    const char *copy = full ? arena_copy(memory, slice_of(full)) : NULL;
    free(full);
    return copy;
}

static run_meta describe(const arguments *given, run_mode mode, arena *memory)
{
    const char *const *options = given->options;
    char *cwd = os_current_dir();
    char *line = os_command_line(given->operands);
    const char *logout_risk = mode == MODE_PLAIN ? NULL : os_logout_risk();
    const run_meta meta = {
        .argv = given->operands,
        .command_line = line ? arena_copy(memory, slice_of(line)) : NULL,
        .code_pages = os_current_code_pages(),
        .cwd = arena_copy(memory, slice_of(cwd)),
        .attached = mode == MODE_PLAIN,
        .from_terminal = os_is_terminal(OS_STDOUT),
        .blocked_signals = os_blocked_signals(),
        .gives_terminal = mode != MODE_PLAIN && os_is_terminal(OS_STDIN),
        .tap = !options[OPTION_NO_TAP],
        .strict = options[OPTION_STRICT] != NULL,
        .shell = shell_name(shell_current()),
        .source_dir = full_path(options[OPTION_SOURCE], memory),
        .build_dir = full_path(options[OPTION_BUILD_DIR], memory),
        .log_copy = options[OPTION_LOG],
        .report_copy = full_path(options[OPTION_REPORT], memory),
        .profile = options[OPTION_PROFILE],
        .notify = options[OPTION_NOTIFY],
        .notifies_warnings = options[OPTION_NOTIFY_WARNINGS] != NULL,
        .logout_risk = logout_risk,
    };
    free(line);
    free(cwd);
    return meta;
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
        verdict_say_findings(&found);
        buf_puts(error, "--strict: the build was not started");
    }
    findings_free(&found);
    return error->size == 0;
}

static bool is_file(const char *path)
{
    os_file_info info;
    return path && os_stat(path, &info) && !info.is_dir && !info.is_stream;
}

/* A refusal changes no file, so a script that reads the report next must be warned. */
static int32_t refuse(const arguments *given, buf *reason)
{
    fail_with(reason, OWN_FAILURE);
    if (is_file(given->options[OPTION_REPORT])) {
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
    if (is_file(report)) {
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

    buf_puts(reason, given->options[OPTION_LOG] ? "; --log stays empty" : "");
    buf_puts(reason, given->options[OPTION_REPORT] ? "; --report is not written" : "");
    buf_puts(reason, given->options[OPTION_NOTIFY] ? "; --notify will not be run" : "");
    say("it runs unwatched%s", buf_text(reason));
    buf_clear(reason);

    if (is_file(given->options[OPTION_LOG])) {
        os_close(os_open(given->options[OPTION_LOG], OS_REPLACE, NULL));
    }
    report_invalidate_copy(given->options[OPTION_REPORT], "The latest build ran unwatched.");

    char *line = os_command_line(given->operands);
    const int32_t status = os_become(given->operands, line, reason);
    free(line);
    return fail_with(reason, status);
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
    plain_alerts *terminal = alerts_start_plain(dir);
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

    run *followed = alerts_finish_plain(terminal);
    if (r && followed) {
        /* This one has read most of its journal already. */
        run_close(r);
        return followed;
    }
    run_close(followed);
    return r;
}

static void say_mistyped_settings(void)
{
    buf lines = {0};
    setting_add_faults(&lines);
    say_lines(buf_text(&lines));
    buf_free(&lines);
}

static int32_t print_id(const run *r, bool as_json)
{
    buf text = {0};
    if (r->meta.logout_risk) {
        say("%s", r->meta.logout_risk);
    }
    if (as_json) {
        return print_status_json(r) ? OWN_FAILURE : 0;
    }
    add_line(&text, "%s", r->meta.id);
    return print_text(&text) ? OWN_FAILURE : 0;
}

static int32_t conclude(run *r, run_mode mode)
{
    run_settle(r);
    run_await_inspection(r);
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
    if (r->keeper.start_error[0] && is_file(r->meta.log_copy) && os_stat(r->meta.log_copy, &log) &&
        log.size) {
        say("--log: %s is from an earlier build", r->meta.log_copy);
    }

    if (mode == MODE_DETACHED && !r->keeper.start_error[0]) {
        return print_id(r, given->options[OPTION_JSON] != NULL);
    }
    if (mode == MODE_DASHBOARD && !r->keeper.start_error[0] && !dashboard_show(r, options)) {
        say("this terminal cannot show the dashboard; waiting for the build");
        run_await(r);
    }
    return conclude(r, mode);
}

static os_attachment attachment_of(run_mode mode)
{
    if (mode == MODE_PLAIN) {
        return OS_ATTACHED;
    }
    return os_is_terminal(OS_STDIN) ? OS_DETACHED : OS_DETACHED_WITH_INPUT;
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
    say_mistyped_settings();

    /* From here on, however the inspector ends, an older report cannot be mistaken for this run's. */
    report_reserve_copy(given->options[OPTION_REPORT], path_base(slice_of(dir)).data);
    caches_note_start(dir);
    pin_mark_start(dir);
    if (os_start_helper(INSPECTOR_COMMAND, dir, OS_DETACHED, NULL)) {
        pin_await_scan(dir);
    }

    const os_pid keeper = os_start_helper(KEEPER_COMMAND, dir, attachment_of(mode), &error);
    int32_t status = OWN_FAILURE;
    run *r = NULL;
    if (keeper) {
        r = mode == MODE_PLAIN ? await_plain(dir, keeper, &status) : await_start(dir, keeper, false, &status);
    }

    if (r) {
        status = watch(r, mode, given, options);
    } else if (!keeper || keeper_declined(dir, &error)) {
        catalog_discard(dir);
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

static run_mode mode_of(const arguments *given)
{
    if (given->options[OPTION_DETACH]) {
        return MODE_DETACHED;
    }
    return given->options[OPTION_PLAIN] || !screen_is_available() ? MODE_PLAIN : MODE_DASHBOARD;
}

int32_t command_run(const arguments *given)
{
    buf error = {0};
    dashboard_options options;
    const run_mode mode = mode_of(given);
    const bool needs_theme = mode == MODE_DASHBOARD || given->options[OPTION_THEME];
    if ((needs_theme && !load_dashboard_options(given, &options, &error)) || !check_options(given, &error)) {
        return refuse(given, &error);
    }

    options.started_build = true;
    arena memory = {0};
    const run_meta meta = describe(given, mode, &memory);
    if (!may_start(&meta, given->options[OPTION_PIN], &error)) {
        arena_free(&memory);
        return refuse(given, &error);
    }

    os_survive_file_limits();
    char *dir = NULL;
    if (os_has_spare_files()) {
        dir = catalog_create(&meta, &error);
    } else {
        buf_puts(&error, "the limit on open files (ulimit -n) is too low");
    }
    arena_free(&memory);
    const int32_t status =
        dir ? start(dir, mode, given, &options) : run_unwatched(given, mode, false, &error);
    free(dir);
    return status;
}
