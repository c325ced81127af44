#include "core/record/internal.h"

#include "core/base/budget.h"
#include "core/platform/changes.h"
#include "core/run/journal.h"
#include "core/run/project.h"
#include "core/text/text.h"

enum { TEXT_PER_POLL = 4 * 1024 * 1024, BUSY_POLL_MS = 8, IDLE_POLL_MS = 25, IDLE_AFTER_MS = 500 };
enum { TEND_MS = 1000 };

void record(recorder *rec, event e)
{
    /* Before Windows 10 1903, ninja's names are in the ANSI code page. */
    buf name = {0};
    if (charset_of_line(rec->run->name_charset, e.name)) {
        text_add_utf8(&name, e.name, rec->run->name_charset);
        e.name = buf_slice(&name);
    }
    /* The callers go on to use the job or the step that they record, so none may be passed over. */
    model_bound(&e);
    model_apply(rec->model, &e);
    if (rec->journal != OS_NO_FILE) {
        event_encode(&e, &rec->pending);
        rec->has_new_project |= e.type == EVENT_FOLDERS || e.type == EVENT_PHASE;
    }
    buf_free(&name);
}

void record_phase(recorder *rec, run_phase phase, int64_t time_ms)
{
    if (phase != rec->model->phase) {
        record(rec, (event){.type = EVENT_PHASE, .state = phase, .time_ms = time_ms});
    }
}

uint32_t record_job(recorder *rec, event e)
{
    e.type = EVENT_JOB;
    record(rec, e);
    VEC_PUSH(&rec->graphs, (job_graph){0});
    return (uint32_t)rec->graphs.count - 1;
}

void record_job_end(recorder *rec, uint32_t job, bool succeeded, step_state leftover)
{
    run_model *model = rec->model;
    const run_job *ended = &model->jobs.items[job];
    for (size_t i = model->running.count; i > 0; i--) {
        if (model->steps.items[model->running.items[i - 1]].job == job) {
            guess_end(rec, model->running.items[i - 1], leftover, leftover == STEP_SUCCEEDED ? 0 : UNKNOWN);
        }
    }
    if (succeeded) {
        job_graph_succeed(rec, job);
        const bool counted = ended->total_is_reported && (ended->flags & EVENT_APPROXIMATE);
        const int64_t total = counted ? ended->total : ended->started;
        record(rec, (event){.type = EVENT_JOB_TOTAL,
                            .job = job,
                            .total = total,
                            .count = total,
                            .flags = EVENT_REPORTED});
    }
    record(rec, (event){.type = EVENT_JOB_END, .job = job, .time_ms = rec->now_ms});
    /* A relayed ninja's lines may be yet to come, and its manifest says whose they are. */
    if (job != rec->tapped_job || !(ended->flags & EVENT_RELAYED)) {
        job_graph_release(&rec->graphs.items[job]);
    }
    rec->tapped_running -= !(ended->flags & EVENT_APPROXIMATE) && ended->parent == NO_INDEX;
}

uint32_t record_step(recorder *rec, uint32_t edge, event e)
{
    buf names = {0};
    e.type = EVENT_STEP;
    job_graph_start_step(rec, edge, &e, &names);
    record(rec, e);
    buf_free(&names);
    const uint32_t step = (uint32_t)rec->model->steps.count - 1;
    if (rec->model->jobs.items[e.job].parent == NO_INDEX) {
        const slice name = slice_of(rec->model->steps.items[step].name);
        record_phase(rec, e.flags & EVENT_UNCOUNTED ? PHASE_CONFIGURE : meaning_phase_of_step(name),
                     e.time_ms);
    }
    return step;
}

void record_step_end(recorder *rec, event e)
{
    e.type = EVENT_STEP_END;
    includes_end_step(rec, e.step);
    record(rec, e);
    job_graph_end_step(rec, e.step);
}

void record_command(recorder *rec, uint32_t step, slice command)
{
    const uint64_t offset = os_file_size(rec->commands);
    const bool fits = offset + command.size <= budget_of(&rec->run->keeper, SHARE_COMMANDS);
    if (fits && rec->commands != OS_NO_FILE && os_write_at(rec->commands, offset, command)) {
        record(rec, (event){.type = EVENT_STEP_COMMAND,
                            .step = step,
                            .store = STORE_COMMANDS,
                            .offset = (int64_t)offset,
                            .size = (int64_t)command.size});
    }
}

/* A record holds its events and the offsets that they were read up to, so a restart repeats nothing.
 * On a full disk the events wait for the next try. */
