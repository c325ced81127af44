/* Turns the tap's frames into jobs and steps. */
#include "core/record/internal.h"

#include "core/base/path.h"
#include "core/base/spool.h"

#include <inttypes.h>
#include <string.h>

enum { BLOCK = 512 * 1024, STATUS_OF_SIGTERM = 128 + 15 };

typedef struct {
    spool_header header;
    spool_detail detail;
    slice text;
    int64_t text_offset;
    int64_t time_ms;
} frame;

static uint64_t step_key(uint32_t job, uint32_t serial)
{
    return (uint64_t)job << 32 | serial;
}

static uint32_t running_job(const recorder *rec, os_pid pid)
{
    const uint32_t job = map_get(&rec->job_of_pid, (uint64_t)pid);
    return job != NO_INDEX && !rec->model->jobs.items[job].ended ? job : NO_INDEX;
}

static void track_job(recorder *rec, uint32_t index)
{
    const run_job *job = &rec->model->jobs.items[index];
    map_put(&rec->job_of_pid, (uint64_t)job->pid, index);
    if (job->parent == NO_INDEX) {
        if (rec->tapped_job != NO_INDEX && rec->model->jobs.items[rec->tapped_job].ended) {
            job_graph_release(&rec->graphs.items[rec->tapped_job]);
        }
        rec->relayed_edge = NO_INDEX;
        rec->tapped_job = index;
        rec->tapped_running += !job->ended;
    }
}

void spool_resume(recorder *rec)
{
    const run_model *model = rec->model;
    for (uint32_t i = 0; i < model->jobs.count; i++) {
        if (!(model->jobs.items[i].flags & EVENT_APPROXIMATE)) {
            track_job(rec, i);
        }
    }
    for (size_t i = 0; i < model->running.count; i++) {
        const run_step *step = &model->steps.items[model->running.items[i]];
        map_put(&rec->running_steps, step_key(step->job, step->serial), model->running.items[i]);
    }
}

/* The bytes may still be in the keeper's pipe, and they decide whose the lines before them are. */
static uint64_t await_output(recorder *rec, int64_t position)
{
    enum { PATIENCE_MS = 500 };
    run *r = rec->run;
    for (int waited = 0; waited < PATIENCE_MS; waited++) {
        run_refresh_state(r);
        if (position < 0 || r->output_size >= (uint64_t)position || run_unstored_bytes(r) ||
            r->state != RUN_RUNNING) {
            break;
        }
        os_sleep_ms(1);
    }
    return position < 0 ? r->output_size : MIN_OF(r->output_size, (uint64_t)position);
}

static char *working_dir(slice cwd, const invocation *call)
{
    char *start = slice_copy(cwd);
    char *joined = path_join(start, call->dir ? call->dir : ".");
    os_file_info info;
    char *dir = os_stat(joined, &info) ? os_full_path(joined) : mem_strdup(start);
    free(joined);
    free(start);
    return dir;
}

static void start_job(recorder *rec, const frame *f)
{
    slice arguments = f->text;
    const slice cwd = slice_split(&arguments, '\0');
    invocation call = invocation_parse(arguments);
    char *dir = working_dir(cwd, &call);
    const uint32_t outer = running_job(rec, f->detail.pid);
    const uint32_t parent = map_get(&rec->running_steps, step_key(outer, (uint32_t)f->detail.parent_serial));
    if (parent == NO_INDEX && f->detail.position >= 0) {
        output_read(rec, await_output(rec, f->detail.position), false);
        rec->idle_ninja = call.builds ? 0 : f->header.ninja_pid;
    }
    if (call.builds) {
        const event job = {
            .time_ms = f->time_ms,
            .parent = parent,
            .pid = f->header.ninja_pid,
            .flags = f->detail.position < 0 ? EVENT_RELAYED : 0,
            .dir = slice_of(dir),
            .text = arguments,
        };
        track_job(rec, record_job(rec, job));
        if (parent == NO_INDEX) {
            tools_note_build_dir(rec, dir);
        }
    }
    invocation_free(&call);
    free(dir);
}

