#include "tui/problem_actions.h"

#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/checks/forecast/origin.h"
#include "core/text/shell.h"
#include "tui/desktop.h"

#include <string.h>

static const char *non_empty(const char *text)
{
    return text && text[0] ? text : NULL;
}

static bool has_step(const run *r, const cause *c)
{
    return c->step < r->model.steps.count;
}

static const char *folder_of(const run *r, const cause *c)
{
    if (non_empty(c->command_dir) || !has_step(r, c)) {
        return non_empty(c->command_dir);
    }
    return non_empty(r->model.jobs.items[r->model.steps.items[c->step].job].dir);
}

void problem_open_log(dashboard *d, const cause *c)
{
    if (has_step(d->run, c) && c->step_offset >= 0) {
        log_view_open_at(d, c->step, (uint64_t)c->step_offset);
    } else if (c->offset >= 0) {
        log_view_open_at(d, NO_INDEX, (uint64_t)c->offset);
    } else if (has_step(d->run, c)) {
        dashboard_open_log(d, c->step);
    } else {
        dashboard_say(d, "This cause is not from the log. There is nothing more to show.");
    }
}

/* For the caller to free. NULL unless that is a local file. */
static char *find_in(const char *dir, const char *file)
{
    char *path = dir ? path_join(dir, file) : NULL;
    os_file_info info;
    for (char *c = path; c && !os_is_windows() && (c = strchr(c, '\\')) != NULL;) {
        *c = '/';
    }
    if (path && !os_is_remote(path) && os_stat(path, &info) && !info.is_dir) {
        return path;
    }
    free(path);
    return NULL;
}

void problem_edit(dashboard *d, const cause *c)
{
    const run *r = d->run;
    if (!non_empty(c->file)) {
        dashboard_say(d, "This problem names no file.");
        return;
    }

    /* A compiler's paths start at its own folder, CMake's at the source, a saved log's perhaps beside it. */
    const slice log = slice_of(r->dir ? NULL : r->meta.id);
    char *beside = slice_copy(slice_head(log, log.size - path_base(log).size));
    const char *const dirs[] = {
        folder_of(r, c), run_build_dir(r), non_empty(run_source_dir(r)), non_empty(r->meta.cwd), "", beside};
    char *path = NULL;
    for (size_t i = 0; !path && i < COUNT_OF(dirs); i++) {
        path = find_in(dirs[i], c->file);
    }
    for (size_t i = 0; !path && i < r->model.jobs.count; i++) {
        path = find_in(r->model.jobs.items[i].dir, c->file);
    }

    desktop_edit(d, path ? path : c->file, c->file_line);
    free(path);
    free(beside);
}

static shell_kind shell_for(const run *r, const char *dir)
{
    const bool is_windows = dir ? origin_of_path(slice_of(dir)) == ORIGIN_WINDOWS : os_is_windows();
    if (!is_windows) {
        return SHELL_POSIX;
    }

    shell_kind shell = SHELL_CMD;
    if (!shell_named(r->meta.shell, &shell) && os_is_windows()) {
        shell = shell_current();
    }
    return shell == SHELL_POWERSHELL ? shell : SHELL_CMD;
}

static void add_pasted(buf *out, shell_kind shell, const char *dir, slice command)
{
    if (dir) {
        shell_add_cd(out, shell, dir);
        buf_puts(out, shell == SHELL_POWERSHELL ? "; " : " && ");
    }
    /* After --%, PowerShell hands the rest of the line on as it is. */
    if (shell == SHELL_POWERSHELL && !slice_starts(command, "& ")) {
        buf_puts(out, "& ");
        shell_add_word(out, shell, cmd_bare(cmd_next_token(&command)));
        buf_puts(out, command.size ? " --%" : "");
    }
    buf_add(out, command);
}

void problem_copy_command(dashboard *d, const cause *c)
{
    const run *r = d->run;
    const char *dir = folder_of(r, c);
    const char *what = "the command";
    buf command = {0};
    buf text = {0};
    buf_puts(&command, c->command);
    if (command.size == 0 && has_step(r, c)) {
        run_step_command(r, c->step, r->model.steps.items[c->step].command_size, &command);
    }
    if (command.size == 0 && r->dir) {
        meta_add_command(&r->meta, &command);
        dir = r->meta.cwd;
        what = "the build's own command";
    }

    if (command.size) {
        add_pasted(&text, shell_for(r, dir), dir, buf_slice(&command));
        desktop_copy(d, buf_slice(&text), what);
    } else {
        dashboard_say(d, "The log does not show the command.");
    }
    buf_free(&text);
    buf_free(&command);
}

void problem_copy_advice(dashboard *d, const cause *c)
{
    if (c->commands) {
        desktop_copy(d, slice_of(c->commands), "the fix");
    } else if (non_empty(c->advice)) {
        desktop_copy(d, slice_of(c->advice), "the advice");
    } else {
        dashboard_say(d, "There is no fix to copy here.");
    }
}
