/* Pins the source as a build starts, and watches it until the build ends. */
#include "core/run/watcher.h"

#include "core/base/budget.h"
#include "core/base/path.h"
#include "core/source/census.h"

#include <string.h>

/* A look is followed by a rest this many times as long as the processor time that it took. */
enum { REST_FACTOR = 1000, LONGEST_REST_MS = 15 * 60 * 1000, USUAL_US_PER_FILE = 3 };
enum { SCAN_PATIENCE_MS = 500 };

typedef struct {
    census census;
    run *run;
    bool is_taken;
    bool knows_dir;
    bool has_tag;
    bool was_configuring;
    int64_t head_due_ms;
    int64_t look_due_ms;
} source_state;

static void publish_start(run *r, const char *stage, const char *root, const head *h)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "stage", stage);
    json_add_text(object, "root", root);
    json_add_text(object, "commit", h->commit);
    json_add_text(object, "branch", h->branch);
    run_publish(r, DOCUMENT_SOURCE, object);
}

void pin_mark_start(const char *run_dir)
{
    run *r = run_open(run_dir, NULL);
    char *root = r ? head_find_root(run_source_dir(r)) : NULL;
    arena memory = {0};
    const head h = root ? head_read(root, &memory) : (head){0};
    if (h.is_known) {
        const bool is_small = head_look(root, "index").size <= PIN_SMALL_INDEX_BYTES;
        publish_start(r, is_small ? PIN_STAGE_AWAITED : PIN_STAGE_SCANNING, root, &h);
    }
    arena_free(&memory);
    free(root);
    run_close(r);
}

static bool is_at_stage(const run *r, const char *stage)
{
    return slice_is(slice_of(json_text(r->documents[DOCUMENT_SOURCE].json, "stage")), stage);
}

void pin_await_scan(const char *run_dir)
{
    run *r = run_open(run_dir, NULL);
    for (const int64_t deadline = os_now_ms() + SCAN_PATIENCE_MS; r && os_now_ms() < deadline;
         os_sleep_ms(1)) {
        run_refresh_documents(r);
        if (!is_at_stage(r, PIN_STAGE_AWAITED) || r->inspection != INSPECTION_GOING) {
            break;
        }
    }
    run_close(r);
}

static void release_build(void *context)
{
    source_state *state = context;
    if (is_at_stage(state->run, PIN_STAGE_AWAITED)) {
        publish_start(state->run, PIN_STAGE_SCANNING, state->census.top->root, &state->census.top->head);
    }
}

static void publish(census *s, run *r)
{
    if (s->has_new_patch) {
        buf patch = {0};
        char *path = path_join(r->dir, RUN_FILE_PATCH);
        census_add_patch(s, &patch);
        const bool fits = patch.size <= budget_of_free(os_free_space(r->dir), SHARE_PATCH);
        if (patch.size == 0) {
            os_remove(path);
        } else if (!fits || !os_replace_file(path, buf_slice(&patch))) {
            s->top->has_more_patch = true;
        }
        free(path);
        buf_free(&patch);
        s->has_new_patch = false;
    }
    inputs_judge(s, r);
    run_publish(r, DOCUMENT_SOURCE, census_to_json(s));
}

static int64_t due_after(int64_t cost_us)
{
    return os_now_ms() + MIN_OF(cost_us * REST_FACTOR / 1000, LONGEST_REST_MS);
}

static void take(source_state *state, run *r, const head *start, const char *remark)
{
    census *s = &state->census;
    state->run = r;
    /* A file that was written just before the run may share its millisecond. */
    *s = (census){(r->meta.started_wall_ms + 1) * 1000000,
                  .with_details = true,
                  .is_dir_named = r->meta.source_dir || r->model.source_dir,
                  .on_slow = release_build,
                  .context = state,
                  .has_new_patch = state->is_taken};
    if (!shell_named(r->meta.shell, &s->shell)) {
        s->shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX;
    }
    census_take(s, run_source_dir(r), start);
    buf_puts(&s->remarks, remark);
    publish(s, r);
    state->is_taken = true;
    state->has_tag = false;
    state->look_due_ms = due_after((int64_t)s->file_count * USUAL_US_PER_FILE);
}