static void count_unwritten_steps(recorder *rec, uint32_t index, int64_t count, bool succeeded)
{
    const run_job *job = &rec->model->jobs.items[index];
    const int64_t finished = job->finished + MIN_OF(count, INT32_MAX);
    record(rec, (event){.type = EVENT_JOB_TOTAL,
                        .job = index,
                        .total = succeeded ? finished : MAX_OF(job->total, finished),
                        .count = finished,
                        .flags = EVENT_REPORTED});

    buf notice = {0};
    buf_printf(&notice, "gap: %" PRId64 " steps were not stored, " RUN_GAP_REASON, count);
    record(rec, (event){.type = EVENT_NOTICE, .text = buf_slice(&notice)});
    buf_free(&notice);
}

static void end_job(recorder *rec, uint32_t job, const frame *f)
{
    /* A relayed ninja's end has no place in the output, which may by now hold the next tool's lines. */
    if (rec->model->jobs.items[job].parent == NO_INDEX && f->detail.position >= 0) {
        output_read(rec, await_output(rec, f->detail.position), false);
    }
    record_job_end(rec, job, f->detail.status == 0, STEP_CANCELLED);
    if (f->detail.parent_serial > 0) {
        count_unwritten_steps(rec, job, f->detail.parent_serial, f->detail.status == 0);
    }
}

static void start_step(recorder *rec, uint32_t job, const frame *f)
{
    buf name = {0};
    const uint32_t edge = job_graph_find(rec, job, manifest_find_command, f->text);
    if (edge == NO_INDEX) {
        meaning_name_command(f->text, &name);
    }
    const event start = {
        .job = job,
        .edge = NO_INDEX,
        .serial = f->header.serial,
        .time_ms = f->time_ms,
        .name = buf_slice(&name),
        .flags = f->detail.position >= 0 ? EVENT_CONSOLE : 0,
        .offset = MAX_OF(f->detail.position, 0),
    };
    const uint32_t step = record_step(rec, edge, start);
    map_put(&rec->running_steps, step_key(job, f->header.serial), step);
    record(rec, (event){.type = EVENT_STEP_COMMAND,
                        .step = step,
                        .store = STORE_SPOOL,
                        .offset = f->text_offset,
                        .size = (int64_t)f->text.size});
    buf_free(&name);
}

static void extend_console(recorder *rec, uint32_t index, uint64_t position)
{
    const run_step *step = &rec->model->steps.items[index];
    if ((step->flags & EVENT_CONSOLE) && position > step->console_offset) {
        record(rec, (event){.type = EVENT_STEP_OUTPUT,
                            .step = index,
                            .store = STORE_OUTPUT,
                            .offset = (int64_t)step->console_offset,
                            .size = (int64_t)(position - step->console_offset)});
    }
}

void spool_follow_console(recorder *rec, uint64_t position)
{
    for (size_t i = 0; i < rec->model->running.count; i++) {
        extend_console(rec, rec->model->running.items[i], position);
    }
}

/* The keeper stores the last lines of a console step only once ninja has said that it failed. */
static uint64_t await_failure(recorder *rec, int64_t position)
{
    enum { PATIENCE_MS = 500, SETTLE_MS = 20 };
    run *r = rec->run;
    for (int waited = 0; waited < PATIENCE_MS && r->state == RUN_RUNNING; waited += SETTLE_MS) {
        os_sleep_ms(SETTLE_MS);
        run_refresh_state(r);
        if (r->keeper.held_bytes == 0 && r->output_size > (uint64_t)position) {
            break;
        }
    }
    return r->output_size;
}

static void end_step(recorder *rec, uint32_t step, const frame *f)
{
    const spool_detail *detail = &f->detail;
    if (rec->model->steps.items[step].flags & EVENT_CONSOLE) {
        const bool is_held = detail->status != 0 && run_unstored_bytes(rec->run);
        extend_console(rec, step,
                       is_held ? await_failure(rec, detail->position) : await_output(rec, detail->position));
    }
    if (detail->peak_rss_bytes) {
        record(rec, (event){.type = EVENT_STEP_PEAK, .step = step, .rss_bytes = detail->peak_rss_bytes});
    }
    const bool was_terminated = detail->status == STATUS_OF_SIGTERM && rec->run->keeper.interrupted;
    const bool cancelled =
        detail->status != 0 && (detail->interrupted || was_terminated || run_cancel_requested(rec->run->dir));
    const event end = {
        .step = step,
        .time_ms = f->time_ms,
        .state = cancelled        ? STEP_CANCELLED
                 : detail->status ? STEP_FAILED
                                  : STEP_SUCCEEDED,
        .exit_code = detail->status,
        .cpu_ms = detail->cpu_ms,
        .size = detail->dropped_bytes,
    };
    record_step_end(rec, end);
}

