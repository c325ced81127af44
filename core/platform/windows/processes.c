/* Looks at other processes: those of a keeper's job, and their descendants. */
#include "core/platform/windows/win32.h"

#include "core/base/path.h"
#include "core/platform/process_details.h"
#include "core/tap/windows/handover.h"

#include <psapi.h>
#include <stdio.h>
#include <tlhelp32.h>
#include <wchar.h>
#include <winternl.h>

uint64_t win32_ticks(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static bool read_basics(HANDLE handle, PROCESS_BASIC_INFORMATION *basics)
{
    return NtQueryInformationProcess(handle, ProcessBasicInformation, basics, sizeof *basics, NULL) >= 0;
}

/* For another process Wine reports the asker's own times, but those of its threads are right. */
static uint64_t true_ticks(os_pid pid, uint64_t reported)
{
    typedef NTSTATUS(NTAPI * next_function)(HANDLE, HANDLE, ACCESS_MASK, ULONG, ULONG, HANDLE *);
    const next_function next = (next_function)tap_function(L"ntdll.dll", "NtGetNextThread");
    HANDLE process =
        next && win32_is_wine() ? OpenProcess(PROCESS_QUERY_INFORMATION, FALSE, (DWORD)pid) : NULL;
    if (!process) {
        return reported;
    }

    HANDLE thread = NULL;
    uint64_t ticks = 0;
    for (HANDLE found = NULL; next(process, thread, THREAD_QUERY_INFORMATION, 0, 0, &found) == 0;) {
        FILETIME times[4];
        win32_close(thread);
        thread = found;
        if (GetThreadTimes(thread, &times[0], &times[1], &times[2], &times[3])) {
            ticks += win32_ticks(times[2]) + win32_ticks(times[3]);
        }
    }
    win32_close(thread);
    win32_close(process);
    return ticks;
}

bool os_process_find(os_pid pid, os_process *process)
{
    FILETIME birth;
    FILETIME death;
    FILETIME kernel;
    FILETIME user;
    PROCESS_BASIC_INFORMATION basics;
    PROCESS_MEMORY_COUNTERS memory = {0};
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, (DWORD)pid);
    const bool found = handle && WaitForSingleObject(handle, 0) == WAIT_TIMEOUT &&
                       GetProcessTimes(handle, &birth, &death, &kernel, &user) &&
                       read_basics(handle, &basics);

    *process = (os_process){.pid = pid};
    if (found) {
        /* The parent's pid is the last field, which the SDK and MinGW name differently. */
        process->parent = (os_pid)((const ULONG_PTR *)(&basics + 1))[-1];
        process->birth = win32_ticks(birth);
        process->cpu_ms = (int64_t)(true_ticks(pid, win32_ticks(kernel) + win32_ticks(user)) / 10000);
        process->rss_bytes = GetProcessMemoryInfo(handle, &memory, sizeof memory) ? memory.WorkingSetSize : 0;
        process->page_faults = memory.PageFaultCount;

        char *path = tap_program(handle);
        snprintf(process->name, sizeof process->name, "%s", path_base(slice_of(path)).data);
        tap_free(path);
    }
    win32_close(handle);
    return found;
}

static void add_if_alive(os_pid pid, os_process_list *list)
{
    os_process process;
    if (os_process_find(pid, &process)) {
        VEC_PUSH(list, process);
    }
}

static void list_job(HANDLE job, os_process_list *list)
{
    enum { MOST = 8192 };
    const size_t size = sizeof(JOBOBJECT_BASIC_PROCESS_ID_LIST) + MOST * sizeof(ULONG_PTR);
    JOBOBJECT_BASIC_PROCESS_ID_LIST *members = mem_alloc(size, 1);
    QueryInformationJobObject(job, JobObjectBasicProcessIdList, members, (DWORD)size, NULL);

    const ULONG_PTR *pids = members->ProcessIdList;
    for (DWORD i = 0; i < members->NumberOfProcessIdsInList; i++) {
        add_if_alive((os_pid)pids[i], list);
    }
    free(members);
}

