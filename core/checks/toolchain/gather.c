/* The machine, the build tools and the folders; and the order of all the gathering. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"
#include "core/checks/toolchain/judge.h"

#include <string.h>

slice probe_answer(probe_result result)
{
    return slice_of(result.outcome == PROBE_PASSED ? result.output : NULL);
}

void gather_version(snapshot *s, prober *p, tool_facts *tool, const char *dir)
{
    const char *const argv[] = {tool->path, "--version", NULL};
    if (tool->found == FACT_YES) {
        tool->asked = probe_run(p, s->env, (probe_request){.argv = argv, .dir = dir});
        const slice version = version_in(probe_answer(tool->asked));
        tool->version = version.size ? arena_copy(&s->memory, version) : NULL;
    }
}

static void take_machine(snapshot *s, const char *variable)
{
    const char *value = snapshot_variable(s, variable);
    slice words = slice_of(value);
    const slice first = slice_word(&words);
    const machine named = slice_is(first, "ARMv8") ? MACHINE_ARM64 : machine_of_triple(first);
    if (named && !s->machine) {
        s->machine = named;
        s->machine_detail = arena_printf(&s->memory, "%s=%s", variable, value);
    }
}

static void find_windows_machine(snapshot *s)
{
    /* To an emulated x64 program, as this one is on ARM64, only the processor's name tells the truth. */
    if (!text_mentions(snapshot_variable(s, "PROCESSOR_IDENTIFIER"), "ARMv8")) {
        /* In a 32-bit shell the second of these says x86. */
        take_machine(s, "PROCESSOR_ARCHITEW6432");
        take_machine(s, "PROCESSOR_ARCHITECTURE");
    }
    take_machine(s, "PROCESSOR_IDENTIFIER");

    if (s->machine <= MACHINE_X86 && variables_get(s->env, "ProgramFiles(x86)")) {
        s->machine = MACHINE_X64;
        s->machine_detail = "64-bit Windows";
    }
}

static void gather_machine(snapshot *s, prober *p)
{
    if (s->windows) {
        find_windows_machine(s);
    } else if (s->is_saved) {
        take_machine(s, "HOSTTYPE");
        take_machine(s, "MACHTYPE");
    }
    s->memory_bytes = s->processors = UNKNOWN;
    if (s->is_saved) {
        return;
    }

    os_describe(&s->about);
    if (!s->machine) {
        const machine named = machine_named(slice_of(variables_get(&s->about, "machine")));
        s->machine = named ? named : MACHINE_OTHER;
    }
    s->machine_detail = variables_get(&s->about, "OS");
    s->memory_bytes = (int64_t)os_total_memory();
    s->processors = os_usable_processors();

    if (p->allowed >= MAY_ASK && !p->processor) {
        buf model = {0};
        os_add_processor_model(&model);
        p->processor = arena_take_buf(&p->memory, &model);
    }
    variables_set(&s->about, slice_of("CPU"), slice_of(p->processor));
}

static void gather_tools(snapshot *s, prober *p)
{
    /* Only these exact names are run again for a version: "ninja-all.sh" may be the user's build script. */
    const slice program = path_program(slice_of(s->command.program));
    const bool runs_cmake = words_include("cmake", program);
    const bool runs_ninja = words_include("ninja", program);
    s->cmake = disk_find_tool(s, runs_cmake ? s->command.program : "cmake");
    s->ninja = disk_find_tool(s, runs_ninja ? s->command.program : "ninja");
    if (s->ninja.found == FACT_NO && !s->windows) {
        s->ninja = disk_find_program(s, "ninja-build");
    }
    /* CMake takes this too, but its version is not ninja's. */
    if (s->ninja.found == FACT_NO && disk_find_program(s, "samu").path) {
        s->ninja.found = FACT_UNKNOWN;
    }

    if (!s->cache.path && (!s->argv || runs_cmake || s->project.has_cmake)) {
        gather_version(s, p, &s->cmake, s->cwd);
    }

    /* The one on PATH matters only until the build has shown its own. */
    const tool_facts *used = s->used.tools;
    if (used[USED_NINJA].path) {
        s->ninja = used[USED_NINJA];
    } else if (!used[USED_MAKE].path && (!s->argv || s->has_manifest || s->project.is_pytorch)) {
        gather_version(s, p, &s->ninja, s->cwd);
    }
}

/* A folder that does not exist yet will be on the disk of the nearest one that exists. */
static void measure(snapshot *s, folder_facts *folder)
{
    const char *dir = folder->dir;
    folder->exists = dir ? disk_has(s, dir, "") : FACT_UNKNOWN;
    while (dir && disk_has(s, dir, "") == FACT_NO) {
        const slice parent = next_folder_up(slice_of(dir));
        dir = parent.size ? arena_copy(&s->memory, parent) : NULL;
    }

    const uint64_t space = disk_has(s, dir, "") == FACT_YES ? os_free_space(dir) : UINT64_MAX;
    folder->free_bytes = space > INT64_MAX ? -1 : (int64_t)space;
}

static void gather_folders(snapshot *s)
{
    /* A build will make its folder, but `doctor` has only guessed the name. */
    if (!s->build_folder.dir || (!s->argv && !disk_is_here(s->build_folder.dir, "."))) {
        s->build_folder.dir = s->cwd;
    }
    measure(s, &s->build_folder);

    s->temp_folder.dir = snapshot_variable(s, s->windows ? "TMP" : "TMPDIR");
    if (!s->temp_folder.dir) {
        s->temp_folder.dir = s->windows ? snapshot_variable(s, "TEMP") : "/tmp";
    }
    measure(s, &s->temp_folder);
}

profile_id examine_snapshot(snapshot *s, prober *p, toolchain_report *report)
{
    build_programs own = {.may_read_large = true};
    s->programs = s->programs ? s->programs : &own;
    s->windows = s->env->ignores_case;
    s->is_saved = s->cut != NULL;
    gather_machine(s, p);
    gather_command(s);
    gather_project(s);
    gather_cache(s);
    gather_tree(s);
    gather_asked(s);
    find_python(s);
    s->profile = choose_profile(s);
    if (s->windows) {
        gather_windows(s, p);
    }

    /* Python comes first, since there is little time after a quick failure and its packages matter most. */
    gather_python(s, p);
    gather_compilers(s, p);
    gather_meant(s);
    gather_needed(s);
    gather_used(s, p);
    gather_tools(s, p);
    gather_oneapi(s, p);
    gather_missing(s, p);
    if (s->profile != PROFILE_NATIVE) {
        gather_triton(s, p);
        gather_level_zero(s, p);
    }
    gather_lost(s);
    gather_folders(s);
    s->temp_error = s->env == s->launched ? p->scratch_error : NULL;

    judge_all(s, report);
    s->programs->had_missing = s->used.missing.count > 0;
    snapshot_free(s);
    build_programs_free(&own);
    s->programs = NULL;
    return s->profile;
}
