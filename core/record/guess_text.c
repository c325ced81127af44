/* Gives each line of the output to the tool that said it, or to a step. */
#include "core/record/internal.h"

#include "core/parse/wrapping.h"

void guess_flush_output(recorder *rec)
{
    if (rec->guess.output.size) {
        record(rec, rec->guess.output);
        rec->guess.output.size = 0;
    }
}

void guess_give_output(recorder *rec, uint32_t step, uint64_t offset, uint64_t size)
{
    event *output = &rec->guess.output;
    if (output->step != step || (uint64_t)(output->offset + output->size) != offset) {
        guess_flush_output(rec);
        *output = (event){
            .type = EVENT_STEP_OUTPUT, .step = step, .store = STORE_OUTPUT, .offset = (int64_t)offset};
    }
    output->size += step == NO_INDEX ? 0 : (int64_t)size;
}

void guess_give_command(recorder *rec, uint32_t step, slice line, uint64_t offset)
{
    const slice command = slice_trim(wrapping_strip(line));
    record(rec, (event){.type = EVENT_STEP_COMMAND,
                        .step = step,
                        .store = STORE_OUTPUT,
                        .offset = (int64_t)offset + (command.data - line.data),
                        .size = (int64_t)command.size});
}

static bool is_ninjas(line_kind kind)
{
    return kind >= LINE_NINJA_STATUS && kind <= LINE_NINJA_STOPPED;
}

/* The lines are a tapped ninja's, unless they are about a step of a make that runs beside it. */
static bool take_beside_tap(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset)
{
    if (is_ninjas(meaning->kind)) {
        rec->guess.current = NO_INDEX;
        return true;
    }
    const bool is_known_failure =
        meaning->kind == LINE_MAKE_FAILED && guess_find(rec, meaning->name, NULL) != NO_INDEX;
    return (is_known_failure || meaning->kind == LINE_DIAGNOSTIC) &&
           guess_take_make_line(rec, meaning, line, offset);
}

/* pip repeats, when it pleases, what a tapped ninja printed. Past its budget, the keeper stores it late. */
static bool take_echo(recorder *rec, const line_meaning *meaning)
{
    const bool is_echo = is_ninjas(meaning->kind) || rec->guess.command_follows;
    rec->guess.command_follows = meaning->kind == LINE_NINJA_FAILED;
    rec->guess.current = is_echo ? NO_INDEX : rec->guess.current;
    return is_echo;
}

static bool take_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset)
{
    if (rec->tapped_running || rec->idle_ninja) {
        return take_beside_tap(rec, meaning, line, offset);
    }
    const bool may_be_late =
        rec->tapped_job != NO_INDEX &&
        ((rec->model->jobs.items[rec->tapped_job].flags & EVENT_RELAYED) || rec->run->keeper.has_held_output);
    if (may_be_late ? take_echo(rec, meaning) : guess_take_ninja_line(rec, meaning, line, offset)) {
        return true;
    }
    return !guess_is_in_ninja_step(rec) && guess_take_make_line(rec, meaning, line, offset);
}

void guess_from_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset, uint64_t size)
{
    const uint32_t console_step = relayed_step_of_line(rec, meaning);
    if (console_step != NO_INDEX) {
        guess_give_output(rec, console_step, offset, size);
        rec->guess.loose_from = offset + size;
    } else if (take_line(rec, meaning, line, offset)) {
        rec->guess.loose_from = offset + size;
    } else {
        guess_give_output(rec, rec->guess.current, offset, size);
    }
}
