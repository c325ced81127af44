#include "core/checks/toolchain/toolchain.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"
#include "core/checks/python/python.h"
#include "core/checks/toolchain/compiler_files.h"
#include "core/checks/variables/lost.h"
#include "core/checks/variables/search.h"
#include "core/formats/build_folder.h"
#include "core/formats/env_setting.h"
#include "core/run/environment.h"
#include "core/run/tapped.h"
#include "core/text/text.h"

bool toolchain_is_profile(const char *name, buf *error)
{
    if (!slice_is_any(slice_of(name), profile_names, PROFILE_COUNT)) {
        buf_printf(error, "--profile %s: the profiles are native, xpu and triton", name);
        return false;
    }
    return true;
}

bool toolchain_examine(const check_request *request, toolchain_report *report, buf *error)
{
    (void)error;
    char *cwd = os_current_dir();
    const probe_limit allowed = request->compiles_probes ? MAY_COMPILE : MAY_ASK;
    prober p = {.allowed = request->cut ? MAY_RUN_NOTHING : allowed};
    snapshot s = {.env = request->env,
                  .launched = request->env,
                  .cut = request->cut,
                  .shell = request->shell,
                  .cwd = cwd,
                  .given_profile = request->profile,
                  .given_source_dir = request->source_dir,
                  .is_source_named = request->source_dir != NULL,
                  .given_build_dir = request->build_dir};
    lost_variables lost = {0};
    if (!request->cut) {
        lost_find_for_project(&lost, request->source_dir ? request->source_dir : cwd, request->build_dir,
                              request->env);
        s.lost = &lost;
    }

    examine_snapshot(&s, &p, report);
    lost_free(&lost);
    prober_free(&p);
    free(cwd);
    return true;
}

static snapshot snapshot_of_launch(const run_meta *meta, const variables *env)
{
    snapshot s = {.env = env,
                  .launched = env,
                  .shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX,
                  .argv = meta->argv,
                  .cwd = meta->cwd,
                  .given_profile = meta->profile,
                  .given_source_dir = meta->source_dir,
                  .is_source_named = meta->source_dir != NULL,
                  .given_build_dir = meta->build_dir,
                  .started_wall_ms = meta->started_wall_ms};
    shell_named(meta->shell, &s.shell);
    return s;
}

void toolchain_check_launch(const run_meta *meta, findings *found)
{
    variables env = {0};
    toolchain_report report = {0};
    prober p = {0};
    os_environment(&env);
    snapshot s = snapshot_of_launch(meta, &env);
    /* Nothing has been written by a build that has not started. */
    s.started_wall_ms = INT64_MAX;
    examine_snapshot(&s, &p, &report);

    *found = report.found;
    cJSON_Delete(report.facts);
    prober_free(&p);
    variables_free(&env);
}

cJSON *toolchain_report_to_json(const toolchain_report *report)
{
    cJSON *document = report->facts ? cJSON_Duplicate(report->facts, true) : cJSON_CreateObject();
    findings_to_json(&report->found, document);
    return document;
}

void toolchain_versions(const run *r, variables *versions)
{
    const cJSON *stored = json_get(r->documents[DOCUMENT_TOOLCHAIN].json, "versions");
    for (const cJSON *item = stored ? stored->child : NULL; item; item = item->next) {
        if (item->string && cJSON_IsString(item)) {
            variables_set(versions, slice_of(item->string), slice_of(item->valuestring));
        }
    }
}

void toolchain_add_party(buf *out, const cJSON *row)
{
    const char *arch = json_text(row, "architecture");
    buf_printf(out, "%-13s %-6s ", slice_of(json_text(row, "party")).data, arch ? arch : "?");
}

void toolchain_report_free(toolchain_report *report)
{
    findings_free(&report->found);
    cJSON_Delete(report->facts);
}

/* ---- Beside a build: at once from files alone, then with probes, and again whenever the build shows more of
 * what it uses ---- */

enum {
    PROBES_AFTER_MS = 400, /* a shorter build is not worth the processor time */
    LAST_QUESTIONS_MS = 600,
    PYTHON_QUESTION_MS = 1400, /* more than that: it is slow to start */
    SCAN_PIECE = 256 * 1024,
    SCAN_MOST = 16 * 1024 * 1024,
    LONGEST_LINE = 4096,
};

