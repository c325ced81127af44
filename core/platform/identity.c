/* Who and where this process is, and work that a process does once. libuv does both alike everywhere. */
#include "core/platform/platform.h"

#include <uv.h>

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
