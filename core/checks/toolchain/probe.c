#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/platform/platform.h"
#include "core/run/environment.h"
#include "core/text/text.h"

#include <inttypes.h>
#include <string.h>

static uint64_t key_of(const variables *env, const char *const *argv)
{
    uint64_t key = 0;
    for (; *argv; argv++) {
        key = key * 31 + slice_hash(slice_of(*argv));
    }

    /* A sum, since each shell has its own order. */
    for (size_t i = 0; i < env->list.count; i++) {
        const named_value one = env->list.items[i];
        if (environment_matters(one.name)) {
            key += (slice_hash(slice_of(one.name)) | 1) * slice_hash(slice_of(one.value));
        }
    }
    return key;
}

static void open_workspace(prober *p)
{
    buf error = {0};
    p->dir = os_make_temp_dir(&error);
    p->scratch_error = arena_take_buf(&p->memory, &error);
    p->mark = p->dir ? arena_copy(&p->memory, path_base(slice_of(p->dir)))
                     : arena_printf(&p->memory, "buildsitter-%08" PRIx32, os_random());
    p->processes = os_group_new(p->mark);

    /* Below the ports that the systems give to outgoing connections. */
    enum { FIRST = 20000, COUNT = 12000, TRIES = 16 };
    for (int i = 0; i < TRIES && (i == 0 || os_has_listener(p->sccache_port, NULL)); i++) {
        p->sccache_port = FIRST + (int32_t)(os_random() % COUNT);
    }

    /* sccache cannot be turned off, so a wrapper that looks for it on PATH finds this, which only runs the
     * compiler. */
    const char *bypass = os_is_windows() ? NULL : join_path(&p->memory, p->dir, "bin/sccache");
    if (bypass && os_make_dirs(parent_path(&p->memory, bypass), NULL) &&
        os_write_file(bypass, slice_of("#!/bin/sh\ncase $1 in -*) exit 0 ;; esac\nexec \"$@\"\n"), NULL)) {
        os_make_executable(bypass);
    }
}

/* Ends what the probes left running, and removes what they wrote. */
static void close_workspace(prober *p)
{
    if (p->mark) {
        os_group_end(p->processes);
    }
    if (p->dir) {
        os_remove_tree(p->dir);
    }
    free(p->dir);
    p->mark = p->dir = NULL;
}

/* These name a file to write, a server or a store to use, or the build's jobserver. */
static bool has_outside_effect(slice name)
{
    return text_starts_with_any(name, "SCCACHE_|CC_PRINT_|CC_LOG_") ||
           words_include("DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES COVERAGE_PROCESS_START LLVM_PROFILE_FILE "
                         "DISTCC_LOG MAKEFLAGS MFLAGS CARGO_MAKEFLAGS",
                         name);
}

static void set_each(variables *copy, const char *names, const char *value)
{
    for (slice rest = slice_of(names); value && rest.size;) {
        variables_set(copy, slice_word(&rest), slice_of(value));
    }
}

/* The environment in which a probe stands in for a command that has `env`. */
static variables isolate(prober *p, const variables *env)
{
    variables copy = {.ignores_case = env->ignores_case};
    for (size_t i = 0; i < env->list.count; i++) {
        const slice name = slice_of(env->list.items[i].name);
        if (!has_outside_effect(name)) {
            variables_set(&copy, name, slice_of(env->list.items[i].value));
        }
    }

    set_each(&copy, "CCACHE_DISABLE CCACHE_NOSTATS BUILDCACHE_DISABLE PYTHONDONTWRITEBYTECODE", "1");
    set_each(&copy, "CCACHE_LOGFILE CCACHE_STATSLOG", "");
    set_each(&copy, "DISTCC_HOSTS", "localhost");
    set_each(&copy, "ICECC", "no");
    /* A script may hide rustup, which would download a missing toolchain. Old ones know only the second. */
    set_each(&copy, "RUSTUP_AUTO_INSTALL", "0");
    set_each(&copy, "RUSTUP_DIST_SERVER", "file:///nonexistent");
    set_each(&copy, "LC_ALL", "C");
    set_each(&copy, "TMPDIR TMP TEMP DISTCC_DIR", p->dir);
    /* A server such as sccache makes a socket there, and a socket's whole path has at most 107 bytes. */
    enum { LONGEST_SOCKET_FOLDER = 80 };
    if (p->dir && !os_is_windows() && strlen(p->dir) > LONGEST_SOCKET_FOLDER) {
        set_each(&copy, "TMPDIR", "/tmp");
    }

    /* If a server of sccache or of MSVC still starts, no build can find it. */
    set_each(&copy, "SCCACHE_SERVER_PORT", arena_printf(&p->memory, "%" PRId32, p->sccache_port));
    set_each(&copy, "SCCACHE_IDLE_TIMEOUT", "10");
    set_each(&copy, "SCCACHE_DIR", join_path(&p->memory, p->dir, "cache"));
    set_each(&copy, "SCCACHE_CONF SCCACHE_CACHED_CONF", join_path(&p->memory, p->dir, "absent"));
    set_each(&copy, "_MSPDBSRV_ENDPOINT_ BUILDSITTER_PROBE", p->mark);
    /* A colon would cut the folder's name in two. */
    if (p->dir && !os_is_windows() && variables_get(env, "PATH") && !strchr(p->dir, ':')) {
        set_each(&copy, "PATH", arena_printf(&p->memory, "%s/bin:%s", p->dir, variables_get(env, "PATH")));
    }
    return copy;
}

