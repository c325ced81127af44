#include "core/tap/drivers.h"

#include "core/util/mem.h"
#include "core/util/path.h"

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

/* A variable or a relative path cannot be looked up from here: the command may change folder. */
static bool may_be_script(slice program, bool (*is_script)(slice program))
{
    return slice_starts(program, "$") || (slice_has(program, "/") && !path_is_absolute(program)) ||
           is_script(program);
}

bool driver_in_command(slice command, bool (*is_script)(slice program))
{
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
            (driver_is_known(word) || (is_program && may_be_script(word, is_script)))) {
            return true;
        }
        is_program = strchr("\n;&|(`", c) || is_assignment || (is_program && word.size == 0);
        start = i + 1;
    }
    return false;
}
