#include "core/record/keeper.h"

#include "core/record/cancel.h"
#include "core/record/late_output.h"
#include "core/record/output_store.h"
#include "core/run/handover.h"
#include "core/run/requests.h"
#include "core/run/run.h"

#include <stdio.h>
#include <string.h>

enum { CHECK_EVERY_MS = 250, LATE_LOOK_MS = 50, MAX_RECORDERS = 10, RECORDER_TIMEOUT_MS = 2000 };

/* A program may read its terminal for only a moment. */
enum { CHECKS_FOR_LINE = 2, CHECKS_FOR_KEY = 4 };

typedef struct {
    const char *dir;
    run_meta meta;
    keeper_state state;
    os_file state_file;
    output_store output;
    os_file copy;
    os_build *build;
    int32_t recorders;
    int64_t checked_ms;
    int32_t waiting_checks; /* in a row, at which the build seemed to wait for input */
    uint64_t printed_at_check;
    uint64_t printed_at_answer;
    bool is_enter_pending; /* after an answer of one key */
    char data[64 * 1024];
} keeper;

static bool save_state(const keeper *k)
{
    return os_write_at(k->state_file, 0, (slice){(const char *)&k->state, sizeof k->state});
}

static size_t move_output(keeper *k, os_file stream)
{
    k->state.interrupted = os_build_was_interrupted(k->build, 0);
    k->state.sequence++;
    save_state(k);

    const slice bytes = {k->data, os_build_read(k->build, stream, k->data, sizeof k->data)};
    output_store_add(&k->output, bytes);
    if (bytes.size && k->state.stream_ids[stream == OS_STDERR] == k->state.stream_ids[1]) {
        k->state.line_open = !slice_ends(bytes, "\n");
    }
    k->state.sequence++;
    save_state(k);

    if (k->copy != OS_NO_FILE && !k->state.copy_failed) {
        k->state.copy_failed = os_write(k->copy, bytes) != OS_WRITTEN;
    }
    const os_write_result passed = k->meta.attached ? os_write(stream, bytes) : OS_WRITTEN;
    /* As without us, a command learns that a reader such as `| head` has ended. */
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

/* Returns the bytes that it moved. */
static size_t handle(keeper *k, os_build_event next)
{
    if (next.kind == OS_BUILD_OUTPUT) {
        return move_output(k, next.stream);
    }
    if (next.kind == OS_BUILD_EXITED) {
        k->state.has_exited = true;
        k->state.exit_code = next.status;
        k->state.end_signal = next.signal;
        k->state.end_ms = os_now_ms() - k->state.origin_ms;
        k->state.interrupted = os_build_was_interrupted(k->build, next.status);
        save_state(k);
    } else if (next.kind == OS_BUILD_CHILD_GONE && next.pid == k->state.recorder_pid) {
        k->state.recorder_pid = 0;
        if (next.status != 0) {
            start_recorder(k);
        }
    }
    return 0;
}

static bool is_build_busy(void)
{
    os_process_list processes = {0};
    os_process_tree(os_own_pid(), &processes);
    bool is_busy = false;
    for (size_t i = 0; i < processes.count; i++) {
        const os_process *process = &processes.items[i];
        is_busy |= process->state == OS_RUNNABLE && !slice_starts(slice_of(process->name), "bs-");
    }
    VEC_FREE(&processes);
    return is_busy;
}

/* Types the user's answer. After a question that takes one key, Enter would answer the next, so it is held
 * back. */
static void type_answer(keeper *k, uint64_t printed_bytes, bool passes_keys)
{
    /* A line editor echoes the key and goes on waiting. */
    k->is_enter_pending &= passes_keys && printed_bytes <= k->printed_at_answer + 1;
    const bool has_echo = printed_bytes == k->printed_at_answer + 1;

    buf answer = {0};
    const bool is_answered = request_take_answer(k->dir, &answer);
    if (is_answered || (k->is_enter_pending && has_echo && k->waiting_checks >= CHECKS_FOR_LINE)) {
        const slice text = is_answered ? buf_slice(&answer) : slice_of("\n");
        k->is_enter_pending = passes_keys && text.size == 2;
        k->printed_at_answer = printed_bytes;
        k->waiting_checks = 0;
        os_build_type(k->build, k->is_enter_pending ? slice_head(text, 1) : text);
    }
    buf_free(&answer);
}

/* Notices when the build waits at its own terminal. */
static void check_input(keeper *k)
{
    /* A program such as `script` takes keys all the time, whether or not anything asks. */
    const uint64_t printed_bytes = k->state.stored_bytes + k->state.dropped_bytes + k->state.held_bytes;
    const os_terminal_state terminal = os_build_terminal(k->build);
    const bool seems_to_wait =
        terminal.has_reader &&
        (!terminal.passes_keys || (printed_bytes == k->printed_at_check && !is_build_busy()));
    k->waiting_checks = seems_to_wait ? MIN_OF(k->waiting_checks + 1, CHECKS_FOR_KEY) : 0;
    k->printed_at_check = printed_bytes;
    type_answer(k, printed_bytes, terminal.passes_keys);

    const int32_t needed = terminal.passes_keys ? CHECKS_FOR_KEY : CHECKS_FOR_LINE;
    k->state.input = terminal.exists ? INPUT_IDLE : INPUT_ABSENT;
    if (k->waiting_checks >= needed) {
        k->state.input = terminal.echoes ? INPUT_AWAITED : INPUT_AWAITED_HIDDEN;
        if (k->state.held_bytes) {
            output_store_show_latest(&k->output);
        }
    }
}

/* Returns whether a cancel was asked of us. */
static bool check_periodically(keeper *k)
{
    if (os_now_ms() - k->checked_ms < CHECK_EVERY_MS) {
        return false;
    }
    k->checked_ms = os_now_ms();

    const keeper_state before = k->state;
    output_store_refresh(&k->output);
    if (k->meta.gives_terminal) {
        check_input(k);
    }
    if (memcmp(&before, &k->state, sizeof before) != 0) {
        save_state(k);
    }
    return request_asks_keeper_to_cancel(k->dir);
}

static void take_unread(keeper *k)
{
    for (os_file stream = OS_STDOUT; stream <= OS_STDERR; stream++) {
        for (uint64_t left = os_build_unread(k->build, stream); left && os_build_unread(k->build, stream);) {
            const size_t moved = move_output(k, stream);
            left -= MIN_OF(left, moved);
        }
    }
}

static void take_late_output(keeper *k)
{
    late_output late = late_output_start();
    const bool was_interrupted = os_build_was_interrupted(k->build, 0);
    int64_t looked_ms = os_now_ms();
    bool is_over = false;
    while (!is_over && os_build_has_writers(k->build)) {
        const int64_t start_ms = os_now_ms();
        const os_build_event next = os_build_wait(k->build, LATE_LOOK_MS);
        const int64_t waited_ms = os_now_ms() - start_ms;
        const size_t moved = handle(k, next);
        late_output_count(&late, os_now_ms() - start_ms, waited_ms, moved);

        if (os_now_ms() - looked_ms >= LATE_LOOK_MS) {
            late_output_look(&late, os_build_filters(k->build));
            looked_ms = os_now_ms();
            is_over = late_output_is_over(&late) || check_periodically(k) ||
                      (os_build_was_interrupted(k->build, 0) && !was_interrupted);
        }
    }
    k->state.left_filter = is_over && late.filters.exist;
}

static void wait_briefly(void *context)
{
    keeper *k = context;
    handle(k, os_build_wait(k->build, 10));
}

static void end_run(keeper *k)
{
    output_store_finish(&k->output);
    k->state.input = INPUT_ABSENT;
    k->state.stage = KEEPER_ENDED;
    save_state(k);
    if (!k->build) {
        start_recorder(k);
    }

    const int64_t deadline = os_now_ms() + RECORDER_TIMEOUT_MS;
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

static void keep_build(keeper *k)
{
    while (!k->state.has_exited) {
        handle(k, os_build_wait(k->build, CHECK_EVERY_MS));
        if (check_periodically(k)) {
            cancel_processes(&(cancel_plan){&k->state, .pause = wait_briefly, .context = k});
        }
    }

    const bool asked = run_cancel_requested(k->dir);
    k->state.cancelled = asked || (k->state.interrupted && k->state.exit_code);
    if (k->state.cancelled) {
        cancel_processes(&(cancel_plan){&k->state, .interrupted = true, .keeps_daemons = !asked,
                                        .pause = wait_briefly, .context = k});
    }

    /* What is in the pipes is all taken, however slow our reader. */
    take_unread(k);
    take_late_output(k);
    take_unread(k);
    end_run(k);
}

static uint64_t birth_of(os_pid pid)
{
    os_process process;
    return os_process_find(pid, &process) ? process.birth : 0;
}

static void note_self(keeper *k)
{
    k->state.keeper_pid = os_own_pid();
    k->state.keeper_birth = birth_of(os_own_pid());
}

static void note_streams(void *context, uint64_t out, uint64_t err)
{
    keeper *k = context;
    k->state.stream_ids[0] = out;
    k->state.stream_ids[1] = err;
    note_self(k);
    save_state(k);
}

/* The file of --log is emptied only now, so that a build that does not start leaves it alone. */
static void note_start(keeper *k)
{
    k->state.build_pid = os_build_pid(k->build);
    k->state.build_birth = birth_of(k->state.build_pid);
    k->state.input = os_build_terminal(k->build).exists ? INPUT_IDLE : INPUT_ABSENT;
    k->state.stage = KEEPER_RUNNING;
    save_state(k);

    os_file_info info;
    if (k->copy != OS_NO_FILE && os_stat(k->meta.log_copy, &info) && !info.is_stream) {
        os_close(os_open(k->meta.log_copy, OS_REPLACE, NULL));
    }
    os_close_inherited();
    start_recorder(k);
}

/* Does nothing if the killed keeper had not yet noted its build, or had ended the run. */
static void take_over(keeper *k)
{
    os_read_at(k->state_file, 0, &k->state, sizeof k->state);
    if (k->state.stage != KEEPER_RUNNING) {
        return;
    }
    k->state.sequence += k->state.sequence % 2;
    k->state.was_taken_over = true;
    note_self(k);
    output_store_take_over(&k->output);
    save_state(k);

    os_build_adopt(k->build, k->state.has_exited ? 0 : k->state.build_pid, k->state.recorder_pid);
    if (k->state.recorder_pid == 0) {
        start_recorder(k);
    }
    keep_build(k);
}

static void open_copy(keeper *k)
{
    k->copy = k->meta.log_copy ? os_open(k->meta.log_copy, OS_APPEND, NULL) : OS_NO_FILE;
    k->state.copy_failed = k->meta.log_copy && k->copy == OS_NO_FILE;
}

static os_build_spec spec_of(keeper *k, const char *tap)
{
    return (os_build_spec){
        .argv = k->meta.argv,
        .attached = k->meta.attached,
        .blocked_signals = k->meta.blocked_signals,
        .gives_terminal = k->meta.gives_terminal,
        .tap_library = tap,
        .run_dir = k->dir,
        .command_line = k->meta.command_line,
        .code_pages = k->meta.code_pages,
        .keeper_command = KEEPER_COMMAND,
        .note_streams = note_streams,
        .context = k,
    };
}

/* False if it never started the build, which may well start without us. */
static bool run_build(keeper *k)
{
    buf error = {0};
    char *tap = k->meta.tap ? os_tap_install(k->dir, &error) : NULL;
    snprintf(k->state.tap_error, sizeof k->state.tap_error, "%s", buf_text(&error));
    buf_clear(&error);

    int32_t status = 0;
    const os_build_spec spec = spec_of(k, tap);
    open_copy(k);
    k->build = os_build_start(&spec, &status, &error);
    const bool has_declined = !k->build && status == OWN_FAILURE;
    if (has_declined) {
        output_store_add(&k->output, buf_slice(&error));
    } else if (!k->build) {
        k->state.exit_code = status;
        snprintf(k->state.start_error, sizeof k->state.start_error, "%s", buf_text(&error));
        end_run(k);
    } else if (os_build_lost_keeper(k->build)) {
        take_over(k);
    } else {
        note_start(k);
        keep_build(k);
    }

    if (tap) {
        os_tap_remove(tap, k->dir);
    }
    buf_free(&error);
    return !has_declined;
}

static void run_keeper(keeper *k, arena *memory)
{
    os_lock(k->state_file);
    k->state = (keeper_state){
        .origin_ms = os_now_ms(), .exit_code = OWN_FAILURE, .process_space = os_process_space()};
    note_self(k);
    k->output = output_store_open(k->dir, &k->state);

    const bool has_meta = meta_load(&k->meta, k->dir, memory, NULL);
    k->state.from_terminal = k->meta.from_terminal;
    const bool is_ready = has_meta && handover_take_command(&k->meta, k->dir, memory) && save_state(k);
    if (!is_ready || !run_build(k)) {
        os_truncate(k->state_file, 0);
    }
}

static void run_standby(keeper *k, arena *memory)
{
    meta_load(&k->meta, k->dir, memory, NULL);
    const os_build_spec spec = spec_of(k, NULL);
    k->build = os_build_stand_by(&spec, k->state_file);
    if (!k->build) {
        return;
    }

    os_read_at(k->state_file, 0, &k->state, sizeof k->state);
    k->output = output_store_open(k->dir, &k->state);
    open_copy(k);
    take_over(k);
}

int32_t keeper_main(const char *dir)
{
    arena memory = {0};
    keeper *k = mem_alloc(1, sizeof *k);
    k->dir = dir;
    k->copy = k->output.file = OS_NO_FILE;
    os_name_process("bs-keeper");
    os_survive_file_limits();

    k->state_file = run_open_file(dir, RUN_FILE_KEEPER, OS_UPDATE, NULL);
    if (os_file_size(k->state_file) == 0) {
        run_keeper(k, &memory);
    } else {
        run_standby(k, &memory);
    }

    os_close(k->copy);
    output_store_close(&k->output);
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
bool keeper_declined(const char *dir, buf *reason)
{
    enum { LONGEST_REASON = 1024 };
    os_file_info info;
    const bool declined = os_stat_in(dir, RUN_FILE_KEEPER, &info) && info.size == 0;
    if (declined) {
        os_read_file_in(dir, RUN_FILE_OUTPUT, LONGEST_REASON, reason);
    }
    return declined;
}
