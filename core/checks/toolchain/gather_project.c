/* What the command asks for, what the project is, and so which profile applies. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/text/pattern.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

#include <string.h>

/* Whether a shell's inline text only runs programs that neither build nor change the environment. */
static bool is_inert(slice text)
{
    for (size_t start = 0, i = 0; i <= text.size; i++) {
        const bool redirects = i && i < text.size && text.data[i] == '&' && text.data[i - 1] == '>';
        if (i < text.size && (redirects || !strchr(";&|\n(`", text.data[i]))) {
            continue;
        }

        slice command = slice_from(slice_head(text, i), start);
        slice program = slice_word(&command);
        while (words_include("if then else while until do exec ! {", program)) {
            program = slice_word(&command);
        }
        if (program.size && !words_include("true false : echo printf sleep touch cat test [ cd mkdir rm exit "
                                           "done fi } seq yes head tail ls date",
                                           path_program(program))) {
            return false;
        }
        start = i + 1;
    }
    return true;
}

/* The text of `sh -c TEXT`; NULL for any other command. */
static const char *inline_script(const char *const *argv)
{
    return tool_is(slice_of(argv[0]), TOOL_SH) && slice_is(slice_of(argv[1]), "-c") ? argv[2] : NULL;
}

static command_kind kind_of(const char *const *argv)
{
    const slice program = path_program(slice_of(argv[0]));
    const tool_info *tool = tool_find(program);
    const tool_action action = tool_action_of(tool, argv);
    /* "build-clang" may be a script, so a compiler counts only by its plain name. */
    const bool is_compiler = (tool->traits & TRAIT_COMPILER) && words_include(tool->names, program);

    if (action == ACTION_CONFIGURE || action == ACTION_WORKFLOW) {
        return COMMAND_CONFIGURE;
    }
    if (action == ACTION_BUILD || tool->id == TOOL_MESON || is_compiler) {
        return COMMAND_BUILD;
    }
    if (tool->id == TOOL_CMAKE) {
        return COMMAND_INERT;
    }
    if (tool->traits & TRAIT_RUNS_PYTHON) {
        return COMMAND_PYTHON;
    }

    const slice text = inline_script(argv) ? slice_of(argv[2]) : program;
    return is_inert(text) ? COMMAND_INERT : COMMAND_SCRIPT;
}

static void add_setting(command_facts *command, slice assignment)
{
    if (slice_has(assignment, "=")) {
        slice name = slice_split(&assignment, '=');
        variables_set(&command->settings, slice_split(&name, ':'), assignment);
    }
}

static void read_option(command_facts *command, const char *const *word)
{
    static const named_value settings[] = {{"CMAKE_GENERATOR", "-G"},
                                           {"CMAKE_TOOLCHAIN_FILE", "--toolchain"},
                                           {"CMAKE_GENERATOR_PLATFORM", "-A"}};
    static const char *const job_options[] = {"-j", "--jobs", "--parallel"};
    const slice text = slice_of(*word);
    add_setting(command, slice_of(option_value(word, "-D")));
    if (tool_is(slice_of(command->program), TOOL_MAKE) && !slice_starts(text, "-")) {
        add_setting(command, text);
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = option_value(word, settings[i].value);
        if (value && (command->kind == COMMAND_CONFIGURE || strcmp(settings[i].value, "-A") != 0)) {
            variables_set(&command->settings, slice_of(settings[i].name), slice_of(value));
        }
    }

    for (size_t i = 0; i < COUNT_OF(job_options); i++) {
        slice count = slice_of(option_value(word, job_options[i]));
        slice_take_number(&count, &command->jobs);
    }
    if (option_value(word, "--host") || option_value(word, "--cross-file") ||
        option_value(word, "--plat-name") || text_mentions(*word, "p:Platform=")) {
        command->cross = *word;
    }
    command->uses_presets |= slice_starts(text, "--preset");
}

/* The folders above a script say nothing about what it does, except for PyTorch's "inductor". */
static bool is_about(const char *word, const char *subject)
{
    const slice whole = slice_of(word);
    return text_mentions(path_is_absolute(whole) ? path_base(whole).data : word, subject) ||
           (path_passes(whole, subject, NULL) && slice_is(slice_of(subject), "inductor"));
}

