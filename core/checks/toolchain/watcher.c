/* Checks beside a build: at once from files alone, then with probes, and again whenever the build shows more
 * of what it uses. */
#include "core/run/watcher.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/build_folder.h"
#include "core/run/environment.h"
#include "core/run/tapped.h"
#include "core/text/text.h"

enum {
    PROBES_AFTER_MS = 400, /* a shorter build is not worth the processor time */
    LAST_QUESTIONS_MS = 600,
    SCAN_PIECE = 256 * 1024,
    SCAN_MOST = 16 * 1024 * 1024,
    LONGEST_LINE = 4096,
};

#define XPU_OFF "Not compiling with XPU"

typedef struct {
    run *run;
    variables launched;
    prober prober;
    command_kind kind;
    profile_id profile;
    buf cache_dir;  /* the build folder that the command itself names */
    uint64_t stamp; /* of the inputs of the last check; zero before the first */
    uint64_t scanned;
    buf xpu_off;
    bool xpu_off_is_reported;
    bool saw_triton;
    int64_t deadline_ms; /* for the questions after a failure; else zero */
    buf room;
} toolchain_state;

static bool may_run_triton(const toolchain_state *t)
{
    return !t->saw_triton && !t->run->meta.profile &&
           (t->kind == COMMAND_PYTHON || t->kind == COMMAND_SCRIPT);
}

static bool names_helper(slice command)
{
    return slice_has(command, "spirv_utils") || slice_has(command, "__triton_launcher") ||
           slice_has(command, "arch_utils");
}

/* Triton compiles its helpers against the Level Zero loader. */
static bool is_triton_compile(slice command)
{
    return slice_has(command, "ze_loader") &&
           (names_helper(command) || slice_has(command, "backends/intel") ||
            slice_has(command, "backends\\intel"));
}

static slice line_around(slice text, size_t at)
{
    size_t start = at;
    while (start && text.data[start - 1] != '\n' && at - start < LONGEST_LINE) {
        start--;
    }
    slice rest = slice_head(slice_from(text, start), 2 * (size_t)LONGEST_LINE);
    return slice_split(&rest, '\n');
}

static void scan_piece(toolchain_state *t, slice text, bool is_last)
{
    const size_t off = t->xpu_off.size ? SLICE_NOT_FOUND : slice_find(text, slice_of(XPU_OFF));
    if (off != SLICE_NOT_FOUND) {
        enum { LONGEST_EVIDENCE = 400 };
        buf room = {0};
        const slice line = line_around(slice_from(text, off), 0);
        /* The reason follows on the same line, so one that is still being written is read again. */
        if (is_last || off + line.size < text.size) {
            text_add_utf8(&t->xpu_off,
                          slice_trim(text_strip(slice_head(line, LONGEST_EVIDENCE), NULL, &room)), NULL);
        }
        buf_free(&room);
    }

    for (slice rest = text; may_run_triton(t);) {
        const size_t at = slice_find(rest, slice_of("ze_loader"));
        if (at == SLICE_NOT_FOUND) {
            break;
        }
        const slice line = line_around(rest, at);
        t->saw_triton = is_triton_compile(line);
        rest = slice_from(rest, MAX_OF((size_t)(line.data - rest.data) + line.size, at + 1));
    }
}

/* Output that comes faster than it is scanned is skipped. Pieces overlap, so that no line falls between two.
 */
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
        const slice start = slice_of(r->processes.items[i].command);
        if (slice_has(start, "main.cpp") || names_helper(start)) {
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
    return t->run->state != RUN_RUNNING || (t->xpu_off.size && !t->xpu_off_is_reported);
}

/* A script may run `cmake --version` or `cmake -E` before it has set anything up. */
static uint64_t received_environment(const run *r, variables *env)
{
    const bool has_started = r->model.phase != PHASE_NONE || r->model.jobs.count || r->model.build_dir;
    return has_started ? tapped_environment(r, env) : 0;
}

static bool is_building(const run *r)
{
    return r->model.jobs.count > 0 && r->model.phase != PHASE_CONFIGURE;
}

