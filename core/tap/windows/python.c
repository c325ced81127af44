/* A console shows any character, but on a pipe Python fails on one that the ANSI code page lacks. So a Python
 * whose stdout is our pipe in place of the console is told to escape such characters. PYTHONIOENCODING would
 * do that too, but it reaches stdin and every other Python, and so changes the files that a build writes. */
#include "core/tap/windows/tap.h"

#include "core/base/mem.h"

typedef int (*audit_function)(const char *event, void *arguments, void *context);
typedef int (*add_audit_function)(audit_function hook, void *context);
typedef int (*run_function)(const char *code, void *flags);
typedef int (*set_mode_function)(int file, int mode);

/* It leaves no name behind in __main__. */
static const char escape_output[] =
    "try: __import__('sys').__stdout__.reconfigure(errors='backslashreplace')\n"
    "except Exception: pass\n";

static struct {
    add_audit_function add_audit_hook;
    run_function run;
    set_mode_function set_mode;
    bool has_started;
    bool is_done;
} python;

/* One of these events comes when the streams exist, just before the user's code. */
static int note_event(const char *event, void *arguments, void *context)
{
    (void)arguments, (void)context;
    if (!python.is_done && slice_starts(slice_of(event), "cpython.run_")) {
        python.is_done = true;
        python.run(escape_output, NULL);
    }
    return 0;
}

static bool prints_in_place_of_console(void)
{
    keeper_state state;
    return tap_read_state(&state) && state.from_terminal &&
           tap_is_stream(GetStdHandle(STD_OUTPUT_HANDLE), state.stream_ids[0]);
}

/* Python first calls this once it has chosen its allocator. A hook that was added before that would be freed
 * by the wrong one under `-X dev`. */
static int set_mode(int file, int mode)
{
    if (!python.has_started) {
        const DWORD saved = GetLastError();
        python.has_started = true;
        if (prints_in_place_of_console()) {
            python.add_audit_hook(note_event, NULL);
        }
        SetLastError(saved);
    }
    return python.set_mode(file, mode);
}

void python_watch(void)
{
    static const wchar_t *const runtimes[] = {L"ucrtbase.dll", L"msvcrt.dll"};
    HMODULE library = imports_find_exporter("PySys_AddAuditHook");
    if (!library) {
        return;
    }

    python.add_audit_hook = (add_audit_function)(any_function)GetProcAddress(library, "PySys_AddAuditHook");
    python.run = (run_function)(any_function)GetProcAddress(library, "PyRun_SimpleStringFlags");
    for (size_t i = 0; python.run && i < COUNT_OF(runtimes); i++) {
        const any_function real = tap_function(runtimes[i], "_setmode");
        if (imports_replace(library, real, (any_function)set_mode)) {
            python.set_mode = (set_mode_function)real;
        }
    }
}
