#include "core/tools/tool.h"

#include "core/base/mem.h"
#include "core/base/path.h"

#include <string.h>

static const tool_mode cmake_modes[] = {{"--build", ACTION_BUILD},
                                        {"--workflow", ACTION_WORKFLOW},
                                        {"--install", ACTION_INSTALL},
                                        {"--open --version -E -P*", ACTION_OTHER},
                                        {0}};
static const tool_mode meson_modes[] = {{"setup", ACTION_CONFIGURE},
                                        {"compile", ACTION_BUILD},
                                        {"test", ACTION_TEST},
                                        {"install", ACTION_INSTALL},
                                        {0}};

static const tool_info tools[] = {
    /* Build tools */
    {"ninja ninja-* ninja.*", TOOL_NINJA,
     TRAIT_DRIVER | TRAIT_RUNS_STEPS | TRAIT_NEEDS_CONFIGURE | TRAIT_KEEPS_CHILDREN, ACTION_BUILD,
     .jobs_options = "-j"},
    {"make gmake gnumake mingw32-make", TOOL_MAKE, TRAIT_DRIVER | TRAIT_RUNS_STEPS | TRAIT_KEEPS_CHILDREN,
     ACTION_BUILD, .jobs_options = "-j --jobs"},
    {"nmake", TOOL_MAKE, TRAIT_DRIVER | TRAIT_RUNS_STEPS | TRAIT_NEEDS_CONFIGURE | TRAIT_KEEPS_CHILDREN,
     .action = ACTION_BUILD},
    {"MSBuild", TOOL_MSBUILD, TRAIT_RUNS_STEPS | TRAIT_NEEDS_CONFIGURE, ACTION_BUILD,
     .jobs_options = "-m /m -maxcpucount /maxcpucount"},
    {"samu jom", TOOL_OTHER, TRAIT_NEEDS_CONFIGURE, .action = ACTION_BUILD},
    {"cmake", TOOL_CMAKE, TRAIT_DRIVER | TRAIT_KEEPS_CHILDREN, ACTION_CONFIGURE, cmake_modes,
     "-j --parallel"},
    {"ctest", TOOL_OTHER, TRAIT_DRIVER | TRAIT_NEEDS_CONFIGURE, .action = ACTION_TEST},
    {"cpack", TOOL_OTHER, TRAIT_DRIVER, .action = ACTION_PACKAGE},
    {"meson", TOOL_MESON, TRAIT_DRIVER, .modes = meson_modes},
    {"muon scons conan vcpkg cargo just npm west colcon", TOOL_OTHER, .traits = TRAIT_DRIVER},
    {"bazel", TOOL_OTHER, .traits = TRAIT_DELEGATES},

    /* Python */
    {"python python3* pythonw pypy platform-python py", TOOL_PYTHON,
     .traits = TRAIT_DRIVER | TRAIT_INTERPRETER | TRAIT_RUNS_PYTHON},
    {"pip", TOOL_PIP, .traits = TRAIT_DRIVER | TRAIT_RUNS_PYTHON | TRAIT_BUILDS_PACKAGES},
    {"spin", TOOL_OTHER, .traits = TRAIT_DRIVER | TRAIT_RUNS_PYTHON | TRAIT_BUILDS_PACKAGES},
    {"pytest torchrun", TOOL_OTHER, .traits = TRAIT_RUNS_PYTHON},
    {"uv", TOOL_UV, .traits = TRAIT_DRIVER},
    {"uvx poetry pdm hatch tox conda mamba micromamba pixi", TOOL_OTHER, .traits = TRAIT_DRIVER},

    /* Shells and other interpreters */
    {"sh bash dash zsh ksh mksh ash fish busybox", TOOL_SH, .traits = TRAIT_DRIVER},
    {"cmd", TOOL_CMD, .traits = TRAIT_DRIVER | TRAIT_KEEPS_CHILDREN},
    {"pwsh powershell", TOOL_OTHER, .traits = TRAIT_DRIVER},
    {"perl ruby node", TOOL_OTHER, .traits = TRAIT_DRIVER | TRAIT_INTERPRETER},

    /* Programs that only run another */
    {"env", TOOL_ENV, .traits = TRAIT_DRIVER},
    {"nice ionice nohup time timeout stdbuf taskset chrt numactl setsid setarch flock xargs prlimit",
     TOOL_OTHER, .traits = TRAIT_DRIVER},
    {"ccache buildcache", TOOL_OTHER, .traits = TRAIT_LAUNCHER},
    {"sccache distcc icecc", TOOL_OTHER, .traits = TRAIT_LAUNCHER | TRAIT_DELEGATES},
    {"rewrapper gomacc recc docker podman ssh srun wsl", TOOL_OTHER, .traits = TRAIT_DELEGATES},

    /* Compilers */
    {"cl", TOOL_CL, .traits = TRAIT_COMPILER | TRAIT_RSP_WINDOWS},
    {"clang-cl icx icx-cl dpcpp-cl icl ifx ifort", TOOL_OTHER,
     .traits = TRAIT_COMPILER | TRAIT_PREFIXED | TRAIT_RSP_WINDOWS},
    {"cc c++ gcc g++ gfortran clang clang++ icpx dpcpp", TOOL_OTHER,
     .traits = TRAIT_COMPILER | TRAIT_PREFIXED | TRAIT_RSP_GNU},
    {"nvcc", TOOL_NVCC, .traits = TRAIT_COMPILER | TRAIT_PREFIXED},
    {"icc icpc dpclang dpclang++ hipcc amdclang amdclang++ mpicc mpicxx mpic++ flang", TOOL_OTHER,
     .traits = TRAIT_COMPILER | TRAIT_PREFIXED},
    {"flang-new nvfortran mpifort mpiicx mpiicpx mpiifx nvc nvc++", TOOL_OTHER, .traits = TRAIT_COMPILER},

    /* Linkers and archivers */
    {"link lld-link", TOOL_OTHER, .traits = TRAIT_LINKER | TRAIT_RSP_WINDOWS},
    {"ld", TOOL_OTHER, .traits = TRAIT_LINKER | TRAIT_PREFIXED | TRAIT_RSP_GNU},
    {"ld.bfd ld.gold ld.lld ld.mold lld mold xilink", TOOL_OTHER, .traits = TRAIT_LINKER | TRAIT_PREFIXED},
    {"lib llvm-lib llvm-ar", TOOL_OTHER, .traits = TRAIT_RSP_WINDOWS},
    {"ar", TOOL_OTHER, .traits = TRAIT_PREFIXED | TRAIT_RSP_GNU},
};

