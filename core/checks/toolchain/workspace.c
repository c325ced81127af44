#include "core/checks/toolchain/workspace.h"

#include "core/base/path.h"
#include "core/platform/group.h"

#include <inttypes.h>
#include <stdio.h>

/* Below those that the systems give to outgoing connections. */
static int32_t unused_port(void)
{
    enum { FIRST = 20000, COUNT = 12000, TRIES = 16 };
    int32_t port = 0;
    for (int i = 0; i < TRIES && (i == 0 || os_has_listener(port, NULL)); i++) {
        port = FIRST + (int32_t)(os_random() % COUNT);
    }
    return port;
}

/* sccache cannot be turned off, so a wrapper that looks for it on PATH finds this, which only runs the
 * compiler. */
static void write_sccache_bypass(const char *dir)
{
    char *bin = path_join(dir, "bin");
    char *path = path_join(bin, "sccache");
    if (os_make_dirs(bin, NULL) &&
        os_write_file(path, slice_of("#!/bin/sh\ncase $1 in -*) exit 0 ;; esac\nexec \"$@\"\n"), NULL)) {
        os_make_executable(path);
    }
    free(path);
    free(bin);
}

workspace *workspace_new(buf *error)
{
    workspace *w = mem_alloc(1, sizeof *w);
    buf mark = {0};
    w->dir = os_make_temp_dir(error);
    if (w->dir) {
        buf_add(&mark, path_base(slice_of(w->dir)));
    } else {
        buf_printf(&mark, "buildsitter-%08" PRIx32, os_random());
    }
    if (w->dir && !os_is_windows()) {
        write_sccache_bypass(w->dir);
    }
    w->mark = buf_release(&mark);
    w->processes = os_group_new(w->mark);
    w->sccache_port = unused_port();
    return w;
}

void workspace_free(workspace *w)
{
    if (!w) {
        return;
    }
    os_group_end(w->processes);
    if (w->dir) {
        os_remove_tree(w->dir);
    }
    free(w->dir);
    free(w->mark);
    free(w);
}

bool workspace_has_processes(const workspace *w)
{
    return !os_group_is_empty(w->processes);
}

/* These name a file to write, a server or a store to use, or the build's jobserver. */
static bool has_outside_effect(slice name)
{
    static const char *const families[] = {"SCCACHE_", "CC_PRINT_", "CC_LOG_"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (slice_equal_folded(slice_head(name, slice_of(families[i]).size), slice_of(families[i]))) {
            return true;
        }
    }
    return words_include("DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES COVERAGE_PROCESS_START LLVM_PROFILE_FILE "
                         "DISTCC_LOG MAKEFLAGS MFLAGS CARGO_MAKEFLAGS",
                         name);
}

static void set_each(variables *copy, const char *names, const char *value)
{
    for (slice rest = slice_of(names); rest.size;) {
        variables_set(copy, slice_word(&rest), slice_of(value));
    }
}

static void set_path_in(variables *copy, const char *names, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    set_each(copy, names, path);
    free(path);
}

static void point_into(const char *dir, variables *copy)
{
    set_each(copy, "TMPDIR TMP TEMP DISTCC_DIR", dir);
    set_path_in(copy, "SCCACHE_DIR", dir, "cache");
    set_path_in(copy, "SCCACHE_CONF SCCACHE_CACHED_CONF", dir, "absent");
    /* A colon would cut the folder's name in two. */
    if (!os_is_windows() && variables_get(copy, "PATH") && !slice_has(slice_of(dir), ":")) {
        buf path = {0};
        buf_printf(&path, "%s/bin:%s", dir, variables_get(copy, "PATH"));
        set_each(copy, "PATH", buf_text(&path));
        buf_free(&path);
    }
}

void workspace_environment(const workspace *w, const variables *env, variables *copy)
{
    char port[16];
    snprintf(port, sizeof port, "%" PRId32, w->sccache_port);
    copy->ignores_case = env->ignores_case;
    for (size_t i = 0; i < env->list.count; i++) {
        const slice name = slice_of(env->list.items[i].name);
        if (!has_outside_effect(name)) {
            variables_set(copy, name, slice_of(env->list.items[i].value));
        }
    }

    set_each(copy, "CCACHE_DISABLE CCACHE_NOSTATS BUILDCACHE_DISABLE PYTHONDONTWRITEBYTECODE", "1");
    set_each(copy, "CCACHE_LOGFILE CCACHE_STATSLOG", "");
    set_each(copy, "DISTCC_HOSTS", "localhost");
    set_each(copy, "ICECC", "no");
    set_each(copy, "LC_ALL", "C");

    /* If a server of sccache or of MSVC still starts, no build can find it. */
    set_each(copy, "SCCACHE_SERVER_PORT", port);
    set_each(copy, "SCCACHE_IDLE_TIMEOUT", "10");
    set_each(copy, "_MSPDBSRV_ENDPOINT_ BUILDSITTER_PROBE", w->mark);
    if (w->dir) {
        point_into(w->dir, copy);
    }
}

bool workspace_can_hold(const char *program)
{
    char head[16 * 1024];
    const os_file file = os_open(program, OS_READ, NULL);
    const slice text = {head, file == OS_NO_FILE ? 0 : os_read_at(file, 0, head, sizeof head)};
    os_close(file);
    const bool avoids_bypass = slice_has(text, "/sccache") || slice_has(text, "PATH=");
    const bool chooses_server = slice_has(text, "SCCACHE_") || slice_has(text, "env -");
    return !(slice_starts(text, "#!") && slice_find_folded(text, slice_of("sccache")) != SLICE_NOT_FOUND &&
             avoids_bypass && chooses_server);
}
