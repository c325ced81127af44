/* `doctor`: the checks that run beside a build, on their own. */
#include "tui/commands/commands.h"

#include "core/checks/checks.h"
#include "core/checks/toolchain/saved.h"
#include "core/source/pin.h"

static bool is_folder(const char *option, const char *path, buf *error)
{
    os_file_info info;
    if (path && !(os_stat(path, &info) && info.is_dir)) {
        buf_printf(error, "%s %s: no such folder", option, path);
    }
    return error->size == 0;
}

static bool check_options(const char *const *options, buf *error)
{
    shell_kind shell = SHELL_POSIX;
    if (options[OPTION_SHELL] && !shell_named(options[OPTION_SHELL], &shell)) {
        buf_printf(error, "--shell %s: the shells are bash, cmd and powershell", options[OPTION_SHELL]);
        return false;
    }
    return (!options[OPTION_PROFILE] || toolchain_is_profile(options[OPTION_PROFILE], error)) &&
           is_folder("--source", options[OPTION_SOURCE], error) &&
           is_folder("--build-dir", options[OPTION_BUILD_DIR], error);
}

static void add_findings(buf *out, const findings *all, finding_level level)
{
    const char *earlier_fix = NULL;
    for (size_t i = 0; i < all->list.count; i++) {
        const finding *found = &all->list.items[i];
        if (found->level == level) {
            add_line(out, "%-8s %s%s [%s]", finding_level_name(level),
                     found->provisional ? "(provisional) " : "", found->summary, found->id);
            add_prefixed_lines(out, "         ", level == LEVEL_OK ? NULL : found->evidence);
            if (finding_compares_folder(found) && found->fix && slice_is(slice_of(earlier_fix), found->fix)) {
                add_line(out, "         The fix above applies this too.");
            } else {
                add_fix_lines(out, "    ", found->fix);
            }
            earlier_fix = found->fix;
            buf_puts(out, level >= LEVEL_WARNING ? "\n" : "");
        }
    }
}

static void add_report(buf *out, const toolchain_report *report)
{
    const size_t errors = findings_count(&report->found, LEVEL_ERROR);
    const size_t warnings = findings_count(&report->found, LEVEL_WARNING);
    add_line(out, "Profile %s, checking %s.", json_text(report->facts, "profile"),
             json_text(report->facts, "basis"));
    buf_puts(out, "\nArchitectures\n");
    buf label = {0};
    for (const cJSON *row = json_first(json_get(report->facts, "architectures")); row; row = row->next) {
        toolchain_add_party(&label, row);
        add_line(out, "%-4s%s%s", json_flag(row, "odd") ? "odd" : "", temp_take(&label),
                 json_text(row, "detail"));
    }
    buf_putc(out, '\n');

    for (int32_t level = LEVEL_ERROR; level >= LEVEL_OK; level--) {
        add_findings(out, &report->found, (finding_level)level);
    }
    buf_puts(out, slice_ends(buf_slice(out), "\n\n") ? "" : "\n");
    if (errors || warnings) {
        add_line(out, "%s, %s.", temp_count(errors, "error"), temp_count(warnings, "warning"));
    } else {
        add_line(out, "No problem found.");
    }
}

static bool examine(const char *const *options, saved_environment *saved, toolchain_report *report,
                    buf *error)
{
    if (!options[OPTION_ENV]) {
        os_environment(&saved->env);
        saved->shell = shell_current();
    } else if (!saved_load(options[OPTION_ENV], saved, error)) {
        return false;
    } else if (saved->notice.size) {
        say("%s: %s", options[OPTION_ENV], buf_text(&saved->notice));
    }
    const char *source_dir = options[OPTION_SOURCE] ? temp_keep(os_full_path(options[OPTION_SOURCE])) : NULL;
    const char *build_dir =
        options[OPTION_BUILD_DIR] ? temp_keep(os_full_path(options[OPTION_BUILD_DIR])) : NULL;
    check_request request = {.profile = options[OPTION_PROFILE],
                             .source_dir = source_dir,
                             .build_dir = build_dir,
                             .wheel = options[OPTION_WHEEL],
                             .env = &saved->env,
                             .cut = options[OPTION_ENV] ? &saved->cut : NULL,
                             .shell = saved->shell,
                             .compiles_probes = !options[OPTION_NO_PROBES]};
    shell_named(options[OPTION_SHELL], &request.shell);

    const bool readable = checks_examine(&request, report, error);
    if (readable && (source_dir || !options[OPTION_ENV])) {
        pin_check_tree(source_dir ? source_dir : ".", &report->found);
    }
    return readable;
}

int32_t command_doctor(const arguments *given)
{
    const char *const *options = given->options;
    saved_environment saved = {0};
    toolchain_report report = {0};
    buf error = {0};
    buf text = {0};

    const bool examined = check_options(options, &error) && examine(options, &saved, &report, &error);
    if (examined && options[OPTION_JSON]) {
        json_print(toolchain_report_to_json(&report), &text);
    } else if (examined) {
        add_report(&text, &report);
    }

    const int32_t verdict = findings_count(&report.found, LEVEL_ERROR) > 0;
    toolchain_report_free(&report);
    saved_free(&saved);
    if (!examined) {
        return fail_with(&error, BAD_USAGE);
    }
    buf_free(&error);
    return print_text(&text) ? BAD_USAGE : verdict;
}
