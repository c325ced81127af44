/* Loading: finds the run and sets the hooks. That happens under the loader's lock, so it loads no
 * library, starts no thread and waits for nothing. */
#include "core/tap/windows/tap.h"

#include "core/tools/tool.h"

static tap_context context;

HANDLE tap_open_in_run(const char *name, DWORD access)
{
    return tap_open(context.run_dir, name, access, OPEN_EXISTING, 0);
}

bool tap_read_state(keeper_state *state)
{
    DWORD size = 0;
    HANDLE file = tap_open_in_run(RUN_FILE_KEEPER, GENERIC_READ);
    if (!file) {
        return false;
    }
    const bool whole = ReadFile(file, state, sizeof *state, &size, NULL) && size == sizeof *state;
    CloseHandle(file);
    return whole && state->stage != KEEPER_ENDED;
}

const tap_context *tap_active_context(void)
{
    keeper_state state;
    return tap_read_state(&state) ? &context : NULL;
}

uint64_t tap_free_space(void)
{
    ULARGE_INTEGER room;
    /* A folder on a share must end in a backslash. */
    wchar_t *dir = tap_long_path(context.run_dir, L"");
    const bool known = dir && GetDiskFreeSpaceExW(dir, &room, NULL, NULL);
    tap_free(dir);
    return known ? room.QuadPart : UINT64_MAX;
}

static void load(void)
{
    if (!inject_find_context(&context)) {
        return;
    }

    if (context.run_dir) {
        /* First, while ninja's imports are still the system's own. */
        char *name = tap_program(GetCurrentProcess());
        if (tool_is(slice_of(name), TOOL_NINJA)) {
            ninja_watch();
        }
        tap_free(name);
        python_watch();
    }
    if (spawn_watch() && !context.run_dir) {
        TerminateProcess(GetCurrentProcess(), TAP_TRIAL_STATUS);
    }
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    (void)module, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        const DWORD saved = GetLastError();
        load();
        SetLastError(saved);
    }
    return TRUE;
}
