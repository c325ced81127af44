/* `trace`. */
#include "tui/commands/commands.h"

#include "core/timing/trace.h"

static bool to_stdout(void *context, slice text)
{
    buf piece = {0};
    (void)context;
    buf_add(&piece, text);
    return print_text(&piece) == 0;
}

static bool to_file(void *file, slice text)
{
    return os_write(*(const os_file *)file, text) == OS_WRITTEN;
}

static int32_t save(const run *r, const char *path)
{
    buf error = {0};
    os_file file = os_open(path, OS_REPLACE, &error);
    if (file == OS_NO_FILE) {
        return fail_with(&error, BAD_USAGE);
    }

    const bool written = trace_write(r, to_file, &file);
    os_close(file);
    if (!written) {
        say("cannot write all of the trace to %s; is the disk full?", path);
    }
    return written ? 0 : BAD_USAGE;
}

int32_t command_trace(const arguments *given)
{
    run *r = open_named_run(given);
    if (!r) {
        return BAD_USAGE;
    }

    const char *path = given->options[OPTION_OUTPUT];
    if (r->model.steps.count == 0) {
        say("run %s has no steps, so its trace is empty", r->meta.id);
    }
    int32_t status = 0;
    if (path && !slice_is(slice_of(path), "-")) {
        status = save(r, path);
    } else if (!trace_write(r, to_stdout, NULL)) {
        status = BAD_USAGE;
    }
    run_close(r);
    return status;
}
