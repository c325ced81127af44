/* Looks at other processes: those of a keeper's job, or failing that a process's descendants. */
#include "core/platform/windows/win32.h"

#include "core/tap/windows/text.h"
#include "core/util/path.h"

#include <psapi.h>
#include <stdio.h>
#include <tlhelp32.h>
#include <wchar.h>
#include <winternl.h>

static uint64_t ticks_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static bool read_basics(HANDLE handle, PROCESS_BASIC_INFORMATION *basics)
{
    return NtQueryInformationProcess(handle, ProcessBasicInformation, basics, sizeof *basics, NULL) >= 0;
}

static void read_name(HANDLE handle, os_process *process)
{
    wchar_t *image = tap_image_path(handle);
    char *path = tap_lower(tap_utf8(image));
    snprintf(process->name, sizeof process->name, "%s", path_base(slice_of(path)).data);
    tap_free(path);
    tap_free(image);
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
        process->birth = ticks_of(birth);
        process->cpu_ms = (int64_t)((ticks_of(kernel) + ticks_of(user)) / 10000);
        process->rss_bytes = GetProcessMemoryInfo(handle, &memory, sizeof memory) ? memory.WorkingSetSize : 0;
        read_name(handle, process);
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

static void list_children(os_pid parent, os_process_list *list)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry = {0};
    entry.dwSize = sizeof entry;
    for (BOOL more = Process32FirstW(snapshot, &entry); more; more = Process32NextW(snapshot, &entry)) {
        if (entry.th32ParentProcessID == parent) {
            add_if_alive(entry.th32ProcessID, list);
        }
    }
    win32_close(snapshot);
}

/* A process keeps its dead parent's pid, which a younger process may have by now. */
static bool is_child(const os_process *child, const os_process *parent)
{
    return child->parent == parent->pid && child->pid != parent->pid && child->birth >= parent->birth;
}

/* `members` is NULL to look among all processes. */
static void add_descendants(const os_process *parent, const os_process_list *members, os_process_list *list)
{
    os_process_list children = {0};
    if (!members) {
        list_children(parent->pid, &children);
    }
    const os_process_list *candidates = members ? members : &children;
    for (size_t i = 0; i < candidates->count; i++) {
        if (is_child(&candidates->items[i], parent)) {
            VEC_PUSH(list, candidates->items[i]);
            add_descendants(&candidates->items[i], members, list);
        }
    }
    VEC_FREE(&children);
}

static void add_members(const os_process_list *members, os_process_list *list)
{
    for (size_t i = 0; i < members->count; i++) {
        bool has_parent = false;
        for (size_t j = 0; j < members->count && !has_parent; j++) {
            has_parent = is_child(&members->items[i], &members->items[j]);
        }
        if (!has_parent) {
            VEC_PUSH(list, members->items[i]);
            add_descendants(&members->items[i], members, list);
        }
    }
}

void os_process_tree(os_pid root, os_process_list *list)
{
    os_process_list members = {0};
    os_process process;
    HANDLE job = root ? win32_job_open(root, JOB_OBJECT_QUERY) : NULL;
    list->count = 0;
    if (job) {
        list_job(job, &members);
        add_members(&members, list);
    } else if (root && os_process_find(root, &process)) {
        add_descendants(&process, NULL, list);
    }
    win32_close(job);
    VEC_FREE(&members);
}

/* A string of the process's start-up parameters, for the caller to free; empty if it cannot be read. */
static wchar_t *read_parameter(os_pid pid, size_t offset)
{
    PROCESS_BASIC_INFORMATION basics;
    const char *parameters = NULL;
    UNICODE_STRING string = {0};
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, FALSE, (DWORD)pid);
    const bool found = handle && read_basics(handle, &basics) &&
                       ReadProcessMemory(handle, &basics.PebBaseAddress->ProcessParameters, &parameters,
                                         sizeof parameters, NULL) &&
                       ReadProcessMemory(handle, parameters + offset, &string, sizeof string, NULL);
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

void os_process_dir(os_pid pid, buf *dir)
{
    /* The headers leave this field unnamed. */
    enum { CURRENT_DIRECTORY = 0x38 };
    add_parameter(pid, CURRENT_DIRECTORY, dir);
}

/* Windows has no way to interrupt one process. */
void os_process_end(const os_process *process, os_force force)
{
    os_process now;
    HANDLE handle = force == OS_INTERRUPT ? NULL : OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)process->pid);
    if (handle && os_process_find(process->pid, &now) && now.birth == process->birth) {
        TerminateProcess(handle, STATUS_CONTROL_C_EXIT);
    }
    win32_close(handle);
}