/* A process keeps its dead parent's pid, which a younger process may have by now. */
static bool is_child(const os_process *child, const os_process *parent)
{
    return child->parent == parent->pid && child->pid != parent->pid && child->birth >= parent->birth;
}

static bool has_parent(const os_process *process, const os_process_list *members)
{
    for (size_t i = 0; i < members->count; i++) {
        if (is_child(process, &members->items[i])) {
            return true;
        }
    }
    return false;
}

/* Cygwin, MSYS2 and a ninja under cmake.exe start every program outside a job that lets them. */
static void add_escaped(os_pid root, os_process_list *members)
{
    map known = {0};
    for (uint32_t i = 0; i < members->count; i++) {
        map_put(&known, (uint64_t)members->items[i].pid, i);
    }

    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry = {0};
    entry.dwSize = sizeof entry;
    for (size_t before = SIZE_MAX; before != members->count;) {
        before = members->count;
        for (BOOL more = Process32FirstW(snapshot, &entry); more; more = Process32NextW(snapshot, &entry)) {
            const DWORD parent = entry.th32ParentProcessID;
            const bool may_belong = map_get(&known, entry.th32ProcessID) == NO_INDEX &&
                                    (map_get(&known, parent) != NO_INDEX || win32_tool_had_pid(parent));
            os_process process;
            if (may_belong && os_process_find(entry.th32ProcessID, &process) &&
                (has_parent(&process, members) || win32_tool_started(root, &process))) {
                map_put(&known, entry.th32ProcessID, (uint32_t)members->count);
                VEC_PUSH(members, process);
            }
        }
    }
    win32_close(snapshot);
    map_free(&known);
}

static void add_descendants(const os_process *parent, const os_process_list *members, os_process_list *list)
{
    for (size_t i = 0; i < members->count; i++) {
        if (is_child(&members->items[i], parent)) {
            VEC_PUSH(list, members->items[i]);
            add_descendants(&members->items[i], members, list);
        }
    }
}

void os_process_tree(os_pid root, os_process_list *list)
{
    os_process_list members = {0};
    HANDLE job = root ? build_job_open(root, JOB_OBJECT_QUERY) : NULL;
    list->count = 0;

    if (job) {
        list_job(job, &members);
    } else if (root) {
        add_if_alive(root, &members);
    }
    if (job || members.count) {
        add_escaped(root, &members);
    }
    for (size_t i = 0; job && i < members.count; i++) {
        win32_note_tool(root, &members.items[i]);
    }
    win32_close(job);

    for (size_t i = 0; i < members.count; i++) {
        if (!has_parent(&members.items[i], &members)) {
            if (members.items[i].pid != root) {
                VEC_PUSH(list, members.items[i]);
            }
            add_descendants(&members.items[i], &members, list);
        }
    }
    VEC_FREE(&members);
}

static HANDLE open_to_read(os_pid pid)
{
    return OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, FALSE, (DWORD)pid);
}

/* A field of the process's start-up parameters. */
static bool read_field(HANDLE handle, size_t offset, void *field, size_t size)
{
    PROCESS_BASIC_INFORMATION basics;
    const char *parameters = NULL;
    return handle && read_basics(handle, &basics) &&
           ReadProcessMemory(handle, &basics.PebBaseAddress->ProcessParameters, &parameters,
                             sizeof parameters, NULL) &&
           ReadProcessMemory(handle, parameters + offset, field, size, NULL);
}

/* Windows has no call that tells this, and the headers leave the field unnamed. */
bool win32_parent_ignores_ctrl_c(void)
{
    enum { CONSOLE_FLAGS = 0x18, IGNORES_CTRL_C = 1 };
    os_process self;
    ULONG flags = 0;
    HANDLE parent = os_process_find(os_own_pid(), &self) ? open_to_read(self.parent) : NULL;
    const bool ignores = read_field(parent, CONSOLE_FLAGS, &flags, sizeof flags) && (flags & IGNORES_CTRL_C);
    win32_close(parent);
    return ignores;
}