static void read_python_words(snapshot *s, const char *const *words)
{
    bool has_python = false;
    bool is_for_other = false;
    bool has_inductor = false;
    bool uses_own_tools = false;
    for (const char *const *word = words; *word; word++) {
        const slice name = path_program(slice_of(*word));
        const bool is_module = word > words && strcmp(word[-1], "-m") == 0;
        s->command.packages |= tool_has(name, TRAIT_BUILDS_PACKAGES) || words_include("setup.py", name) ||
                               (is_module && slice_is(name, "build"));
        s->command.makes_wheel |=
            slice_is(name, is_module ? "build" : "wheel") || slice_is(name, "bdist_wheel");

        uses_own_tools |= words_include("setup.py spin --no-build-isolation --no-isolation -n", name);
        has_inductor |= has_python && (is_about(*word, "inductor") || is_about(*word, "triton"));
        s->command.names_xpu |= is_about(*word, "xpu");
        is_for_other |= is_about(*word, "cuda") || words_include("cpu --device=cpu --devices=cpu", name);
        has_python |= tool_has(name, TRAIT_RUNS_PYTHON);
        const slice script = slice_ends(name, ".py") ? disk_read(s, s->cwd, *word) : slice_of("");
        s->command.sets_up_sdks |=
            text_has_any(script, "setvars|vars.sh|vars.bat|ZE_PATH|LEVEL_ZERO|ONEAPI_ROOT|CMPLR_ROOT");
    }

    s->command.isolates = s->command.packages && !uses_own_tools;
    /* Installing Triton compiles no kernel, and Inductor needs Level Zero only for an Intel GPU. */
    s->command.runs_inductor =
        has_inductor && !s->command.packages && (s->command.names_xpu || !is_for_other);
}

void gather_command(snapshot *s)
{
    command_facts *command = &s->command;
    if (!s->argv || !s->argv[0]) {
        return;
    }

    command->kind = kind_of(s->argv);
    command->program = s->argv[0];
    const char *script = inline_script(s->argv);
    const char *const *words = script ? command_split(&s->memory, slice_of(script)) : s->argv;
    for (size_t i = 0; words[i] && command->kind != COMMAND_INERT; i++) {
        read_option(command, words + i);
    }

    if (snapshot_is_wrapped(s)) {
        read_python_words(s, words);
    }
    gather_request(s);
}

static void read_cmake_lists(snapshot *s, slice text)
{
    bool has_languages = true;
    int32_t depth = 0;
    while (text.size) {
        slice line = slice_trim(slice_split(&text, '\n'));
        const slice function = slice_trim(slice_split(&line, '('));
        line = slice_split(&line, ')');
        depth += words_include("if", function) - words_include("endif", function);

        /* Only CMake can tell which branch it takes, and what a variable holds. */
        if (words_include("cmake_minimum_required", function) && !s->project.cmake_minimum && depth == 0 &&
            !slice_has(line, "$") && version_in(line).size) {
            const slice range = version_in(line);
            const size_t dots = slice_find(range, slice_of("..."));
            s->project.cmake_minimum = arena_copy(&s->memory, slice_head(range, dots));
            s->project.cmake_policies =
                arena_copy(&s->memory, dots == SLICE_NOT_FOUND ? range : slice_from(range, dots + 3));
        } else if (words_include("project", function)) {
            has_languages = !slice_ends(slice_trim(line), " NONE");
        }
    }
    s->project.is_native |= has_languages;
}

static fact says(slice file, const char *words)
{
    if (file.size == 0) {
        return FACT_UNKNOWN;
    }
    return text_has_any(file, words) ? FACT_YES : FACT_NO;
}

/* What these trees need has changed over time, so their own files are asked. Each may lie inside the other.
 */
static void read_xpu_files(snapshot *s)
{
    project_facts *project = &s->project;
    const char *torch = join_path(&s->memory, project->dir, project->is_pytorch ? "." : "../..");
    const char *ops =
        join_path(&s->memory, project->dir, project->is_pytorch ? "third_party/torch-xpu-ops" : ".");
    const slice finder = disk_read(s, torch, "cmake/Modules/FindSYCLToolkit.cmake");
    const slice flags = disk_read(s, ops, "cmake/BuildFlags.cmake");
    project->knows_dpclang = says(finder, "dpclang");
    project->needs_opencl = says(finder, "NAMES OpenCL");
    project->accepts_clang = says(flags, "\"Clang\"| Clang)|GCC/Clang");
}

