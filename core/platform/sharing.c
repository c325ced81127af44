/* Work that several threads share. libuv does this alike everywhere. */
#include "core/platform/platform.h"

#include <uv.h>

typedef struct {
    void (*work)(void *context, size_t part);
    void *context;
    size_t part;
    uv_thread_t thread;
    bool has_thread;
} share;

static void do_share(void *argument)
{
    const share *mine = argument;
    mine->work(mine->context, mine->part);
}

void os_share_work(size_t parts, void (*work)(void *context, size_t part), void *context)
{
    share *shares = mem_alloc(parts, sizeof *shares);
    for (size_t i = 0; i < parts; i++) {
        shares[i] = (share){work, context, i, .has_thread = false};
        shares[i].has_thread = i > 0 && uv_thread_create(&shares[i].thread, do_share, &shares[i]) == 0;
    }
    for (size_t i = 0; i < parts; i++) {
        if (shares[i].has_thread) {
            uv_thread_join(&shares[i].thread);
        } else {
            do_share(&shares[i]);
        }
    }
    free(shares);
}
