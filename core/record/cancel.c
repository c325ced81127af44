#include "core/record/cancel.h"

#include "core/base/map.h"
#include "core/run/requests.h"

enum { TERMINATE_AFTER_MS = 2000, KILL_AFTER_MS = 4000, GIVE_UP_AFTER_MS = 10000, END_PATIENCE_MS = 3000 };

typedef struct {
    os_process_list known; /* kept, since a process whose parent dies may leave the tree */
    map index_of_pid;
    os_process_list found;
    bool spares_daemons;
} hunt;

static void add_known(hunt *h, os_process process)
{
    const uint32_t index = map_get(&h->index_of_pid, (uint64_t)process.pid);
    if (index >= h->known.count || h->known.items[index].birth != process.birth) {
        map_put(&h->index_of_pid, (uint64_t)process.pid, (uint32_t)h->known.count);
        VEC_PUSH(&h->known, process);
    }
}

static void add_tree(hunt *h, os_pid root, os_pid spared)
{
    os_process_tree(root, &h->found);
    for (size_t i = 0; i < h->found.count; i++) {
        const os_process *process = &h->found.items[i];
        if (process->pid != spared && process->pid != os_own_pid() &&
            !(h->spares_daemons && process->is_daemon)) {
            add_known(h, *process);
        }
    }
}

/* Without a keeper, only the descendants of what is known can be found. */
static size_t look_again(hunt *h, const keeper_state *keeper)
{
    size_t alive = 0;
    add_tree(h, keeper->keeper_pid, keeper->recorder_pid);
    for (size_t i = 0; i < h->known.count; i++) {
        if (os_process_is_alive(&h->known.items[i])) {
            alive++;
            add_tree(h, keeper->keeper_pid ? 0 : h->known.items[i].pid, 0);
        }
    }
    return alive;
}

bool cancel_processes(const cancel_plan *plan)
{
    const keeper_state *keeper = plan->keeper;
    hunt h = {.spares_daemons = plan->spares_daemons};
    for (size_t i = 0; plan->strays && i < plan->strays->count; i++) {
        add_known(&h, plan->strays->items[i]);
    }
    add_known(&h, (os_process){.pid = keeper->build_pid, .birth = keeper->build_birth});
    const int64_t start = os_now_ms();
    os_force force = OS_INTERRUPT;
    bool signalled = plan->interrupted;
    size_t alive = 0;
    for (int64_t waited = 0; (alive = look_again(&h, keeper)) > 0 && waited < GIVE_UP_AFTER_MS;) {
        const os_force due = waited >= KILL_AFTER_MS        ? OS_KILL
                             : waited >= TERMINATE_AFTER_MS ? OS_TERMINATE
                                                            : force;
        /* A process that is cleaning up may start others, which get their time too. */
        if (due != force || due == OS_KILL || !signalled) {
            os_build_end(keeper->keeper_pid, due);
            for (size_t i = 0; i < h.known.count; i++) {
                os_process_end(&h.known.items[i], due);
            }
        }
        force = due;
        signalled = true;
        plan->pause(plan->context);
        waited = os_now_ms() - start;
    }
    VEC_FREE(&h.known);
    VEC_FREE(&h.found);
    map_free(&h.index_of_pid);
    return alive == 0;
}

typedef struct {
    run *run;
    keeper_state keeper;
} stopping;

static bool has_own_pids(const keeper_state *keeper)
{
    return keeper->process_space && keeper->process_space == os_process_space();
}

static bool keeper_is_here(const keeper_state *keeper)
{
    const os_process process = {.pid = keeper->keeper_pid, .birth = keeper->keeper_birth};
    return has_own_pids(keeper) && os_process_is_alive(&process);
}

/* The keeper may start another recorder meanwhile, and once it has gone its pid means nothing. */
static void follow_keeper(stopping *s)
{
    run_refresh_state(s->run);
    s->keeper = s->run->keeper;
    s->keeper.keeper_pid = keeper_is_here(&s->keeper) ? s->keeper.keeper_pid : 0;
}

static void pause_and_follow(void *context)
{
    os_sleep_ms(10);
    follow_keeper(context);
}

static void await_end(stopping *s, int64_t patience_ms)
{
    const int64_t deadline = os_now_ms() + patience_ms;
    while (s->run->keeper.stage != KEEPER_ENDED && os_now_ms() < deadline &&
           (s->run->state == RUN_RUNNING || !has_own_pids(&s->keeper))) {
        pause_and_follow(s);
    }
}

static void cancel_here(stopping *s, buf *error)
{
    run *r = s->run;
    request_cancel(r->dir, false);
    /* Once the keeper has gone, only the recorder's last sample knows the orphans. */
    os_process_list strays = {0};
    run_read_processes(r);
    for (size_t i = 0; i < r->processes.count; i++) {
        VEC_PUSH(&strays,
                 ((os_process){.pid = r->processes.items[i].pid, .birth = r->processes.items[i].birth}));
    }
    const bool ended =
        cancel_processes(&(cancel_plan){&s->keeper, &strays, .pause = pause_and_follow, .context = s});
    VEC_FREE(&strays);
    if (!ended) {
        buf_puts(error, "some of the build's processes could not be ended; they may belong to another user");
        return;
    }

    /* The keeper may know of more processes, and gives those their time too. */
    await_end(s, TERMINATE_AFTER_MS + END_PATIENCE_MS);
    if (r->state == RUN_RUNNING) {
        buf_puts(error, "the build's processes have ended, but the run waits for whatever reads its output");
    }
}

/* Its pids mean other processes here. Hosts may not share their locks, so even a run that seems lost may
 * still have a keeper. */
static void cancel_elsewhere(stopping *s, buf *error)
{
    request_cancel(s->run->dir, true);
    await_end(s, s->run->state == RUN_RUNNING ? GIVE_UP_AFTER_MS + END_PATIENCE_MS : END_PATIENCE_MS);
    if (s->run->state == RUN_RUNNING) {
        buf_puts(error, "the build runs on another machine or in another container, and has not ended yet; "
                        "it has been asked to");
    }
}

bool cancel_can_signal(const run *r)
{
    return r->state == RUN_RUNNING ? keeper_is_here(&r->keeper) : has_own_pids(&r->keeper);
}

bool cancel_run(run *r, buf *error)
{
    stopping s = {.run = r};
    follow_keeper(&s);
    for (int tries = 0; tries < 500 && r->state == RUN_RUNNING && r->keeper.stage == KEEPER_STARTING;
         tries++) {
        pause_and_follow(&s);
    }

    if (cancel_can_signal(r)) {
        cancel_here(&s, error);
    } else {
        cancel_elsewhere(&s, error);
    }
    return error->size == 0;
}