#define TRITON_HELPERS "spirv_utils|__triton_launcher|arch_utils"

typedef struct {
    run *run;
    variables launched;
    variable_search reads;
    lost_variables lost;
    prober prober;
    build_programs programs;
    python_command python;
    command_kind kind;
    profile_id profile;
    const char *cache_dir; /* the build folder that the command itself names */
    uint64_t stamp;        /* of the inputs of the last check; zero before the first */
    uint64_t scanned;
    const char *xpu_off;
    bool xpu_off_is_reported;
    bool saw_triton;
    bool cache_was_reset;
    int64_t deadline_ms; /* for the questions after a failure; else zero */
    buf room;
    arena memory;
} toolchain_state;

static bool may_run_triton(const toolchain_state *t)
{
    return !t->saw_triton && !t->run->meta.profile &&
           (t->kind == COMMAND_PYTHON || t->kind == COMMAND_SCRIPT);
}

/* Triton compiles its helpers against the Level Zero loader. */
static bool is_triton_compile(slice command)
{
    return slice_has(command, "ze_loader") &&
           text_has_any(command, TRITON_HELPERS "|backends/intel|backends\\intel");
}

static void scan_piece(toolchain_state *t, slice text, bool is_last)
{
    slice off = slice_from(text, slice_find(text, slice_of("Not compiling with XPU")));
    /* The reason follows on the same line, so one that is still being written is read again. */
    if (off.size && !t->xpu_off && (is_last || slice_has(off, "\n") || off.size > LONGEST_LINE)) {
        enum { LONGEST_EVIDENCE = 400 };
        buf line = {0};
        text_add_plain(&line, slice_head(slice_split(&off, '\n'), LONGEST_EVIDENCE), NULL);
        t->xpu_off = arena_copy(&t->memory, slice_trim(buf_slice(&line)));
        buf_free(&line);
    }

    t->cache_was_reset |= t->kind != COMMAND_BUILD && slice_has(text, "require your cache to be deleted");

    const bool is_worth_splitting = may_run_triton(t) && is_triton_compile(text);
    while (is_worth_splitting && text.size && !t->saw_triton) {
        t->saw_triton = is_triton_compile(slice_split(&text, '\n'));
    }
}

/* Output that comes too fast to scan is skipped. Pieces overlap, so that no line falls between two. */
static void scan_output(toolchain_state *t, bool is_last)
{
    const log_source output = run_output(t->run);
    if (t->kind == COMMAND_BUILD && t->profile != PROFILE_XPU) {
        return;
    }

    for (size_t budget = SCAN_MOST; t->scanned < output.size || is_last; budget -= SCAN_PIECE) {
        if (budget == 0) {
            t->scanned = MAX_OF(t->scanned, output.size - SCAN_PIECE);
        }
        const uint64_t start = t->scanned - MIN_OF(t->scanned, LONGEST_LINE);
        const slice text = source_read(&output, start, SCAN_PIECE + LONGEST_LINE, &t->room);
        const bool advances = start + text.size > t->scanned;
        t->scanned = MAX_OF(t->scanned, start + text.size);
        scan_piece(t, text, is_last && t->scanned >= output.size);
        if (!advances || budget == 0) {
            break;
        }
    }
}

static void look_for_triton(toolchain_state *t, bool is_last)
{
    const run *r = t->run;
    for (size_t i = 0; i < r->processes.count && may_run_triton(t); i++) {
        /* The model has only the start of a command. That names the source: main.cpp or a helper. */
        if (text_has_any(slice_of(r->processes.items[i].command), "main.cpp|" TRITON_HELPERS)) {
            buf_clear(&t->room);
            os_process_command(r->processes.items[i].pid, &t->room);
            t->saw_triton = is_triton_compile(buf_slice(&t->room));
        }
    }

    discarded_failures failures = {0};
    if (is_last && may_run_triton(t)) {
        tapped_discarded(r, &failures);
    }
    for (size_t i = 0; i < failures.list.count; i++) {
        buf_clear(&t->room);
        for (const char *const *word = failures.list.items[i].argv; *word; word++) {
            buf_printf(&t->room, "%s ", *word);
        }
        t->saw_triton |= is_triton_compile(buf_slice(&t->room));
    }
    tapped_discarded_free(&failures);
}