typedef bool comparison(slice a, slice b);

static bool matches(const char *patterns, slice word, comparison *equal)
{
    while (*patterns) {
        size_t size = 0;
        while (patterns[size] && patterns[size] != ' ') {
            size++;
        }

        const bool is_prefix = patterns[size - 1] == '*';
        if (is_prefix && equal((slice){patterns, size - 1}, slice_head(word, size - 1))) {
            return true;
        }
        if (size == word.size && equal((slice){patterns, size}, word)) {
            return true;
        }
        patterns += patterns[size] ? size + 1 : size;
    }
    return false;
}

static slice without_version(slice name)
{
    while (name.size > 1 && strchr("0123456789.-", name.data[name.size - 1])) {
        name.size--;
    }
    return name;
}

static bool is_called(const tool_info *tool, slice program, comparison *equal)
{
    if (!(tool->traits & TRAIT_PREFIXED)) {
        return matches(tool->names, without_version(program), equal);
    }

    /* "x86_64-w64-mingw32-gcc-12-posix" is a "gcc". */
    if (slice_ends(program, "-posix") || slice_ends(program, "-win32")) {
        program.size -= strlen("-posix");
    }
    for (slice name = without_version(program); name.size; slice_split(&name, '-')) {
        if (matches(tool->names, name, equal)) {
            return true;
        }
    }
    return false;
}

const tool_info *tool_at(size_t index)
{
    return index < COUNT_OF(tools) ? &tools[index] : NULL;
}

const tool_info *tool_find(slice path)
{
    static const tool_info unknown = {.names = ""};
    const slice program = path_program(path);
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (is_called(&tools[i], program, slice_equal_folded)) {
            return &tools[i];
        }
    }
    return &unknown;
}

/* Only the rows that have the id or a trait are compared: this runs for each line of a log. */
static bool is_any_of(slice path, tool_id id, uint32_t traits, comparison *equal)
{
    const slice program = path_program(path);
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if ((tools[i].id == id || (tools[i].traits & traits)) && is_called(&tools[i], program, equal)) {
            return true;
        }
    }
    return false;
}

bool tool_is(slice path, tool_id id)
{
    return is_any_of(path, id, 0, slice_equal_folded);
}

bool tool_has(slice path, uint32_t traits)
{
    return is_any_of(path, TOOL_UNKNOWN, traits, slice_equal_folded);
}

bool tool_has_exact(slice path, uint32_t traits)
{
    return is_any_of(path, TOOL_UNKNOWN, traits, slice_equal);
}

bool tool_is_jobs_option(slice word)
{
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (tools[i].jobs_options && matches(tools[i].jobs_options, word, slice_equal)) {
            return true;
        }
    }
    return false;
}

tool_action tool_action_of(const tool_info *tool, const char *const *argv)
{
    for (size_t i = 1; tool->modes && argv[0] && argv[i]; i++) {
        for (const tool_mode *mode = tool->modes; mode->words; mode++) {
            if ((i == 1 || argv[i][0] == '-') && matches(mode->words, slice_of(argv[i]), slice_equal)) {
                return mode->action;
            }
        }
    }
    return tool->action;
}

tool_command tool_command_of(const char *const *argv)
{
    if (tool_is(slice_of(argv[0]), TOOL_PYTHON) && tool_is(slice_of(argv[1]), TOOL_MESON)) {
        argv++;
    }

    const tool_info *tool = tool_find(slice_of(argv[0]));
    return (tool_command){tool, tool_action_of(tool, argv), argv};
}
