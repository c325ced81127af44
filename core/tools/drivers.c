#include "core/tools/drivers.h"

#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/tools/tool.h"

#include <string.h>

bool driver_is_known(slice path)
{
    return tool_has_exact(path, TRAIT_DRIVER);
}

bool driver_configures(slice path, const char *const *argv)
{
    return argv[0] && tool_is(path, TOOL_CMAKE) && tool_action_of(tool_find(path), argv) == ACTION_CONFIGURE;
}

static bool only_asks(const char *const *argv)
{
    static const char *const questions[] = {"--version", "-version", "--help", "-h", "-t", "--list-presets"};
    for (size_t i = 1; argv[0] && argv[i]; i++) {
        if (slice_is_any(slice_of(argv[i]), questions, COUNT_OF(questions))) {
            return true;
        }
    }
    return false;
}

bool driver_builds(slice path, const char *const *argv)
{
    if (tool_is(path, TOOL_NINJA) || driver_configures(path, argv)) {
        return !only_asks(argv);
    }

    const tool_action action =
        tool_is(path, TOOL_CMAKE) ? tool_action_of(tool_find(path), argv) : ACTION_OTHER;
    return action == ACTION_BUILD || action == ACTION_WORKFLOW;
}

bool driver_compiles(slice path, const char *const *argv)
{
    static const char *const preprocess[] = {"-E", "-M", "-MM", "-EP", "/E", "/EP", "/P", "--preprocess"};
    if (!argv[0]) {
        return false;
    }

    const slice program = tool_has_exact(path, TRAIT_LAUNCHER) ? slice_of(argv[1]) : path;
    const bool compiles = tool_has_exact(program, TRAIT_COMPILER);
    if (!compiles && !tool_has_exact(program, TRAIT_LINKER)) {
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
            (driver_is_known(word) || (silences && tool_has_exact(word, TRAIT_COMPILER | TRAIT_LINKER)) ||
             (is_program && may_be_script(word, is_script)))) {
            return true;
        }
        is_program = strchr("\n;&|(`", c) || is_assignment || (is_program && word.size == 0);
        start = i + 1;
    }
    return false;
}
