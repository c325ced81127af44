#include "core/record/spool_reader.h"

#include "core/base/path.h"
#include "core/base/spool.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { BLOCK = 512 * 1024, STATUS_OF_SIGTERM = 128 + 15, OUTPUT_TIMEOUT_MS = 500 };

typedef struct {
    spool_header header;
    spool_detail detail;
    slice text;
    uint64_t text_offset;
    int64_t time_ms;
} frame;

static uint64_t step_key(uint32_t job, uint32_t serial)
{
    return (uint64_t)job << 32 | serial;
}

static uint32_t running_job(const spool_reader *s, os_pid pid)
{
    const uint32_t job = map_get(&s->jobs->tapped.job_of_pid, (uint64_t)pid);
    return job != NO_INDEX && !s->writer->model->jobs.items[job].ended ? job : NO_INDEX;
}

static void track_job(spool_reader *s, uint32_t index)
{
    const run_job *jobs = s->writer->model->jobs.items;
    tapped_jobs *tapped = &s->jobs->tapped;
    map_put(&tapped->job_of_pid, (uint64_t)jobs[index].pid, index);
    if (jobs[index].parent == NO_INDEX) {
        if (tapped->latest != NO_INDEX && jobs[tapped->latest].ended) {
            job_graph_release(&s->jobs->graphs.items[tapped->latest]);
        }
        tapped->latest = index;
        tapped->running += !jobs[index].ended;
    }
}

void spool_init(spool_reader *s, reader_set *readers)
{
    job_list *jobs = readers->guess.jobs;
    const run_model *model = jobs->writer->model;
    *s = (spool_reader){jobs->writer, jobs, readers, .offset = model->spool_offset};

    for (uint32_t i = 0; i < model->jobs.count; i++) {
        if (!(model->jobs.items[i].flags & EVENT_APPROXIMATE)) {
            track_job(s, i);
        }
    }
    for (size_t i = 0; i < model->running.count; i++) {
        const run_step *step = &model->steps.items[model->running.items[i]];
        map_put(&s->running_steps, step_key(step->job, step->serial), model->running.items[i]);
    }
}

void spool_free(spool_reader *s)
{
    VEC_FREE(&s->held);
    map_free(&s->open_lines);
    map_free(&s->running_steps);
    buf_free(&s->bytes);
}

/* The bytes may still be in the keeper's pipe, and they decide whose the lines before them are. */
static uint64_t await_output(run *r, int64_t position)
{
    for (int waited = 0; waited < OUTPUT_TIMEOUT_MS; waited++) {
        run_refresh_state(r);
        if (position < 0 || r->output_size >= (uint64_t)position || run_unstored_bytes(r) ||
            r->state != RUN_RUNNING) {
            break;
        }
        os_sleep_ms(1);
    }
    return position < 0 ? r->output_size : MIN_OF(r->output_size, (uint64_t)position);
}

static void read_output_before(spool_reader *s, const frame *f)
{
    readers_read_output(s->readers, await_output(s->writer->run, f->detail.position), false);
}

static void start_job(spool_reader *s, const frame *f)
{
    slice arguments = f->text;
    char *cwd = slice_copy(slice_split(&arguments, '\0'));
    invocation call = invocation_parse(arguments);
    char *named = path_join(cwd, call.dir ? call.dir : ".");
    os_file_info info;
    char *dir = os_stat(named, &info) ? os_full_path(named) : mem_strdup(cwd);

    const uint32_t outer = running_job(s, f->detail.pid);
    const uint32_t parent = map_get(&s->running_steps, step_key(outer, (uint32_t)f->detail.parent_serial));
    if (parent == NO_INDEX && f->detail.position >= 0) {
        read_output_before(s, f);
        s->jobs->tapped.idle_pid = call.builds ? 0 : f->header.ninja_pid;
    }

    if (call.builds) {
        const uint32_t job = jobs_start(s->jobs, (event){EVENT_JOB, .time_ms = f->time_ms, .parent = parent,
                                                         .pid = f->header.ninja_pid,
                                                         .flags = f->detail.position < 0 ? EVENT_RELAYED : 0,
                                                         .dir = slice_of(dir), .arguments = arguments});
        track_job(s, job);
        if (parent == NO_INDEX) {
            record_build_dir(s->writer, dir, NULL);
        }
    }

    invocation_free(&call);
    free(dir);
    free(named);
    free(cwd);
}

static void release_held(spool_reader *s, uint32_t step, bool is_shown)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->held.count; i++) {
        const held_bytes held = s->held.items[i];
        if (held.step != step) {
            s->held.items[kept++] = held;
        } else if (is_shown) {
            record_output(s->writer, step, STORE_SPOOL, held.offset, held.size);
        }
    }
    s->held.count = kept;
}

