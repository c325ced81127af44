/* MSBuild and its compiler name each step when it starts. */
#include "core/record/readers.h"

/* MSBuild never says that a step has failed, and it repeats every error in its summary. */
static uint32_t step_of_error(guesser *g, slice source, slice project)
{
    const uint32_t compile = guess_find_source(g, source, NULL);
    if (compile != NO_INDEX) {
        return compile;
    }
    if (slice_has(source, ".h") && g->model->steps.count) {
        return (uint32_t)g->model->steps.count - 1;
    }

    const uint32_t repeated = guess_find(g, project, NULL);
    return repeated != NO_INDEX ? repeated : guess_announced(g, project);
}

static line_claim take_line(guesser *g, void *state, const output_line *line)
{
    (void)state;
    switch (line->meaning.kind) {
    case LINE_MSBUILD_STEP:
        g->current = guess_announced(g, line->meaning.name);
        return LINE_IS_TOOLS;
    case LINE_MSBUILD_ERROR:
        g->current = step_of_error(g, line->meaning.name, line->meaning.text);
        guess_fail(g, g->current, UNKNOWN, slice_of(NULL));
        return LINE_IS_STEPS;
    default:
        return LINE_IS_UNCLAIMED;
    }
}

static uint32_t step_of_child(guesser *g, void *state, os_pid pid, slice command, slice name)
{
    (void)state;
    (void)pid;
    return meaning_runs_build_tool(command) ? NO_INDEX : guess_from_command(g, command, name);
}

const tool_reader msbuild_reader = {
    .tool = TOOL_MSBUILD, .take_line = take_line, .step_of_child = step_of_child};
