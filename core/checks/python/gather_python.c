/* The Python that the build will use: where it is, what it is built for, and what it has. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/checks/python/python.h"
#include "core/formats/build_folder.h"
#include "core/text/pattern.h"
#include "core/tools/cmake_cache.h"
#include "core/tools/tool.h"

#include <string.h>

static bool is_py_launcher(const char *path)
{
    return words_include("py", path_program(slice_of(path)));
}

static bool is_relevant(const void *required, const char *name)
{
    return variables_get(required, name) || package_concerns_torch(name, false) ||
           words_include("cmake ninja setuptools wheel", slice_of(name));
}

/* Each package has a file NAME-VERSION-BUILD.json. */
static void list_conda_packages(snapshot *s, const char *prefix, const variables *required)
{
    for (const char *const *path = disk_list(s, prefix, "conda-meta/*.json"); *path; path++) {
        const slice file = path_base(slice_of(*path));
        const size_t build = slice_find_last(file, '-');
        const size_t version = slice_find_last(slice_head(file, build), '-');
        const char *name = arena_copy(&s->memory, slice_head(file, version));
        if (version < build && (package_concerns_torch(name, true) || variables_get(required, name))) {
            char *value = slice_copy(slice_from(slice_head(file, file.size - strlen(".json")), version + 1));
            value[build - version - 1] = ' ';
            variables_set(&s->python.details, slice_of(arena_printf(&s->memory, "conda:%s", name)),
                          slice_of(value));
            free(value);
        }
    }
}

/* torch/version.py has lines such as "cuda: Optional[str] = '12.4'". */
static void read_torch_build(snapshot *s, const char *const *folders)
{
    slice text = slice_of("");
    for (; *folders && !text.size; folders++) {
        text = disk_read(s, *folders, "torch/version.py");
    }
    while (text.size) {
        slice value = slice_split(&text, '\n');
        slice name = slice_split(&value, '=');
        name = slice_trim(slice_split(&name, ':'));
        value = text_without(" '\"", value, " '\"\r");
        if (words_include("debug cuda hip xpu", name) && !slice_is(value, "None")) {
            variables_set(&s->python.details,
                          slice_of(arena_printf(&s->memory, "torch:%.*s", (int)name.size, name.data)), value);
        }
    }
}

static void list_packages(snapshot *s, const char *const *folders, const char *prefix)
{
    const python_command *command = s->python_command;
    variables required = {0};
    packages_required(python_command_packages(command) ? python_command_project(command, &s->memory)
                                                       : s->project.dir,
                      &required);
    s->python.has_packages = FACT_YES;
    packages_installed(folders, is_relevant, &required, &s->python.packages);
    list_conda_packages(s, prefix, &required);
    if (variables_get(&s->python.packages, "torch")) {
        read_torch_build(s, folders);
    }
    variables_free(&required);
}

/* The shell's variables, and over them those that the build set for Python. */
static variables environment_of_python(const snapshot *s)
{
    const variables *const layers[] = {s->launched, s->python_command ? &s->python_command->env : NULL};
    variables env = {.ignores_case = s->windows};
    for (size_t layer = 0; layer < COUNT_OF(layers) && layers[layer]; layer++) {
        for (size_t i = 0; i < layers[layer]->list.count; i++) {
            const named_value one = layers[layer]->list.items[i];
            variables_set(&env, slice_of(one.name), slice_of(one.value));
        }
    }
    return env;
}

static const char *folder_of_python(const snapshot *s)
{
    return s->python_command ? s->python_command->dir : s->cwd;
}

/* It runs in the project's folder, where pyenv chooses a version, but imports nothing from there. */
static probe_result run_python(snapshot *s, prober *p)
{
    static const char *const script =
        "import sys; sys.path[:] = [p for p in sys.path if p]; import sysconfig; "
        "print('version', sys.version.split()[0]); print('platform', sysconfig.get_platform()); "
        "print('bits', 64 if sys.maxsize > 2**32 else 32); "
        "print('include', sysconfig.get_path('include')); "
        "print('include', sysconfig.get_config_var('INCLUDEPY')); print('prefix', sys.prefix); "
        "[print('packages', p) for p in sys.path]";
    enum { MOST_OPTIONS = 4 };
    const char *argv[MOST_OPTIONS + 7] = {s->python.tool.path};
    size_t count = 1;
    /* These choose among the Pythons that py knows, or leave out some folders of packages. */
    const char *const *given = s->python_command ? s->python_command->argv : NULL;
    for (size_t i = 1; given && given[i] && given[i][0] == '-' && i <= MOST_OPTIONS; i++) {
        const slice option = slice_of(given[i]);
        const bool chooses = is_py_launcher(argv[0]) && text_starts_with_any(option, "-3|-V:");
        if (tool_is(slice_of(given[0]), TOOL_PYTHON) &&
            (chooses || slice_is(option, "-s") || slice_is(option, "-E") || slice_is(option, "-I"))) {
            argv[count++] = given[i];
        }
    }
    const char *const rest[] = {"-B", "-X", "utf8", "-c", script};
    memcpy((void *)(argv + count), (const void *)rest, sizeof rest);

    variables env = environment_of_python(s);
    const probe_result answer = probe_run(p, &env, (probe_request){.argv = argv, .dir = folder_of_python(s)});
    variables_free(&env);
    return answer;
}

