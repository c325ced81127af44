/* Finds the start of Python in a build's command, or among the processes of a script. */
#include "core/checks/python/python.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/platform/process_details.h"
#include "core/tools/command_line.h"
#include "core/tools/shell_line.h"
#include "core/tools/tool.h"

static bool starts_python(const char *word)
{
    const slice program = slice_of(word);
    return tool_has(program, TRAIT_RUNS_PYTHON) || tool_is(program, TOOL_UV) || slice_ends(program, ".py");
}

static void take_variable(python_command *command, slice entry)
{
    const slice name = slice_split(&entry, '=');
    if (words_include("PATH HOME APPDATA LD_LIBRARY_PATH VIRTUAL_ENV CONDA_PREFIX PYENV_VERSION PYTHONPATH "
                      "PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE UV_PYTHON UV_PROJECT_ENVIRONMENT",
                      name)) {
        variables_set(&command->env, name, entry);
    }
}

static bool is_setting(const char *word)
{
    slice rest = slice_of(word);
    const slice name = slice_split(&rest, '=');
    /* Only the shell knows what it expands to. */
    const bool is_unknown = text_mentions(word, "PATH=|HOME=|ENV=") && text_has_any(rest, "$|%|`|~");
    return name.size < strlen(word) && !slice_has(name, "/") && !is_unknown;
}

/* False if it is something else, which may have changed anything. */
static bool read_words(python_command *command, const char *const *word)
{
    arena *memory = &command->env.memory;
    for (; *word && !command->argv; word++) {
        const slice program = path_program(slice_of(*word));
        const char *const *const *inner = shell_inline_commands(memory, word);
        if (inner) {
            while (*inner && !command->argv && read_words(command, *inner)) {
                inner++;
            }
            return false;
        }

        if (is_setting(*word)) {
            take_variable(command, slice_of(*word));
        } else if (starts_python(*word) && !text_has_any(slice_of(*word), "$|%|`|=")) {
            command->argv = word;
        } else if (slice_is(program, "cd") && word[1]) {
            word++;
            command->dir = join_path(memory, command->dir, *word);
        } else if (!words_include("env nice nohup time exec export", program)) {
            return false;
        }
    }
    return true;
}

void python_command_read(python_command *command, const char *const *argv, const char *dir)
{
    command->env.ignores_case = os_is_windows();
    command->dir = arena_strdup(&command->env.memory, dir);
    if (argv) {
        read_words(command, argv);
    }
}

/* The word after -m, or else the script or the program. */
static const char *const *main_word(const python_command *command)
{
    const char *const *word = command->argv;
    if (tool_is(slice_of(*word), TOOL_PYTHON)) {
        do {
            word += word[1] && words_include("-X -W", slice_of(*word)) ? 2 : 1;
        } while (*word && (*word)[0] == '-' && strcmp(*word, "-c") != 0);
    }
    return *word ? word : command->argv;
}

bool python_command_packages(const python_command *command)
{
    const slice name = path_program(slice_of(command && command->argv ? *main_word(command) : NULL));
    return tool_has(name, TRAIT_BUILDS_PACKAGES) || words_include("setup.py build pyproject-build uv", name);
}

const char *python_command_option(const python_command *command, const char *names)
{
    for (const char *const *word = command ? command->argv : NULL; word && *word; word++) {
        slice value = slice_of(*word);
        if (words_include(names, slice_split(&value, '='))) {
            return value.size ? value.data : word[1];
        }
    }
    return NULL;
}

const char *python_command_project(const python_command *command, arena *memory)
{
    if (!python_command_packages(command)) {
        return command->dir;
    }

    const char *const *first = main_word(command);
    if (slice_is(path_base(slice_of(*first)), "setup.py")) {
        return parent_path(memory, join_path(memory, command->dir, *first));
    }

    const bool is_pip = tool_is(slice_of(first[0]), TOOL_PIP) || slice_is(slice_of(first[1]), "pip");
    const char *found = is_pip ? NULL : command->dir;
    for (const char *const *word = first + 1; *word; word++) {
        slice path = slice_of(*word);
        slice_take(&path, "--editable=");
        slice_take(&path, "-e");
        path = slice_split(&path, '[');
        const char *dir = join_path(memory, command->dir, arena_copy(memory, path));
        const bool is_value =
            words_include("-f --find-links -w --wheel-dir -o --outdir --out-dir -t --target "
                          "-d --dest --prefix --root",
                          slice_of(word[-1]));
        /* To pip, a plain name is a package's. */
        const bool is_path = is_pip ? text_has_any(path, ".|/|\\") : path.size > 0;
        if (is_path && !is_value && (disk_is_here(dir, "pyproject.toml") || disk_is_here(dir, "setup.py"))) {
            found = dir;
        }
    }
    return found;
}

void python_command_free(python_command *command)
{
    variables_free(&command->env);
    *command = (python_command){0};
}

/* False if the process has ended meanwhile. */
static bool read_process(python_command *command, os_pid pid)
{
    arena *memory = &command->env.memory;
    buf text = {0};
    os_process_arguments(pid, &text);
    const char *const *argv = command_of_arguments(memory, buf_slice(&text));

    buf_clear(&text);
    os_process_dir(pid, &text);
    command->dir = arena_take_buf(memory, &text);
    command->argv = argv;
    command->pid = pid;
    command->env.ignores_case = os_is_windows();

    os_process_environment(pid, &text);
    for (slice rest = buf_slice(&text); rest.size;) {
        take_variable(command, slice_split(&rest, '\0'));
    }
    buf_free(&text);
    return argv[0] && starts_python(argv[0]) && command->dir && variables_get(&command->env, "PATH");
}

/* The latest that builds a package is best, but not those that it starts: they may be in an environment of
 * pip's. Any other counts only if a script runs it: a build tool or a probe may use any Python. */
void python_command_watch(python_command *command, const run *r, bool is_script)
{
    arena memory = {0};
    bool is_settled = python_command_packages(command) && !command->pid;
    for (size_t i = 0; i < r->processes.count && !is_settled; i++) {
        const run_process *process = &r->processes.items[i];
        const python_command shown = {.argv = command_split(&memory, slice_of(process->command))};
        if (!starts_python(shown.argv[0]) || tool_command_of(shown.argv).tool->id == TOOL_MESON) {
            continue;
        }

        is_settled = python_command_packages(&shown);
        const bool is_first = is_script && !command->argv && !r->model.jobs.count &&
                              r->model.phase == PHASE_NONE && strcmp(*main_word(&shown), "-c") != 0;
        if (process->pid != command->pid && (is_settled || is_first)) {
            python_command seen = {0};
            if (read_process(&seen, process->pid)) {
                python_command_free(command);
                *command = seen;
            } else {
                python_command_free(&seen);
            }
        }
    }
    arena_free(&memory);
}