void source_watcher_begin(void *context, run *r)
{
    run_refresh_documents(r);
    const cJSON *marked = r->documents[DOCUMENT_SOURCE].json;
    arena memory = {0};
    const head start =
        head_copy((head){true, json_text(marked, "commit"), json_text(marked, "branch"), 0}, &memory);
    take(context, r, start.commit || start.branch ? &start : NULL, "");
    arena_free(&memory);
}

static bool covers(const checkout *c, const char *root)
{
    char *full = os_full_path(c->root);
    bool found = strcmp(full, root) == 0;
    free(full);
    for (size_t i = 0; i < c->inner.count && !found; i++) {
        const checkout *inner = c->inner.items[i];
        found = (inner->kind == CHECKOUT_SUBMODULE || inner->pin_file) && covers(inner, root);
    }
    return found;
}

/* The first source folder that a build tool names is the project's. Later ones belong to its parts. */
static void follow_source(source_state *state, run *r)
{
    const checkout *top = state->census.top;
    if (state->knows_dir || r->meta.source_dir || !r->model.source_dir) {
        return;
    }
    state->knows_dir = true;
    char *root = head_find_root(r->model.source_dir);
    if (!root || !top || !covers(top, root)) {
        buf remark = {0};
        if (top && !root && top->head.commit) {
            buf_printf(&remark, " The command was started in %s, which is at %s.", top->root,
                       top->head.commit);
        }
        census_free(&state->census);
        take(state, r, NULL, buf_text(&remark));
        buf_free(&remark);
    } else if (strcmp(root, top->root) == 0) {
        census_place(&state->census, r->model.source_dir);
        publish(&state->census, r);
    }
    free(root);
}

/* This can mean a walk through the whole history, so it comes after the rest is out. */
static void find_tag(census *s, run *r)
{
    buf text = {0};
    os_lease *leases = NULL;
    git_repository *repo = s->top && s->top->is_open && s->top->head.commit
                               ? repository_open(s->top->root, &leases, &text)
                               : NULL;
    if (repo) {
        repository_add_tag(repo, s->top->head.commit, &text);
        s->tag = text.size ? arena_copy(&s->memory, buf_slice(&text)) : NULL;
        repository_close(repo, &leases);
        publish(s, r);
        os_trim_memory();
    }
    buf_free(&text);
}

static void catch_up(source_state *state, run *r)
{
    follow_source(state, r);
    if (!state->has_tag) {
        state->has_tag = true;
        find_tag(&state->census, r);
    }
}

static void poll(void *context, run *r)
{
    source_state *state = context;
    census *s = &state->census;
    catch_up(state, r);
    if (!s->top || r->state != RUN_RUNNING) {
        return;
    }
    s->is_configuring = r->model.phase == PHASE_CONFIGURE;
    const bool passed_configure =
        r->model.phase > PHASE_CONFIGURE && (state->was_configuring || !s->is_configured);
    /* A configure can be too short for a poll to meet it. */
    const bool for_new_clones = passed_configure && r->model.phase_ms[PHASE_CONFIGURE] != UNKNOWN;
    state->was_configuring = s->is_configuring;
    s->is_configured = r->model.phase > PHASE_CONFIGURE;
    bool has_news = passed_configure;
    if (os_now_ms() >= state->head_due_ms) {
        const int64_t before_us = os_thread_cpu_us();
        has_news |= census_look_at_head(s);
        state->head_due_ms = due_after(os_thread_cpu_us() - before_us);
    }
    if (for_new_clones || os_now_ms() >= state->look_due_ms) {
        const int64_t before_us = os_thread_cpu_us();
        census_look(s, for_new_clones);
        publish(s, r);
        const int64_t cost_us = os_thread_cpu_us() - before_us;
        state->look_due_ms = due_after(cost_us);
        if (cost_us > REST_FACTOR) {
            os_trim_memory();
        }
    } else if (has_news) {
        publish(s, r);
    }
}

static void finish(void *context, run *r)
{
    source_state *state = context;
    census *s = &state->census;
    catch_up(state, r);
    s->is_final = s->is_configured = true;
    census_look(s, true);
    publish(s, r);
    census_free(s);
}

const watcher source_watcher = {sizeof(source_state), poll, finish};
