/* Finds the earlier run in which the failed step passed, or which got further than this one. */
#include "core/diagnose/look/changes.h"

#include "core/base/path.h"
#include "core/graph/build_log.h"
#include "core/tools/tool.h"

enum {
    LONGEST_START_MS = 60 * 1000,
    CLOCK_SLACK_MS = 20, /* a file's time comes from a coarser clock than a run's */
    LONGEST_COMMAND = 1024 * 1024,
};

static bool is_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool is_earlier_run_of_project(const run *r, const catalog_entry *entry)
{
    const run_project *other = &entry->project;
    const char *source_dir = r->meta.source_dir ? r->meta.source_dir : r->model.source_dir;
    if (!meta_precedes(&entry->times, &r->meta) || entry->times.started_wall_ms == r->meta.started_wall_ms) {
        return false;
    }
    if (source_dir && other->source_dir) {
        return is_same(source_dir, other->source_dir);
    }
    return is_same(run_build_dir(r), other->build_dir) || is_same(r->meta.cwd, other->cwd);
}

/* The build starts a moment after the run does, so the keeper's last write is the better witness, unless the
 * run has been copied since. */
static int64_t end_of(const run *r)
{
    const int64_t earliest_ms = r->meta.started_wall_ms + run_elapsed_ms(r);
    os_file_info info;
    const int64_t written_ms = os_stat_in(r->dir, RUN_FILE_KEEPER, &info) ? info.mtime_ns / 1000000 : 0;
    return written_ms > earliest_ms && written_ms < earliest_ms + LONGEST_START_MS ? written_ms : earliest_ms;
}

run *earlier_run_at(const change_search *s, int64_t wall_ms)
{
    for (size_t i = 0; i < s->runs.entries.count; i++) {
        const catalog_entry *entry = &s->runs.entries.items[i];
        if (!is_earlier_run_of_project(s->look->run, entry) || entry->times.started_wall_ms > wall_ms) {
            continue;
        }

        run *other = run_open(entry->dir, NULL);
        if (other && wall_ms <= end_of(other)) {
            run_refresh_documents(other);
            return other;
        }
        run_close(other);
        break;
    }
    return NULL;
}

/* ---- What one earlier run shows ---- */

static bool has_argument(const char *const *argv, const char *word)
{
    while (*argv && strcmp(*argv, word) != 0) {
        argv++;
    }
    return *argv != NULL;
}

/* Whether `b` names each target or file that `a` does. */
static bool has_operands_of(const char *const *b, const char *const *a)
{
    const bool compiles = tool_has(slice_of(a[0]), TRAIT_COMPILER);
    for (size_t i = 1; a[i]; i++) {
        const slice word = slice_of(a[i]);
        const bool is_setting = slice_starts(word, "-") || (slice_has(word, "=") && !slice_has(word, " ")) ||
                                tool_is_jobs_option(slice_of(a[i - 1]));
        if ((compiles ? is_source_file(word) : !is_setting) && !has_argument(b, a[i])) {
            return false;
        }
    }
    return true;
}

static bool configures(const char *const *argv)
{
    return tool_command_of(argv).action == ACTION_CONFIGURE;
}

/* PASS_COMMAND for the same command, and PASS_SIMILAR_COMMAND for one that differs only in its settings. */
static pass_kind compare_commands(const run *r, const run *other)
{
    const char *const *now = r->meta.argv;
    const char *const *then = other->meta.argv;
    if (!is_same(r->meta.cwd, other->meta.cwd) || configures(now) != configures(then)) {
        return PASS_NONE;
    }

    size_t i = 0;
    while (is_same(now[i], then[i])) {
        i++;
    }
    if (!now[i] && !then[i]) {
        return PASS_COMMAND;
    }

    const bool both_compile =
        tool_has(slice_of(now[0]), TRAIT_COMPILER) && tool_has(slice_of(then[0]), TRAIT_COMPILER);
    for (i = 0; then[i]; i++) {
        if (words_include_exact("-n --dry-run --version --help -h -E -fsyntax-only", slice_of(then[i]))) {
            return PASS_NONE;
        }
    }
    const bool is_similar = (both_compile || is_same(now[0], then[0])) && has_operands_of(then, now) &&
                            (both_compile || has_operands_of(now, then));
    return is_similar ? PASS_SIMILAR_COMMAND : PASS_NONE;
}