static void read_python_backend(snapshot *s, slice pyproject)
{
    static lazy_pattern backend = {.source = "^\\s*build-backend\\s*=.*scikit_build_core"};
    static lazy_pattern ninja = {.source = "^[^#\\n]*(-G|CMAKE_GENERATOR)\\W*Ninja"};
    project_facts *project = &s->project;
    project->uses_scikit_build = lazy_find(&backend, pyproject, NULL);

    bool is_asked = project->is_pytorch || lazy_find(&ninja, pyproject, NULL) ||
                    lazy_find(&ninja, slice_of(snapshot_variable(s, "CMAKE_ARGS")), NULL) ||
                    lazy_find(&ninja, slice_of(snapshot_variable(s, "SKBUILD_CMAKE_ARGS")), NULL);
    for (const char *const *word = s->argv; word && *word; word++) {
        is_asked |= lazy_find(&ninja, slice_of(*word), NULL);
    }
    project->wants_ninja = project->uses_scikit_build && is_asked;
}

void gather_project(snapshot *s)
{
    project_facts *project = &s->project;
    /* The folder that a saved environment is read in has nothing to do with it. */
    const char *dir = s->is_saved ? NULL : s->cwd;
    if (s->given_source_dir) {
        dir = s->given_source_dir;
    } else if (s->command.source_dir) {
        dir = join_path(&s->memory, s->cwd, s->command.source_dir);
    }
    project->dir = dir;
    s->command.isolates &= !snapshot_variable(s, "PIP_NO_BUILD_ISOLATION");

    project->has_cmake = disk_is_here(dir, "CMakeLists.txt");
    const slice pyproject = disk_read(s, dir, "pyproject.toml");
    project->is_python = disk_is_here(dir, "setup.py") || slice_has(pyproject, "[build-system]");
    project->has_own_python = disk_is_here(dir, ".venv") || disk_is_here(dir, "uv.lock");
    project->has_other_build =
        disk_is_here(dir, "meson.build") || disk_is_here(dir, "configure") || disk_is_here(dir, "Makefile");
    project->is_pytorch = disk_is_here(dir, "third_party/xpu.txt") ||
                          (disk_is_here(dir, "aten/src/ATen") && disk_is_here(dir, "torch"));
    project->is_xpu_ops = disk_is_here(dir, "src/ATen/native/xpu");
    project->is_triton = disk_is_here(dir, "third_party/intel/backend");
    project->has_modules = project->is_pytorch || slice_has(disk_read(s, dir, "setup.py"), "ext_modules");
    project->is_native =
        project->has_modules || disk_is_here(dir, "meson.build") || disk_is_here(dir, "configure.ac");
    project->names_torch = project->is_pytorch || project->is_xpu_ops;
    read_python_backend(s, pyproject);
    if (project->names_torch) {
        read_xpu_files(s);
    }
    if (project->has_cmake) {
        const slice lists = disk_read(s, dir, "CMakeLists.txt");
        project->names_torch |= text_mentions(lists.data, "torch");
        read_cmake_lists(s, lists);
    }
    project->has_torch_setup = (project->is_pytorch || disk_is_here(dir, "tools/setup_helpers")) &&
                               disk_is_here(dir, "setup.py") && !project->uses_scikit_build;
}

/* PyTorch turns XPU on by itself if it finds the compiler, so an active oneAPI is a request too. */
static bool asks_for_xpu(const snapshot *s)
{
    const char *wanted = snapshot_setting(s, "USE_XPU");
    const char *targets = snapshot_setting(s, "TORCH_XPU_ARCH_LIST");
    const bool has_oneapi = snapshot_variable(s, "CMPLR_ROOT") || snapshot_variable(s, "SYCL_ROOT") ||
                            snapshot_setting(s, "XPU_SYCL_COMPILER");
    /* A variable left over in the shell does not make another project PyTorch. */
    const bool is_other_project = (s->cache.path || s->project.has_cmake) &&
                                  !variables_get(&s->cache.entries, "USE_XPU") && !s->project.names_torch &&
                                  !setting_is_on(wanted);
    return !setting_is_off(wanted) && !is_other_project &&
           (setting_is_on(wanted) || targets || s->project.is_xpu_ops ||
            (s->project.is_pytorch && has_oneapi) ||
            setting_is_on(variables_get(&s->cache.entries, "USE_XPU")));
}

profile_id choose_profile(snapshot *s)
{
    for (profile_id profile = 0; profile < PROFILE_COUNT; profile++) {
        if (slice_is(slice_of(s->given_profile), profile_names[profile])) {
            return profile;
        }
    }

    const bool runs_on_xpu =
        s->command.runs_inductor && (s->command.names_xpu || !python_has_other_triton(s));
    if (s->saw_triton || runs_on_xpu || s->project.is_triton) {
        return PROFILE_TRITON;
    }
    return asks_for_xpu(s) ? PROFILE_XPU : PROFILE_NATIVE;
}
