/* Opens a run and follows its files. */
#include "core/run/run.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/run/journal.h"

#include <string.h>

enum { LARGE_RECORD = 256 * 1024 };

os_file run_open_file(const char *dir, const char *name, os_open_mode mode, buf *error)
{
    char *path = path_join(dir, name);
    const os_file file = os_open(path, mode, error);
    free(path);
    return file;
}

bool run_write_file(const char *dir, const char *name, slice content, buf *error)
{
    char *path = path_join(dir, name);
    const bool is_written = os_write_file(path, content, error);
    free(path);
    return is_written;
}

bool run_has_file(const char *dir, const char *name)
{
    const os_file file = run_open_file(dir, name, OS_READ, NULL);
    os_close(file);
    return file != OS_NO_FILE;
}

bool run_cancel_requested(const char *dir)
{
    return run_has_file(dir, RUN_FILE_CANCEL);
}

static run *run_new(void)
{
    run *r = mem_alloc(1, sizeof *r);
    model_init(&r->model);
    r->keeper_file = r->journal_file = r->processes_file = OS_NO_FILE;
    for (size_t i = 0; i < STORE_COUNT; i++) {
        r->stores[i] = OS_NO_FILE;
    }
    return r;
}

run *run_open(const char *dir, buf *error)
{
    static const char *const stores[STORE_COUNT] = {RUN_FILE_OUTPUT, RUN_FILE_SPOOL, RUN_FILE_COMMANDS};
    run *r = run_new();
    r->dir = mem_strdup(dir);
    if (!meta_load(&r->meta, dir, &r->memory, error)) {
        run_close(r);
        return NULL;
    }

    for (size_t i = 0; i < STORE_COUNT; i++) {
        r->stores[i] = run_open_file(dir, stores[i], OS_READ, NULL);
    }
    /* Retention spares a run for as long as anything has it open. */
    os_share_lock(r->stores[STORE_COMMANDS]);
    r->keeper_file = run_open_file(dir, RUN_FILE_KEEPER, OS_READ, NULL);
    r->journal_file = run_open_file(dir, RUN_FILE_JOURNAL, OS_READ, NULL);
    r->processes_file = run_open_file(dir, RUN_FILE_PROCESSES, OS_READ, NULL);

    r->log_charset = charset_for_output(r->meta.code_pages.console);
    r->name_charset = charset_new(r->meta.code_pages.ansi);
    r->journal_offset = journal_first_record(r->journal_file);
    run_refresh_state(r);
    return r;
}

/* A saved log may come from any machine, so its start and its end are sampled. Text that the sample does not
 * show, as in a pipe that is still empty, is taken to come from this console. */
static void choose_log_charsets(run *r, os_file file)
{
    enum { PART = 512 * 1024 };
    const log_source source = {.file = file, .size = os_file_size(file)};
    buf sample = {0};
    buf room = {0};
    if (source.size <= 2 * PART) {
        source_read(&source, 0, 2 * PART, &sample);
    } else {
        /* Half a character would look like another encoding. */
        slice end = source_read(&source, source.size - PART, PART, &room);
        slice_split(&end, '\n');
        buf_add(&sample, end);
        buf_putc(&sample, '\n');
        buf_add(&sample, utf8_head(source_read(&source, 0, PART + 1, &room), PART));
    }

    const os_code_pages pages = os_current_code_pages();
    r->name_charset = charset_new(pages.ansi);
    r->log_charset = charset_for_lines(buf_slice(&sample), &r->encoding_notice);
    if (!r->log_charset && !r->encoding_notice.size) {
        r->log_charset = charset_for_output(pages.console);
    }
    buf_free(&sample);
    buf_free(&room);
}

run *run_open_log(os_file file, const char *name)
{
    run *r = run_new();
    const char **argv = arena_alloc(&r->memory, 2, sizeof *argv);
    argv[0] = arena_copy(&r->memory, slice_of(name));
    r->meta = (run_meta){.id = argv[0], .argv = argv, .cwd = ""};
    r->stores[STORE_OUTPUT] = file;
    choose_log_charsets(r, file);
    return r;
}

void run_restart_log(run *r)
{
    model_free(&r->model);
    model_init(&r->model);
    r->has_shrunk = false;
    r->revision++;
}

void run_close(run *r)
{
    if (!r) {
        return;
    }
    for (size_t i = 0; i < STORE_COUNT; i++) {
        os_close(r->stores[i]);
    }
    os_close(r->keeper_file);
    os_close(r->journal_file);
    os_close(r->processes_file);

    charset_free(r->log_charset);
    charset_free(r->name_charset);
    model_free(&r->model);
    for (size_t i = 0; i < DOCUMENT_COUNT; i++) {
        cJSON_Delete(r->documents[i].json);
    }
    findings_free(&r->findings);
    VEC_FREE(&r->processes);
    arena_free(&r->process_memory);
    arena_free(&r->memory);
    buf_free(&r->record);
    buf_free(&r->encoding_notice);
    free(r->dir);
    free(r);
}

