#include "core/tap/step_record.h"

#include "core/base/budget.h"

enum { READ_STATE_EVERY_MS = 500, MOST_HELD_BYTES = 512 * 1024 };

static struct {
    keeper_state state; /* with no budget once the run has ended */
    int64_t read_ms;
    int64_t ninja_pid;
    uint32_t serial; /* of the latest step */
    int64_t unwritten_steps;
} spool;

static uint64_t limit_of(budget_share share)
{
    const int64_t now_ms = note_clock_us() / 1000;
    if (spool.read_ms == 0 || now_ms - spool.read_ms >= READ_STATE_EVERY_MS) {
        keeper_state state;
        spool.read_ms = now_ms;
        /* The read also fails while ninja uses all its descriptors, which changes nothing. */
        state.stage = KEEPER_RUNNING;
        if (tap_read_state(&state)) {
            spool.state = state;
            spool.state.budget_bytes = MIN_OF(state.budget_bytes, spool_size_limit());
        } else if (state.stage == KEEPER_ENDED) {
            spool.state.budget_bytes = 0;
        }
    }

    const uint64_t limit = budget_of(&spool.state, share);
    return share == SHARE_TEXT ? MIN_OF(limit, spool.state.text_limit_bytes) : limit;
}

static bool write_at_time(spool_header header, const spool_detail *detail, slice text, budget_share share)
{
    const slice detail_bytes = detail ? (slice){(const char *)detail, sizeof *detail} : slice_of(NULL);
    const size_t body_size = detail_bytes.size + text.size;
    header.magic = SPOOL_MAGIC;
    header.size = (uint32_t)body_size;
    header.ninja_pid = spool.ninja_pid;

    const uint32_t trailer = spool_trailer(&header);
    const slice parts[SPOOL_FRAME_PARTS] = {
        {(const char *)&header, sizeof header}, detail_bytes, text, {(const char *)&trailer, sizeof trailer}};
    return body_size <= SPOOL_MAX_BODY &&
           spool_append(parts, sizeof header + body_size + sizeof trailer, limit_of(share));
}

static bool write_frame(spool_kind kind, uint32_t serial, const spool_detail *detail, slice text,
                        budget_share share)
{
    const spool_header header = {.kind = kind, .serial = serial, .clock_ms = note_clock_us() / 1000};
    return write_at_time(header, detail, text, share);
}

static bool write_start(const step_record *step, const char *command, budget_share share)
{
    const spool_header header = {.kind = SPOOL_START, .serial = step->serial, .clock_ms = step->start_ms};
    return write_at_time(header, &(spool_detail){.position = step->position}, slice_of(command), share);
}

step_record step_record_start(bool is_console, const char *command)
{
    step_record step = {.serial = ++spool.serial, .is_console = is_console};
    step.position = is_console ? spool_output_position() : -1;
    step.start_ms = note_clock_us() / 1000;
    step.is_written = write_start(&step, command, SHARE_SPOOL_STEPS);
    if (!step.is_written) {
        const size_t size = strlen(command) + 1;
        step.command = tap_alloc(size);
        if (step.command) {
            memcpy(step.command, command, size);
        }
    }
    return step;
}

void step_record_spawned(const step_record *step, int64_t pid)
{
    if (step->is_written) {
        write_frame(SPOOL_SPAWNED, step->serial, &(spool_detail){.pid = pid}, slice_of(NULL), SHARE_SPOOL);
    }
}

/* A compiler's first error is usually the cause, and a script's is its last. */
static void hold(step_record *step, slice bytes)
{
    if (!step->held) {
        const size_t half = MIN_OF(limit_of(SHARE_ONE_FAILURE), MOST_HELD_BYTES) / 2;
        step->held = half ? tap_alloc(2 * half) : NULL;
        if (!step->held) {
            step->dropped_bytes += (int64_t)bytes.size;
            return;
        }
        step->last = (tail){step->held + half, 0, half};
    }

    const slice first = slice_head(bytes, step->last.capacity - step->first_bytes);
    memcpy(step->held + step->first_bytes, first.data, first.size);
    step->first_bytes += first.size;
    step->dropped_bytes += (int64_t)tail_add(&step->last, slice_from(bytes, first.size));
}

void step_record_output(step_record *step, slice bytes)
{
    if (!step->is_written || step->held ||
        !write_frame(SPOOL_OUTPUT, step->serial, NULL, bytes, SHARE_TEXT)) {
        hold(step, bytes);
    }
}

static void write_held(step_record *step, slice bytes, bool is_wanted)
{
    if (!is_wanted || !bytes.size ||
        !write_frame(SPOOL_OUTPUT, step->serial, NULL, bytes, SHARE_SPOOL_FAILURES)) {
        step->dropped_bytes += (int64_t)bytes.size;
    }
}

void step_record_end(step_record *step, spool_detail *detail)
{
    detail->position = step->is_console ? spool_output_position() : -1;
    const bool has_failed = detail->status != 0 && !detail->interrupted;
    if (has_failed && step->command) {
        step->is_written = write_start(step, step->command, SHARE_SPOOL_FAILURES);
    }

    if (step->dropped_bytes) {
        step->dropped_bytes += (int64_t)tail_start_at_line(&step->last, true);
    }
    const bool is_wanted = has_failed && step->is_written && !spool.state.is_below_floor;
    write_held(step, (slice){step->held, step->first_bytes}, is_wanted);
    write_held(step, tail_slice(&step->last), is_wanted);

    detail->dropped_bytes = step->dropped_bytes;
    if (step->is_written) {
        write_frame(SPOOL_END, step->serial, detail, slice_of(NULL), SHARE_SPOOL);
    } else {
        spool.unwritten_steps++;
    }
    tap_free(step->command);
    tap_free(step->held);
}

bool step_record_ninja_start(int64_t pid, const tap_context *context, slice text)
{
    const spool_detail detail = {
        .pid = context->ninja_pid, .parent_serial = context->serial, .position = spool_output_position()};
    spool.ninja_pid = pid;
    return write_frame(SPOOL_NINJA, 0, &detail, text, SHARE_SPOOL_FAILURES);
}

void step_record_ninja_exit(int64_t status)
{
    const spool_detail detail = {
        .status = status, .position = spool_output_position(), .parent_serial = spool.unwritten_steps};
    write_frame(SPOOL_EXIT, 0, &detail, slice_of(NULL), SHARE_SPOOL);
}
