/* CMake has no steps of its own, but its command names the build folder. */
#include "core/record/readers.h"

static void note_call(guesser *g, void *state, const tool_call *call)
{
    (void)state;
    const char *const *argv = call->command.argv;
    if (call->command.action == ACTION_INSTALL) {
        record_phase(g->writer, PHASE_INSTALL, g->writer->now_ms);
    } else if (call->is_as_typed && slice_is(slice_of(argv[1]), "--build") && argv[2] && argv[2][0] != '-') {
        record_build_dir(g->writer, call->cwd, argv[2]);
    }
}

const tool_reader cmake_reader = {.tool = TOOL_CMAKE, .note_call = note_call};
