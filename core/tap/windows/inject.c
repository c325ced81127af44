/* Loads the tap into a suspended child. Its context goes in a block of the child's memory, so the
 * child's environment, command line and handles stay as its parent made them. */
#include "core/tap/windows/handover.h"

#include <string.h>

#define BLOCK_MAGIC UINT64_C(0x6c1f0b7d52e9a4c3)

/* The paths follow it. Its pointers are the child's. */
typedef struct {
    uint64_t magic;
    const void *self;
    tap_context context;
} context_block;

/* NtQueueApcThread. Unlike QueueUserAPC, it passes on more than one argument. */
typedef LONG(WINAPI *queue_function)(HANDLE thread, any_function call, ULONG_PTR, ULONG_PTR, ULONG_PTR);

/* These two libraries lie at the same address in every x64 process. A compatibility shim may answer
 * with a function of its own, which the child would not have. */
static any_function function_in_child(const char *name)
{
    const union {
        any_function function;
        const void *address;
    } found = {tap_function(L"kernel32.dll", name)};
    MEMORY_BASIC_INFORMATION region;
    const bool is_shared = found.function && VirtualQuery(found.address, &region, sizeof region) &&
                           (region.AllocationBase == GetModuleHandleW(L"kernel32.dll") ||
                            region.AllocationBase == GetModuleHandleW(L"kernelbase.dll"));
    return is_shared ? found.function : NULL;
}

/* The first thread makes these calls after the loader has done its work, and before the program's
 * entry point. Their results are ignored, and the error mode keeps a bad DLL from raising a dialog. */
static bool queue_load(HANDLE thread, const wchar_t *library)
{
    const queue_function queue = (queue_function)tap_function(L"ntdll.dll", "NtQueueApcThread");
    const any_function set_mode = function_in_child("SetThreadErrorMode");
    const any_function load = function_in_child("LoadLibraryW");
    if (!queue || !set_mode || !load ||
        queue(thread, set_mode, SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, 0, 0) < 0) {
        return false;
    }

    const bool queued = queue(thread, load, (ULONG_PTR)library, 0, 0) >= 0;
    queue(thread, set_mode, 0, 0, 0);
    return queued;
}

static size_t size_of_path(const wchar_t *path)
{
    return path ? (wcslen(path) + 1) * sizeof *path : 0;
}

static bool put(HANDLE process, void *place, const void *data, size_t size)
{
    return size == 0 || WriteProcessMemory(process, place, data, size, NULL);
}

static bool write_context(const PROCESS_INFORMATION *child, const tap_context *context)
{
    HANDLE process = child->hProcess;
    const size_t library_size = size_of_path(context->library);
    const size_t dir_size = size_of_path(context->run_dir);
    const size_t size = sizeof(context_block) + library_size + dir_size;
    context_block *block = VirtualAllocEx(process, NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!block) {
        return false;
    }

    wchar_t *library = (wchar_t *)(block + 1);
    wchar_t *dir = dir_size ? library + library_size / sizeof *library : NULL;
    const context_block head = {BLOCK_MAGIC, block, {library, dir, context->ninja_pid, context->serial}};
    DWORD before = 0;
    const bool sent =
        put(process, block, &head, sizeof head) && put(process, library, context->library, library_size) &&
        put(process, dir, context->run_dir, dir_size) &&
        VirtualProtectEx(process, block, size, PAGE_READONLY, &before) && queue_load(child->hThread, library);
    if (!sent) {
        VirtualFreeEx(process, block, 0, MEM_RELEASE);
    }
    return sent;
}

bool inject_tap(const PROCESS_INFORMATION *child, const tap_context *context)
{
    wchar_t *library = tap_long_path(context->library, NULL);
    wchar_t *dir = tap_long_path(context->run_dir, NULL);
    const bool sent = library && (dir || !context->run_dir) &&
                      write_context(child, &(tap_context){library, dir, context->ninja_pid, context->serial});
    tap_free(dir);
    tap_free(library);
    return sent;
}

/* A process that has only just started has few regions. Another thread may free one meanwhile, so
 * the system does the reading. */
bool inject_find_context(tap_context *context)
{
    MEMORY_BASIC_INFORMATION region;
    for (const char *at = NULL; VirtualQuery(at, &region, sizeof region);
         at = (const char *)region.BaseAddress + region.RegionSize) {
        context_block head;
        if (region.State == MEM_COMMIT && region.Type == MEM_PRIVATE && region.Protect == PAGE_READONLY &&
            ReadProcessMemory(GetCurrentProcess(), at, &head, sizeof head, NULL) &&
            head.magic == BLOCK_MAGIC && head.self == at) {
            *context = head.context;
            return true;
        }
    }
    return false;
}
