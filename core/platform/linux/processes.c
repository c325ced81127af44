/* Looks at other processes through /proc. */
#include "core/platform/platform.h"

#include "core/platform/process_details.h"
#include "core/tools/tool.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FILE_LIMIT = 8 * 1024 * 1024, PATH_ROOM = 96 };

static bool read_proc(os_pid pid, const char *name, buf *content)
{
    char path[2 * PATH_ROOM];
    snprintf(path, sizeof path, "/proc/%" PRId64 "/%s", pid, name);
    return os_read_file(path, FILE_LIMIT, content, NULL);
}

static os_process_state state_of(slice letter)
{
    if (slice_is(letter, "R")) {
        return OS_RUNNABLE;
    }
    if (slice_is(letter, "D")) {
        return OS_ON_DISK;
    }
    return slice_is(letter, "T") ? OS_STOPPED : OS_ASLEEP;
}

/* The fields are those of proc(5). The name is in brackets, and may hold brackets and spaces. */
static bool parse_stat(const buf *content, os_process *process)
{
    enum { FIRST_NUMBER = 4, PARENT = 4, SESSION = 6, TIMES = 14, CHILD_TIMES = 16, BIRTH = 22, RSS = 24 };
    enum { MAJOR_FAULTS = 12 };
    const char *name = strchr(buf_text(content), '(');
    const char *name_end = strrchr(buf_text(content), ')');
    if (!name || !name_end || name_end < name) {
        return false;
    }
    snprintf(process->name, sizeof process->name, "%.*s", (int)(name_end - name - 1), name + 1);

    slice fields = slice_of(name_end + 1);
    const slice state = slice_word(&fields);
    int64_t values[RSS + 1] = {0};
    for (size_t i = FIRST_NUMBER; i <= RSS; i++) {
        slice field = slice_word(&fields);
        slice_take_number(&field, &values[i]);
    }

    process->parent = values[PARENT];
    process->state = state_of(state);
    process->page_faults = values[MAJOR_FAULTS];
    process->is_daemon = values[SESSION] != getsid(0);
    process->birth = (uint64_t)values[BIRTH];
    process->rss_bytes = (uint64_t)values[RSS] * (uint64_t)sysconf(_SC_PAGESIZE);
    process->cpu_ms = (values[TIMES] + values[TIMES + 1]) * 1000 / sysconf(_SC_CLK_TCK);
    process->children_cpu_ms = (values[CHILD_TIMES] + values[CHILD_TIMES + 1]) * 1000 / sysconf(_SC_CLK_TCK);
    return !slice_is(state, "Z") && !slice_is(state, "X");
}

/* A container may have been given the /proc of its host, whose numbers are not ours. */
static bool is_our_proc(void)
{
    char number[PATH_ROOM];
    const ssize_t size = readlink("/proc/self", number, sizeof number);
    slice text = {number, size > 0 ? (size_t)size : 0};
    os_pid pid = 0;
    return slice_take_number(&text, &pid) && pid == getpid();
}

uint64_t os_process_space(void)
{
    buf identity = {0};
    os_read_file("/proc/sys/kernel/random/boot_id", FILE_LIMIT, &identity, NULL);
    os_read_link("/proc/self/ns/pid", &identity);
    const uint64_t space = identity.size && is_our_proc() ? slice_hash(buf_slice(&identity)) : 0;
    buf_free(&identity);
    return space;
}

bool os_process_find(os_pid pid, os_process *process)
{
    buf content = {0};
    *process = (os_process){.pid = pid};
    const bool found = read_proc(pid, "stat", &content) && parse_stat(&content, process);
    buf_free(&content);
    return found;
}

static void add_if_alive(slice pid_text, os_process_list *list)
{
    os_pid pid = 0;
    os_process process;
    if (slice_take_number(&pid_text, &pid) && os_process_find(pid, &process)) {
        VEC_PUSH(list, process);
    }
}

