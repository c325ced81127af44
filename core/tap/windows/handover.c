#include "core/tap/windows/handover.h"

#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/tools/drivers.h"
#include "core/tools/tool.h"

#include <string.h>

static bool read_at(HANDLE file, DWORD offset, void *data, DWORD size)
{
    OVERLAPPED place = {.Offset = offset};
    DWORD count = 0;
    return ReadFile(file, data, size, &count, &place) && count == size;
}

bool loadable_read_headers(const wchar_t *program, IMAGE_NT_HEADERS64 *headers)
{
    HANDLE file = tap_open(program, NULL, GENERIC_READ, OPEN_EXISTING, 0);
    if (!file) {
        return false;
    }

    IMAGE_DOS_HEADER stub;
    const bool is_read =
        read_at(file, 0, &stub, sizeof stub) && read_at(file, (DWORD)stub.e_lfanew, headers, sizeof *headers);
    CloseHandle(file);
    return is_read && headers->Signature == IMAGE_NT_SIGNATURE;
}

static bool has_neighbour(const wchar_t *program, const wchar_t *relative)
{
    wchar_t *path = tap_long_path(program, relative);
    const bool result = path && GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
    tap_free(path);
    return result;
}

/* It reads the file, since Server 2016 cannot tell the architecture of a process. The fork of Cygwin and
 * MSYS2 needs parent and child to have the same addresses free, which a foreign DLL can spoil. */
static bool loadable_into(const wchar_t *program)
{
    IMAGE_NT_HEADERS64 headers;
    return loadable_read_headers(program, &headers) &&
           headers.FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64 &&
           !has_neighbour(program, L"..\\cygwin1.dll") && !has_neighbour(program, L"..\\msys-2.0.dll");
}

/* cmd.exe tries each extension of PATHEXT, in a folder that the command may have changed. So whatever
 * is not plainly a program may be a script. */
static bool may_be_script(slice program)
{
    static const char builtins[] =
        "cd chdir copy del echo echo. exit md mkdir move popd pushd rd rem ren rmdir set type";
    char name[MAX_PATH] = {0};
    if (slice_ends(program, ".exe") || words_include(builtins, program)) {
        return false;
    }

    /* A path is not looked up: it may be on the network. */
    if (program.size >= sizeof name || path_base(program).size < program.size || slice_has(program, ".")) {
        return true;
    }
    memcpy(name, program.data, program.size);
    return SearchPathA(NULL, name, ".exe", 0, NULL, NULL) == 0;
}

static bool shell_may_start_driver(const wchar_t *command)
{
    char *line = tap_lower(tap_utf8(command));
    if (!line) {
        return false;
    }

    /* The "&" of "2>&1" starts no command. */
    for (char *at = line; *at; at++) {
        if (at[0] == '>' && at[1] == '&') {
            at[1] = ' ';
        }
    }

    const size_t option = slice_find(slice_of(line), slice_of(" /c"));
    /* Windows also starts cmd.exe for a command that names only a batch file. */
    const bool is_batch = slice_has(slice_of(line), ".bat") || slice_has(slice_of(line), ".cmd");
    const bool result = is_batch || option == SLICE_NOT_FOUND ||
                        driver_in_command(slice_of(line + option + strlen(" /c")), may_be_script);
    tap_free(line);
    return result;
}

bool handover_offer(const PROCESS_INFORMATION *child, const wchar_t *command, bool is_step,
                    const tap_context *context)
{
    wchar_t *image = tap_image_path(child->hProcess);
    char *name = tap_lower(tap_utf8(image));
    const slice program = slice_of(name);
    const char **argv = driver_is_known(program) ? tap_argv(command) : NULL;
    const bool is_step_shell = is_step && tool_is(program, TOOL_CMD);
    const bool suits = argv && !driver_configures(program, argv) &&
                       (!is_step_shell || shell_may_start_driver(command)) && loadable_into(image);
    tap_free(argv);
    tap_free(name);
    tap_free(image);
    return suits && inject_tap(child, context);
}

object_name object_name_of(size_t scope, const char *kind, int64_t keeper)
{
    static const char *const scopes[OBJECT_SCOPES] = {"Global", "Local"};
    const char *const parts[] = {scopes[scope], "\\buildsitter-", kind, "-"};
    object_name name = {""};
    char *end = name.text;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const size_t size = strlen(parts[i]);
        memcpy(end, parts[i], size + 1);
        end += size;
    }
    write_decimal(end, (uint64_t)keeper);
    return name;
}

HANDLE build_job_open(int64_t keeper, DWORD access)
{
    HANDLE job = NULL;
    for (size_t scope = 0; !job && scope < OBJECT_SCOPES; scope++) {
        job = OpenJobObjectA(access, FALSE, object_name_of(scope, "job", keeper).text);
    }
    return job;
}
