#include "core/record/recorder.h"

#include "core/platform/changes.h"
#include "core/record/sampler.h"
#include "core/record/silenced.h"
#include "core/record/spool_reader.h"

#include <assert.h>

enum { TEXT_PER_POLL = 4 * 1024 * 1024, SAVED_TEXT_PER_POLL = 512 * 1024 };
enum { BUSY_POLL_MS = 8, IDLE_POLL_MS = 25, IDLE_AFTER_MS = 500, LIMIT_FILES_MS = 1000 };

/* Each part calls only those above it. */
struct recorder {
    run *run;
    event_writer writer;
    job_list jobs;
    guesser guess;
    reader_set readers;
    output_reader output;
    spool_reader spool;
    sampler sampler;

    int64_t active_ms; /* when there was last anything to read */
    int64_t files_limited_ms;
    uint64_t checkpoint_output_size;
    uint64_t gap_bytes;
};

recorder *recorder_new(run *r)
{
    recorder *rec = mem_alloc(1, sizeof *rec);
    rec->run = r;
    rec->writer = (event_writer){r, &r->model, .journal = OS_NO_FILE, .commands = OS_NO_FILE};
    jobs_init(&rec->jobs, &rec->writer);
    guess_init(&rec->guess, &rec->jobs, &rec->sampler.index_of_pid);
    readers_init(&rec->readers, &rec->guess);
    output_init(&rec->output, &rec->readers, &rec->spool.tapped);
    spool_init(&rec->spool, &rec->jobs, &rec->output);
    rec->sampler = (sampler){&rec->writer, &rec->readers, &rec->spool.tapped, .file = OS_NO_FILE};

    for (size_t i = 0; i < r->model.gaps.count; i++) {
        rec->gap_bytes += r->model.gaps.items[i].size;
    }
    return rec;
}

void recorder_free(recorder *rec)
{
    if (!rec) {
        return;
    }
    sampler_free(&rec->sampler);
    spool_free(&rec->spool);
    output_free(&rec->output);
    readers_free(&rec->readers);
    guess_free(&rec->guess);
    jobs_free(&rec->jobs);
    event_writer_free(&rec->writer);
    free(rec);
}

/* A record holds its events and the offsets that they were read up to, so a restart repeats nothing. */
static bool commit(recorder *rec)
{
    const run *r = rec->run;
    assert(rec->output.offset >= r->model.output_offset && rec->spool.offset >= r->model.spool_offset);

    /* Viewers wait for the journal, so it also grows with a line that has no end yet. */
    if (r->model.output_offset != rec->output.offset || r->model.spool_offset != rec->spool.offset ||
        rec->checkpoint_output_size != r->output_size) {
        rec->checkpoint_output_size = r->output_size;
        record(&rec->writer, (event){.type = EVENT_CHECKPOINT,
                                     .time_ms = rec->writer.now_ms,
                                     .output_offset = (int64_t)rec->output.offset,
                                     .spool_offset = (int64_t)rec->spool.offset,
                                     .warnings = rec->output.warnings});
    }
    return event_writer_commit(&rec->writer);
}

static void note_gap(recorder *rec)
{
    const keeper_state *keeper = &rec->run->keeper;
    if (keeper->dropped_bytes > rec->gap_bytes) {
        record(&rec->writer, (event){.type = EVENT_GAP,
                                     .offset = (int64_t)keeper->last_gap_offset,
                                     .size = (int64_t)(keeper->dropped_bytes - rec->gap_bytes)});
        rec->gap_bytes = keeper->dropped_bytes;
    }
}

/* The order matters. The processes and the output's size are taken before the spool is read, so the
 * tap's report of anything in them has been read by the time that they are looked at. */
bool recorder_poll(recorder *rec)
{
    run *r = rec->run;
    event_writer *w = &rec->writer;
    const uint64_t before = rec->spool.offset + rec->output.offset;
    const bool sampled = run_is_live(r) && sampler_take(&rec->sampler, rec->active_ms);
    run_refresh_state(r);
    const uint64_t output_size = r->output_size;
    /* A lost run has no time but its last event's, which may be hours before we last saw it running. */
    w->now_ms = MAX_OF(run_elapsed_ms(r), r->state == RUN_LOST ? w->now_ms : 0);

    while (spool_read(&rec->spool)) {
        commit(rec);
    }
    spool_follow_console(&rec->spool, output_size);

    /* A saved log is read by the dashboard itself, between keys. */
    const uint64_t most = r->dir ? TEXT_PER_POLL : SAVED_TEXT_PER_POLL;
    output_read(&rec->output, MIN_OF(output_size, rec->output.offset + most), false);

    if (sampled) {
        sampler_record(&rec->sampler);
        guess_end_vanished(&rec->guess, rec->sampler.now_ms);
        spool_end_vanished(&rec->spool, &rec->sampler.index_of_pid);
    }
    if (r->dir && w->now_ms - rec->files_limited_ms >= LIMIT_FILES_MS) {
        silenced_limit(r);
        rec->files_limited_ms = w->now_ms;
    }
    note_gap(rec);
    commit(rec);

    const bool has_read = rec->spool.offset + rec->output.offset != before;
    r->revision += has_read;
    return has_read;
}