/* A line's start is held back until it is clear whether it is the prefix, since a read may end anywhere. */
static void filter_line(spool_reader *s, uint32_t step, slice prefix, slice line, uint64_t offset)
{
    uint32_t is_include = map_get(&s->open_lines, step);
    if (is_include == NO_INDEX) {
        for (size_t i = 0; i < s->held.count; i++) {
            prefix = slice_from(prefix, s->held.items[i].step == step ? s->held.items[i].size : 0);
        }
        is_include = slice_starts(line, prefix.data);
        if (!is_include && slice_equal(line, slice_head(prefix, line.size))) {
            VEC_PUSH(&s->held, ((held_bytes){step, offset, line.size}));
            return;
        }
        release_held(s, step, !is_include);
    }

    if (!is_include) {
        record_output(s->writer, step, STORE_SPOOL, offset, line.size);
    }
    map_put(&s->open_lines, step, slice_ends(line, "\n") ? NO_INDEX : is_include);
}

/* Keeps the lines of /showIncludes out of a step's log, as ninja keeps them out of the build's. */
static void take_output(spool_reader *s, uint32_t step, const frame *f)
{
    job_graph *graph = &s->jobs->graphs.items[s->writer->model->steps.items[step].job];
    const slice prefix = slice_of(job_graph_include_prefix(graph, step));
    if (prefix.size == 0) {
        record_output(s->writer, step, STORE_SPOOL, f->text_offset, f->text.size);
        return;
    }

    for (slice rest = f->text; rest.size;) {
        slice line = rest;
        slice_split(&rest, '\n');
        line.size -= rest.size;
        filter_line(s, step, prefix, line, f->text_offset + (uint64_t)(line.data - f->text.data));
    }
}

void spool_end_job(spool_reader *s, uint32_t index, bool succeeded)
{
    const run_model *model = s->writer->model;
    for (size_t i = 0; i < model->running.count; i++) {
        if (model->steps.items[model->running.items[i]].job == index) {
            release_held(s, model->running.items[i], true);
        }
    }
    jobs_end(s->jobs, index, succeeded, STEP_CANCELLED);

    const run_job *job = &model->jobs.items[index];
    if (job->parent == NO_INDEX) {
        assert(s->jobs->tapped.running > 0);
        s->jobs->tapped.running--;
    }
    /* A relayed ninja's lines may be yet to come, and its manifest says whose they are. */
    if (index != s->jobs->tapped.latest || !(job->flags & EVENT_RELAYED)) {
        job_graph_release(&s->jobs->graphs.items[index]);
    }
}

void spool_end_vanished(spool_reader *s, const map *sampled_pids)
{
    const run *r = s->writer->run;
    for (uint32_t i = 0; i < r->model.jobs.count; i++) {
        const run_job *job = &r->model.jobs.items[i];
        if (job->ended || (job->flags & EVENT_APPROXIMATE) ||
            map_get(sampled_pids, (uint64_t)job->pid) != NO_INDEX) {
            continue;
        }

        /* If it had written its last frame, we would have read that. */
        os_process process;
        if (job->pid && !os_process_find(job->pid, &process) &&
            os_file_size(r->stores[STORE_SPOOL]) == s->offset) {
            spool_end_job(s, i, false);
        }
    }
}

static void end_job(spool_reader *s, uint32_t index, const frame *f)
{
    /* A relayed ninja's end has no place in the output, which may by now hold the next tool's lines. */
    if (s->writer->model->jobs.items[index].parent == NO_INDEX && f->detail.position >= 0) {
        read_output_before(s, f);
    }
    const bool succeeded = f->detail.status == 0;
    spool_end_job(s, index, succeeded);

    const int64_t unwritten = f->detail.parent_serial;
    if (unwritten > 0) {
        const run_job *job = &s->writer->model->jobs.items[index];
        const int64_t finished = job->finished + MIN_OF(unwritten, INT32_MAX);
        record_total(s->writer, index, finished, succeeded ? finished : MAX_OF(job->total, finished));

        buf notice = {0};
        buf_printf(&notice, "gap: %" PRId64 " steps were not stored, " RUN_GAP_REASON, unwritten);
        record(s->writer, (event){EVENT_NOTICE, .text = buf_slice(&notice)});
        buf_free(&notice);
    }
}

static void start_step(spool_reader *s, uint32_t job, const frame *f)
{
    buf name = {0};
    const uint32_t edge = job_graph_find(&s->jobs->graphs.items[job], manifest_find_command, f->text);
    if (edge == NO_INDEX) {
        meaning_name_command(f->text, &name);
    }

    const uint32_t step = jobs_start_step(
        s->jobs, edge,
        (event){EVENT_STEP, .job = job, .edge = NO_INDEX, .serial = f->header.serial, .time_ms = f->time_ms,
                .name = buf_slice(&name), .flags = f->detail.position >= 0 ? EVENT_CONSOLE : 0,
                .console_offset = MAX_OF(f->detail.position, 0)});
    map_put(&s->running_steps, step_key(job, f->header.serial), step);
    record_command_at(s->writer, step, STORE_SPOOL, f->text_offset, f->text.size);
    buf_free(&name);
}