static void ask_python(snapshot *s, prober *p)
{
    python_facts *python = &s->python;
    const probe_result answer = run_python(s, p);
    /* Python 2 runs, but refuses the option. */
    python->tool.asked = text_mentions(answer.output, "-X is reserved") ? (probe_result){0} : answer;
    python->tool.asked.command = python->tool.path;

    VEC(const char *) folders = {0};
    const char *prefix = NULL;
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
        } else if (slice_is(key, "prefix")) {
            prefix = value;
        } else if (slice_is(key, "packages")) {
            VEC_PUSH(&folders, value);
        }
    }
    if (folders.count) {
        VEC_PUSH(&folders, NULL);
        list_packages(s, folders.items, prefix);
    }
    VEC_FREE(&folders);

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

/* The Python that a script's first lines name. On Windows, pip.exe has such a line near its end. */
static const char *interpreter_of(snapshot *s, const char *program)
{
    enum { PART_BYTES = 4096 };
    os_file_info info = {0};
    buf text = {0};
    os_stat(program, &info);
    const bool is_launcher = slice_ends_folded(slice_of(program), slice_of(".exe")) && info.size > PART_BYTES;
    os_read_part(program, is_launcher ? info.size - PART_BYTES : 0, PART_BYTES, &text);

    lazy_pattern line = {.source = "(?:#!(?: *+/usr/bin/env)?|^'''exec') *+[\"']?"
                                   "(?<path>[^\\r\\n\"'\\0]*?\\b(?:python|pypy)[\\w.]*+)(?:[\"'\\r\\n]| -)"};
    const bool is_script = is_launcher || slice_starts(buf_slice(&text), "#!");
    const slice path = lazy_group(&line, is_script ? buf_slice(&text) : slice_of(""), "path");
    const char *found = path.size ? arena_copy(&s->memory, path) : NULL;
    pattern_free(line.compiled);
    buf_free(&text);
    return found;
}

/* `place` is an environment, or a folder of one that holds programs. */
static tool_facts python_in(snapshot *s, const char *place)
{
    tool_facts python = {.found = FACT_NO};
    slice names = slice_of(s->windows ? "python Scripts/python ../python" : "python3 python bin/python3");
    while (names.size && !python.path) {
        python = disk_find_tool(s, join_path(&s->memory, place, arena_copy(&s->memory, slice_word(&names))));
    }
    return python;
}

/* pip and pytest belong to a Python of their own, which need not be the first on PATH. */
static tool_facts python_of_command(snapshot *s, const char *const *argv)
{
    const char *chosen = python_command_option(s->python_command, "--python");
    if (chosen && (tool_is(slice_of(argv[0]), TOOL_PIP) || text_mentions(argv[1] ? argv[2] : NULL, "pip"))) {
        const tool_facts named = disk_find_tool(s, chosen);
        return named.path ? named : python_in(s, chosen);
    }

    const tool_facts program = disk_find_tool(s, argv[0]);
    if (!program.path || tool_is(slice_of(argv[0]), TOOL_PYTHON)) {
        return program;
    }
    const char *interpreter = interpreter_of(s, program.path);
    const tool_facts named = interpreter ? disk_find_tool(s, interpreter) : (tool_facts){0};
    return named.path ? named : python_in(s, parent_path(&s->memory, program.path));
}

static bool runs_uv(const snapshot *s)
{
    return s->python_command && tool_is(slice_of(s->python_command->argv[0]), TOOL_UV);
}

