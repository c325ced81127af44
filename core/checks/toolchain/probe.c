#include "core/checks/toolchain/probe.h"

#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/checks/toolchain/disk.h"
#include "core/run/environment.h"
#include "core/text/text.h"

#include <inttypes.h>

static uint64_t key_of(const variables *env, const probe_request *request)
{
    buf all = {0};
    for (size_t i = 0; request->argv[i]; i++) {
        buf_printf(&all, "%s\n", request->argv[i]);
    }
    uint64_t key = slice_hash(buf_slice(&all));

    /* A sum, since each shell has its own order. */
    for (size_t i = 0; i < env->list.count; i++) {
        if (environment_matters(env->list.items[i].name)) {
            buf_clear(&all);
            buf_printf(&all, "%s=%s", env->list.items[i].name, env->list.items[i].value);
            key += slice_hash(buf_slice(&all));
        }
    }
    buf_free(&all);
    return key;
}

static const char *keep_output(prober *p, slice output)
{
    buf text = {0};
    charset *set = charset_new(os_current_code_pages().console);
    text_add_plain(&text, slice_trim(output), set);
    charset_free(set);
    return arena_take_buf(&p->memory, &text);
}

static probe_result run_in(prober *p, const variables *env, const probe_request *request, const char *scratch)
{
    variables isolated = {0};
    buf output = {0};
    buf line = {0};
    workspace_environment(p->workspace, env, &isolated);
    const os_command command = {.argv = request->argv,
                                .dir = request->dir ? request->dir : scratch,
                                .env = &isolated,
                                .timeout_ms = PROBE_LIMIT_SECONDS * 1000,
                                .gives_up = p->gives_up,
                                .context = p->context,
                                .group = p->workspace->processes};
    const int64_t status = os_run(&command, &output);

    for (size_t i = 0; request->argv[i]; i++) {
        buf_puts(&line, i ? " " : "");
        shell_add_word(&line, os_is_windows() ? SHELL_CMD : SHELL_POSIX, slice_of(request->argv[i]));
    }
    if (status > 0 && output.size == 0) {
        buf_printf(&output, "(no output; exit status %" PRId64 ")", status);
    }

    probe_result result = {PROBE_FAILED, arena_take_buf(&p->memory, &line),
                           keep_output(p, buf_slice(&output)), MACHINE_UNKNOWN};
    if (status == 0) {
        result.outcome = PROBE_PASSED;
    } else if (status == OS_TIMED_OUT) {
        result.outcome = PROBE_TIMED_OUT;
    }

    static const char *const objects[] = {"probe.o", "probe.obj"};
    for (size_t i = 0; request->source && i < COUNT_OF(objects) && !result.object; i++) {
        result.object = disk_machine(snapshot_join(&p->memory, scratch, objects[i]));
    }

    buf_free(&output);
    variables_free(&isolated);
    return result;
}

static bool is_cancelled(const prober *p)
{
    return p->gives_up && p->gives_up(p->context);
}

/* Each probe has an empty folder, so that it cannot be credited with another's object file. */
static probe_result run_in_new_folder(prober *p, const variables *env, const probe_request *request)
{
    if (!p->workspace) {
        buf error = {0};
        p->workspace = workspace_new(&error);
        p->scratch_error = arena_take_buf(&p->memory, &error);
    }

    if (!p->workspace->dir) {
        const char *programs_dir = arena_copy(&p->memory, folder_above(slice_of(request->argv[0])));
        return request->source ? (probe_result){0} : run_in(p, env, request, programs_dir);
    }

    const char *scratch =
        snapshot_join(&p->memory, p->workspace->dir, arena_printf(&p->memory, "%" PRIu32, ++p->started));
    const bool is_ready =
        os_make_dirs(scratch, NULL) &&
        (!request->source ||
         os_write_file(snapshot_join(&p->memory, scratch, request->file), slice_of(request->source), NULL));
    return is_ready ? run_in(p, env, request, scratch) : (probe_result){0};
}

probe_result probe_run(prober *p, const variables *env, probe_request request)
{
    probe_result result = {0};
    /* A batch file would have cmd.exe parse our arguments again. */
    if (cmd_is_script(slice_of(request.argv[0]))) {
        return result;
    }

    const uint64_t key = key_of(env, &request);
    if (map_get(&p->known, key) != NO_INDEX) {
        return p->results.items[map_get(&p->known, key)];
    }

    const bool is_allowed = request.source ? p->may_compile : p->may_ask;
    if (!is_allowed || is_cancelled(p)) {
        p->left_undone = true;
        return result;
    }

    if (workspace_can_hold(request.argv[0])) {
        result = run_in_new_folder(p, env, &request);
    }
    if (result.outcome == PROBE_TIMED_OUT && is_cancelled(p)) {
        p->left_undone = true;
        return (probe_result){0};
    }

    map_put(&p->known, key, (uint32_t)p->results.count);
    VEC_PUSH(&p->results, result);
    return result;
}

void prober_tidy(prober *p)
{
    if (p->workspace && !workspace_has_processes(p->workspace)) {
        workspace_free(p->workspace);
        p->workspace = NULL;
    }
}

void prober_free(prober *p)
{
    workspace_free(p->workspace);
    arena_free(&p->memory);
    map_free(&p->known);
    VEC_FREE(&p->results);
}
