#include "core/inspect/inspector.h"
#include "core/record/keeper.h"
#include "core/record/recorder.h"
#include "tui/commands/commands.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *operands;
    const char *help;
    int32_t (*main)(const arguments *given);
} command;

static const command commands[] = {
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
};

static const command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

/* For one command, or with NULL for all. */
static void print_help(const command *only, os_file stream)
{
    buf text = {0};
    if (only) {
        buf_printf(&text, "usage: buildsitter %s [OPTIONS] %s\n  %s\n\nOptions:\n", only->name,
                   only->operands, only->help);
    } else {
        buf_puts(&text,
                 "usage: buildsitter [OPTIONS] -- CMD...\n       buildsitter COMMAND [OPTIONS] [RUN]\n\n"
                 "Runs a long build unchanged, and shows its graph and each step's live output.\n"
                 "For example: buildsitter -- cmake --build build\n\nCommands:\n");
        for (size_t i = 0; i < COUNT_OF(commands); i++) {
            buf_printf(&text, "  %-7s %-12s %s\n", commands[i].name, commands[i].operands, commands[i].help);
        }
        buf_puts(&text, "\nOptions of run (`buildsitter COMMAND --help` has the others):\n");
    }
    arguments_add_help(only ? only->name : "run", &text);
    buf_puts(&text, "\nRUN is an id, or the start or end of one. It defaults to the latest run started\n"
                    "in this folder, else the latest.\n");
    os_print(stream, buf_slice(&text));
    buf_free(&text);
}

static int32_t dispatch(const command *chosen, const char *const *words, int32_t bad_usage)
{
    arguments given;
    buf error = {0};
    if (!arguments_parse(&given, chosen->name, words, &error)) {
        return fail_with(&error, bad_usage);
    }
    if (given.wants_help) {
        print_help(chosen, OS_STDOUT);
        return 0;
    }
    return chosen->main(&given);
}

static int32_t run_main(int argc, const char *const *argv)
{
    const slice first = slice_of(argv[1]);
    const command *named = find_command(first.data);
    bool has_separator = false;
    for (int i = 1; i < argc; i++) {
        has_separator |= strcmp(argv[i], "--") == 0;
    }
    if (argc == 3 && (slice_is(first, KEEPER_COMMAND) || slice_is(first, RECORDER_COMMAND))) {
        return slice_is(first, KEEPER_COMMAND) ? keeper_main(argv[2]) : recorder_main(argv[2]);
    }
    if (argc == 3 && slice_is(first, INSPECTOR_COMMAND)) {
        return inspector_main(argv[2]);
    }
    if (argc == 1 || slice_is(first, "--help") || slice_is(first, "-h") || slice_is(first, "help")) {
        print_help(argc > 2 ? find_command(argv[2]) : NULL, argc == 1 ? OS_STDERR : OS_STDOUT);
        return argc == 1 ? BAD_USAGE : 0;
    }
    if (slice_is(first, "--version")) {
        return os_write(OS_STDOUT, slice_of("buildsitter " BUILDSITTER_VERSION "\n")) == OS_WRITTEN
                   ? 0
                   : BAD_USAGE;
    }
    if (named) {
        return dispatch(named, argv + 2, named == commands ? OWN_FAILURE : BAD_USAGE);
    }
    if (slice_starts(first, "-") && has_separator) {
        return dispatch(commands, argv + 1, OWN_FAILURE);
    }
    say("'%s' is no command. Put -- before a build's command, as in `buildsitter -- ninja`; see --help",
        argv[1]);
    return BAD_USAGE;
}

int main(int argc, char **argv)
{
    const char *const *words = os_start(argv);
    for (argc = 0; words[argc];) {
        argc++;
    }
    return argc < 1 ? BAD_USAGE : run_main(argc, words);
}
