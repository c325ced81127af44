/* The Python that the build will use: where it is, what it is built for, and what it has. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/tools/tool.h"

#include <string.h>

static void list_packages(snapshot *s, const char *dir)
{
    s->python.has_packages = FACT_YES;
    for (const char *const *path = disk_list(s, dir, "*.dist-info"); *path; path++) {
        slice version = path_base(slice_of(*path));
        version.size -= strlen(".dist-info");
        char *name = slice_copy(slice_split(&version, '-'));
        for (char *c = strchr(name, '_'); c; c = strchr(c, '_')) {
            *c = '-';
        }

        if (words_include("numpy cmake ninja setuptools wheel scikit-build-core mkl optree",
                          slice_of(name)) ||
            text_mentions(name, "torch|triton|intel|onemkl|oneccl|onnx")) {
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

    for (slice lines = probe_answer(answer); lines.size;) {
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
            /* A Python that was moved has its headers in the first, and a system's may have them in the
             * second. */
            python->include_dir = value;
            python->has_headers = disk_has(s, value, "Python.h");
        } else if (slice_is(key, "packages")) {
            list_packages(s, value);
        }
    }

    if (s->windows && python->platform) {
        slice platform = slice_of(python->platform);
        slice_take(&platform, "win-");
        python->arch = machine_named(platform);
    }
}

/* python.org's installer names a folder for what it holds: Python311, Python311-32, Python311-arm64. */
static void guess_python(snapshot *s)
{
    for (const char *const *dir = snapshot_folders(s, "PATH", &s->memory); *dir; dir++) {
        slice name = path_base(slice_of(*dir));
        if (text_mentions(*dir, "conda|venv|\\envs\\")) {
            return;
        }
        if (slice_starts(slice_split(&name, '-'), "Python3")) {
            s->python.tool.path = join_path(&s->memory, *dir, "python.exe");
            s->python.arch = slice_is(name, "32") ? MACHINE_X86 : machine_named(name);
            return;
        }
    }
}

static bool is_py_launcher(const char *path)
{
    return words_include("py", path_program(slice_of(path)));
}

/* pip and pytest belong to the Python beside them, which need not be the first on PATH. */
static tool_facts python_of_command(snapshot *s)
{
    const tool_facts program = disk_find_tool(s, s->command.program);
    if (tool_is(slice_of(s->command.program), TOOL_PYTHON) && !is_py_launcher(s->command.program)) {
        return program;
    }
    if (!program.path) {
        return (tool_facts){.found = FACT_NO};
    }

    const char *dir = parent_path(&s->memory, program.path);
    const tool_facts first = disk_find_tool(s, join_path(&s->memory, dir, s->windows ? "python" : "python3"));
    const char *second = join_path(&s->memory, dir, s->windows ? "../python" : "python");
    return first.path ? first : disk_find_tool(s, second);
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
    if (!python->tool.path) {
        python->tool = disk_find_tool(s, "python");
    }
    if (!python->tool.path) {
        python->tool = disk_find_tool(s, s->windows ? "py" : "python3");
    }
    s->env = env;

    if (s->is_saved && s->windows) {
        guess_python(s);
    }
}

bool python_has_other_triton(snapshot *s)
{
    if (s->python.tool.found != FACT_YES) {
        return false;
    }

    const char *dir = parent_path(&s->memory, s->python.tool.path);
    const char *prefix = parent_path(&s->memory, dir);
    const char *const on_windows[] = {join_path(&s->memory, dir, "Lib"), join_path(&s->memory, prefix, "Lib"),
                                      NULL};
    bool has_triton = false;
    bool has_intels = false;
    for (const char *const *lib = s->windows ? on_windows : disk_list(s, prefix, "lib/python*"); *lib;
         lib++) {
        has_triton |= disk_has(s, *lib, "site-packages/triton/backends") == FACT_YES;
        has_intels |= disk_has(s, *lib, "site-packages/triton/backends/intel") == FACT_YES;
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
    python->arch = is_py_launcher(python->tool.path) ? MACHINE_UNKNOWN : own;
    /* A version manager's script can take longer than all the other checks together. */
    python->is_skipped = !own && !s->argv && p->allowed != MAY_COMPILE;
    /* The python.exe in WindowsApps would open the Microsoft Store. */
    if ((snapshot_needs_python(s) || !s->argv) && !python->is_skipped &&
        !text_mentions(python->tool.path, "\\Microsoft\\WindowsApps\\")) {
        ask_python(s, p);
    }
}