static uint32_t find_step(const run *other, const char *name)
{
    for (uint32_t i = (uint32_t)other->model.steps.count; name && i-- > 0;) {
        if (is_same(other->model.steps.items[i].name, name)) {
            return i;
        }
    }
    return NO_INDEX;
}

static bool was_up_to_date(const run *other, const char *name)
{
    for (size_t i = 0; name && i < other->model.edges.count; i++) {
        const run_edge *edge = &other->model.edges.items[i];
        if (edge->state == STEP_UP_TO_DATE && !edge->phony && is_same(edge->name, name)) {
            return true;
        }
    }
    return false;
}

/* A guessed step counts as passed when its process is gone, unless a failure is put down to it. */
static bool has_passed(const run *other, const run_step *step)
{
    const bool is_guessed = other->model.jobs.items[step->job].flags & EVENT_APPROXIMATE;
    const bool is_accounted_for =
        other->state == RUN_SUCCEEDED || (other->state == RUN_FAILED && other->model.failed.count);
    return step->state == STEP_SUCCEEDED && (!is_guessed || is_accounted_for);
}

/* A build also shows that its folder was configured. */
static bool has_configured(const run *r, const run *other)
{
    const run_model *model = &other->model;
    if (model->phase_ms[PHASE_CONFIGURE] != UNKNOWN || model->phase == PHASE_CONFIGURE) {
        return other->state == RUN_SUCCEEDED || model->phase > PHASE_CONFIGURE;
    }
    return model->phase > PHASE_CONFIGURE && is_same(run_build_dir(r), run_build_dir(other));
}

static pass_kind judge_run(const change_search *s, const run *other, uint32_t step)
{
    const run *r = s->look->run;
    if (s->work == WORK_CONFIGURE && has_configured(r, other)) {
        return PASS_CONFIGURE;
    }
    if (step != NO_INDEX) {
        return has_passed(other, &other->model.steps.items[step]) ? PASS_STEP : PASS_NONE;
    }
    if (was_up_to_date(other, s->name)) {
        return PASS_UP_TO_DATE;
    }

    const pass_kind likeness = compare_commands(r, other);
    if (likeness == PASS_NONE || other->state == RUN_SUCCEEDED) {
        return likeness;
    }
    const bool got_further =
        (r->model.phase != PHASE_NONE && other->model.phase > r->model.phase) ||
        (r->model.percent != UNKNOWN && other->model.percent > r->model.percent && !s->name);
    return got_further && likeness == PASS_COMMAND ? PASS_FURTHER : PASS_NONE;
}

/* Takes over `other`, which is closed if it shows no pass. */
static last_pass read_pass(change_search *s, run *other, bool *has_failed)
{
    run_refresh(other);
    const uint32_t index = find_step(other, s->name);
    last_pass pass = {judge_run(s, other, index), other, .is_latest = true,
                      .started_ms = other->meta.started_wall_ms - CLOCK_SLACK_MS, .ended_ms = end_of(other)};
    *has_failed = index != NO_INDEX && other->model.steps.items[index].state == STEP_FAILED;
    if (pass.kind == PASS_NONE) {
        run_close(other);
        return (last_pass){0};
    }

    learn_secrets_of(s, other);
    if (pass.kind == PASS_STEP) {
        const run_step *step = &other->model.steps.items[index];
        const run_step *failed =
            s->look->cause->step == NO_INDEX ? NULL : &s->look->run->model.steps.items[s->look->cause->step];

        /* A sampled process may be any of the step's commands. */
        if (step->command_store != STORE_COMMANDS && !(failed && failed->command_store == STORE_COMMANDS)) {
            buf room = {0};
            pass.command =
                arena_copy(s->look->memory, run_step_command(other, index, LONGEST_COMMAND, &room));
            buf_free(&room);
        }
    }
    return pass;
}