/* A probe is stopped when the build ends, or when there is an urgent finding to publish. */
static bool gives_up(void *state)
{
    toolchain_state *t = state;
    if (t->deadline_ms) {
        return os_now_ms() > t->deadline_ms;
    }
    run_refresh_state(t->run);
    if (t->profile == PROFILE_XPU) {
        scan_output(t, false);
    }
    return t->run->state != RUN_RUNNING || (t->xpu_off && !t->xpu_off_is_reported);
}

/* A script may run `cmake --version` or `cmake -E` before it has set anything up. */
static bool has_started(const run *r)
{
    return r->model.phase != PHASE_NONE || r->model.jobs.count || r->model.build_dir;
}

static bool is_building(const run *r)
{
    if (r->model.jobs.count == 0) {
        return false;
    }

    /* A build with nothing to do starts no step, so the phase stays as configure left it. */
    const char *last_dir = r->model.jobs.items[r->model.jobs.count - 1].dir;
    return r->model.phase != PHASE_CONFIGURE ||
           (r->state == RUN_SUCCEEDED && last_dir && slice_is(slice_of(run_build_dir(r)), last_dir));
}

/* Changes whenever the checks might give another result. */
static uint64_t input_stamp(toolchain_state *t)
{
    const run *r = t->run;
    const char *dir = run_build_dir(r) ? run_build_dir(r) : t->cache_dir;
    static const char *const files[] = {CMAKE_CACHE_FILE, CMAKE_CHECK_FILE, "cmake_install.cmake",
                                        MESON_OPTIONS_FILE, MESON_INFO_FILE};
    uint64_t written = 0;
    for (size_t i = 0; i < COUNT_OF(files) && !os_is_remote(dir); i++) {
        os_file_info info;
        written += os_stat_in(dir, files[i], &info) ? (uint64_t)info.mtime_ns + info.size : 0;
    }

    const uint64_t parts[] = {has_started(r) ? tapped_environment(r, NULL) : 0,
                              slice_hash(slice_of(dir)),
                              slice_hash(slice_of(r->model.source_dir)),
                              written,
                              t->cache_was_reset,
                              is_building(r),
                              needed_stamp(&t->programs, dir),
                              (uint64_t)t->python.pid,
                              t->xpu_off != NULL,
                              t->saw_triton};
    return slice_hash((slice){(const char *)parts, sizeof parts});
}

static void examine(toolchain_state *t, probe_limit allowed)
{
    run *r = t->run;
    variables tapped = {.ignores_case = os_is_windows()};
    toolchain_report report = {0};
    snapshot s = snapshot_of_launch(&r->meta, &t->launched);
    if (has_started(r) && tapped_environment(r, &tapped)) {
        s.env = &tapped;
    }
    /* A compiler may need a variable that was taken for a secret. */
    for (size_t i = 0; i < tapped.list.count; i++) {
        const char *ours = variables_get(&t->launched, tapped.list.items[i].name);
        if (ours && slice_has(slice_of(tapped.list.items[i].value), SECRET_MARK)) {
            tapped.list.items[i].value = ours;
        }
    }

    s.given_build_dir = run_build_dir(r);
    s.given_source_dir =
        r->meta.source_dir || t->kind == COMMAND_PYTHON ? r->meta.source_dir : r->model.source_dir;
    s.lost = &t->lost;
    s.is_building = is_building(r);
    s.programs = &t->programs;
    s.python_command = t->python.argv ? &t->python : NULL;
    s.saw_triton = t->saw_triton;
    s.cache_was_reset = t->cache_was_reset;
    s.xpu_off = t->xpu_off;

    t->xpu_off_is_reported = s.xpu_off != NULL;
    t->prober.left_undone = false;
    t->prober.allowed = allowed;
    t->profile = examine_snapshot(&s, &t->prober, &report);
    prober_tidy(&t->prober);
    compiler_files_add(report.facts);
    variable_search_to_json(&t->reads, report.facts);
    run_publish(r, DOCUMENT_TOOLCHAIN, toolchain_report_to_json(&report));
    toolchain_report_free(&report);
    variables_free(&tapped);
    /* A manifest may have been read, and the inspector lives as long as the build. */
    os_trim_memory();
}

