/* The commands by name, for dispatch, help and completion. */
#include "tui/commands/commands.h"

const subcommand commands[] = {
    {"run", "-- CMD...", "run and watch a build (the word `run` is optional)", .main = command_run},
    {"open", "[RUN|FILE|-]", "the dashboard for a live run, a finished one, or a log", .main = command_open},
    {"status", "[RUN]", "the state and progress of a run", .main_on_run = command_status},
    {"steps", "[RUN]", "the steps that have started", .main_on_run = command_steps},
    {"log", "[RUN]", "the recorded bytes of the build, or of one step", .main_on_run = command_log},
    {"runs", "", "all runs, newest first", .main = command_runs},
    {"stop", "[RUN]", "cancel a build and all its processes", .main = command_stop},
    {"wait", "[RUN]", "wait for a build to end, and exit with its status", .main = command_wait},
    {"doctor", "", "check the toolchain, a build folder or a wheel", .main = command_doctor},
    {"explain", "[RUN|FILE|-]", "the cause of a failure, and what to do", .main = command_explain},
    {"report", "[RUN|FILE|-]", "a bug report that is ready to submit", .main = command_report},
    {"export", "[RUN]", "the run as one zip, redacted", .main_on_run = command_export},
    {"trace", "[RUN]", "a Chrome trace of the steps, for Perfetto", .main_on_run = command_trace},
    {"diff", "RUN RUN", "what differs between two runs", .main = command_diff},
    {0},
};

const subcommand *find_command(const char *name)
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

const char *guess_command(const char *word)
{
    static const char *const others[][2] = {{"attach", "open"}, {"watch", "open"},  {"list", "runs"},
                                            {"ls", "runs"},     {"prune", "runs"},  {"cancel", "stop"},
                                            {"kill", "stop"},   {"check", "doctor"}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(word, others[i][0]) == 0) {
            return others[i][1];
        }
    }

    for (size_t i = 0; commands[i].name; i++) {
        if (is_typo(word, commands[i].name)) {
            return commands[i].name;
        }
    }
    return NULL;
}
