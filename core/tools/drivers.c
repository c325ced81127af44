#include "core/tools/drivers.h"

#include "core/base/mem.h"
#include "core/base/path.h"

#include <string.h>

static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "fish", "busybox"};
static const char *const makes[] = {"make", "gmake", "gnumake", "mingw32-make", "nmake"};
static const char *const others[] = {
    /* Interpreters */
    "python",
    "pythonw",
    "pypy",
    "platform-python",
    "perl",
    "ruby",
    "node",
    "pwsh",
    "powershell",
    "cmd",
    "py",
    /* Build front ends */
    "cmake",
    "ctest",
    "cpack",
    "meson",
    "muon",
    "scons",
    "pip",
    "uv",
    "uvx",
    "poetry",
    "pdm",
    "hatch",
    "tox",
    "spin",
    "conda",
    "mamba",
    "micromamba",
    "pixi",
    "conan",
    "vcpkg",
    "cargo",
    "just",
    "npm",
    "west",
    "colcon",
    /* Programs that only run another */
    "env",
    "nice",
    "ionice",
    "nohup",
    "time",
    "timeout",
    "stdbuf",
    "taskset",
    "chrt",
    "numactl",
    "setsid",
    "setarch",
    "flock",
    "xargs",
    "prlimit",
};

/* "python3.11" and "ninja-1.13" go by "python" and "ninja". */
static slice family(slice path)
{
    slice name = path_program(path);
    if (slice_starts(name, "python3")) {
        return slice_of("python");
    }
    while (name.size > 1 && strchr("0123456789.-", name.data[name.size - 1])) {
        name.size--;
    }
    return name;
}

bool driver_is_ninja(slice path)
{
    const slice name = family(path);
    return slice_is(name, "ninja") || slice_starts(name, "ninja-") || slice_starts(name, "ninja.");
}

bool driver_is_make(slice path)
{
    return slice_is_any(family(path), makes, COUNT_OF(makes));
}

bool driver_is_shell(slice path)
{
    return slice_is_any(family(path), shells, COUNT_OF(shells));
}

bool driver_is_known(slice path)
{
    return driver_is_ninja(path) || driver_is_make(path) || driver_is_shell(path) ||
           slice_is_any(family(path), others, COUNT_OF(others));
}

bool driver_configures(slice path, const char *const *argv)
{
    static const char *const other_modes[] = {"--build", "--install", "--workflow",
                                              "--open",  "--version", "-E"};
    if (!slice_is(family(path), "cmake") || !argv[0]) {
        return false;
    }
    for (size_t i = 1; argv[i]; i++) {
        const slice argument = slice_of(argv[i]);
        if (slice_is_any(argument, other_modes, COUNT_OF(other_modes)) || slice_starts(argument, "-P")) {
            return false;
        }
    }
    return true;
}

static bool has_argument(const char *const *argv, const char *const *any, size_t count)
{
    for (size_t i = 1; argv[0] && argv[i]; i++) {
        if (slice_is_any(slice_of(argv[i]), any, count)) {
            return true;
        }
    }
    return false;
}

bool driver_builds(slice path, const char *const *argv)
{
    static const char *const questions[] = {"--version", "-version", "--help", "-h", "-t", "--list-presets"};
    static const char *const builds[] = {"--build", "--workflow"};
    if (slice_is(family(path), "cmake") && has_argument(argv, builds, COUNT_OF(builds))) {
        return !slice_is(slice_of(argv[1]), "-E");
    }
    return (driver_is_ninja(path) || driver_configures(path, argv)) &&
           !has_argument(argv, questions, COUNT_OF(questions));
}

/* "x86_64-w64-mingw32-gcc-12-posix" is a "gcc". */
static bool is_tool_of(slice path, const char *const *tools, size_t count)
{
    slice name = path_program(path);
    if (slice_ends(name, "-posix") || slice_ends(name, "-win32")) {
        name.size -= strlen("-posix");
    }
    for (name = family(name); name.size; slice_split(&name, '-')) {
        if (slice_is_any(name, tools, count)) {
            return true;
        }
    }
    return false;
}

static bool is_compiler(slice path)
{
    static const char *const compilers[] = {
        "cc",         "c++",   "gcc",    "g++",    "clang",    "clang++",   "cl",   "icx",   "icpx",
        "icc",        "icpc",  "icl",    "dpcpp",  "dpclang",  "dpclang++", "nvcc", "hipcc", "amdclang",
        "amdclang++", "mpicc", "mpicxx", "mpic++", "gfortran", "flang",     "ifx",  "ifort"};
    return is_tool_of(path, compilers, COUNT_OF(compilers));
}

static bool is_linker(slice path)
{
    static const char *const linkers[] = {"ld",  "ld.bfd", "ld.gold", "ld.lld", "ld.mold",
                                          "lld", "mold",   "link",    "xilink"};
    return is_tool_of(path, linkers, COUNT_OF(linkers));
}

bool driver_compiles(slice path, const char *const *argv)
{
    static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc"};
    static const char *const preprocess[] = {"-E", "-M", "-MM", "-EP", "/E", "/EP", "/P", "--preprocess"};
    if (!argv[0]) {
        return false;
    }
    const slice tool = slice_is_any(family(path), launchers, COUNT_OF(launchers)) ? slice_of(argv[1]) : path;
    const bool compiles = is_compiler(tool);
    if (!compiles && !is_linker(tool)) {
        return false;
    }
    for (size_t i = 1; argv[i]; i++) {
        const slice argument = slice_of(argv[i]);
        const slice before = slice_of(argv[i - 1]);
        /* After -Xlinker, -E is the linker's, and exports symbols. */
        if (compiles && slice_is_any(argument, preprocess, COUNT_OF(preprocess)) &&
            !slice_is(before, "-Xlinker")) {
            return false;
        }
        if (slice_is(argument, "-o-") || (slice_is(before, "-o") && slice_is(argument, "-"))) {
            return false;
        }
    }
    return true;
}

static bool redirects_to_null(slice command)
{
    for (slice_split(&command, '>'); command.size; slice_split(&command, '>')) {
        const slice target = slice_trim(command);
        if (slice_starts(target, "/dev/null") || slice_starts(target, "nul")) {
            return true;
        }
    }
    return false;
}

/* A variable or a relative path cannot be looked up from here: the command may change folder. */
static bool may_be_script(slice program, bool (*is_script)(slice program))
{
    return slice_starts(program, "$") || (slice_has(program, "/") && !path_is_absolute(program)) ||
           is_script(program);
}

bool driver_in_command(slice command, bool (*is_script)(slice program))
{
    const bool silences = redirects_to_null(command);
    bool is_program = true;
    size_t start = 0;
    for (size_t i = 0; i <= command.size; i++) {
        const char c = (char)(i < command.size ? command.data[i] : ' ');
        if (!strchr(" \t\n;&|()`'\"", c)) {
            continue;
        }
        const slice word = {command.data + start, i - start};
        const bool is_assignment = is_program && slice_has(word, "=");
        if (word.size && word.data[0] != '-' && !is_assignment &&
            (driver_is_known(word) || (silences && (is_compiler(word) || is_linker(word))) ||
             (is_program && may_be_script(word, is_script)))) {
            return true;
        }
        is_program = strchr("\n;&|(`", c) || is_assignment || (is_program && word.size == 0);
        start = i + 1;
    }
    return false;
}