HANDLE win32_stdin_of(os_pid pid)
{
    /* The headers leave this field unnamed. */
    enum { STANDARD_INPUT = 0x20 };
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_DUP_HANDLE,
                                 FALSE, (DWORD)pid);
    HANDLE theirs = NULL;
    HANDLE ours = NULL;
    if (read_field(process, STANDARD_INPUT, &theirs, sizeof theirs) && theirs) {
        DuplicateHandle(process, theirs, GetCurrentProcess(), &ours, 0, FALSE, DUPLICATE_SAME_ACCESS);
    }
    win32_close(process);
    return ours;
}

/* A string among those parameters, for the caller to free; empty if it cannot be read. */
static wchar_t *read_parameter(os_pid pid, size_t offset)
{
    UNICODE_STRING string = {0};
    HANDLE handle = open_to_read(pid);
    const bool found = read_field(handle, offset, &string, sizeof string);
    wchar_t *text = mem_alloc(string.Length / sizeof *text + 2, sizeof *text);
    if (!found || !ReadProcessMemory(handle, string.Buffer, text, string.Length, NULL)) {
        text[0] = L'\0';
    }
    win32_close(handle);
    return text;
}

void os_process_arguments(os_pid pid, buf *arguments)
{
    wchar_t *line = read_parameter(pid, offsetof(RTL_USER_PROCESS_PARAMETERS, CommandLine));
    if (line[0]) {
        win32_add_arguments(arguments, line);
    }
    free(line);
}

static void add_parameter(os_pid pid, size_t offset, buf *out)
{
    wchar_t *text = read_parameter(pid, offset);
    win32_add_utf8(out, text, wcslen(text));
    free(text);
}

void os_process_command(os_pid pid, buf *command)
{
    add_parameter(pid, offsetof(RTL_USER_PROCESS_PARAMETERS, CommandLine), command);
}

void os_process_environment(os_pid pid, buf *entries)
{
    /* The headers leave these fields unnamed. */
    enum { ENVIRONMENT = 0x80, ENVIRONMENT_SIZE = 0x3f0, MOST_BYTES = 1024 * 1024 };
    HANDLE handle = open_to_read(pid);
    const void *address = NULL;
    size_t size = 0;
    if (read_field(handle, ENVIRONMENT, &address, sizeof address) &&
        read_field(handle, ENVIRONMENT_SIZE, &size, sizeof size) && size <= MOST_BYTES) {
        wchar_t *block = mem_alloc(size / sizeof *block + 3, sizeof *block);
        const bool is_read = ReadProcessMemory(handle, address, block, size, NULL);
        for (const wchar_t *entry = block; is_read && *entry; entry += wcslen(entry) + 1) {
            win32_add_utf8(entries, entry, wcslen(entry));
            buf_putc(entries, '\0');
        }
        free(block);
    }
    win32_close(handle);
}

void os_process_dir(os_pid pid, buf *dir)
{
    /* The headers leave this field unnamed. */
    enum { CURRENT_DIRECTORY = 0x38 };
    add_parameter(pid, CURRENT_DIRECTORY, dir);
}

void os_process_program(os_pid pid, buf *path)
{
    enum { LONGEST_PATH = 32768 };
    wchar_t *name = mem_alloc(LONGEST_PATH, sizeof *name);
    DWORD length = LONGEST_PATH;
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    if (handle && QueryFullProcessImageNameW(handle, 0, name, &length)) {
        win32_add_utf8(path, name, length);
    }
    win32_close(handle);
    free(name);
}

/* Windows has no way to interrupt one process. */
void os_process_end(const os_process *process, os_force force)
{
    HANDLE handle = force == OS_INTERRUPT ? NULL : OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)process->pid);
    if (handle && os_process_is_alive(process)) {
        TerminateProcess(handle, STATUS_CONTROL_C_EXIT);
    }
    win32_close(handle);
}
