/* Passes the tap on. Each child starts suspended, since only then is it certain which program
 * Windows has chosen for the command. */
#include "core/tap/windows/tap.h"

typedef BOOL(WINAPI *narrow_function)(const char *, char *, SECURITY_ATTRIBUTES *, SECURITY_ATTRIBUTES *,
                                      BOOL, DWORD, void *, const char *, STARTUPINFOA *,
                                      PROCESS_INFORMATION *);
typedef BOOL(WINAPI *wide_function)(const wchar_t *, wchar_t *, SECURITY_ATTRIBUTES *, SECURITY_ATTRIBUTES *,
                                    BOOL, DWORD, void *, const wchar_t *, STARTUPINFOW *,
                                    PROCESS_INFORMATION *);

static any_function real_narrow;
static any_function real_wide;
static any_function real_exit_code;

/* NULL if the child is to be left alone. A debugger would notice the tap. */
static const tap_context *context_for(DWORD flags)
{
    const DWORD saved = GetLastError();
    const tap_context *context =
        flags & (DEBUG_PROCESS | DEBUG_ONLY_THIS_PROCESS) ? NULL : tap_active_context();
    SetLastError(saved);
    return context;
}

static bool is_in_job(HANDLE process, HANDLE job)
{
    BOOL inside = FALSE;
    return IsProcessInJob(process, job, &inside) && inside;
}

/* cmake.exe puts ninja in libuv's job, which all of ninja's children leave unasked. They then leave ours too,
 * since it must let a daemon go that asks to. */
static void keep_in_job(HANDLE child, DWORD flags)
{
    keeper_state state;
    if ((flags & CREATE_BREAKAWAY_FROM_JOB) || !tap_read_state(&state)) {
        return;
    }

    HANDLE job = build_job_open(state.keeper_pid, JOB_OBJECT_QUERY | JOB_OBJECT_ASSIGN_PROCESS);
    if (job) {
        if (is_in_job(GetCurrentProcess(), job) && !is_in_job(child, job)) {
            AssignProcessToJobObject(job, child);
        }
        CloseHandle(job);
    }
}

static void pass_on(const PROCESS_INFORMATION *child, const wchar_t *command, DWORD flags,
                    const void *environment, const wchar_t *dir, const tap_context *context)
{
    keep_in_job(child->hProcess, flags);
    silenced_collect((exit_code_function)real_exit_code);
    silenced_divert(child, command, dir, context);

    const uint32_t serial = ninja_starting_step();
    if (serial) {
        const tap_context step = {context->library, context->run_dir, GetCurrentProcessId(), serial};
        handover_offer(child, command, true, &step);
    } else {
        const tap_context theirs = note_variables(child, command, environment, flags, context);
        handover_offer(child, command, false, &theirs);
    }

    if (!(flags & CREATE_SUSPENDED)) {
        ResumeThread(child->hThread);
    }
}

static BOOL WINAPI create_narrow(const char *program, char *command, SECURITY_ATTRIBUTES *process_security,
                                 SECURITY_ATTRIBUTES *thread_security, BOOL inherits, DWORD flags,
                                 void *environment, const char *dir, STARTUPINFOA *startup,
                                 PROCESS_INFORMATION *child)
{
    const tap_context *context = context_for(flags);
    const BOOL started = ((narrow_function)real_narrow)(program, command, process_security, thread_security,
                                                        inherits, context ? flags | CREATE_SUSPENDED : flags,
                                                        environment, dir, startup, child);
    if (started && context) {
        const DWORD saved = GetLastError();
        wchar_t *wide = tap_widen(command ? command : program);
        wchar_t *wide_dir = tap_widen(dir);
        pass_on(child, wide, flags, environment, wide_dir, context);
        tap_free(wide_dir);
        tap_free(wide);
        SetLastError(saved);
    }
    return started;
}

static BOOL WINAPI create_wide(const wchar_t *program, wchar_t *command,
                               SECURITY_ATTRIBUTES *process_security, SECURITY_ATTRIBUTES *thread_security,
                               BOOL inherits, DWORD flags, void *environment, const wchar_t *dir,
                               STARTUPINFOW *startup, PROCESS_INFORMATION *child)
{
    const tap_context *context = context_for(flags);
    const BOOL started = ((wide_function)real_wide)(program, command, process_security, thread_security,
                                                    inherits, context ? flags | CREATE_SUSPENDED : flags,
                                                    environment, dir, startup, child);
    if (started && context) {
        const DWORD saved = GetLastError();
        pass_on(child, command ? command : program, flags, environment, dir, context);
        SetLastError(saved);
    }
    return started;
}

static BOOL WINAPI get_exit_code(HANDLE process, DWORD *status)
{
    const BOOL known = ((exit_code_function)real_exit_code)(process, status);
    const DWORD saved = GetLastError();
    silenced_collect((exit_code_function)real_exit_code);
    SetLastError(saved);
    return known;
}

bool spawn_watch(void)
{
    return imports_watch("GetExitCodeProcess", &real_exit_code, (any_function)get_exit_code) &&
           imports_watch("CreateProcessA", &real_narrow, (any_function)create_narrow) &&
           imports_watch("CreateProcessW", &real_wide, (any_function)create_wide);
}
