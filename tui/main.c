#include "core/inspect/inspector.h"
#include "core/record/keeper.h"
#include "core/record/recorder.h"
#include "tui/commands/commands.h"

/* For one command, or with NULL for all. */
static void print_help(const subcommand *only, os_file stream)
{
    buf text = {0};
    if (only) {
        buf_printf(&text, "usage: buildsitter %s [OPTIONS]%s%s\n  %s\n\nOptions:\n", only->name,
                   only->operands[0] ? " " : "", only->operands, only->help);
    } else {
        buf_puts(&text,
                 "usage: buildsitter [OPTIONS] -- CMD...\n       buildsitter COMMAND [OPTIONS] [RUN]\n\n"
                 "Runs a long build unchanged, and shows its graph and each step's live output.\n"
                 "For example: buildsitter -- cmake --build build\n\nCommands:\n");
        for (const subcommand *c = commands; c->name; c++) {
            buf_printf(&text, "  %-7s %-12s %s\n", c->name, c->operands, c->help);
        }
        buf_puts(&text, "\nOptions of run (`buildsitter COMMAND --help` has the others):\n");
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
    os_print(stream, slice_of(temp_take(&text)));
}

static int32_t dispatch(const subcommand *chosen, const char *const *words)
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
    if (chosen->main) {
        return chosen->main(&given);
    }

    run *r = open_named_run(given.run);
    const int32_t status = r ? chosen->main_on_run(&given, r) : BAD_USAGE;
    run_close(r);
    return status;
}

int main(int argc, char **given)
{
    const char *const *argv = os_start(given);
    for (argc = 0; argv[argc];) {
        argc++;
    }
    const slice first = slice_of(argc ? argv[1] : NULL);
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

    if (argc < 2) {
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

    const subcommand *named = find_command(argv[1]);
    if (named) {
        return dispatch(named, argv + 2);
    }
    if (slice_starts(first, "-") && slice_is_any(slice_of("--"), argv + 1, (size_t)argc - 1)) {
        return dispatch(find_command("run"), argv + 1);
    }
    if (guess_command(argv[1])) {
        return fail("'%s' is not a command; did you mean `buildsitter %s`?", argv[1], guess_command(argv[1]));
    }
    return fail(
        "'%s' is not a command. Put -- before a build's command, as in `buildsitter -- ninja`; see --help",
        argv[1]);
}
