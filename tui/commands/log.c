/* `log`: the recorded bytes, exactly. */
#include "tui/commands/commands.h"

enum { BLOCK = 256 * 1024, POLL_MS = 25 };

static int32_t print_log(run *r, uint32_t step, bool follows, buf *block)
{
    for (uint64_t offset = 0;; os_sleep_ms(POLL_MS), run_settle(r)) {
        const log_source source = step == NO_INDEX ? run_output(r) : run_step_output(r, step);
        while (offset < source.size) {
            buf_clear(block);
            if (source_read(&source, offset, BLOCK, block).size == 0) {
                return fail("the run's stored output is cut short or cannot be read");
            }
            offset += block->size;
            if (status_of_write(os_write(OS_STDOUT, buf_slice(block))) != 0) {
                return BAD_USAGE;
            }
        }

        const bool has_step_ended = step != NO_INDEX && r->model.steps.items[step].state != STEP_RUNNING;
        if (!follows || r->state != RUN_RUNNING || has_step_ended) {
            return 0;
        }
    }
}

int32_t command_log(const arguments *given, run *r)
{
    buf error = {0};
    const char *output = given->options[OPTION_STEP];
    const uint32_t step = output ? run_find_step(r, output, &error) : NO_INDEX;
    if (error.size) {
        return fail_with(&error, BAD_USAGE);
    }

    buf block = {0};
    const int32_t status = print_log(r, step, given->options[OPTION_FOLLOW] != NULL, &block);
    buf_free(&block);
    const uint64_t dropped =
        step == NO_INDEX ? run_unstored_bytes(r) : r->model.steps.items[step].dropped_bytes;
    if (status == 0 && dropped) {
        say("gap: %s of this output was not stored, " RUN_GAP_REASON, format_bytes((int64_t)dropped).text);
    }
    return status;
}
