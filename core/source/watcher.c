/* Pins the source as a build starts, and watches it until the build ends. */
#include "core/source/pin.h"

#include "core/base/budget.h"
#include "core/base/path.h"
#include "core/source/baseline.h"

/* A check is followed by a rest this many times as long as the processor time that it took. */
enum { REST_FACTOR = 1000, LONGEST_REST_MS = 15 * 60 * 1000, LONGEST_WAIT_MS = 500 };

typedef struct {
    baseline baseline;
    bool knows_dir;
    int64_t head_due_ms;
    int64_t files_due_ms;
} source_state;

void pin_mark_start(const char *run_dir)
{
    run *r = run_open(run_dir, NULL);
    char *root = r ? repository_find_root(run_source_dir(r)) : NULL;
    arena memory = {0};
    const head h = root ? head_read(&memory, root) : (head){0};
    if (h.is_known) {
        const bool is_small = repository_stat_git_file(root, "index").size <= PIN_SMALL_INDEX_BYTES;
        baseline_publish_head(r, is_small ? PIN_STAGE_AWAITED : PIN_STAGE_SCANNING, root, &h);
    }
    arena_free(&memory);
    free(root);
    run_close(r);
}

void pin_await_scan(const char *run_dir)
{
    run *r = run_open(run_dir, NULL);
    for (const int64_t deadline = os_now_ms() + LONGEST_WAIT_MS; r && os_now_ms() < deadline;
         os_sleep_ms(1)) {
        run_refresh_documents(r);
        if (!pin_is_at_stage(r, PIN_STAGE_AWAITED) || r->inspection != INSPECTION_GOING) {
            break;
        }
    }
    run_close(r);
}

/* Frees the patch. False if there is no room for it. */
static bool save_patch(const run *r, const char *name, bool exists, buf *patch)
{
    char *path = path_join(r->dir, name);
    const bool is_saved = exists && patch->size <= budget_of_free(os_free_space(r->dir), SHARE_PATCH) &&
                          os_replace_file(path, buf_slice(patch));
    if (!is_saved) {
        os_remove(path);
    }
    free(path);
    buf_free(patch);
    return is_saved || !exists;
}

static void save_patches(baseline *s, const run *r)
{
    buf patch = {0};
    for (const checkout *c = s->top; c; c = checkout_next_part(c)) {
        buf_add(&patch, buf_slice(&c->patch));
    }
    if (!save_patch(r, RUN_FILE_PATCH, patch.size > 0, &patch)) {
        s->top->has_more_patch = true;
    }

    bool has_unpushed = false;
    for (const checkout *c = s->top; c; c = checkout_next(c)) {
        has_unpushed |= c->upstream.unpushed > 0;
        buf_add(&patch, buf_slice(c->upstream.unpushed ? &c->upstream.patch : &c->patch));
    }
    save_patch(r, RUN_FILE_UNPUSHED_PATCH, has_unpushed, &patch);
}

static void publish(baseline *s, run *r)
{
    if (s->has_new_patch) {
        save_patches(s, r);
        s->has_new_patch = false;
    }
    inputs_judge(s, r);
    run_publish(r, DOCUMENT_SOURCE, baseline_to_json(s));
}

/* When to do again what began at this processor time. */
static int64_t due_after(int64_t began_us)
{
    return os_now_ms() + MIN_OF((os_thread_cpu_us() - began_us) * REST_FACTOR / 1000, LONGEST_REST_MS);
}

static void take(source_state *state, run *r, const head *start, const char *remark)
{
    baseline *s = &state->baseline;
    baseline_free(s);
    /* A file that was written just before the run may share its millisecond. */
    *s = (baseline){(r->meta.started_wall_ms + 1) * 1000000,
                    .is_dir_named = r->meta.source_dir || r->model.source_dir,
                    .shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX,
                    .waiting_run = pin_is_at_stage(r, PIN_STAGE_AWAITED) ? r : NULL, .has_new_patch = true};
    s->remark = arena_strdup(&s->memory, remark);
    shell_named(r->meta.shell, &s->shell);

    const int64_t began_us = os_thread_cpu_us();
    baseline_take(s, run_source_dir(r), start);
    publish(s, r);
    state->files_due_ms = due_after(began_us);
}

