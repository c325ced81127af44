/* `export`: a run as one zip. */
#include "tui/commands/commands.h"

#include "core/run/export.h"
#include "core/util/format.h"

int32_t command_export(const arguments *given)
{
    const char *path = given->options[OPTION_OUTPUT];
    if (!path || !path[0] || slice_is(slice_of(path), "-")) {
        say("name the zip to write, as in `buildsitter export -o run.zip`");
        return BAD_USAGE;
    }
    run *r = open_named_run(given);
    if (!r) {
        return BAD_USAGE;
    }
    buf error = {0};
    os_file_info info = {0};
    os_survive_file_limits();
    const bool is_written = export_write(r, path, &error);
    if (is_written) {
        os_stat(path, &info);
        say("wrote %s (%s); any command takes it in place of RUN", path,
            format_bytes((int64_t)info.size).text);
        say("it is not redacted: it holds the whole log, commands and paths. `buildsitter report` is safe to "
            "post");
    }
    if (is_written && r->state == RUN_RUNNING) {
        say("the build still runs, so this snapshot has no end and will show as lost");
    }
    run_close(r);
    return is_written ? 0 : fail_with(&error, BAD_USAGE);
}
