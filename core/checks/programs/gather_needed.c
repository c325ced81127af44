/* Which steps the command will run: in which folder, and for which targets. */
#include "core/checks/programs/build_programs.h"

#include "core/base/path.h"
#include "core/checks/forecast/origin.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

#define MAKEFILE_OF_TARGETS "CMakeFiles/Makefile2"

enum { LARGE_MANIFEST_BYTES = 512 * 1024 };

void build_programs_free(build_programs *programs)
{
    seen_free(&programs->seen);
    needed_free(&programs->needed);
    variables_free(&programs->versions);
}

static uint64_t file_stamp(const char *dir, const char *name)
{
    os_file_info info;
    const bool is_file = dir && !os_is_remote(dir) && os_stat_in(dir, name, &info) && !info.is_stream;
    return is_file ? info.size * UINT64_C(1000003) + (uint64_t)info.mtime_ns : 0;
}

uint64_t needed_stamp(const build_programs *programs, const char *dir)
{
    /* A missing program may be installed while the build runs. */
    enum { LOOK_AGAIN_MS = 3000 };
    const run *r = programs->run;
    const uint64_t parts[] = {file_stamp(dir, "build.ninja"),
                              file_stamp(dir, MAKEFILE_OF_TARGETS),
                              programs->seen.revision,
                              programs->may_read_large,
                              programs->had_missing ? (uint64_t)run_elapsed_ms(r) / LOOK_AGAIN_MS : 0,
                              programs->had_missing ? r->state : 0};
    return slice_hash((slice){(const char *)parts, sizeof parts});
}

/* The latest outermost ninja, or NO_INDEX. */
static uint32_t find_job(const run *r)
{
    for (size_t i = r ? r->model.jobs.count : 0; i > 0; i--) {
        if (r->model.jobs.items[i - 1].parent == NO_INDEX && r->model.jobs.items[i - 1].arguments.size) {
            return (uint32_t)i - 1;
        }
    }
    return NO_INDEX;
}

static void add_word(buf *arguments, const char *word)
{
    buf_puts(arguments, word);
    buf_putc(arguments, '\0');
}

/* What `cmake --build` passes on. False if a preset or a configuration chooses. */
static bool add_cmake_targets(buf *arguments, const char *const *argv)
{
    bool is_target = false;
    for (; *argv; argv++) {
        slice word = slice_of(*argv);
        if (slice_starts(word, "--preset") || slice_is(word, "--")) {
            return false;
        }
        if (slice_take(&word, "--target=") || (is_target && !slice_starts(word, "-"))) {
            add_word(arguments, word.data);
        } else {
            is_target = slice_is(word, "--target") || slice_is(word, "-t");
        }
    }
    return true;
}

/* Gives the build tool's arguments, each ending in NUL. False if they are not known yet, or build nothing. */
static bool find_arguments(const snapshot *s, const char *dir, buf *arguments)
{
    const slice program = slice_of(s->command.program);
    if (tool_has(program, TRAIT_RUNS_STEPS)) {
        for (const char *const *word = s->argv; *word; word++) {
            add_word(arguments, *word);
            if (words_include("--dry-run --just-print --question --version", slice_of(*word)) ||
                slice_is(slice_of(*word), "-n") || slice_is(slice_of(*word), "-q")) {
                return false;
            }
        }
        return true;
    }

    add_word(arguments, "");
    if (s->command.kind == COMMAND_BUILD) {
        return tool_is(program, TOOL_CMAKE) && !disk_is_here(dir, "CMakeFiles/common.ninja") &&
               add_cmake_targets(arguments, s->argv);
    }
    /* A script or a configure may be about to replace what is there. */
    return !s->argv || s->cache.is_fresh;
}

/* A folder that was copied here names the programs of another machine. */
static bool is_foreign(const snapshot *s, const char *dir)
{
    origin from = origin_read(dir);
    buf_free(&from.dir);
    return s->cache.is_foreign || from.os == (s->windows ? ORIGIN_POSIX : ORIGIN_WINDOWS);
}

static bool has_foreign_commands(const snapshot *s, const needed_programs *n)
{
    for (size_t i = 0; i < n->list.count && !s->argv; i++) {
        const slice name = slice_of(n->list.items[i].use.name);
        const bool is_for_windows = path_starts_with_drive(name) ||
                                    words_include("cmd cmd.exe cl cl.exe", name) ||
                                    slice_ends_folded(name, slice_of(".bat")) ||
                                    (slice_has(name, ":") && slice_ends_folded(name, slice_of(".exe")));
        if (s->windows ? slice_starts(name, "/") || words_include(": cd", name) : is_for_windows) {
            return true;
        }
    }
    return false;
}

static void read_steps(snapshot *s, const char *dir, slice arguments, bool is_for_make)
{
    needed_programs *n = &s->programs->needed;
    if (is_for_make) {
        needed_read_make(n, dir, command_of_arguments(&s->memory, arguments));
    } else {
        invocation call = invocation_parse(arguments);
        needed_read_ninja(n, dir, &call);
        invocation_free(&call);
    }

    if (has_foreign_commands(s, n)) {
        needed_free(n);
    }
}

/* A script may give make a PATH that no tap has seen. */
static bool is_settled(const snapshot *s, uint32_t job, bool is_for_make)
{
    const build_programs *programs = s->programs;
    if (!s->argv) {
        return true;
    }
    if (is_for_make) {
        return s->command.kind == COMMAND_BUILD && programs->seen.graph_jobs > 0;
    }
    if (programs->needed.is_regenerated) {
        return job != NO_INDEX && programs->seen.graph_jobs > job;
    }
    return job != NO_INDEX || tool_is(slice_of(s->command.program), TOOL_NINJA);
}

void gather_needed(snapshot *s)
{
    build_programs *programs = s->programs;
    const uint32_t job = find_job(programs->run);
    const char *dir = job != NO_INDEX ? programs->run->model.jobs.items[job].dir : s->build_folder.dir;
    buf arguments = {0};
    if (job != NO_INDEX) {
        buf_add(&arguments, programs->run->model.jobs.items[job].arguments);
    }

    const bool is_known = !s->is_saved && (job != NO_INDEX || find_arguments(s, dir, &arguments));
    const bool is_for_make = job == NO_INDEX && !tool_is(slice_of(s->command.program), TOOL_NINJA) &&
                             (tool_is(slice_of(s->command.program), TOOL_MAKE) ||
                              text_mentions(snapshot_generator(s), "Makefiles"));
    invocation call = invocation_parse(buf_slice(&arguments));
    const char *file = is_for_make ? MAKEFILE_OF_TARGETS : call.file;

    /* Ninja's own name is spelled in several ways, and decides nothing. */
    slice options = buf_slice(&arguments);
    slice_split(&options, '\0');
    uint64_t stamp = is_known && (is_for_make || call.builds) ? file_stamp(dir, file) : 0;
    stamp += stamp ? slice_hash(options) + slice_hash(slice_of(dir)) : 0;

    os_file_info info;
    if (stamp != programs->stamp) {
        needed_free(&programs->needed);
        programs->stamp = 0;
    }
    if (stamp && stamp != programs->stamp && os_stat_in(dir, file, &info) &&
        (programs->may_read_large || info.size < LARGE_MANIFEST_BYTES / (is_for_make ? 16 : 1))) {
        programs->stamp = stamp;
        if (!is_foreign(s, dir)) {
            read_steps(s, dir, buf_slice(&arguments), is_for_make);
        }
    }

    s->used.is_settled = is_settled(s, job, is_for_make);
    invocation_free(&call);
    buf_free(&arguments);
}
