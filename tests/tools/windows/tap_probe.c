/* Stands in for a driver or a step, under whatever name a test copies it to, and says what a program
 * can see of the tap. Its arguments, after an optional --build, are one of:
 *
 *     loaded              prints whether the tap is in this process
 *     /c ANYTHING         the same, for a copy named cmd.exe
 *     state               prints its command line, error modes and environment
 *     say TEXT FILE       prints TEXT, waits for FILE to exist, prints "done"
 *     exit STATUS
 *     wide COMMAND        runs COMMAND through CreateProcessW; likewise narrow, found and system
 *     suspended COMMAND   prints the child's suspend count, then lets it run
 *     errors COMMAND      prints the last error after a missing program and after COMMAND
 *     after FILE COMMAND  prints "waiting", and runs COMMAND once FILE exists
 */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <psapi.h>

typedef BOOL(WINAPI *create_function)(const wchar_t *, wchar_t *, SECURITY_ATTRIBUTES *,
                                      SECURITY_ATTRIBUTES *, BOOL, DWORD, void *, const wchar_t *,
                                      STARTUPINFOW *, PROCESS_INFORMATION *);

static int print_loaded(void)
{
    HMODULE modules[256];
    DWORD size = 0;
    const char *answer = "untapped";
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    for (size_t i = 1; i < size / sizeof *modules; i++) {
        char name[MAX_PATH] = "";
        K32GetModuleBaseNameA(GetCurrentProcess(), modules[i], name, sizeof name);
        if (strstr(name, "tap")) {
            answer = "tapped";
        }
    }
    return puts(answer) < 0;
}

static int print_state(void)
{
    char *variables = GetEnvironmentStringsA();
    printf("%s\n%u %lu\n", GetCommandLineA(), GetErrorMode(), GetThreadErrorMode());
    for (const char *variable = variables; *variable; variable += strlen(variable) + 1) {
        puts(variable);
    }
    return !FreeEnvironmentStringsA(variables);
}

static void print_and_await(const char *text, const char *file)
{
    fputs(text, stdout);
    while (GetFileAttributesA(file) == INVALID_FILE_ATTRIBUTES) {
        Sleep(20);
    }
}

static int finish(const PROCESS_INFORMATION *child)
{
    DWORD status = 1;
    WaitForSingleObject(child->hProcess, INFINITE);
    GetExitCodeProcess(child->hProcess, &status);
    return (int)status;
}

static BOOL start(create_function create, const char *command, DWORD flags, PROCESS_INFORMATION *child)
{
    static wchar_t wide[32768];
    STARTUPINFOW startup = {.cb = sizeof startup};
    MultiByteToWideChar(CP_ACP, 0, command, -1, wide, sizeof wide / sizeof *wide);
    SetLastError(12345);
    return create(NULL, wide, NULL, NULL, TRUE, flags, NULL, NULL, &startup, child);
}

static int run(create_function create, const char *command)
{
    PROCESS_INFORMATION child;
    return start(create, command, 0, &child) ? finish(&child) : 1;
}

static int run_narrow(char *command)
{
    PROCESS_INFORMATION child;
    STARTUPINFOA startup = {.cb = sizeof startup};
    return CreateProcessA(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child) ? finish(&child)
                                                                                            : 1;
}

/* As .NET calls it: through no import table. */
static int run_found(const char *command)
{
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "CreateProcessW");
    return run((create_function)(void (*)(void))found, command);
}

static int run_suspended(const char *command)
{
    PROCESS_INFORMATION child;
    if (!start(CreateProcessW, command, CREATE_SUSPENDED, &child)) {
        return 1;
    }
    printf("suspended %lu\n", SuspendThread(child.hThread));
    ResumeThread(child.hThread);
    ResumeThread(child.hThread);
    return finish(&child);
}

static int print_errors(const char *command)
{
    PROCESS_INFORMATION child;
    start(CreateProcessW, "no-such-program.exe", 0, &child);
    const DWORD missing = GetLastError();
    const BOOL started = start(CreateProcessW, command, 0, &child);
    const DWORD error = GetLastError();
    const int status = started ? finish(&child) : 1;
    printf("errors %lu %lu\n", missing, error);
    return status;
}

static int obey_command(const char *order, char *command)
{
    if (_stricmp(order, "/c") == 0) {
        return print_loaded();
    }
    if (strcmp(order, "exit") == 0) {
        return (int)strtoul(command, NULL, 0);
    }
    if (strcmp(order, "narrow") == 0) {
        return run_narrow(command);
    }
    if (strcmp(order, "found") == 0) {
        return run_found(command);
    }
    if (strcmp(order, "system") == 0) {
        return system(command); /* NOLINT(cert-env33-c) */
    }
    if (strcmp(order, "suspended") == 0) {
        return run_suspended(command);
    }
    return strcmp(order, "errors") == 0 ? print_errors(command) : run(CreateProcessW, command);
}

int main(int argc, char **argv)
{
    _setmode(_fileno(stdout), _O_BINARY);
    setvbuf(stdout, NULL, _IONBF, 0);
    /* A cmake.exe is told by its arguments whether it builds. */
    const int first = argc > 1 && strcmp(argv[1], "--build") == 0 ? 2 : 1;
    char **words = argv + first;
    switch (argc - first) {
    case 1:
        return strcmp(words[0], "state") == 0 ? print_state() : print_loaded();
    case 2:
        return obey_command(words[0], words[1]);
    case 3:
        if (strcmp(words[0], "after") == 0) {
            print_and_await("waiting\n", words[1]);
            return run(CreateProcessW, words[2]);
        }
        print_and_await(words[1], words[2]);
        return puts("done") < 0;
    default:
        return 2;
    }
}