/* Each thread lists the children that it started. */
static void add_listed_children(os_pid parent, os_process_list *list)
{
    char path[PATH_ROOM];
    snprintf(path, sizeof path, "/proc/%" PRId64 "/task", parent);
    os_name_list threads = os_list_dir(path);
    buf children = {0};
    for (size_t i = 0; i < threads.count; i++) {
        snprintf(path, sizeof path, "task/%s/children", threads.items[i]);
        read_proc(parent, path, &children);
    }

    slice rest = buf_slice(&children);
    for (slice word = slice_word(&rest); word.size; word = slice_word(&rest)) {
        add_if_alive(word, list);
    }
    buf_free(&children);
    os_name_list_free(&threads);
}

static void add_descendants(os_pid parent, const os_process_list *all, size_t depth, os_process_list *list)
{
    enum { DEEPEST = 1000 };
    os_process_list children = {0};
    if (!all) {
        add_listed_children(parent, &children);
    }

    const os_process_list *candidates = all ? all : &children;
    for (size_t i = 0; i < candidates->count && depth < DEEPEST; i++) {
        if (candidates->items[i].parent == parent) {
            VEC_PUSH(list, candidates->items[i]);
            add_descendants(candidates->items[i].pid, all, depth + 1, list);
        }
    }
    VEC_FREE(&children);
}

void os_process_tree(os_pid root, os_process_list *list)
{
    list->count = 0;
    if (root <= 0) {
        return;
    }

    /* Some kernels do not list children, and then the whole table has to be read. */
    const bool listed = access("/proc/thread-self/children", R_OK) == 0;
    os_name_list pids = listed ? (os_name_list){0} : os_list_dir("/proc");
    os_process_list all = {0};
    for (size_t i = 0; i < pids.count; i++) {
        add_if_alive(slice_of(pids.items[i]), &all);
    }
    add_descendants(root, listed ? NULL : &all, 0, list);
    VEC_FREE(&all);
    os_name_list_free(&pids);
}

void os_process_arguments(os_pid pid, buf *arguments)
{
    read_proc(pid, "cmdline", arguments);
    if (arguments->size && arguments->data[arguments->size - 1] != '\0') {
        buf_putc(arguments, '\0');
    }
}

/* The shell's argument, or else the words joined. */
void os_process_command(os_pid pid, buf *command)
{
    buf arguments = {0};
    os_process_arguments(pid, &arguments);
    slice rest = buf_slice(&arguments);
    const bool is_shell = tool_is(slice_split(&rest, '\0'), TOOL_SH);
    if (is_shell && slice_ends(slice_split(&rest, '\0'), "c")) {
        buf_add(command, slice_split(&rest, '\0'));
    }

    const bool is_shell_command = command->size > 0;
    for (rest = buf_slice(&arguments); !is_shell_command && rest.size;) {
        buf_add(command, slice_split(&rest, '\0'));
        buf_puts(command, rest.size ? " " : "");
    }
    buf_free(&arguments);
}

void os_process_environment(os_pid pid, buf *entries)
{
    read_proc(pid, "environ", entries);
}

void os_process_dir(os_pid pid, buf *dir)
{
    char path[PATH_ROOM];
    snprintf(path, sizeof path, "/proc/%" PRId64 "/cwd", pid);
    os_read_link(path, dir);
}

void os_process_program(os_pid pid, buf *path)
{
    char link[PATH_ROOM];
    snprintf(link, sizeof link, "/proc/%" PRId64 "/exe", pid);
    os_read_link(link, path);
}

void os_process_end(const os_process *process, os_force force)
{
    static const int signals[] = {[OS_INTERRUPT] = SIGINT, [OS_TERMINATE] = SIGTERM, [OS_KILL] = SIGKILL};
    if (is_our_proc() && os_process_is_alive(process)) {
        kill((pid_t)process->pid, signals[force]);
        kill((pid_t)process->pid, SIGCONT);
    }
}

/* Linux has no handle on a whole build. */
void os_build_end(os_pid keeper, os_force force)
{
    (void)keeper, (void)force;
}
