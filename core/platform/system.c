/* The clocks, the machine, this process and its threads, which libuv handles alike on every OS. */
#include "core/platform/platform.h"

#include <uv.h>

int64_t os_now_ms(void)
{
    return (int64_t)(uv_hrtime() / 1000000);
}

int64_t os_wall_ms(void)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

void os_sleep_ms(int32_t ms)
{
    uv_sleep((unsigned)ms);
}

uint32_t os_random(void)
{
    uint32_t value = 0;
    return uv_random(NULL, NULL, &value, sizeof value, 0, NULL) == 0 ? value : (uint32_t)uv_hrtime();
}

uint32_t os_usable_processors(void)
{
    return uv_available_parallelism();
}

uint64_t os_total_memory(void)
{
    const uint64_t total = uv_get_total_memory();
    const uint64_t allowed = uv_get_constrained_memory();
    return allowed ? MIN_OF(allowed, total) : total;
}

char *os_current_dir(void)
{
    size_t size = (size_t)3 * 32768; /* the longest path of Windows, in UTF-8 */
    char *room = mem_alloc(size, 1);
    char *dir = mem_strdup(uv_cwd(room, &size) == 0 ? room : "");
    free(room);
    return dir;
}

void os_environment(variables *env)
{
    uv_env_item_t *items = NULL;
    int count = 0;
    env->ignores_case = os_is_windows();
    if (uv_os_environ(&items, &count) == 0) {
        for (int i = 0; i < count; i++) {
            if (items[i].name[0] && items[i].name[0] != '=') {
                variables_set(env, slice_of(items[i].name), slice_of(items[i].value));
            }
        }
        uv_os_free_environ(items, count);
    }
}

os_pid os_own_pid(void)
{
    return uv_os_getpid();
}

bool os_process_is_alive(const os_process *process)
{
    os_process now;
    return os_process_find(process->pid, &now) && now.birth == process->birth;
}

bool os_is_terminal(os_file file)
{
    return uv_guess_handle(file) == UV_TTY;
}

void os_identity(variables *names)
{
    char host[UV_MAXHOSTNAMESIZE];
    size_t size = sizeof host;
    if (uv_os_gethostname(host, &size) == 0) {
        variables_set(names, slice_of("host"), slice_of(host));
    }

    uv_passwd_t account;
    if (uv_os_get_passwd(&account) == 0) {
        variables_set(names, slice_of("user"), slice_of(account.username));
        variables_set(names, slice_of("home"), slice_of(account.homedir));
        uv_os_free_passwd(&account);
    }
}

void os_add_processor_model(buf *out)
{
    uv_cpu_info_t *cpus = NULL;
    int count = 0;
    if (uv_cpu_info(&cpus, &count) == 0) {
        buf_add(out, slice_trim(slice_of(count > 0 ? cpus[0].model : NULL)));
        uv_free_cpu_info(cpus, count);
    }
}

bool os_start_thread(void (*work)(void *), void *context)
{
    uv_thread_t thread;
    return uv_thread_create(&thread, work, context) == 0;
}

struct os_event {
    uv_mutex_t mutex;
    uv_cond_t changed;
    bool is_set;
};

os_event *os_event_new(void)
{
    os_event *event = mem_alloc(1, sizeof *event);
    if (uv_mutex_init(&event->mutex) != 0 || uv_cond_init(&event->changed) != 0) {
        abort();
    }
    return event;
}

void os_event_set(os_event *event)
{
    uv_mutex_lock(&event->mutex);
    event->is_set = true;
    uv_cond_broadcast(&event->changed);
    uv_mutex_unlock(&event->mutex);
}

bool os_event_await(os_event *event, int32_t timeout_ms)
{
    uv_mutex_lock(&event->mutex);
    while (!event->is_set &&
           uv_cond_timedwait(&event->changed, &event->mutex, (uint64_t)timeout_ms * 1000000) == 0) {
    }
    const bool is_set = event->is_set;
    uv_mutex_unlock(&event->mutex);
    return is_set;
}

static uv_mutex_t once_lock;

static void make_once_lock(void)
{
    uv_mutex_init_recursive(&once_lock);
}

void os_once(bool *done, void (*work)(void))
{
    static uv_once_t guard = UV_ONCE_INIT;
    uv_once(&guard, make_once_lock);
    uv_mutex_lock(&once_lock);
    if (!*done) {
        work();
        *done = true;
    }
    uv_mutex_unlock(&once_lock);
}
