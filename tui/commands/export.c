/* `export`: a run as one zip. */
#include "tui/commands/commands.h"

#include "core/base/format.h"
#include "core/report/export.h"

static void say_what_it_holds(report_options options, bool is_searched)
{
    if (options.is_unredacted) {
        say("it is not redacted: it holds the whole log, commands, paths and variables");
    } else if (is_searched) {
        say("secrets, names and unrelated variables are removed; it still holds the whole log and commands");
    } else {
        say("text that looks like a secret is hidden, but this run's secret values are not all "
            "known: "
            "look for them in its log before you share it");
    }
}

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
    const report_options options = {.includes_patch = given->options[OPTION_INCLUDE_PATCH] != NULL,
                                    .is_unredacted = given->options[OPTION_NO_REDACT] != NULL};
    bool is_searched = false;
    const bool is_written = report_export_run(r, options, path, &is_searched, &error);

    if (is_written) {
        os_stat(path, &info);
        say("wrote %s (%s); give it in place of RUN, as in `buildsitter open`", path,
            format_bytes((int64_t)info.size).text);
        say_what_it_holds(options, is_searched);
    }
    if (is_written && r->state == RUN_RUNNING) {
        say("the build still runs, so this snapshot has no end and will show as lost");
    }

    run_close(r);
    return is_written ? 0 : fail_with(&error, BAD_USAGE);
}
