/* The clocks, the machine and this process, as libuv reports them on every OS. */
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
    buf dir = {0};
    size_t size = 256;
    int result = UV_ENOBUFS;

    for (size_t room = size; result == UV_ENOBUFS; room *= 2) {
        size = room;
        result = uv_cwd(buf_room(&dir, room), &size);
    }
    buf_set_size(&dir, result == 0 ? size : 0);
    return buf_release(&dir);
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
