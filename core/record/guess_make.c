/* Finds the steps of make and MSBuild in their output. They speak of each one when it starts. */
#include "core/record/internal.h"

#include "core/base/path.h"

#include <string.h>

/* A step's last lines may be read this long after its process was missed. */
enum { JUST_MS = 1000 };

static bool is_recent(const recorder *rec, const run_step *step)
{
    return step->state == STEP_RUNNING || rec->now_ms - step->end_ms < JUST_MS;
}

/* Sub-makes may each make a file of one name, so only a step that lacks this line is the same one. */
static bool lacks_line(const recorder *rec, const run_step *step)
{
    (void)rec;
    return step->state == STEP_RUNNING && (step->command_size == 0 || step->command_store == STORE_COMMANDS);
}

static bool may_have_failed(const recorder *rec, const run_step *step)
{
    os_process process;
    return step->state != STEP_FAILED &&
           !(rec->run->dir && step->pid && os_process_find(step->pid, &process));
}

static uint32_t announce(recorder *rec, slice name)
{
    const uint32_t known = guess_find(rec, name, lacks_line);
    if (known != NO_INDEX) {
        return known;
    }
    /* A log file has no processes to say when a step ends. */
    for (size_t i = rec->model->running.count; !rec->run->dir && i > 0; i--) {
        guess_end(rec, rec->model->running.items[i - 1], STEP_SUCCEEDED, 0);
    }
    rec->guess.failed_depth = UNKNOWN;
    return guess_start(rec, name);
}

/* The newest step that only its process showed, if that has just gone. */
static uint32_t nameless_step(const recorder *rec)
{
    enum { LOOK_BACK = 64 };
    const run_model *model = rec->model;
    for (size_t i = model->steps.count; i > 0 && model->steps.count - i < LOOK_BACK; i--) {
        const run_step *step = &model->steps.items[i - 1];
        if (step->job == rec->guess.job && step->pid && step->command_store == STORE_COMMANDS &&
            is_recent(rec, step) && strchr(step->name, ' ') && may_have_failed(rec, step)) {
            return (uint32_t)i - 1;
        }
    }
    return NO_INDEX;
}

/* Each make above the one that failed repeats the failure for a target of its own. */
static void take_make_failure(recorder *rec, const line_meaning *failure, uint64_t offset)
{
    guesses *guess = &rec->guess;
    uint32_t step = guess_find(rec, failure->name, may_have_failed);
    if (step == NO_INDEX && failure->depth < guess->failed_depth && failure->exit_code == 2) {
        return;
    }
    step = step != NO_INDEX ? step : nameless_step(rec);
    step = step != NO_INDEX ? step : guess_start(rec, failure->name);
    guess_flush_output(rec);
    if (step_output_size(&rec->model->steps.items[step]) == 0 && offset > guess->loose_from) {
        guess_give_output(rec, step, guess->loose_from, offset - guess->loose_from);
    }
    record_step_end(rec, (event){.step = step,
                                 .time_ms = rec->now_ms,
                                 .state = guess_failure(rec),
                                 .exit_code = failure->exit_code,
                                 .cpu_ms = UNKNOWN,
                                 .name = failure->name});
    guess->failed_depth = MAX_OF(guess->failed_depth, failure->depth);
    /* Whatever is printed from here on comes from a step that still runs. */
    const index_list *running = &rec->model->running;
    const uint32_t newest = running->count ? running->items[running->count - 1] : NO_INDEX;
    guess->current =
        newest != NO_INDEX && rec->model->steps.items[newest].job == guess->job ? newest : NO_INDEX;
}

/* Parallel steps' lines are mixed, but a diagnostic names its source, and an object is named after that. */
static void follow_source(recorder *rec, slice source)
{
    enum { LOOK_BACK = 256 };
    const run_model *model = rec->model;
    slice base = path_base(source);
    const slice stem = slice_split(&base, '.');
    for (size_t i = model->steps.count; i > 0 && model->steps.count - i < LOOK_BACK; i--) {
        const run_step *step = &model->steps.items[i - 1];
        slice name = path_base(slice_of(step->name));
        if (step->job == rec->guess.job && (!rec->tapped_running || is_recent(rec, step)) &&
            slice_equal(slice_split(&name, '.'), stem) && name.size) {
            rec->guess.current = (uint32_t)i - 1;
            return;
        }
    }
}

bool guess_take_make_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset)
{
    guesses *guess = &rec->guess;
    switch (meaning->kind) {
    case LINE_MAKE_STATUS:
        record(rec, (event){.type = EVENT_PERCENT, .count = meaning->percent});
        guess->current = meaning->name.size ? announce(rec, meaning->name) : guess->current;
        return true;
    case LINE_COMPILE:
        guess->current = announce(rec, meaning->name);
        guess_give_command(rec, guess->current, line, offset);
        return true;
    case LINE_ANNOUNCE:
        guess->current = announce(rec, meaning->name);
        return true;
    case LINE_MAKE_FAILED:
        take_make_failure(rec, meaning, offset);
        return true;
    case LINE_DIAGNOSTIC:
        follow_source(rec, meaning->name);
        return false;
    case LINE_MSBUILD_ERROR:
        /* MSBuild repeats every error in its summary, and has no other word for a failed step. */
        guess->current = NO_INDEX;
        follow_source(rec, meaning->name);
        if (guess->current == NO_INDEX) {
            const bool in_header = slice_has(meaning->name, ".h") && rec->model->steps.count;
            guess->current =
                in_header ? (uint32_t)rec->model->steps.count - 1 : guess_find(rec, meaning->text, NULL);
            guess->current = guess->current != NO_INDEX ? guess->current : announce(rec, meaning->text);
        }
        guess_end(rec, guess->current, guess_failure(rec), UNKNOWN);
        return false;
    default:
        return meaning->kind == LINE_MAKE_NOTE;
    }
}