static void note_own_command(recorder *rec)
{
    const run_meta *meta = &rec->run->meta;
    buf arguments = {0};
    for (const char *const *argument = meta->argv; *argument; argument++) {
        buf_puts(&arguments, *argument);
        buf_putc(&arguments, '\0');
    }

    const tool_call call = {tool_command_of(meta->argv), buf_slice(&arguments), meta->cwd,
                            .is_as_typed = true};
    readers_note_call(&rec->readers, &call);
    buf_free(&arguments);
}

static void end_job(recorder *rec, uint32_t job)
{
    const run *r = rec->run;
    if (!(r->model.jobs.items[job].flags & EVENT_APPROXIMATE)) {
        spool_end_job(&rec->spool, job, false);
    } else if (r->state == RUN_SUCCEEDED || r->state == RUN_FAILED) {
        /* A build tool names each step that fails, so one that was not named did not. */
        jobs_end(&rec->jobs, job, r->state == RUN_SUCCEEDED, STEP_SUCCEEDED);
    } else {
        jobs_end(&rec->jobs, job, false, STEP_CANCELLED);
    }
}

static bool finish(recorder *rec)
{
    const run *r = rec->run;
    while (recorder_poll(rec)) {
    }
    output_read(&rec->output, r->output_size, true);

    for (uint32_t i = 0; i < r->model.jobs.count; i++) {
        if (!r->model.jobs.items[i].ended) {
            end_job(rec, i);
        }
    }

    silenced_limit(r);
    record(&rec->writer, (event){.type = EVENT_END, .time_ms = rec->writer.now_ms});
    if (r->state != RUN_LOST) {
        os_truncate(rec->sampler.file, 0);
    }
    return commit(rec);
}

/* Taking the build's output in batches is cheaper than waking for each write. */
static void await_work(const recorder *rec, os_changes *changes)
{
    const int64_t now_ms = rec->writer.now_ms;
    const int32_t until_sample_ms = (int32_t)(rec->sampler.due_ms - now_ms);
    if (now_ms < OS_WATCH_AFTER_MS || !os_changes_await(changes, OS_NO_FILE, until_sample_ms, BUSY_POLL_MS)) {
        os_sleep_ms(now_ms - rec->active_ms >= IDLE_AFTER_MS ? IDLE_POLL_MS : BUSY_POLL_MS);
    }
}

static bool record_to_the_end(recorder *rec)
{
    const run *r = rec->run;
    if (r->model.revision == 0) {
        note_own_command(rec);
    }

    /* The keeper writes its own file whenever it stores output. */
    os_changes changes = {.dir = r->dir, .names = {RUN_FILE_KEEPER, RUN_FILE_SPOOL}};
    while (r->state == RUN_RUNNING) {
        const uint64_t before = rec->output.offset;
        if (recorder_poll(rec)) {
            rec->active_ms = rec->writer.now_ms;
        }

        /* Nothing will wake us for what a poll has left over. */
        const bool is_behind = rec->output.offset > before && r->output_size > before + TEXT_PER_POLL;
        if (!is_behind && r->state == RUN_RUNNING) {
            await_work(rec, &changes);
        }
    }
    os_changes_close(&changes);
    return finish(rec);
}

/* Goes on from the journal's last whole record. It takes over `journal`. */
static bool record_run(run *r, os_file journal)
{
    os_lock(journal);
    run_refresh(r);
    os_truncate(journal, r->journal_offset);

    recorder *rec = recorder_new(r);
    rec->writer.journal = journal;
    rec->writer.commands = run_open_file(r->dir, RUN_FILE_COMMANDS, OS_UPDATE, NULL);
    rec->sampler.file = run_open_file(r->dir, RUN_FILE_PROCESSES, OS_UPDATE, NULL);
    const bool is_complete = r->model.complete || record_to_the_end(rec);
    recorder_free(rec);
    return is_complete;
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

    const os_file journal =
        r->journal_offset ? run_open_file(dir, RUN_FILE_JOURNAL, OS_UPDATE, NULL) : OS_NO_FILE;
    const bool is_complete = journal != OS_NO_FILE && record_run(r, journal);
    run_close(r);
    return !is_complete;
}
