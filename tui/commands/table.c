#include "tui/commands/table.h"

#include "tui/commands/commands.h"

#include <string.h>

const command commands[] = {
    {"run", "-- CMD...", "run and watch a build (the word `run` is optional)", command_run},
    {"open", "[RUN|FILE|-]", "the dashboard on a live run, a finished one, or a log", command_open},
    {"status", "[RUN]", "how a run stands", command_status},
    {"steps", "[RUN]", "the steps that have started", command_steps},
    {"log", "[RUN]", "the recorded bytes of the build, or of one step", command_log},
    {"runs", "", "all runs, newest first", command_runs},
    {"stop", "[RUN]", "cancel a build and all its processes", command_stop},
    {"wait", "[RUN]", "wait for a build to end, and exit with its status", command_wait},
    {"doctor", "", "check the toolchain, a build folder or a wheel", command_doctor},
    {"explain", "[RUN|FILE|-]", "the cause of a failure, and what to do", command_explain},
    {"report", "[RUN|FILE|-]", "a bug report that is ready to file", command_report},
    {"export", "[RUN]", "the run as one zip, not redacted", command_export},
    {"trace", "[RUN]", "a Chrome trace of the steps, for Perfetto", command_trace},
    {"diff", "RUN RUN", "what differs between two runs", command_diff},
    {0},
};

const command *find_command(const char *name)
{
    for (size_t i = 0; commands[i].name; i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}
