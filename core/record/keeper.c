#include "core/record/keeper.h"

#include "core/record/cancel.h"
#include "core/run/handover.h"
#include "core/run/run.h"

#include <stdio.h>

enum {
    DEFAULT_FLOOR_MIB = 200,
    CHECK_ROOM_EVERY_BYTES = 1024 * 1024,
    CHECK_ROOM_EVERY_MS = 1000,
    MAX_RECORDERS = 10,
    LATE_OUTPUT_MS = 200,
    RECORDER_PATIENCE_MS = 2000,
};

typedef struct {
    const char *dir;
    run_meta meta;
    keeper_state state;
    os_file state_file;
    os_file output;
    os_file copy;
    os_build *build;
    bool exited;
    int32_t recorders;
    bool has_room;
    uint64_t unchecked_bytes;
    int64_t checked_ms;
    char data[64 * 1024];
} keeper;

static bool save_state(const keeper *k)
{
    return os_write_at(k->state_file, 0, (slice){(const char *)&k->state, sizeof k->state});
}

static uint64_t floor_bytes(void)
{
    slice setting = slice_of(os_env("BUILDSITTER_MIN_FREE_MB"));
    int64_t mib = DEFAULT_FLOOR_MIB;
    slice_take_number(&setting, &mib);
    return (uint64_t)MIN_OF(mib, INT64_C(1) << 40) << 20;
}

static void store(keeper *k, slice bytes)
{
    const int64_t now = os_now_ms();
    if (k->unchecked_bytes >= CHECK_ROOM_EVERY_BYTES || now - k->checked_ms >= CHECK_ROOM_EVERY_MS) {
        k->has_room = os_free_space(k->dir) >= k->state.floor_bytes;
        k->unchecked_bytes = 0;
        k->checked_ms = now;
    }
    uint64_t stored = k->has_room ? bytes.size : 0;
    if (k->has_room && !os_write_at(k->output, k->state.stored_bytes, bytes)) {
        stored = MAX_OF(os_file_size(k->output), k->state.stored_bytes) - k->state.stored_bytes;
        k->has_room = false;
    }
    k->unchecked_bytes += stored;
    k->state.stored_bytes += stored;
    if (stored < bytes.size) {
        k->state.dropped_bytes += bytes.size - stored;
        k->state.last_gap_offset = k->state.stored_bytes;
    }
}

static size_t move_output(keeper *k, os_file stream)
{
    k->state.interrupted = os_build_was_interrupted(k->build);
    k->state.sequence++;
    save_state(k);
    const slice bytes = {k->data, os_build_read(k->build, stream, k->data, sizeof k->data)};
    store(k, bytes);
    if (bytes.size && k->state.stream_ids[stream == OS_STDERR] == k->state.stream_ids[1]) {
        k->state.line_open = !slice_ends(bytes, "\n");
    }
    k->state.sequence++;
    save_state(k);
    if (k->copy != OS_NO_FILE && !k->state.copy_failed) {
        k->state.copy_failed = os_write(k->copy, bytes) != OS_WRITTEN;
    }
    const os_write_result passed = k->meta.attached ? os_write(stream, bytes) : OS_WRITTEN;
    /* As without us, a command learns that `| head` has had enough. */
    if (passed == OS_NO_READER) {
        os_build_close_stream(k->build, stream);
    }
    k->state.pass_failed |= passed == OS_WRITE_FAILED;
    return bytes.size;
}

static void start_recorder(keeper *k)
{
    const bool allowed = k->recorders++ < MAX_RECORDERS;
    k->state.recorder_pid = allowed ? os_start_helper(RECORDER_COMMAND, k->dir, OS_DETACHED, NULL) : 0;
    save_state(k);
}

static void handle(keeper *k, os_build_event happened)
{
    if (happened.kind == OS_BUILD_OUTPUT) {
        move_output(k, happened.stream);
    } else if (happened.kind == OS_BUILD_EXITED) {
        k->exited = true;
        k->state.exit_code = happened.status;
        k->state.end_signal = happened.signal;
        k->state.end_ms = os_now_ms() - k->state.origin_ms;
    } else if (happened.kind == OS_BUILD_CHILD_GONE && happened.pid == k->state.recorder_pid) {
        k->state.recorder_pid = 0;
        if (happened.status != 0) {
            start_recorder(k);
        }
    }
}

/* What the command wrote is all taken, however slow our reader. Whoever else still holds the pipes
 * gets a moment, which suits a `tee` and does not wait for a daemon. */
static void drain(keeper *k)
{
    for (os_file stream = OS_STDOUT; stream <= OS_STDERR; stream++) {
        for (uint64_t owed = os_build_unread(k->build, stream); owed && os_build_unread(k->build, stream);) {
            const size_t moved = move_output(k, stream);
            owed -= MIN_OF(owed, moved);
        }
    }
    const int64_t deadline = os_now_ms() + LATE_OUTPUT_MS;
    for (int64_t left = LATE_OUTPUT_MS; left > 0 && os_build_has_writers(k->build);
         left = deadline - os_now_ms()) {
        handle(k, os_build_wait(k->build, (int32_t)left));
    }
}