/* uv has many rules for its choice, so it is asked. That downloads nothing. */
static tool_facts python_of_uv(snapshot *s, prober *p)
{
    const python_command *command = s->python_command;
    variables env = environment_of_python(s);
    const tool_facts uv = disk_find_tool(s, command->argv[0]);
    const char *argv[8] = {uv.path, "python", "find", "--no-cache", "--offline"};
    size_t count = 5;
    for (const char *const *word = command->argv; *word && count == 5; word++) {
        if (strcmp(*word, "--system") == 0) {
            argv[count++] = *word;
        }
    }
    const char *request = python_command_option(command, "-p --python");
    argv[count] = request && request[0] != '-' ? request : NULL;

    const bool is_pip = slice_is(slice_of(command->argv[1]), "pip");
    const char *dir = is_pip || argv[count] ? command->dir : python_command_project(command, &s->memory);
    slice lines =
        probe_answer(uv.path ? probe_run(p, &env, (probe_request){argv, .dir = dir}) : (probe_result){0});
    variables_free(&env);

    /* It may print warnings too. */
    tool_facts python = {0};
    while (lines.size && !python.path) {
        const slice line = slice_trim(slice_split(&lines, '\n'));
        if (tool_is(line, TOOL_PYTHON) && !slice_has(line, ": ")) {
            python = disk_find_program(s, join_path(&s->memory, dir, arena_copy(&s->memory, line)));
        }
    }
    return python;
}

/* The build's own steps run the Python that it was configured with. */
static tool_facts python_of_cache(snapshot *s)
{
    const slice cache =
        disk_read(s, s->argv && s->is_building ? s->build_folder.dir : NULL, CMAKE_CACHE_FILE);
    for (slice names = slice_of("Python_EXECUTABLE PYTHON_EXECUTABLE Python3_EXECUTABLE"); names.size;) {
        const slice path = cmake_cache_value(cache, arena_copy(&s->memory, slice_word(&names)));
        if (tool_is(path, TOOL_PYTHON)) {
            return disk_find_program(s, arena_copy(&s->memory, path));
        }
    }
    return (tool_facts){0};
}

void find_python(snapshot *s)
{
    python_facts *python = &s->python;
    const variables *env = s->env;
    const char *cwd = s->cwd;
    variables own_env = environment_of_python(s);
    /* The build's Python is the command's, whatever it then hands to CMake. */
    if (s->python_command || s->command.kind == COMMAND_PYTHON) {
        s->env = &own_env;
        s->cwd = folder_of_python(s);
        python->tool = python_of_command(s, s->python_command ? s->python_command->argv : s->argv);
    } else if (s->project.is_pytorch) {
        python->tool = python_of_cache(s);
    }
    if (!python->tool.path) {
        python->tool = disk_find_tool(s, "python");
    }
    if (!python->tool.path) {
        python->tool = disk_find_tool(s, s->windows ? "py" : "python3");
    }
    s->env = env;
    s->cwd = cwd;
    variables_free(&own_env);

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

/* Whether the command may have chosen another Python, and ended before that could be seen. */
static bool is_python_unsure(snapshot *s)
{
    bool may_choose = false;
    const bool is_unseen =
        s->argv && s->command.kind == COMMAND_SCRIPT && !s->python_command && s->env == s->launched;
    for (const char *const *word = s->argv; is_unseen && *word && !may_choose; word++) {
        const bool is_script = word - s->argv < 3 && !disk_machine(join_path(&s->memory, s->cwd, *word));
        const char *signs = "activate|venv|conda|mamba|poetry|pixi|pdm|hatch|tox|uv |/python|\\python|PATH=";
        may_choose =
            text_mentions(path_is_absolute(slice_of(*word)) ? path_base(slice_of(*word)).data : *word,
                          signs) ||
            (is_script && text_mentions(disk_read(s, s->cwd, *word).data, signs));
    }
    return may_choose;
}

void gather_python(snapshot *s, prober *p)
{
    python_facts *python = &s->python;
    if (runs_uv(s)) {
        python->tool = python_of_uv(s, p);
    }
    if (python->tool.found != FACT_YES) {
        return;
    }

    const machine own = disk_machine(python->tool.path);
    /* The launcher's own machine type says nothing. */
    python->arch = is_py_launcher(python->tool.path) ? MACHINE_UNKNOWN : own;
    /* A version manager's script can take longer than all the other checks together. */
    python->is_skipped = !own && !s->argv && p->allowed != MAY_COMPILE;
    const bool is_wanted = snapshot_needs_python(s) || s->python_command || s->project.is_pytorch || !s->argv;
    /* The python.exe in WindowsApps would open the Microsoft Store. */
    if (is_wanted && !python->is_skipped && !is_python_unsure(s) &&
        !text_mentions(python->tool.path, "\\Microsoft\\WindowsApps\\")) {
        ask_python(s, p);
    }
}
