/* `log`: the recorded bytes, exactly. */
#include "tui/commands/commands.h"

#include "core/base/format.h"

enum { BLOCK = 256 * 1024, POLL_MS = 25 };

static int32_t print_from(const log_source *source, uint64_t *offset)
{
    int32_t status = 0;
    while (status == 0 && *offset < source->size) {
        buf block = {0};
        if (source_read(source, *offset, BLOCK, &block).size == 0) {
            buf_puts(&block, "the run's stored output is cut short or cannot be read");
            return fail_with(&block, BAD_USAGE);
        }
        *offset += block.size;
        status = print_bytes(&block);
    }
    return status;
}

static int32_t print_log(run *r, uint32_t step, bool follows)
{
    for (uint64_t offset = 0;; os_sleep_ms(POLL_MS), run_settle(r)) {
        const log_source source = step == NO_INDEX ? run_output(r) : run_step_output(r, step);
        const bool growing =
            r->state == RUN_RUNNING && (step == NO_INDEX || r->model.steps.items[step].state == STEP_RUNNING);
        const int32_t status = print_from(&source, &offset);
        if (status || !follows || !growing) {
            return status;
        }
    }
}

int32_t command_log(const arguments *given)
{
    buf error = {0};
    run *r = open_named_run(given);
    if (!r) {
        return BAD_USAGE;
    }

    const char *output = given->options[OPTION_STEP];
    const uint32_t step = output ? run_find_step(r, output, &error) : NO_INDEX;
    if (error.size) {
        run_close(r);
        return fail_with(&error, BAD_USAGE);
    }

    const int32_t status = print_log(r, step, given->options[OPTION_FOLLOW] != NULL);
    const uint64_t dropped =
        step == NO_INDEX ? run_unstored_bytes(r) : r->model.steps.items[step].dropped_bytes;
    if (status == 0 && dropped) {
        say("gap: %s of this output was not stored, " RUN_GAP_REASON, format_bytes((int64_t)dropped).text);
    }
    run_close(r);
    return status;
}
