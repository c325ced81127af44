/* Threads, and how they wait for each other. */
#include "core/platform/platform.h"

#include <uv.h>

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