static bool builds(const toolchain_state *t)
{
    const char *dir = t->kind == COMMAND_INERT ? NULL : t->run->meta.cwd;
    return t->kind == COMMAND_BUILD || t->kind == COMMAND_CONFIGURE || t->profile != PROFILE_NATIVE ||
           has_started(t->run) || t->programs.seen.list.count || python_command_packages(&t->python) ||
           disk_is_here(dir, "setup.py") || disk_is_here(dir, "CMakeLists.txt") ||
           disk_is_here(dir, "pyproject.toml");
}

static bool is_due(const run *r)
{
    return r->meta.strict || run_elapsed_ms(r) >= PROBES_AFTER_MS;
}

static void update(toolchain_state *t, bool is_last)
{
    scan_output(t, is_last);
    look_for_triton(t, is_last);
    python_command_watch(&t->python, t->run, t->kind == COMMAND_SCRIPT);
    seen_update(&t->programs.seen, t->run);
    t->programs.may_read_large =
        t->kind == COMMAND_CONFIGURE || (is_due(t->run) && t->run->state == RUN_RUNNING);
    const uint64_t stamp = input_stamp(t);
    const bool may_have_new_files = stamp != t->stamp || is_last;
    const bool reads_more = may_have_new_files && variable_search_update(&t->reads, t->run, &t->launched);
    if (stamp != t->stamp || reads_more) {
        t->stamp = stamp;
        examine(t, MAY_RUN_NOTHING);
    }
}

static void poll_toolchain(void *state, run *r)
{
    toolchain_state *t = state;
    if (!t->run) {
        os_environment(&t->launched);
        snapshot s = snapshot_of_launch(&r->meta, &t->launched);
        gather_command(&s);
        lost_find_for_run(&t->lost, &r->meta, &t->launched);
        t->run = r;
        t->programs.run = r;
        t->kind = s.command.kind;
        python_command_read(&t->python, r->meta.argv, r->meta.cwd);
        t->prober = (prober){.gives_up = gives_up, .context = t};
        t->cache_dir =
            join_path(&t->memory, r->meta.cwd, s.command.build_dir ? s.command.build_dir : "build");
        snapshot_free(&s);
    }

    update(t, false);
    if (t->prober.left_undone && is_due(r) && r->state == RUN_RUNNING && builds(t)) {
        examine(t, MAY_COMPILE);
    }
}

static void finish_toolchain(void *state, run *r)
{
    toolchain_state *t = state;
    update(t, true);
    /* A failure's report wants the versions, and one of Triton's wants proof that Level Zero is missing. */
    if (t->prober.left_undone && r->state == RUN_FAILED && (builds(t) || t->python.argv)) {
        t->deadline_ms = os_now_ms() + setting_number("BUILDSITTER_LOOK_MS", LAST_QUESTIONS_MS) +
                         (t->python.argv ? PYTHON_QUESTION_MS : 0);
        examine(t, t->profile == PROFILE_TRITON ? MAY_COMPILE : MAY_ASK);
    } else if (t->prober.left_undone && r->state == RUN_SUCCEEDED && run_elapsed_ms(r) >= PROBES_AFTER_MS &&
               t->programs.seen.list.count) {
        /* A tool may have shown only in the last step, and `diff` compares with this run. */
        t->deadline_ms = os_now_ms() + LAST_QUESTIONS_MS;
        examine(t, MAY_ASK);
    }

    prober_free(&t->prober);
    lost_free(&t->lost);
    build_programs_free(&t->programs);
    variable_search_free(&t->reads);
    python_command_free(&t->python);
    variables_free(&t->launched);
    arena_free(&t->memory);
    buf_free(&t->room);
}

const watcher toolchain_watcher = {sizeof(toolchain_state), poll_toolchain, finish_toolchain};
