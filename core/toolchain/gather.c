/* The machine, Python, the build tools and the folders; and the order of all the gathering. */
#include "core/toolchain/gather.h"

#include "core/platform/platform.h"
#include "core/util/path.h"

#include <string.h>

void gather_version(snapshot *s, prober *p, tool_facts *tool)
{
    const char *const argv[] = {tool->path, "--version", NULL};
    if (tool->found == FACT_YES) {
        const probe_result answer = probe_run(p, s->env, (probe_request){.argv = argv});
        const slice version = version_in(slice_of(answer.outcome == PROBE_PASSED ? answer.output : NULL));
        tool->version = version.size ? arena_copy(&s->memory, version) : NULL;
    }
}

static bool take_machine(snapshot *s, const char *variable)
{
    slice value = slice_of(snapshot_variable(s, variable));
    const slice word = slice_word(&value);
    s->machine = slice_is(word, "ARMv8") ? MACHINE_ARM64 : machine_of_triple(word);
    s->machine_detail =
        s->machine ? kept_text(&s->memory, "%s=%s", variable, snapshot_variable(s, variable)) : NULL;
    return s->machine != MACHINE_UNKNOWN;
}

static void gather_machine(snapshot *s, prober *p)
{
    /* A 32-bit shell is told that it is on x86, and has the truth in the first of these. */
    slice names = slice_of(s->windows ? "PROCESSOR_ARCHITEW6432 PROCESSOR_ARCHITECTURE PROCESSOR_IDENTIFIER"
                           : s->cut   ? "HOSTTYPE MACHTYPE"
                                      : "");
    while (names.size && !take_machine(s, arena_copy(&s->memory, slice_word(&names)))) {
    }
    if (s->windows && s->machine <= MACHINE_X86 && variables_get(s->env, "ProgramFiles(x86)")) {
        s->machine = MACHINE_X64;
        s->machine_detail = "64-bit Windows";
    }
    s->memory_bytes = s->processors = -1;
    if (s->cut) {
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
    if (p->may_ask && !p->processor) {
        buf model = {0};
        os_add_processor_model(&model);
        p->processor = kept_buf(&p->memory, &model);
    }
    variables_set(&s->about, slice_of("CPU"), slice_of(p->processor));
}

static void list_packages(snapshot *s, const char *dir)
{
    s->python.has_packages = FACT_YES;
    for (const char *const *path = disk_list(s, dir); *path; path++) {
        slice version = path_base(slice_of(*path));
        if (!slice_ends(version, ".dist-info")) {
            continue;
        }
        version.size -= strlen(".dist-info");
        char *name = slice_copy(slice_split(&version, '-'));
        for (char *c = strchr(name, '_'); c; c = strchr(c, '_')) {
            *c = '-';
        }
        if (words_include("numpy cmake ninja setuptools wheel scikit-build-core mkl optree",
                          slice_of(name)) ||
            text_mentions(name, "torch") || text_mentions(name, "triton") || text_mentions(name, "intel") ||
            text_mentions(name, "onemkl") || text_mentions(name, "oneccl") || text_mentions(name, "onnx")) {
            variables_set(&s->python.packages, slice_of(name), version);
        }
        free(name);
    }
}

/* It runs in the project's folder, where pyenv chooses a version, but imports nothing from there. */
static void ask_python(snapshot *s, prober *p)
{
    static const char *const script =
        "import sys; sys.path[:] = [p for p in sys.path if p]; import sysconfig; "
        "print('version', sys.version.split()[0]); print('platform', sysconfig.get_platform()); "
        "print('bits', 64 if sys.maxsize > 2**32 else 32); "
        "print('include', sysconfig.get_config_var('INCLUDEPY')); "
        "[print('packages', p) for p in sys.path if p.endswith('-packages')]";
    python_facts *python = &s->python;
    const char *const argv[] = {python->tool.path, "-X", "utf8", "-c", script, NULL};
    const probe_result answer = probe_run(p, s->launched, (probe_request){.argv = argv, .dir = s->cwd});
    for (slice lines = slice_of(answer.outcome == PROBE_PASSED ? answer.output : NULL); lines.size;) {
        slice line = slice_trim(slice_split(&lines, '\n'));
        const slice key = slice_split(&line, ' ');
        const char *value = arena_copy(&s->memory, line);
        if (slice_is(key, "version")) {
            python->tool.version = value;
        } else if (slice_is(key, "platform")) {
            python->platform = value;
        } else if (slice_is(key, "bits") && !python->arch && !s->windows) {
            python->arch = slice_is(line, "32") && s->machine == MACHINE_X64 ? MACHINE_X86 : s->machine;
        } else if (slice_is(key, "include") && path_is_absolute(line)) {
            python->include_dir = value;
            python->has_headers = disk_has(s, value, "Python.h");
        } else if (slice_is(key, "packages")) {
            list_packages(s, value);
        }
    }
    if (s->windows && python->platform) {
        python->arch =
            machine_named(slice_from(slice_of(python->platform), strchr(python->platform, '-') ? 4 : 0));
    }
}

/* python.org's installer names a folder for what it holds: Python311, Python311-32, Python311-arm64. */
static void guess_python(snapshot *s)
{
    for (const char *const *dir = snapshot_folders(s, "PATH", &s->memory); *dir; dir++) {
        slice name = path_base(slice_of(*dir));
        if (text_mentions(*dir, "conda") || text_mentions(*dir, "venv") || text_mentions(*dir, "\\envs\\")) {
            return;
        }
        if (slice_starts(slice_split(&name, '-'), "Python3")) {
            s->python.tool.path = snapshot_join(&s->memory, *dir, "python.exe");
            s->python.arch = slice_is(name, "32") ? MACHINE_X86 : machine_named(name);
            return;
        }
    }
}

static void gather_python(snapshot *s, prober *p)
{
    python_facts *python = &s->python;
    const bool is_named = slice_starts(path_program(slice_of(s->command.program)), "python");
    /* The build's Python is the shell's, whatever it then hands to CMake. */
    const variables *env = s->env;
    s->env = s->command.kind == COMMAND_PYTHON ? s->launched : env;
    python->tool = disk_find_program(s, is_named ? s->command.program : "python");
    if (python->tool.found == FACT_NO && !is_named) {
        python->tool = disk_find_program(s, s->windows ? "py" : "python3");
    }
    s->env = env;
    if (s->cut && s->windows) {
        guess_python(s);
    }
    if (python->tool.found != FACT_YES) {
        return;
    }
    /* The launcher's own machine type says nothing, and the Store's stand-in would open the Store. */
    if (!words_include("py", path_program(slice_of(python->tool.path)))) {
        python->arch = disk_machine(python->tool.path);
    }
    if ((snapshot_needs_python(s) || !s->argv) &&
        !text_mentions(python->tool.path, "\\Microsoft\\WindowsApps\\")) {
        ask_python(s, p);
    }
}

static void gather_tools(snapshot *s, prober *p)
{
    const slice program = path_program(slice_of(s->command.program));
    const bool runs_cmake = words_include("cmake", program);
    const bool runs_ninja = words_include("ninja", program);
    s->cmake = disk_find_program(s, runs_cmake ? s->command.program : "cmake");
    s->ninja = disk_find_program(s, runs_ninja ? s->command.program : "ninja");
    if (s->ninja.found == FACT_NO && !s->windows) {
        s->ninja = disk_find_program(s, "ninja-build");
    }
    if (!s->argv || (!s->cache.path && (runs_cmake || s->project.has_cmake))) {
        gather_version(s, p, &s->cmake);
    }
    if (!s->argv || s->has_manifest || s->project.is_pytorch) {
        gather_version(s, p, &s->ninja);
    }
}

/* A folder that is yet to be made will be on the disk of the nearest one that exists. */
static void measure(snapshot *s, folder_facts *folder)
{
    const char *dir = folder->dir;
    folder->exists = dir ? disk_has(s, dir, "") : FACT_UNKNOWN;
    while (dir && disk_has(s, dir, "") == FACT_NO) {
        const slice parent = folder_above(slice_of(dir));
        dir = parent.size && parent.size < strlen(dir) ? arena_copy(&s->memory, parent) : NULL;
    }
    const uint64_t space = disk_has(s, dir, "") == FACT_YES ? os_free_space(dir) : UINT64_MAX;
    folder->free_bytes = space > INT64_MAX ? -1 : (int64_t)space;
}

static void gather_folders(snapshot *s)
{
    const char *temp = snapshot_variable(s, s->windows ? "TMP" : "TMPDIR");
    s->temp_folder.dir = temp ? temp : s->windows ? snapshot_variable(s, "TEMP") : "/tmp";
    s->build_folder.dir = disk_is_here(s->build_folder.dir, ".") || s->argv ? s->build_folder.dir : NULL;
    s->build_folder.dir = s->build_folder.dir ? s->build_folder.dir : s->cwd;
    measure(s, &s->build_folder);
    measure(s, &s->temp_folder);
}

void gather_all(snapshot *s, prober *p)
{
    s->windows = s->env->ignores_case;
    gather_machine(s, p);
    gather_command(s);
    gather_project(s);
    gather_cache(s);
    gather_profile(s);
    if (s->windows) {
        gather_windows(s, p);
    }
    gather_compilers(s, p);
    gather_python(s, p);
    gather_tools(s, p);
    gather_oneapi(s, p);
    if (s->profile != PROFILE_NATIVE) {
        gather_level_zero(s, p);
    }
    gather_folders(s);
    s->temp_error = s->env == s->launched ? p->scratch_error : NULL;
}
