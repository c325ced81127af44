/* make, and the makefiles of CMake, name each step when it starts. */
#include "core/record/readers.h"

#include <string.h>

typedef struct {
    int64_t failed_depth; /* of the deepest make that has failed since a step was last announced */
} make_state;

/* Given as "-C dir" or "-Cdir". */
static const char *dir_option(const char *const *argv)
{
    for (size_t i = 1; argv[i]; i++) {
        slice value = slice_of(argv[i]);
        if (slice_take(&value, "-C")) {
            return value.size ? value.data : argv[i + 1];
        }
    }
    return NULL;
}

static void note_call(guesser *g, void *state, const tool_call *call)
{
    (void)state;
    if (!g->model->build_dir) {
        record_build_dir(g->writer, call->cwd, call->is_as_typed ? dir_option(call->command.argv) : NULL);
    }
}

static bool may_have_failed(const guesser *g, const run_step *step)
{
    os_process process;
    return step->state != STEP_FAILED &&
           !(g->writer->run->dir && step->pid && os_process_find(step->pid, &process));
}

/* For a failure that names no known step: the newest that only its process showed, if that has just gone. */
static uint32_t unnamed_or_new_step(guesser *g, slice name)
{
    enum { LOOK_BACK = 64 };
    const run_model *model = g->model;
    for (size_t i = model->steps.count; i > 0 && model->steps.count - i < LOOK_BACK; i--) {
        const run_step *step = &model->steps.items[i - 1];
        if (step->job == g->job && step->pid && step->command_store == STORE_COMMANDS &&
            guess_is_recent(g, step) && strchr(step->name, ' ') && may_have_failed(g, step)) {
            return (uint32_t)i - 1;
        }
    }
    return guess_start(g, name);
}

static void take_failure(guesser *g, make_state *make, const output_line *line)
{
    const line_meaning *failure = &line->meaning;
    uint32_t step = guess_find(g, failure->name, may_have_failed);
    if (step == NO_INDEX) {
        /* Each make above the one that failed repeats the failure for a target of its own. */
        if (failure->depth < make->failed_depth && failure->exit_code == 2) {
            return;
        }
        step = unnamed_or_new_step(g, failure->name);
    }

    record_flush_output(g->writer);
    if (step_output_size(&g->model->steps.items[step]) == 0 && line->offset > g->unclaimed_from) {
        record_output(g->writer, step, STORE_OUTPUT, g->unclaimed_from, line->offset - g->unclaimed_from);
    }
    guess_fail(g, step, failure->exit_code, failure->name);
    make->failed_depth = MAX_OF(make->failed_depth, failure->depth);

    /* Whatever is printed from here on comes from a step that still runs. */
    const index_list *running = &g->model->running;
    g->current = NO_INDEX;
    if (running->count && g->model->steps.items[running->items[running->count - 1]].job == g->job) {
        g->current = running->items[running->count - 1];
    }
}

static line_claim take_line(guesser *g, void *state, const output_line *line)
{
    make_state *make = state;
    const line_meaning *meaning = &line->meaning;
    if (meaning->kind < LINE_MAKE_STATUS || meaning->kind > LINE_ANNOUNCE) {
        return LINE_IS_UNCLAIMED;
    }
    if (meaning->kind == LINE_MAKE_STATUS) {
        record(g->writer, (event){EVENT_PERCENT, .percent = meaning->percent});
    }

    if (meaning->kind == LINE_MAKE_FAILED) {
        take_failure(g, make, line);
    } else if (line_is_echo(meaning->kind) || (meaning->kind == LINE_MAKE_STATUS && meaning->name.size)) {
        const size_t known = g->model->steps.count;
        g->current = guess_announced(g, meaning->name);
        if (g->current >= known) {
            make->failed_depth = 0;
        }
    }

    if (meaning->kind == LINE_COMPILE) {
        guess_command_line(g, line);
    }
    return LINE_IS_TOOLS;
}

/* A tapped step may run a make of its own, so only the failure of a known step counts. */
static line_claim take_line_beside_tap(guesser *g, void *state, const output_line *line)
{
    if (line->meaning.kind != LINE_MAKE_FAILED || guess_find(g, line->meaning.name, NULL) == NO_INDEX) {
        return LINE_IS_UNCLAIMED;
    }
    return take_line(g, state, line);
}

static uint32_t step_of_child(guesser *g, void *state, os_pid pid, slice command, slice name)
{
    (void)state;
    if (slice_has(command, " -E cmake_echo_color ")) {
        g->announcer = pid;
        return NO_INDEX;
    }
    /* These do the work of no step, not even of one that still lacks its process. */
    if (meaning_runs_build_tool(command) || slice_has(command, " -E cmake_depends ") ||
        slice_has(command, " -E cmake_progress_")) {
        return NO_INDEX;
    }
    /* CMake's makefiles also run it between steps. */
    if (slice_has(command, "cmake -E ") || slice_has(command, "cmake.exe -E ")) {
        return guess_match_command(g, command);
    }
    return guess_from_command(g, command, name);
}

const tool_reader make_reader = {
    .tool = TOOL_MAKE,
    .state_size = sizeof(make_state),
    .note_call = note_call,
    .take_line = take_line,
    .take_line_beside_tap = take_line_beside_tap,
    .step_of_child = step_of_child,
};
