/* What the project is, and so which profile applies. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/formats/toml.h"
#include "core/text/pattern.h"
#include "core/tools/cmake_language.h"

static void read_cmake_lists(snapshot *s, slice text)
{
    bool has_languages = true;
    int32_t depth = 0;
    for (slice command, arguments; cmake_next_command(&text, &command, &arguments);) {
        depth += words_include("if", command) - words_include("endif", command);

        /* Only CMake can tell which branch it takes, and what a variable holds. */
        const bool is_minimum =
            words_include("cmake_minimum_required", command) && depth == 0 && !slice_has(arguments, "$");
        const slice range =
            version_in(is_minimum ? cmake_argument_after(arguments, "VERSION") : slice_of(""));
        if (range.size && !s->project.cmake_minimum) {
            const size_t dots = slice_find(range, slice_of("..."));
            s->project.cmake_minimum = arena_copy(&s->memory, slice_head(range, dots));
            s->project.cmake_policies =
                arena_copy(&s->memory, dots == SLICE_NOT_FOUND ? range : slice_from(range, dots + 3));
        } else if (words_include("project", command)) {
            for (slice word; cmake_next_argument(&arguments, &word);) {
                has_languages = !slice_is(word, "NONE");
            }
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
    static lazy_pattern ninja = {.source = "^[^#\\n]*(-G|CMAKE_GENERATOR)\\W*Ninja"};
    project_facts *project = &s->project;
    project->uses_scikit_build =
        slice_has(toml_string(pyproject, "build-system.build-backend"), "scikit_build_core");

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
    project->lacks_meson = disk_is_here(dir, "meson.build") && !project->has_cmake &&
                           !disk_is_here(dir, "configure") && !disk_is_here(dir, "Makefile") &&
                           disk_find_program(s, "meson").found == FACT_NO;
    project->is_pytorch = disk_is_here(dir, "third_party/xpu.txt") ||
                          (disk_is_here(dir, "aten/src/ATen") && disk_is_here(dir, "torch"));
    project->is_xpu_ops = disk_is_here(dir, "src/ATen/native/xpu");
    project->is_triton = disk_is_here(dir, "third_party/intel/backend");
    const slice setup = disk_read(s, dir, "setup.py");
    project->has_modules = project->is_pytorch || text_has_any(setup, "ext_modules|cffi_modules");
    project->needs_cargo =
        (slice_has(setup, "RustExtension(") || slice_has(pyproject, "[[tool.setuptools-rust.")) &&
        !text_mentions(setup.data, "optional=|optional =") && !slice_has(pyproject, "optional = true");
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