static bool commit(recorder *rec)
{
    run_model *model = rec->model;
    /* Viewers wait for the journal, so it also grows with a line that has no end yet. */
    if (model->output_offset != rec->output_offset || model->spool_offset != rec->spool_offset ||
        rec->announced_size != rec->run->output_size) {
        rec->announced_size = rec->run->output_size;
        record(rec, (event){.type = EVENT_CHECKPOINT,
                            .time_ms = rec->now_ms,
                            .offset = (int64_t)rec->output_offset,
                            .size = (int64_t)rec->spool_offset,
                            .count = rec->warnings});
    }
    if (rec->has_new_project) {
        project_save(rec->run);
        rec->has_new_project = false;
    }
    const uint64_t size = rec->run->journal_offset + rec->pending.size;
    if (rec->pending.size && size <= budget_of(&rec->run->keeper, SHARE_JOURNAL) &&
        journal_write(rec->journal, &rec->run->journal_offset, buf_slice(&rec->pending))) {
        buf_free(&rec->pending);
    }
    return rec->pending.size == 0;
}

static void note_gap(recorder *rec)
{
    const keeper_state *keeper = &rec->run->keeper;
    if (keeper->dropped_bytes > rec->gap_bytes) {
        record(rec, (event){.type = EVENT_GAP,
                            .offset = (int64_t)keeper->last_gap_offset,
                            .size = (int64_t)(keeper->dropped_bytes - rec->gap_bytes)});
        rec->gap_bytes = keeper->dropped_bytes;
    }
}

/* The order matters. The processes and the output's size are taken before the spool is read, so the
 * tap's account of anything in them has been heard by the time that they are looked at. */
bool recorder_poll(recorder *rec)
{
    run *r = rec->run;
    const uint64_t before = rec->spool_offset + rec->output_offset;
    const bool sampled = run_is_live(r) && sampler_take(rec);
    run_refresh_state(r);
    const uint64_t output_size = r->output_size;
    /* A lost run has no time but its last event's, which may be hours before we last saw it running. */
    rec->now_ms = MAX_OF(run_elapsed_ms(r), r->state == RUN_LOST ? rec->now_ms : 0);
    while (spool_read(rec)) {
        commit(rec);
    }
    spool_follow_console(rec, output_size);
    /* A saved log is read by the dashboard itself, between keys. */
    const uint64_t turn = r->dir ? TEXT_PER_POLL : 512 * 1024;
    output_read(rec, MIN_OF(output_size, rec->output_offset + turn), false);
    if (sampled) {
        sampler_record(rec);
    }
    if (r->dir && rec->now_ms - rec->tended_ms >= TEND_MS) {
        silenced_tend(r);
        rec->tended_ms = rec->now_ms;
    }
    note_gap(rec);
    commit(rec);
    r->revision += rec->spool_offset + rec->output_offset != before;
    return rec->spool_offset + rec->output_offset != before;
}

recorder *recorder_new(run *r)
{
    recorder *rec = mem_alloc(1, sizeof *rec);
    rec->run = r;
    rec->model = &r->model;
    rec->journal = rec->commands = rec->sampler.file = OS_NO_FILE;
    rec->warning_pattern = pattern_new_warnings();
    rec->relayed_edge = NO_INDEX;
    rec->tapped_job = rec->guess.job = rec->guess.ninja_job = rec->guess.current = NO_INDEX;
    rec->guess.failed_depth = UNKNOWN;
    rec->status_format = r->dir ? os_env("NINJA_STATUS") : NULL;
    return rec;
}

void recorder_free(recorder *rec)
{
    if (!rec) {
        return;
    }
    for (size_t i = 0; i < rec->graphs.count; i++) {
        job_graph_release(&rec->graphs.items[i]);
    }
    os_close(rec->journal);
    os_close(rec->commands);
    os_close(rec->sampler.file);
    pattern_free(rec->warning_pattern);
    buf_free(&rec->pending);
    buf_free(&rec->spool_bytes);
    buf_free(&rec->output_bytes);
    buf_free(&rec->stripped);
    buf_free(&rec->guess.ninja_dir);
    buf_free(&rec->guess.ninja_arguments);
    map_free(&rec->guess.groups);
    map_free(&rec->job_of_pid);
    map_free(&rec->running_steps);
    VEC_FREE(&rec->filters);
    VEC_FREE(&rec->graphs);
    VEC_FREE(&rec->sampler.now);
    VEC_FREE(&rec->sampler.before);
    free(rec);
}