static void handle_frame(recorder *rec, const frame *f)
{
    const uint32_t job = running_job(rec, f->header.ninja_pid);
    const uint64_t key = step_key(job, f->header.serial);
    const uint32_t step = map_get(&rec->running_steps, key);
    if (f->header.kind == SPOOL_NINJA) {
        start_job(rec, f);
    } else if (f->header.kind == SPOOL_EXIT && f->header.ninja_pid == rec->idle_ninja) {
        output_read(rec, await_output(rec, f->detail.position), false);
        rec->idle_ninja = 0;
    } else if (f->header.kind == SPOOL_EXIT && job != NO_INDEX) {
        end_job(rec, job, f);
    } else if (f->header.kind == SPOOL_START && job != NO_INDEX) {
        start_step(rec, job, f);
    } else if (f->header.kind == SPOOL_SPAWNED && step != NO_INDEX) {
        record(rec, (event){.type = EVENT_STEP_PROCESS, .step = step, .pid = f->detail.pid});
    } else if (f->header.kind == SPOOL_OUTPUT && step != NO_INDEX) {
        includes_record_output(rec, step, f->text, f->text_offset);
    } else if (f->header.kind == SPOOL_END && step != NO_INDEX) {
        end_step(rec, step, f);
        map_put(&rec->running_steps, key, NO_INDEX);
    }
}

/* Returns the bytes to move on by: a frame, one byte of a damaged stretch, or none when `bytes` has
 * fewer than `needed`. */
static size_t take_frame(recorder *rec, slice bytes, size_t *needed)
{
    frame f = {0};
    uint32_t trailer = 0;
    *needed = sizeof f.header;
    if (bytes.size < *needed) {
        return 0;
    }
    memcpy(&f.header, bytes.data, sizeof f.header);
    const size_t detail_size = f.header.kind == SPOOL_OUTPUT ? 0 : sizeof f.detail;
    if (f.header.magic != SPOOL_MAGIC || f.header.size > SPOOL_MAX_BODY || f.header.size < detail_size) {
        return 1;
    }
    *needed += f.header.size + sizeof trailer;
    if (bytes.size < *needed) {
        return 0;
    }
    memcpy(&trailer, bytes.data + *needed - sizeof trailer, sizeof trailer);
    if (trailer != spool_trailer(&f.header)) {
        return 1;
    }
    memcpy(&f.detail, bytes.data + sizeof f.header, detail_size);
    f.text = (slice){bytes.data + sizeof f.header + detail_size, f.header.size - detail_size};
    f.text_offset = (int64_t)(rec->spool_offset + sizeof f.header + detail_size);
    f.time_ms = MAX_OF(f.header.clock_ms - rec->run->keeper.origin_ms, 0);
    handle_frame(rec, &f);
    return *needed;
}

bool spool_read(recorder *rec)
{
    const os_file file = rec->run->stores[STORE_SPOOL];
    const log_source spool = {.file = file, .size = file == OS_NO_FILE ? 0 : os_file_size(file)};
    const uint64_t start = rec->spool_offset;
    for (size_t needed = 1; rec->spool_offset == start && start + needed <= spool.size;) {
        slice bytes = source_read(&spool, start, MAX_OF(needed, BLOCK), &rec->spool_bytes);
        if (bytes.size < needed) {
            break;
        }
        for (size_t used = 0; (used = take_frame(rec, bytes, &needed)) > 0; rec->spool_offset += used) {
            bytes = slice_from(bytes, used);
        }
    }
    return rec->spool_offset != start;
}