void source_watcher_begin(void *context, run *r)
{
    run_refresh_documents(r);
    const cJSON *marked = r->documents[DOCUMENT_SOURCE].json;
    const head start = {.commit = json_text(marked, "commit"), .branch = json_text(marked, "branch")};
    take(context, r, start.commit || start.branch ? &start : NULL, NULL);
}

/* The first source folder that a build tool names is the project's. Later ones belong to its parts. */
static void follow_source_dir(source_state *state, run *r)
{
    if (state->knows_dir || r->meta.source_dir || !r->model.source_dir) {
        return;
    }
    state->knows_dir = true;

    const checkout *top = state->baseline.top;
    char *root = repository_find_root(r->model.source_dir);
    const checkout *part = root ? top : NULL;
    while (part && !repository_is_same_dir(part->root, root)) {
        part = checkout_next_part(part);
    }

    if (!part) {
        buf remark = {0};
        if (top && !root && top->head.commit) {
            buf_printf(&remark, "The command was started in %s, which is at %s.", top->root,
                       top->head.commit);
        }
        take(state, r, NULL, remark.data);
        buf_free(&remark);
    } else if (part == top) {
        baseline_set_source_dir(&state->baseline, r->model.source_dir);
        publish(&state->baseline, r);
    }
    free(root);
}

/* For each checkout that is new, or that the build has moved. */
static bool find_upstreams(baseline *s, run *r)
{
    search_clock clock = search_clock_start(r);
    bool has_news = false;
    for (checkout *c = s->top; c; c = checkout_next(c)) {
        if (!c->upstream.is_sought) {
            checkout_find_upstream(c, &clock);
            s->has_new_patch |= c->upstream.unpushed > 0;
            has_news = true;
        }
    }
    return has_news;
}

/* This can mean a walk through the whole history, so it comes after the rest is published. */
static void find_tag(baseline *s, run *r)
{
    if (!s->has_tag && s->top && s->top->is_open && s->top->head.commit) {
        s->tag = history_find_tag(&s->memory, s->top->root, s->top->head.commit);
        publish(s, r);
        os_trim_memory();
    }
    s->has_tag = true;
}

static void poll(void *context, run *r)
{
    source_state *state = context;
    baseline *s = &state->baseline;
    follow_source_dir(state, r);
    if (find_upstreams(s, r)) {
        publish(s, r);
    }
    find_tag(s, r);
    if (!s->top || r->state != RUN_RUNNING) {
        return;
    }

    /* A configure can be too short for a poll to see it. */
    const bool passed_configure = r->model.phase > PHASE_CONFIGURE && !s->is_configured;
    const bool finds_new_clones = passed_configure && r->model.phase_ms[PHASE_CONFIGURE] != UNKNOWN;
    s->is_configuring = r->model.phase == PHASE_CONFIGURE;
    s->is_configured = r->model.phase > PHASE_CONFIGURE;

    bool has_news = passed_configure;
    if (os_now_ms() >= state->head_due_ms) {
        const int64_t began_us = os_thread_cpu_us();
        has_news |= baseline_check_head(s, s->top);
        state->head_due_ms = due_after(began_us);
    }
    if (finds_new_clones || os_now_ms() >= state->files_due_ms) {
        const int64_t began_us = os_thread_cpu_us();
        baseline_check_all(s, finds_new_clones);
        publish(s, r);
        os_trim_memory();
        state->files_due_ms = due_after(began_us);
    } else if (has_news) {
        publish(s, r);
    }
}

static void finish(void *context, run *r)
{
    source_state *state = context;
    baseline *s = &state->baseline;
    follow_source_dir(state, r);
    find_tag(s, r);
    s->is_final = s->is_configured = true;
    baseline_check_all(s, true);
    find_upstreams(s, r);
    publish(s, r);
    baseline_free(s);
}

const watcher source_watcher = {sizeof(source_state), poll, finish};
