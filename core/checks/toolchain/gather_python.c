/* The Python that the build will use: where it is, what it is built for, and what it has. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

#include <string.h>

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
        "print('include', sysconfig.get_path('include')); "
        "print('include', sysconfig.get_config_var('INCLUDEPY')); "
        "[print('packages', p) for p in sys.path if p.endswith('-packages')]";
    python_facts *python = &s->python;
    const char *const argv[] = {python->tool.path, "-B", "-X", "utf8", "-c", script, NULL};
    const probe_result answer = probe_run(p, s->launched, (probe_request){.argv = argv, .dir = s->cwd});
    /* Python 2 runs, but refuses the option. */
    python->tool.asked = text_mentions(answer.output, "-X is reserved") ? (probe_result){0} : answer;
    python->tool.asked.command = python->tool.path;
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
        } else if (slice_is(key, "include") && path_is_absolute(line) && python->has_headers != FACT_YES) {
            /* A Python that was moved has its headers in the first, and a system's may in the second. */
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

/* pip and pytest belong to the Python beside them, which need not be the first on PATH. */
static tool_facts python_of_command(snapshot *s)
{
    const tool_facts program = disk_find_tool(s, s->command.program);
    if (slice_starts(path_program(slice_of(s->command.program)), "python")) {
        return program;
    }
    const char *dir = arena_copy(&s->memory, folder_above(slice_of(program.path)));
    tool_facts tool = {.found = FACT_NO};
    for (slice names = slice_of(s->windows ? "python ../python" : "python3 python");
         program.path && names.size && !tool.path;) {
        tool = disk_find_tool(s, snapshot_join(&s->memory, dir, arena_copy(&s->memory, slice_word(&names))));
    }
    return tool;
}

void find_python(snapshot *s)
{
    python_facts *python = &s->python;
    const variables *env = s->env;
    if (s->command.kind == COMMAND_PYTHON) {
        /* The build's Python is the shell's, whatever it then hands to CMake. */
        s->env = s->launched;
        python->tool = python_of_command(s);
    }
    for (slice names = slice_of(s->windows ? "python py" : "python python3");
         names.size && !python->tool.path;) {
        python->tool = disk_find_tool(s, arena_copy(&s->memory, slice_word(&names)));
    }
    s->env = env;
    if (s->cut && s->windows) {
        guess_python(s);
    }
}

bool python_has_other_triton(snapshot *s)
{
    if (s->python.tool.found != FACT_YES) {
        return false;
    }
    const char *dir = arena_copy(&s->memory, folder_above(slice_of(s->python.tool.path)));
    const char *prefix = arena_copy(&s->memory, folder_above(slice_of(dir)));
    const char *const on_windows[] = {snapshot_join(&s->memory, dir, "Lib"),
                                      snapshot_join(&s->memory, prefix, "Lib"), NULL};
    bool has_triton = false;
    bool has_intels = false;
    for (const char *const *library = s->windows ? on_windows
                                                 : disk_list(s, snapshot_join(&s->memory, prefix, "lib"));
         *library; library++) {
        if (s->windows || slice_starts(path_base(slice_of(*library)), "python")) {
            has_triton |= disk_has(s, *library, "site-packages/triton/backends") == FACT_YES;
            has_intels |= disk_has(s, *library, "site-packages/triton/backends/intel") == FACT_YES;
        }
    }
    return has_triton && !has_intels;
}

void gather_python(snapshot *s, prober *p)
{
    python_facts *python = &s->python;
    if (python->tool.found != FACT_YES) {
        return;
    }
    const machine own = disk_machine(python->tool.path);
    /* The launcher's own machine type says nothing. */
    python->arch = words_include("py", path_program(slice_of(python->tool.path))) ? MACHINE_UNKNOWN : own;
    /* A version manager's script can take longer than all the other checks together. */
    python->is_unasked = !own && !s->argv && !p->may_compile;
    /* The Store's stand-in would open the Store. */
    if ((snapshot_needs_python(s) || !s->argv) && !python->is_unasked &&
        !text_mentions(python->tool.path, "\\Microsoft\\WindowsApps\\")) {
        ask_python(s, p);
    }
}
