/* Says what happened to a run that failed with no line to blame. */
#include "core/diagnose/causes.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/diagnose/advice.h"
#include "core/diagnose/describe.h"
#include "core/diagnose/look/look.h"

const char *diagnose_missing_shell(slice program)
{
    const slice name = slice_head(program, slice_find(program, slice_of("=")));
    if (name.size < program.size && !path_folder(name).size && !slice_has(name, " ")) {
        return "No shell reads the command, so set the variable before `buildsitter`, or put `env` before "
               "it.";
    }
    if (slice_has(program, " -") || slice_has(program, " &&")) {
        return "The whole command was given as one word. Remove the quotes, or put `sh -c` or `cmd /c` "
               "before it.";
    }
    return NULL;
}

static void describe_not_started(const run *r, arena *memory, cause *c)
{
    const slice program = slice_of(r->meta.argv[0]);
    const char *shell_advice = diagnose_missing_shell(program);
    c->id = "not-started";
    c->title = "The build's command could not be started";
    c->evidence = valid_text(memory, slice_of(r->keeper.start_error));
    c->place = PLACE_OF_START;
    if (!shell_advice && slice_ends(slice_of(c->evidence), "command not found")) {
        c->missing_kind = "program";
        c->missing = valid_text(memory, program);
    }

    buf observed = {0};
    looks_add_observed(r, c, &observed);
    c->observed = take_valid_text(memory, &observed);

    buf advice = {0};
    looks_add_advice(r, c, LOOK_FIRST, &advice);
    c->commands = advice_commands(memory, buf_slice(&advice));
    if (shell_advice) {
        buf_puts(&advice, shell_advice);
    } else if (!looks_have_settled(r, c)) {
        buf_puts(&advice, "Check the command's spelling, and that it is installed, on PATH and executable.");
    }
    c->advice = arena_copy(memory, slice_trim(buf_slice(&advice)));
    buf_free(&advice);
}

/* Zero unless the first failed step has an exit status as a shell gives it for a signal. */
static int signal_of_step(const run *r)
{
    enum { BASE = 128, LAST = 31 };
    const int64_t code = r->model.failed.count ? r->model.steps.items[r->model.failed.items[0]].exit_code : 0;
    return code > BASE && code <= BASE + LAST ? (int)(code - BASE) : 0;
}

cause cause_of_silent_failure(const run *r, arena *memory)
{
    cause c = cause_unknown();
    if (r->keeper.start_error[0]) {
        describe_not_started(r, memory, &c);
        return c;
    }

    c.evidence = arena_printf(memory, "The build failed (%s).", format_exit(run_exit_code(r)).text);
    if (run_lacks_output(r)) {
        c.title = "The build failed, and its output was not recorded";
        c.advice = "`buildsitter status` says why output may be missing.";
    } else if (r->keeper.end_signal || signal_of_step(r)) {
        c.title = r->keeper.end_signal
                      ? arena_printf(memory, "The build's command was ended by signal %d",
                                     (int)r->keeper.end_signal)
                      : arena_printf(memory, "A step's exit status says that signal %d ended it",
                                     signal_of_step(r));
        c.advice =
            "If nobody sent the signal, look for a crash, a time limit, too little memory, or a `kill` in "
            "the build's own scripts.";
    } else {
        c.title = r->output_size ? "The build failed without an error message"
                                 : "The build failed and printed nothing";
        c.advice = "Run the command by hand, with its verbose option.";
    }
    return c;
}
