/* `trace`. */
#include "tui/commands/commands.h"

#include "core/timing/timeline.h"

static bool to_stdout(void *context, slice text)
{
    (void)context;
    return status_of_write(os_print(OS_STDOUT, text)) == 0;
}

static bool to_file(void *file, slice text)
{
    return os_write(*(const os_file *)file, text) == OS_WRITTEN;
}

int32_t command_trace(const arguments *given, run *r)
{
    const char *path = given->options[OPTION_OUTPUT];
    if (r->model.steps.count == 0) {
        say("run %s has no steps, so its trace is empty", r->meta.id);
    }
    if (!path || slice_is(slice_of(path), "-")) {
        return trace_write(r, to_stdout, NULL) ? 0 : BAD_USAGE;
    }

    buf error = {0};
    os_file file = os_open(path, OS_REPLACE, &error);
    if (file == OS_NO_FILE) {
        return fail_with(&error, BAD_USAGE);
    }
    const bool written = trace_write(r, to_file, &file);
    os_close(file);
    return written ? 0 : fail("cannot write all of the trace to %s; is the disk full?", path);
}
