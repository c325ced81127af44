#include "core/inspect/inspector.h"
#include "core/record/keeper.h"
#include "core/record/recorder.h"
#include "tui/commands/commands.h"
#include "tui/commands/table.h"
#include "tui/complete.h"

#include <string.h>

static void add_general_help(buf *text)
{
    buf_puts(text, "usage: buildsitter [OPTIONS] -- CMD...\n       buildsitter COMMAND [OPTIONS] [RUN]\n\n"
                   "Runs a long build unchanged, and shows its graph and each step's live output.\n"
                   "For example: buildsitter -- cmake --build build\n\nCommands:\n");
    for (size_t i = 0; commands[i].name; i++) {
        buf_printf(text, "  %-7s %-12s %s\n", commands[i].name, commands[i].operands, commands[i].help);
    }
    buf_puts(text, "\nOptions of run (`buildsitter COMMAND --help` has the others):\n");
}

/* For one command, or with NULL for all. */
static void print_help(const command *only, os_file stream)
{
    buf text = {0};
    if (only) {
        buf_printf(&text, "usage: buildsitter %s [OPTIONS]%s%s\n  %s\n\nOptions:\n", only->name,
                   only->operands[0] ? " " : "", only->operands, only->help);
    } else {
        add_general_help(&text);
    }
    arguments_add_help(only ? only->name : "run", &text);

    if (!only || strstr(only->operands, "RUN")) {
        buf_puts(&text, "\nRUN is an id, the start or end of an id, a run's folder or an exported zip.\n");
    }
    if (!only || strstr(only->operands, "[RUN")) {
        buf_puts(&text, "It defaults to the latest run of the project that this folder is in. If there\n"
                        "is none, stop and wait ask for a RUN, and the others take the latest of all.\n");
    }
    if (only && strstr(only->operands, "FILE")) {
        buf_puts(&text, "A log given as FILE may be compressed, or in a zip or tar archive.\n");
    }
    os_print(stream, buf_slice(&text));
    buf_free(&text);
}

static int32_t dispatch(const command *chosen, const char *const *words)
{
    arguments given;
    buf error = {0};
    if (!arguments_parse(&given, chosen->name, words, &error)) {
        /* `run` exits with the build's status, which may be BAD_USAGE too. */
        return fail_with(&error, chosen->main == command_run ? OWN_FAILURE : BAD_USAGE);
    }
    if (given.wants_help) {
        print_help(chosen, OS_STDOUT);
        return 0;
    }
    return chosen->main(&given);
}

static int32_t reject_command(const char *word)
{
    const command *guess = guess_command(word);
    if (guess) {
        say("'%s' is not a command; did you mean `buildsitter %s`?", word, guess->name);
    } else {
        say("'%s' is not a command. Put -- before a build's command, as in `buildsitter -- ninja`; see "
            "--help",
            word);
    }
    return BAD_USAGE;
}

static int32_t run_main(int argc, const char *const *argv)
{
    const slice first = slice_of(argv[1]);
    if (argc == 3 && slice_is(first, KEEPER_COMMAND)) {
        return keeper_main(argv[2]);
    }
    if (argc == 3 && slice_is(first, RECORDER_COMMAND)) {
        return recorder_main(argv[2]);
    }
    if (argc == 3 && slice_is(first, INSPECTOR_COMMAND)) {
        return inspector_main(argv[2]);
    }
    if (argc > 2 && slice_is(first, COMPLETE_COMMAND)) {
        return complete_main(slice_from(slice_of(argv[2]), 1), argv + 3);
    }

    if (argc == 1) {
        print_help(NULL, OS_STDERR);
        return BAD_USAGE;
    }
    if (slice_is(first, "--help") || slice_is(first, "-h") || slice_is(first, "help")) {
        print_help(argc > 2 ? find_command(argv[2]) : NULL, OS_STDOUT);
        return 0;
    }
    if (slice_is(first, "--version")) {
        const slice version = slice_of("buildsitter " BUILDSITTER_VERSION "\n");
        return os_write(OS_STDOUT, version) == OS_WRITTEN ? 0 : BAD_USAGE;
    }

    const command *named = find_command(argv[1]);
    if (named) {
        return dispatch(named, argv + 2);
    }
    if (slice_starts(first, "-") && slice_is_any(slice_of("--"), argv + 1, (size_t)argc - 1)) {
        return dispatch(find_command("run"), argv + 1);
    }
    return reject_command(argv[1]);
}

int main(int argc, char **argv)
{
    const char *const *words = os_start(argv);
    for (argc = 0; words[argc];) {
        argc++;
    }
    return argc < 1 ? BAD_USAGE : run_main(argc, words);
}