/* Changes whenever the checks might give another result. */
static uint64_t input_stamp(toolchain_state *t)
{
    const run *r = t->run;
    const char *dir = run_build_dir(r) ? run_build_dir(r) : buf_text(&t->cache_dir);
    char *path = path_join(dir, CMAKE_CACHE_FILE);
    os_file_info info = {0};
    if (!os_is_remote(path)) {
        os_stat(path, &info);
    }

    const uint64_t parts[] = {received_environment(r, NULL),
                              slice_hash(slice_of(path)),
                              slice_hash(slice_of(r->model.source_dir)),
                              (uint64_t)info.mtime_ns,
                              info.size,
                              is_building(r),
                              t->xpu_off.size,
                              t->saw_triton};
    free(path);
    return slice_hash((slice){(const char *)parts, sizeof parts});
}

static void examine(toolchain_state *t)
{
    run *r = t->run;
    variables tapped = {.ignores_case = os_is_windows()};
    toolchain_report report = {0};
    snapshot s = snapshot_of_launch(&r->meta, &t->launched);
    if (received_environment(r, &tapped)) {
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
    s.is_building = is_building(r);
    s.saw_triton = t->saw_triton;
    s.xpu_off = t->xpu_off.size ? arena_copy(&s.memory, buf_slice(&t->xpu_off)) : NULL;

    t->xpu_off_is_reported = s.xpu_off != NULL;
    t->prober.left_undone = false;
    t->profile = examine_snapshot(&s, &t->prober, &report);
    prober_tidy(&t->prober);
    run_publish(r, DOCUMENT_TOOLCHAIN, toolchain_report_to_json(&report));
    toolchain_report_free(&report);
    variables_free(&tapped);
}

static void start(toolchain_state *t, run *r)
{
    os_environment(&t->launched);
    snapshot s = snapshot_of_launch(&r->meta, &t->launched);
    gather_command(&s);
    t->run = r;
    t->kind = s.command.kind;
    t->prober = (prober){.gives_up = gives_up, .context = t};
    buf_puts(&t->cache_dir,
             snapshot_join(&s.memory, r->meta.cwd, s.command.build_dir ? s.command.build_dir : "build"));
    snapshot_free(&s);
}

static bool builds(const toolchain_state *t)
{
    const run_model *model = &t->run->model;
    return t->kind == COMMAND_BUILD || t->kind == COMMAND_CONFIGURE || t->profile != PROFILE_NATIVE ||
           model->jobs.count || model->build_dir || model->phase != PHASE_NONE ||
           (t->kind != COMMAND_INERT &&
            (disk_is_here(t->run->meta.cwd, "setup.py") || disk_is_here(t->run->meta.cwd, "CMakeLists.txt") ||
             disk_is_here(t->run->meta.cwd, "pyproject.toml")));
}

static void update(toolchain_state *t, bool is_last)
{
    scan_output(t, is_last);
    look_for_triton(t, is_last);
    const uint64_t stamp = input_stamp(t);
    if (stamp != t->stamp) {
        t->stamp = stamp;
        t->prober.may_ask = t->prober.may_compile = false;
        examine(t);
    }
}

static void poll_toolchain(void *state, run *r)
{
    toolchain_state *t = state;
    if (!t->run) {
        start(t, r);
    }
    update(t, false);
    const bool is_due = r->meta.strict || run_elapsed_ms(r) >= PROBES_AFTER_MS;
    if (t->prober.left_undone && is_due && r->state == RUN_RUNNING && builds(t)) {
        t->prober.may_ask = t->prober.may_compile = true;
        examine(t);
    }
}

static void finish_toolchain(void *state, run *r)
{
    toolchain_state *t = state;
    update(t, true);
    /* A failure's report wants the versions. */
    if (t->prober.left_undone && r->state == RUN_FAILED && builds(t)) {
        t->deadline_ms = os_now_ms() + LAST_QUESTIONS_MS;
        t->prober.may_ask = true;
        t->prober.may_compile = false;
        examine(t);
    }

    prober_free(&t->prober);
    variables_free(&t->launched);
    buf_free(&t->cache_dir);
    buf_free(&t->xpu_off);
    buf_free(&t->room);
}

const watcher toolchain_watcher = {sizeof(toolchain_state), poll_toolchain, finish_toolchain};
