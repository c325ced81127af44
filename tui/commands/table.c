#include "tui/commands/table.h"

#include "tui/commands/commands.h"

#include <string.h>

const command commands[] = {
    {"run", "-- CMD...", "run and watch a build (the word `run` is optional)", command_run},
    {"open", "[RUN|FILE|-]", "the dashboard for a live run, a finished one, or a log", command_open},
    {"status", "[RUN]", "the state and progress of a run", command_status},
    {"steps", "[RUN]", "the steps that have started", command_steps},
    {"log", "[RUN]", "the recorded bytes of the build, or of one step", command_log},
    {"runs", "", "all runs, newest first", command_runs},
    {"stop", "[RUN]", "cancel a build and all its processes", command_stop},
    {"wait", "[RUN]", "wait for a build to end, and exit with its status", command_wait},
    {"doctor", "", "check the toolchain, a build folder or a wheel", command_doctor},
    {"explain", "[RUN|FILE|-]", "the cause of a failure, and what to do", command_explain},
    {"report", "[RUN|FILE|-]", "a bug report that is ready to submit", command_report},
    {"export", "[RUN]", "the run as one zip, redacted", command_export},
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

/* One letter is extra, missing or wrong, or two are swapped. */
static bool is_typo(const char *typed, const char *name)
{
    for (; *typed && *typed == *name; typed++) {
        name++;
    }
    if (!*typed || !*name) {
        return strlen(typed) + strlen(name) == 1;
    }
    return strcmp(typed + 1, name) == 0 || strcmp(typed, name + 1) == 0 || strcmp(typed + 1, name + 1) == 0 ||
           (typed[0] == name[1] && typed[1] == name[0] && strcmp(typed + 2, name + 2) == 0);
}

const command *guess_command(const char *word)
{
    static const char *const others[][2] = {{"attach", "open"}, {"watch", "open"},  {"list", "runs"},
                                            {"ls", "runs"},     {"prune", "runs"},  {"cancel", "stop"},
                                            {"kill", "stop"},   {"check", "doctor"}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(word, others[i][0]) == 0) {
            return find_command(others[i][1]);
        }
    }

    for (size_t i = 0; commands[i].name; i++) {
        if (is_typo(word, commands[i].name)) {
            return &commands[i];
        }
    }
    return NULL;
}
