/* Hooks functions by rewriting the import tables of modules; no code is patched. An import is known by
 * its address, so it does not matter through which DLL or api-ms-win-* set a module asked for it. */
#include "core/tap/windows/tap.h"

#include "core/base/mem.h"

#include <psapi.h>

/* LDR_DLL_LOADED_NOTIFICATION_DATA, which is documented but in no header. */
typedef struct {
    ULONG flags;
    const void *full_name;
    const void *base_name;
    HMODULE module;
} load_notice;

typedef void(CALLBACK *notice_function)(ULONG reason, const load_notice *notice, void *context);
typedef LONG(WINAPI *register_function)(ULONG flags, notice_function notify, void *context, void **cookie);

static struct {
    any_function real;
    any_function hook;
} hooks[8];
static size_t hook_count;

/* The table may share its page with code, which other threads must still be able to run. */
static bool rewrite(any_function *slot, any_function hook)
{
    const DWORD executable =
        PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    MEMORY_BASIC_INFORMATION region;
    DWORD before = 0;
    if (!VirtualQuery(slot, &region, sizeof region) ||
        !VirtualProtect(slot, sizeof *slot,
                        region.Protect & executable ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE, &before)) {
        return false;
    }

    *slot = hook;
    VirtualProtect(slot, sizeof *slot, before, &before);
    return true;
}

/* NULL if there is none. A .NET assembly may have 32-bit headers even in this process. */
static const IMAGE_IMPORT_DESCRIPTOR *first_import(const char *base)
{
    const IMAGE_NT_HEADERS64 *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_OPTIONAL_HEADER64 *layout = &headers->OptionalHeader;
    if (layout->Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC ||
        layout->NumberOfRvaAndSizes <= IMAGE_DIRECTORY_ENTRY_IMPORT) {
        return NULL;
    }
    const DWORD offset = layout->DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    return offset ? (const void *)(base + offset) : NULL;
}

bool imports_replace(HMODULE module, any_function real, any_function hook)
{
    char *base = (char *)module;
    bool replaced = false;
    for (const IMAGE_IMPORT_DESCRIPTOR *library = base ? first_import(base) : NULL;
         library && library->Name && library->FirstThunk; library++) {
        for (any_function *slot = (any_function *)(base + library->FirstThunk); *slot; slot++) {
            replaced |= *slot == real && rewrite(slot, hook);
        }
    }
    return replaced;
}

static void CALLBACK note_load(ULONG reason, const load_notice *notice, void *context)
{
    enum { LOADED = 1 };
    const DWORD saved = GetLastError();
    (void)context;
    for (size_t i = 0; reason == LOADED && i < hook_count; i++) {
        imports_replace(notice->module, hooks[i].real, hooks[i].hook);
    }
    SetLastError(saved);
}

static void follow_loads(void)
{
    const register_function subscribe =
        (register_function)tap_function(L"ntdll.dll", "LdrRegisterDllNotification");
    void *cookie = NULL;
    if (subscribe) {
        subscribe(0, note_load, NULL, &cookie);
    }
}

/* The list ends in NULL. The caller frees it. */
static HMODULE *loaded_modules(void)
{
    HMODULE first = NULL;
    DWORD size = 0;
    DWORD filled = 0;
    HANDLE self = GetCurrentProcess();
    if (!K32EnumProcessModules(self, &first, sizeof first, &size)) {
        return NULL;
    }

    HMODULE *modules = tap_alloc(size + sizeof first);
    if (modules && !K32EnumProcessModules(self, modules, size, &filled)) {
        tap_free(modules);
        return NULL;
    }
    return modules;
}

HMODULE imports_find_exporter(const char *name)
{
    HMODULE *modules = loaded_modules();
    HMODULE found = NULL;
    for (size_t i = 0; modules && modules[i] && !found; i++) {
        found = GetProcAddress(modules[i], name) ? modules[i] : NULL;
    }
    tap_free(modules);
    return found;
}

bool imports_replace_everywhere(any_function real, any_function hook)
{
    if (!real || hook_count == COUNT_OF(hooks)) {
        return false;
    }
    hooks[hook_count].real = real;
    hooks[hook_count].hook = hook;
    if (hook_count++ == 0) {
        follow_loads();
    }

    HMODULE *modules = loaded_modules();
    const bool listed = modules != NULL;
    for (size_t i = 0; listed && modules[i]; i++) {
        imports_replace(modules[i], real, hook);
    }
    tap_free(modules);
    return listed;
}

/* kernel32's function only calls kernelbase's, through an import. A hook there also catches callers that
 * use GetProcAddress, as .NET does, and skips no hook that another tool has set on the way. */
bool imports_watch(const char *name, any_function *real, any_function hook)
{
    *real = tap_function(L"kernelbase.dll", name);
    if (!imports_replace(GetModuleHandleW(L"kernel32.dll"), *real, hook)) {
        *real = tap_function(L"kernel32.dll", name);
    }
    return imports_replace_everywhere(*real, hook);
}