/* The keeper rewrites it in place, so only two readings that agree can be trusted. */
static keeper_state read_keeper(os_file file)
{
    keeper_state state = {0};
    keeper_state again = {0};
    os_read_at(file, 0, &again, sizeof again);
    for (int tries = 0; tries < 100 && (tries == 0 || memcmp(&state, &again, sizeof state) != 0); tries++) {
        state = again;
        os_read_at(file, 0, &again, sizeof again);
    }

    state.start_error[sizeof state.start_error - 1] = '\0';
    state.tap_error[sizeof state.tap_error - 1] = '\0';
    return state;
}

static run_state state_of(const run *r)
{
    if (r->keeper.stage != KEEPER_ENDED) {
        return r->kept ? RUN_RUNNING : RUN_LOST;
    }
    if (r->keeper.cancelled) {
        return RUN_CANCELLED;
    }
    return r->keeper.exit_code == 0 ? RUN_SUCCEEDED : RUN_FAILED;
}

void run_refresh_state(run *r)
{
    if (r->dir) {
        /* In this order, a keeper that ends in between is never taken for a lost one. */
        const bool kept = r->keeper_file != OS_NO_FILE && os_is_locked(r->keeper_file);
        const keeper_state keeper = read_keeper(r->keeper_file);
        r->revision += kept != r->kept || memcmp(&keeper, &r->keeper, sizeof keeper) != 0;
        r->kept = kept;
        r->keeper = keeper;
        r->state = state_of(r);
    }

    const uint64_t size = os_file_size(r->stores[STORE_OUTPUT]);
    r->revision += size != r->output_size;
    r->has_shrunk |= size < r->output_size;
    r->output_size = size;
}

void run_read_processes(run *r)
{
    uint64_t offset = 0;
    const uint64_t stamp = journal_stamp(r->processes_file, offset);
    if (stamp == r->processes_stamp || !journal_read(r->processes_file, &offset, &r->record)) {
        return;
    }

    r->processes_stamp = stamp;
    r->processes.count = 0;
    r->revision++;
    arena_free(&r->process_memory);

    event e;
    for (slice rest = buf_slice(&r->record); event_decode(&rest, &e);) {
        const char *name = arena_copy(&r->process_memory, e.name);
        const char *command = arena_copy(&r->process_memory, e.command);
        VEC_PUSH(&r->processes, ((run_process){e.pid, (uint64_t)e.birth, e.depth, e.step, e.rss_bytes,
                                               e.cpu_percent, name, command}));
    }
}

/* With no recorder left to say how they ended, steps must not seem to run for ever. */
static void abandon_steps(run_model *model)
{
    event end = {EVENT_STEP_END, .state = STEP_CANCELLED, .time_ms = model->latest_ms, .exit_code = UNKNOWN,
                 .cpu_ms = UNKNOWN};
    while (model->running.count) {
        end.step = model->running.items[model->running.count - 1];
        model_apply(model, &end);
    }
    model_apply(model, &(event){.type = EVENT_END});
}

static void read_journal(run *r)
{
    while (r->journal_offset && journal_read(r->journal_file, &r->journal_offset, &r->record)) {
        event e;
        for (slice rest = buf_slice(&r->record); event_decode(&rest, &e);) {
            if (!r->is_outline || e.type < EVENT_GROUP || e.type > EVENT_STEP_END) {
                model_apply(&r->model, &e);
            }
        }
    }

    /* The record that holds a graph is far larger than any other. */
    if (r->record.capacity > LARGE_RECORD) {
        buf_free(&r->record);
    }
}

void run_refresh(run *r)
{
    const uint64_t before = r->model.revision;
    run_refresh_state(r);
    if (os_now_ms() >= r->documents_due_ms) {
        run_refresh_documents(r);
    }
    if (!r->dir || r->model.complete) {
        return;
    }

    const bool orphaned = !r->kept && !os_is_locked(r->journal_file);
    read_journal(r);
    if (orphaned && !r->model.complete) {
        r->cut_short = r->state != RUN_LOST;
        abandon_steps(&r->model);
    }

    /* The journal may mention an end, or of output, that came after the state was read. */
    if (r->model.revision != before) {
        r->revision++;
        run_refresh_state(r);
    }
    if (r->state == RUN_RUNNING) {
        run_read_processes(r);
    } else {
        r->processes.count = r->processes_stamp = 0;
    }
}

bool run_is_live(const run *r)
{
    return r->dir && r->state == RUN_RUNNING;
}

bool run_is_over(const run *r)
{
    return r->model.complete && r->state != RUN_RUNNING;
}

void run_settle(run *r)
{
    /* A recorder that is suspended must not hang us. */
    enum { TIMEOUT_MS = 3000 };
    run_refresh(r);
    for (int64_t progress_ms = os_now_ms(); r->state != RUN_RUNNING && !run_is_over(r);) {
        const uint64_t before = r->model.revision;
        os_sleep_ms(2);
        run_refresh(r);
        if (r->model.revision != before) {
            progress_ms = os_now_ms();
        } else if (os_now_ms() - progress_ms > TIMEOUT_MS) {
            break;
        }
    }
}

void run_await(run *r)
{
    for (run_refresh_state(r); r->state == RUN_RUNNING; run_refresh_state(r)) {
        os_sleep_ms(50);
    }
}