static void pass_time(void *context)
{
    keeper *k = context;
    handle(k, os_build_wait(k->build, 10));
}

static void keep_build(keeper *k)
{
    os_process process;
    k->state.build_pid = os_build_pid(k->build);
    k->state.build_birth = os_process_find(k->state.build_pid, &process) ? process.birth : 0;

    k->state.stage = KEEPER_RUNNING;

    os_close_inherited();
    start_recorder(k);
    while (!k->exited) {
        handle(k, os_build_wait(k->build, -1));
    }
    const bool asked = run_cancel_requested(k->dir);
    k->state.cancelled = asked || (os_build_was_interrupted(k->build) && k->state.exit_code);
    if (k->state.cancelled) {
        const cancel_plan plan = {&k->state, .interrupted = true, .spares_daemons = !asked,
                                  .pause = pass_time, .context = k};
        cancel_processes(&plan);
    }
    drain(k);
}

static void await_recorder(keeper *k)
{
    const int64_t deadline = os_now_ms() + RECORDER_PATIENCE_MS;
    while (k->state.recorder_pid && os_now_ms() < deadline) {
        int32_t status = 0;
        if (os_helper_ended(k->state.recorder_pid, false, &status)) {
            handle(k, (os_build_event){
                          .kind = OS_BUILD_CHILD_GONE, .pid = k->state.recorder_pid, .status = status});
        } else {
            os_sleep_ms(1);
        }
    }
}

static void note_streams(void *context, uint64_t out, uint64_t err)
{
    keeper *k = context;
    k->state.stream_ids[0] = out;
    k->state.stream_ids[1] = err;
    save_state(k);
}

static void run_build(keeper *k)
{
    buf error = {0};
    k->state.from_terminal = k->meta.from_terminal;
    char *tap = k->meta.tap ? os_tap_install(k->dir, &error) : NULL;
    snprintf(k->state.tap_error, sizeof k->state.tap_error, "%s", buf_text(&error));
    buf_clear(&error);
    int32_t status = 0;
    const os_build_spec spec = {k->meta.argv,         k->meta.attached,           tap,          k->dir,
                                k->meta.command_line, k->meta.code_pages.console, note_streams, k};
    k->build = os_build_start(&spec, &status, &error);
    if (k->build) {
        keep_build(k);
    } else {
        k->state.exit_code = status;
        snprintf(k->state.start_error, sizeof k->state.start_error, "%s", buf_text(&error));
    }
    k->state.stage = KEEPER_ENDED;
    save_state(k);
    if (!k->build) {
        start_recorder(k);
    }
    await_recorder(k);
    if (tap) {
        os_tap_remove(tap, k->dir);
    }
    buf_free(&error);
}

int32_t keeper_main(const char *dir)
{
    arena memory = {0};
    keeper *k = mem_alloc(1, sizeof *k);
    k->dir = dir;
    k->unchecked_bytes = CHECK_ROOM_EVERY_BYTES;
    k->state = (keeper_state){.origin_ms = os_now_ms(),
                              .keeper_pid = os_own_pid(),
                              .floor_bytes = floor_bytes(),
                              .exit_code = OWN_FAILURE};
    os_name_process("bs-keeper");
    os_survive_file_limits();
    k->output = run_open_file(dir, RUN_FILE_OUTPUT, OS_UPDATE, NULL);
    k->state_file = run_open_file(dir, RUN_FILE_KEEPER, OS_UPDATE, NULL);
    k->copy = OS_NO_FILE;
    os_lock(k->state_file);
    if (meta_load(&k->meta, dir, &memory, NULL) && handover_take_command(&k->meta, dir, &memory) &&
        save_state(k)) {
        k->copy = k->meta.log_copy ? os_open(k->meta.log_copy, OS_REPLACE, NULL) : OS_NO_FILE;
        k->state.copy_failed = k->meta.log_copy && k->copy == OS_NO_FILE;
        run_build(k);
    } else {
        os_truncate(k->state_file, 0);
    }
    os_close(k->copy);
    os_close(k->output);
    os_close(k->state_file);
    if (k->build) {
        os_build_release(k->build);
    }
    const int32_t status = os_exit_status(k->state.exit_code);
    arena_free(&memory);
    free(k);
    return status;
}

/* A build may delete its own run's folder, so a missing file proves nothing: an empty one does. */
bool keeper_declined(const char *dir)
{
    const os_file file = run_open_file(dir, RUN_FILE_KEEPER, OS_READ, NULL);
    const bool declined = file != OS_NO_FILE && os_file_size(file) == 0;
    os_close(file);
    return declined;
}
