#include "core/tap/windows/handover.h"

#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/tap/windows/inject.h"
#include "core/tap/windows/loadable.h"
#include "core/tap/windows/text.h"
#include "core/tools/drivers.h"
#include "core/tools/tool.h"

#include <string.h>

static bool configures(slice program, const wchar_t *command)
{
    const char **argv = tap_argv(command);
    const bool result = !argv || driver_configures(program, argv);
    tap_free(argv);
    return result;
}

/* cmd.exe tries each extension of PATHEXT, in a folder that the command may have changed. So whatever
 * is not plainly a program may be a script. */
static bool may_be_script(slice program)
{
    static const char *const builtins[] = {"cd",   "chdir", "copy",  "del",   "echo", "echo.",
                                           "exit", "md",    "mkdir", "move",  "popd", "pushd",
                                           "rd",   "rem",   "ren",   "rmdir", "set",  "type"};
    char name[MAX_PATH] = {0};
    if (slice_ends(program, ".exe") || slice_is_any(program, builtins, COUNT_OF(builtins))) {
        return false;
    }

    /* A path is not looked up: it may be on the network. */
    if (program.size >= sizeof name || path_base(program).size < program.size || slice_has(program, ".")) {
        return true;
    }
    memcpy(name, program.data, program.size);
    return SearchPathA(NULL, name, ".exe", 0, NULL, NULL) == 0;
}

/* The "&" of "2>&1" starts no command. */
static void blank_redirections(char *line)
{
    for (char *at = line; *at; at++) {
        if (at[0] == '>' && at[1] == '&') {
            at[1] = ' ';
        }
    }
}

static bool shell_may_start_driver(const wchar_t *command)
{
    char *line = tap_lower(tap_utf8(command));
    if (!line) {
        return false;
    }
    blank_redirections(line);

    const size_t option = slice_find(slice_of(line), slice_of(" /c"));
    /* Windows also starts cmd.exe for a command that names only a batch file. */
    const bool is_batch = slice_has(slice_of(line), ".bat") || slice_has(slice_of(line), ".cmd");
    const bool result = is_batch || option == SLICE_NOT_FOUND ||
                        driver_in_command(slice_of(line + option + strlen(" /c")), may_be_script);
    tap_free(line);
    return result;
}

static bool suits(HANDLE process, const wchar_t *command, bool is_step)
{
    wchar_t *image = tap_image_path(process);
    char *name = tap_lower(tap_utf8(image));
    const slice program = slice_of(name);
    const bool is_step_shell = is_step && tool_is(program, TOOL_CMD);
    const bool result = name && driver_is_known(program) && !configures(program, command) &&
                        (!is_step_shell || shell_may_start_driver(command)) && loadable_into(image);
    tap_free(name);
    tap_free(image);
    return result;
}

bool handover_offer(const PROCESS_INFORMATION *child, const wchar_t *command, bool is_step,
                    const tap_context *context)
{
    return suits(child->hProcess, command, is_step) && inject_tap(child, context);
}