/* ---- Choosing among them ---- */

/* When the step last made its output, by the build folder. Zero if that does not show. */
static int64_t made_at_ms(const change_search *s)
{
    if (s->work == WORK_CONFIGURE || !s->name) {
        return 0;
    }
    if (s->edge != NO_INDEX) {
        enum { SECOND_NS = 1000000000 };
        build_log log = build_log_load(s->manifest);
        const build_log_entry *entry = build_log_find(&log, manifest_output(s->manifest, s->edge, 0));
        const int64_t one_second = dialect_mtime(s->manifest->dialect, SECOND_NS);
        const int64_t per_ms =
            (dialect_mtime(s->manifest->dialect, INT64_C(2) * SECOND_NS) - one_second) / 1000;
        const int64_t ms = entry && entry->mtime > 0 ? 1000 + entry->mtime / per_ms - one_second / per_ms : 0;
        build_log_free(&log);
        return ms;
    }

    /* A compiler that fails writes no object, but any other step may leave half its output. */
    os_file_info info;
    char *path = path_join(s->dir, s->name);
    const bool exists =
        is_object_file(slice_of(s->name)) && !os_is_remote(path) && os_stat(path, &info) && info.size > 0;
    free(path);
    return exists ? info.mtime_ns / 1000000 : 0;
}

/* After a run that had no need to run the step, it goes on to the one that did. */
static void search_runs(change_search *s, bool in_same_folder, int64_t made_ms, int64_t deadline_ms)
{
    const run *r = s->look->run;
    for (size_t i = 0; i < s->runs.entries.count && work_clock_ms() < deadline_ms; i++) {
        const catalog_entry *entry = &s->runs.entries.items[i];
        const bool is_same_folder = !run_build_dir(r) || !entry->project.build_dir ||
                                    is_same(run_build_dir(r), entry->project.build_dir);
        run *other = is_earlier_run_of_project(r, entry) && is_same_folder == in_same_folder
                         ? run_open(entry->dir, NULL)
                         : NULL;
        if (!other) {
            continue;
        }

        bool has_failed = false;
        const last_pass found = read_pass(s, other, &has_failed);
        const bool is_first = s->pass.kind == PASS_NONE;
        if (is_first || (found.kind == PASS_STEP && made_ms && made_ms <= found.ended_ms)) {
            run_close(s->pass.run);
            s->pass = found;
        } else {
            s->pass.command = made_ms ? NULL : found.command;
            run_close(found.run);
        }

        const bool is_whole = s->pass.kind != PASS_NONE && (!s->name || s->pass.kind == PASS_CONFIGURE);
        if (is_whole || found.kind == PASS_STEP || (has_failed && !is_first)) {
            return;
        }
    }
}

void last_pass_find(change_search *s)
{
    const int64_t deadline_ms = (work_clock_ms() + s->look->deadline_ms) / 2;
    int64_t made_ms = made_at_ms(s);
    if (made_ms >= s->look->run->meta.started_wall_ms) {
        made_ms = 0;
    }

    search_runs(s, true, made_ms, deadline_ms);
    if (s->pass.kind == PASS_NONE && !made_ms) {
        search_runs(s, false, made_ms, deadline_ms);
    }

    if (s->pass.kind == PASS_NONE && made_ms) {
        s->pass.kind = PASS_UNRECORDED;
    }
    if (made_ms > s->pass.ended_ms) {
        s->pass.is_latest = false;
        s->pass.started_ms = s->pass.ended_ms = made_ms;
    }
}
