/* `export`: a run as one zip. */
#include "tui/commands/commands.h"

#include "core/report/report.h"

int32_t command_export(const arguments *given, run *r)
{
    const char *path = given->options[OPTION_OUTPUT];
    if (!path || slice_is(slice_of(path), "-")) {
        return fail("name the zip to write, as in `buildsitter export -o run.zip`");
    }

    buf error = {0};
    bool is_searched = false;
    const report_options options = {.includes_patch = given->options[OPTION_INCLUDE_PATCH] != NULL,
                                    .is_unredacted = given->options[OPTION_NO_REDACT] != NULL};
    os_survive_file_limits();
    if (!report_export_run(r, options, path, &is_searched, &error)) {
        return fail_with(&error, BAD_USAGE);
    }

    os_file_info info = {0};
    os_stat(path, &info);
    say("wrote %s (%s); give it in place of RUN, as in `buildsitter open`", path,
        format_bytes((int64_t)info.size).text);
    if (options.is_unredacted) {
        say("it is not redacted: it holds the whole log, commands, paths and variables");
    } else if (is_searched) {
        say("secrets, names and unrelated variables are removed; it still holds the whole log and commands");
    } else {
        say("text that looks like a secret is hidden, but this run's secret values are not all known: "
            "look for them in its log before you share it");
    }
    if (r->state == RUN_RUNNING) {
        say("the build still runs, so this snapshot has no end and will show as lost");
    }
    return 0;
}