static void resume(recorder *rec)
{
    const run_model *model = rec->model;
    run_refresh(rec->run);
    os_truncate(rec->journal, rec->run->journal_offset);
    rec->output_offset = rec->guess.loose_from = model->output_offset;
    rec->spool_offset = model->spool_offset;
    rec->warnings = model->warnings;
    rec->inherited_jobs = model->jobs.count;
    for (size_t i = 0; i < model->gaps.count; i++) {
        rec->gap_bytes += model->gaps.items[i].size;
    }
    for (uint32_t i = 0; i < model->jobs.count; i++) {
        const run_job *job = &model->jobs.items[i];
        VEC_PUSH(&rec->graphs, (job_graph){0});
        if ((job->flags & EVENT_APPROXIMATE) && !job->ended) {
            *(job->arguments.size ? &rec->guess.ninja_job : &rec->guess.job) = i;
        }
    }
    for (uint32_t i = 0; i < model->groups.count; i++) {
        if (model->groups.items[i].job == rec->guess.job) {
            map_put(&rec->guess.groups, slice_hash(slice_of(model->groups.items[i].name)), i);
        }
    }
    spool_resume(rec);
}

static void note_own_command(recorder *rec)
{
    buf arguments = {0};
    for (const char *const *argument = rec->run->meta.argv; *argument; argument++) {
        buf_puts(&arguments, *argument);
        buf_putc(&arguments, '\0');
    }
    tools_note(rec, buf_slice(&arguments), rec->run->meta.cwd);
    buf_free(&arguments);
}

static bool finish(recorder *rec)
{
    const run *r = rec->run;
    while (recorder_poll(rec)) {
    }
    output_read(rec, r->output_size, true);
    for (uint32_t i = 0; i < rec->model->jobs.count; i++) {
        const run_job *job = &rec->model->jobs.items[i];
        /* make and ninja name each step that fails, so one that was not named did not. */
        const bool by_text =
            (job->flags & EVENT_APPROXIMATE) && (r->state == RUN_SUCCEEDED || r->state == RUN_FAILED);
        if (!job->ended) {
            record_job_end(rec, i, by_text && r->state == RUN_SUCCEEDED,
                           by_text ? STEP_SUCCEEDED : STEP_CANCELLED);
        }
    }
    silenced_tend(r);
    record(rec, (event){.type = EVENT_END, .time_ms = rec->now_ms});
    if (r->state != RUN_LOST) {
        os_truncate(rec->sampler.file, 0);
    }
    return commit(rec);
}

/* Taking the build's output in batches is cheaper than waking for each write. */
static void rest(const recorder *rec, os_changes *changes)
{
    const int32_t until_sample_ms = (int32_t)(rec->sampler.due_ms - rec->now_ms);
    if (rec->now_ms < OS_WATCH_AFTER_MS ||
        !os_changes_await(changes, OS_NO_FILE, until_sample_ms, BUSY_POLL_MS)) {
        os_sleep_ms(rec->now_ms - rec->active_ms >= IDLE_AFTER_MS ? IDLE_POLL_MS : BUSY_POLL_MS);
    }
}

static bool record_to_the_end(recorder *rec)
{
    if (rec->model->revision == 0) {
        note_own_command(rec);
    }
    /* The keeper writes its own file whenever it stores output. */
    os_changes changes = {.dir = rec->run->dir, .names = {RUN_FILE_KEEPER, RUN_FILE_SPOOL}};
    while (rec->run->state == RUN_RUNNING) {
        const uint64_t before = rec->output_offset;
        rec->active_ms = recorder_poll(rec) ? rec->now_ms : rec->active_ms;
        /* Nothing will wake us for what a turn has left over. */
        const bool behind = rec->output_offset > before && rec->run->output_size > before + TEXT_PER_POLL;
        if (!behind && rec->run->state == RUN_RUNNING) {
            rest(rec, &changes);
        }
    }
    os_changes_close(&changes);
    return finish(rec);
}

int32_t recorder_main(const char *dir)
{
    os_name_process("bs-recorder");
    os_close_inherited();
    os_survive_file_limits();
    run *r = run_open(dir, NULL);
    if (!r) {
        return 1;
    }
    recorder *rec = recorder_new(r);
    rec->journal = run_open_file(dir, RUN_FILE_JOURNAL, OS_UPDATE, NULL);
    rec->commands = run_open_file(dir, RUN_FILE_COMMANDS, OS_UPDATE, NULL);
    rec->sampler.file = run_open_file(dir, RUN_FILE_PROCESSES, OS_UPDATE, NULL);
    bool complete = false;
    if (rec->journal != OS_NO_FILE && r->journal_offset) {
        os_lock(rec->journal);
        resume(rec);
        complete = r->model.complete || record_to_the_end(rec);
    }
    recorder_free(rec);
    run_close(r);
    return !complete;
}