static void extend_console(spool_reader *s, uint32_t index, uint64_t position)
{
    const run_step *step = &s->writer->model->steps.items[index];
    if ((step->flags & EVENT_CONSOLE) && position > step->console_offset) {
        record_output(s->writer, index, STORE_OUTPUT, step->console_offset, position - step->console_offset);
        record_flush_output(s->writer);
    }
}

void spool_follow_console(spool_reader *s, uint64_t position)
{
    for (size_t i = 0; i < s->writer->model->running.count; i++) {
        extend_console(s, s->writer->model->running.items[i], position);
    }
}

/* The keeper stores the last lines of a console step only once ninja has said that it failed. */
static uint64_t await_failure(run *r, int64_t position)
{
    enum { SETTLE_MS = 20 };
    for (int waited = 0; waited < OUTPUT_TIMEOUT_MS && r->state == RUN_RUNNING; waited += SETTLE_MS) {
        os_sleep_ms(SETTLE_MS);
        run_refresh_state(r);
        if (r->keeper.held_bytes == 0 && r->output_size > (uint64_t)position) {
            break;
        }
    }
    return r->output_size;
}

static void end_step(spool_reader *s, uint32_t step, const frame *f)
{
    run *r = s->writer->run;
    const spool_detail *detail = &f->detail;
    if (r->model.steps.items[step].flags & EVENT_CONSOLE) {
        const bool is_held = detail->status != 0 && run_unstored_bytes(r);
        extend_console(s, step,
                       is_held ? await_failure(r, detail->position) : await_output(r, detail->position));
    }
    if (detail->peak_rss_bytes) {
        record(s->writer, (event){EVENT_STEP_PEAK, .step = step, .rss_bytes = detail->peak_rss_bytes});
    }

    const bool was_terminated = detail->status == STATUS_OF_SIGTERM && r->keeper.interrupted;
    step_state state = STEP_SUCCEEDED;
    if (detail->status != 0) {
        const bool is_cancelled = detail->interrupted || was_terminated || run_cancel_requested(r->dir);
        state = is_cancelled ? STEP_CANCELLED : STEP_FAILED;
    }
    release_held(s, step, true);
    jobs_end_step(s->jobs, (event){EVENT_STEP_END, .step = step, .time_ms = f->time_ms, .state = state,
                                   .exit_code = detail->status, .cpu_ms = detail->cpu_ms,
                                   .dropped_bytes = detail->dropped_bytes});
}

static void handle_frame(spool_reader *s, const frame *f)
{
    const uint32_t job = running_job(s, f->header.ninja_pid);
    const uint64_t key = step_key(job, f->header.serial);
    const uint32_t step = map_get(&s->running_steps, key);

    if (f->header.kind == SPOOL_NINJA) {
        start_job(s, f);
    } else if (f->header.kind == SPOOL_EXIT && f->header.ninja_pid == s->jobs->tapped.idle_pid) {
        read_output_before(s, f);
        s->jobs->tapped.idle_pid = 0;
    } else if (f->header.kind == SPOOL_EXIT && job != NO_INDEX) {
        end_job(s, job, f);
    } else if (f->header.kind == SPOOL_START && job != NO_INDEX) {
        start_step(s, job, f);
    } else if (f->header.kind == SPOOL_SPAWNED && step != NO_INDEX) {
        record(s->writer, (event){EVENT_STEP_PROCESS, .step = step, .pid = f->detail.pid});
    } else if (f->header.kind == SPOOL_OUTPUT && step != NO_INDEX) {
        take_output(s, step, f);
    } else if (f->header.kind == SPOOL_END && step != NO_INDEX) {
        end_step(s, step, f);
        map_put(&s->running_steps, key, NO_INDEX);
    }
}

/* Returns the bytes to move on by: a frame, one byte of a damaged stretch, or none when `bytes` has
 * fewer than `needed`. */
static size_t take_frame(spool_reader *s, slice bytes, size_t *needed)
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
    f.text_offset = s->offset + sizeof f.header + detail_size;
    f.time_ms = MAX_OF(f.header.clock_ms - s->writer->run->keeper.origin_ms, 0);
    handle_frame(s, &f);
    return *needed;
}

bool spool_read(spool_reader *s)
{
    const os_file file = s->writer->run->stores[STORE_SPOOL];
    const log_source spool = {.file = file, .size = file == OS_NO_FILE ? 0 : os_file_size(file)};
    const uint64_t start = s->offset;

    for (size_t needed = 1; s->offset == start && start + needed <= spool.size;) {
        slice bytes = source_read(&spool, start, MAX_OF(needed, BLOCK), &s->bytes);
        if (bytes.size < needed) {
            break;
        }
        for (size_t used = 0; (used = take_frame(s, bytes, &needed)) > 0; s->offset += used) {
            bytes = slice_from(bytes, used);
        }
    }
    return s->offset != start;
}
