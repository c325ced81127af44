#include "core/record/recorder.h"

#include "core/base/budget.h"
#include "core/base/notes.h"
#include "core/base/path.h"
#include "core/platform/platform.h"
#include "core/record/sampler.h"
#include "core/record/spool_reader.h"

#include <assert.h>

enum { TEXT_PER_POLL = 4 * 1024 * 1024, SAVED_TEXT_PER_POLL = 512 * 1024 };
enum { BUSY_POLL_MS = 8, IDLE_POLL_MS = 25, IDLE_AFTER_MS = 500, LIMIT_FILES_MS = 1000 };

/* Each part calls only those above it. */
struct recorder {
    run *run;
    event_writer writer;
    job_list jobs;
    reader_set readers;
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
    readers_init(&rec->readers, &rec->jobs, &rec->sampler.index_of_pid);
    spool_init(&rec->spool, &rec->readers);
    rec->sampler = (sampler){&rec->writer, &rec->readers, &rec->jobs.tapped, .file = OS_NO_FILE};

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
    readers_free(&rec->readers);
    jobs_free(&rec->jobs);
    buf_free(&rec->writer.pending);
    free(rec);
}

/* A record holds its events and the offsets that they were read up to, so a restart repeats nothing. */
static bool commit(recorder *rec)
{
    const run *r = rec->run;
    assert(rec->readers.offset >= r->model.output_offset && rec->spool.offset >= r->model.spool_offset);

    /* Viewers wait for the journal, so it also grows with a line that has no end yet. */
    if (r->model.output_offset != rec->readers.offset || r->model.spool_offset != rec->spool.offset ||
        rec->checkpoint_output_size != r->output_size) {
        rec->checkpoint_output_size = r->output_size;
        record(&rec->writer,
               (event){EVENT_CHECKPOINT, .time_ms = rec->writer.now_ms,
                       .output_offset = (int64_t)rec->readers.offset,
                       .spool_offset = (int64_t)rec->spool.offset, .warnings = rec->readers.warnings});
    }
    return event_writer_commit(&rec->writer);
}

/* These take what running compilers meant for the null device. */
static void limit_silenced_files(const run *r)
{
    enum { ABANDONED_AFTER_MS = 10 * 60 * 1000 };
    const uint64_t largest = MIN_OF(budget_of(&r->keeper, SHARE_DISCARDED), NOTE_MAX_SIZE);
    os_name_list names = os_list_dir(r->dir);
    for (size_t i = 0; i < names.count; i++) {
        slice name = slice_of(names.items[i]);
        os_pid pid = 0;
        os_file_info info;
        if (!slice_take(&name, RUN_FILE_SILENCED) || !slice_take_number(&name, &pid) ||
            !os_stat_in(r->dir, names.items[i], &info)) {
            continue;
        }

        char *path = path_join(r->dir, names.items[i]);
        if (info.size > largest) {
            const os_file file = os_open(path, OS_UPDATE, NULL);
            os_truncate(file, MIN_OF(os_file_size(file), largest));
            os_close(file);
        }

        /* A file whose process nobody waited for must be gone before that pid is used again. */
        os_process process;
        const bool is_old = os_wall_ms() - info.mtime_ns / 1000000 > ABANDONED_AFTER_MS;
        if (r->state != RUN_RUNNING || (is_old && !os_process_find(pid, &process))) {
            os_remove(path);
        }
        free(path);
    }
    os_name_list_free(&names);
}

/* The order matters. The processes and the output's size are taken before the spool is read, so the
 * tap's report of anything in them has been read by the time that they are looked at. */
bool recorder_poll(recorder *rec)
{
    run *r = rec->run;
    event_writer *w = &rec->writer;
    const uint64_t before = rec->spool.offset + rec->readers.offset;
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
    readers_read_output(&rec->readers, MIN_OF(output_size, rec->readers.offset + most), false);

    if (sampled) {
        sampler_record(&rec->sampler);
        guess_end_vanished(&rec->readers.guess, rec->sampler.now_ms);
        spool_end_vanished(&rec->spool, &rec->sampler.index_of_pid);
    }
    if (r->dir && w->now_ms - rec->files_limited_ms >= LIMIT_FILES_MS) {
        limit_silenced_files(r);
        rec->files_limited_ms = w->now_ms;
    }
    if (r->keeper.dropped_bytes > rec->gap_bytes) {
        const int64_t size = (int64_t)(r->keeper.dropped_bytes - rec->gap_bytes);
        record(w, (event){EVENT_GAP, .offset = (int64_t)r->keeper.last_gap_offset, .size = size});
        rec->gap_bytes = r->keeper.dropped_bytes;
    }
    commit(rec);

    const bool has_read = rec->spool.offset + rec->readers.offset != before;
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

static bool finish(recorder *rec)
{
    const run *r = rec->run;
    while (recorder_poll(rec)) {
    }
    readers_read_output(&rec->readers, r->output_size, true);

    /* A build tool names each step that fails, so one that was not named did not. */
    const bool has_finished = r->state == RUN_SUCCEEDED || r->state == RUN_FAILED;
    for (uint32_t i = 0; i < r->model.jobs.count; i++) {
        const run_job *job = &r->model.jobs.items[i];
        if (!job->ended && (job->flags & EVENT_APPROXIMATE)) {
            jobs_end(&rec->jobs, i, r->state == RUN_SUCCEEDED,
                     has_finished ? STEP_SUCCEEDED : STEP_CANCELLED);
        } else if (!job->ended) {
            spool_end_job(&rec->spool, i, false);
        }
    }

    limit_silenced_files(r);
    record(&rec->writer, (event){EVENT_END, .time_ms = rec->writer.now_ms});
    if (r->state != RUN_LOST) {
        os_truncate(rec->sampler.file, 0);
    }
    return commit(rec);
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
        const uint64_t before = rec->readers.offset;
        if (recorder_poll(rec)) {
            rec->active_ms = rec->writer.now_ms;
        }

        /* Nothing will wake us for what a poll has left over. */
        const bool is_behind = rec->readers.offset > before && r->output_size > before + TEXT_PER_POLL;
        if (is_behind || r->state != RUN_RUNNING) {
            continue;
        }

        /* Taking the build's output in batches is cheaper than waking for each write. */
        const int64_t now_ms = rec->writer.now_ms;
        const int32_t until_sample_ms = (int32_t)(rec->sampler.due_ms - now_ms);
        if (now_ms < OS_WATCH_AFTER_MS ||
            !os_changes_await(&changes, OS_NO_FILE, until_sample_ms, BUSY_POLL_MS)) {
            os_sleep_ms(now_ms - rec->active_ms >= IDLE_AFTER_MS ? IDLE_POLL_MS : BUSY_POLL_MS);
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

    const os_file journal =
        r->journal_offset ? run_open_file(dir, RUN_FILE_JOURNAL, OS_UPDATE, NULL) : OS_NO_FILE;
    bool is_complete = false;
    if (journal != OS_NO_FILE) {
        /* It goes on from the journal's last whole record. */
        os_lock(journal);
        run_refresh(r);
        os_truncate(journal, r->journal_offset);

        recorder *rec = recorder_new(r);
        rec->writer.journal = journal;
        rec->writer.commands = run_open_file(dir, RUN_FILE_COMMANDS, OS_UPDATE, NULL);
        rec->sampler.file = run_open_file(dir, RUN_FILE_PROCESSES, OS_UPDATE, NULL);
        is_complete = r->model.complete || record_to_the_end(rec);
        os_close(rec->writer.commands);
        recorder_free(rec);
    }
    os_close(journal);
    run_close(r);
    return !is_complete;
}
