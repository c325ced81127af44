#include "core/record/questions.h"

#include "core/run/requests.h"

/* A program may read its terminal for only a moment. */
enum { CHECKS_FOR_LINE = 2, CHECKS_FOR_KEY = 4 };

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

/* After a question that takes one key, Enter would answer the next. So it is held back. */
static void type_answer(questions *q, os_build *build, slice answer, bool passes_keys)
{
    q->is_enter_pending = passes_keys && answer.size == 2;
    q->printed_at_answer = q->printed_bytes;
    q->checks = 0;
    os_build_type(build, q->is_enter_pending ? slice_head(answer, 1) : answer);
}

keeper_input questions_check(questions *q, os_build *build, const char *run_dir, uint64_t printed_bytes)
{
    /* A program such as `script` takes keys all the time, whether or not anything asks. */
    const os_terminal_state terminal = os_build_terminal(build);
    const bool seems_to_wait =
        terminal.has_reader &&
        (!terminal.passes_keys || (printed_bytes == q->printed_bytes && !is_build_busy()));
    q->checks = seems_to_wait ? MIN_OF(q->checks + 1, CHECKS_FOR_KEY) : 0;
    q->printed_bytes = printed_bytes;

    /* A line editor echoes the key and goes on waiting. */
    q->is_enter_pending &= terminal.passes_keys && printed_bytes <= q->printed_at_answer + 1;
    const bool has_echo = printed_bytes == q->printed_at_answer + 1;

    buf answer = {0};
    if (request_take_answer(run_dir, &answer)) {
        type_answer(q, build, buf_slice(&answer), terminal.passes_keys);
    } else if (q->is_enter_pending && has_echo && q->checks >= CHECKS_FOR_LINE) {
        type_answer(q, build, slice_of("\n"), terminal.passes_keys);
    }
    buf_free(&answer);

    const int32_t needed = terminal.passes_keys ? CHECKS_FOR_KEY : CHECKS_FOR_LINE;
    if (q->checks >= needed) {
        return terminal.echoes ? INPUT_AWAITED : INPUT_AWAITED_HIDDEN;
    }
    return terminal.exists ? INPUT_IDLE : INPUT_ABSENT;
}