/* Not at all for a script that would reach the user's own sccache whatever its environment. Again for another
 * that runs sccache: on a busy machine its server may die as it starts, and the client waits in vain. */
static int32_t times_to_try(const char *program)
{
    enum { HEAD_BYTES = 16 * 1024, SCCACHE_TRIES = 3 };
    buf head = {0};
    os_read_part(program, 0, HEAD_BYTES, &head);
    const slice text = buf_slice(&head);
    int32_t tries = 1;
    if (slice_starts(text, "#!") && slice_find_folded(text, slice_of("sccache")) != SLICE_NOT_FOUND) {
        const bool escapes = text_has_any(text, "/sccache|PATH=") && text_has_any(text, "SCCACHE_|env -");
        tries = escapes ? 0 : SCCACHE_TRIES;
    }
    buf_free(&head);
    return tries;
}

static probe_result run_in(prober *p, const variables *env, const probe_request *request, const char *scratch)
{
    variables isolated = isolate(p, env);
    buf output = {0};
    buf line = {0};
    const os_command command = {.argv = request->argv,
                                .dir = request->dir ? request->dir : scratch,
                                .env = &isolated,
                                .timeout_ms = PROBE_LIMIT_SECONDS * 1000,
                                .gives_up = p->gives_up,
                                .context = p->context,
                                .group = p->processes};
    const int64_t status = os_run(&command, &output);

    for (size_t i = 0; request->argv[i]; i++) {
        buf_puts(&line, i ? " " : "");
        shell_add_word(&line, os_is_windows() ? SHELL_CMD : SHELL_POSIX, slice_of(request->argv[i]));
    }
    if (status > 0 && output.size == 0) {
        buf_printf(&output, "(no output; exit status %" PRId64 ")", status);
    }

    buf text = {0};
    charset *set = charset_new(os_current_code_pages().console);
    text_add_plain(&text, slice_trim(buf_slice(&output)), set);
    charset_free(set);
    probe_result result = {PROBE_FAILED, arena_take_buf(&p->memory, &line),
                           .output = arena_take_buf(&p->memory, &text)};
    if (status == 0) {
        result.outcome = PROBE_PASSED;
    } else if (status == OS_TIMED_OUT) {
        result.outcome = PROBE_TIMED_OUT;
    } else if (text_mentions(result.output, "sccache: error") &&
               text_mentions(result.output, "server startup|sockaddr_un|SUN_LEN")) {
        /* It is the probes' own server that did not start, which says nothing about the build's. */
        result.outcome = PROBE_NOT_RUN;
    }

    static const char *const objects[] = {"probe.o", "probe.obj", "probe.so"};
    for (size_t i = 0; request->source && i < COUNT_OF(objects) && !result.object; i++) {
        result.object = disk_machine(join_path(&p->memory, scratch, objects[i]));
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
    if (!p->mark) {
        open_workspace(p);
    }
    if (!p->dir) {
        const char *programs_dir = parent_path(&p->memory, request->argv[0]);
        return request->source ? (probe_result){0} : run_in(p, env, request, programs_dir);
    }

    const char *scratch = join_path(&p->memory, p->dir, arena_printf(&p->memory, "%" PRIu32, ++p->started));
    const char *file = request->source ? join_path(&p->memory, scratch, request->file) : NULL;
    const bool is_ready =
        os_make_dirs(scratch, NULL) && (!file || os_write_file(file, slice_of(request->source), NULL));
    return is_ready ? run_in(p, env, request, scratch) : (probe_result){0};
}

probe_result probe_run(prober *p, const variables *env, probe_request request)
{
    probe_result result = {0};
    /* A batch file would have cmd.exe parse our arguments again. */
    if (cmd_is_script(slice_of(request.argv[0]))) {
        return result;
    }

    const uint64_t key = key_of(env, request.argv);
    if (map_get(&p->known, key) != NO_INDEX) {
        return p->results.items[map_get(&p->known, key)];
    }

    if (p->allowed < (request.source ? MAY_COMPILE : MAY_ASK) || is_cancelled(p)) {
        p->left_undone = true;
        return result;
    }

    for (int32_t left = times_to_try(request.argv[0]); left > 0; left--) {
        result = run_in_new_folder(p, env, &request);
        if (result.outcome != PROBE_TIMED_OUT || is_cancelled(p)) {
            break;
        }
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
    if (p->mark && os_group_is_empty(p->processes)) {
        close_workspace(p);
    }
}

void prober_free(prober *p)
{
    close_workspace(p);
    arena_free(&p->memory);
    map_free(&p->known);
    VEC_FREE(&p->results);
}
