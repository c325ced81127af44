#include "core/record/cancel.h"

#include "core/util/map.h"

enum { TERMINATE_AFTER_MS = 2000, KILL_AFTER_MS = 4000, GIVE_UP_AFTER_MS = 10000 };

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

/* The keeper may start another recorder meanwhile, and once it has gone its pid means nothing. */
static void follow_keeper(stopping *s)
{
    run_refresh_state(s->run);
    s->keeper = s->run->keeper;
    s->keeper.keeper_pid = s->run->state == RUN_RUNNING ? s->keeper.keeper_pid : 0;
}

static void pause_and_follow(void *context)
{
    os_sleep_ms(10);
    follow_keeper(context);
}

bool cancel_run(run *r, buf *error)
{
    stopping s = {.run = r};
    follow_keeper(&s);
    for (int tries = 0; tries < 500 && r->state == RUN_RUNNING && r->keeper.stage == KEEPER_STARTING;
         tries++) {
        pause_and_follow(&s);
    }
    os_close(run_open_file(r->dir, RUN_FILE_CANCEL, OS_UPDATE, NULL));
    /* Once the keeper has gone, only the recorder's last sample knows the orphans. */
    os_process_list strays = {0};
    run_read_processes(r);
    for (size_t i = 0; i < r->processes.count; i++) {
        VEC_PUSH(&strays,
                 ((os_process){.pid = r->processes.items[i].pid, .birth = r->processes.items[i].birth}));
    }
    const bool ended =
        cancel_processes(&(cancel_plan){&s.keeper, &strays, .pause = pause_and_follow, .context = &s});
    VEC_FREE(&strays);
    for (int tries = 0; ended && tries < 300 && r->state == RUN_RUNNING; tries++) {
        pause_and_follow(&s);
    }
    if (!ended) {
        buf_puts(error, "some of the build's processes could not be ended; they may belong to another user");
    } else if (r->state == RUN_RUNNING) {
        buf_puts(error, "the build's processes have ended, but the run waits for whatever reads its output");
    }
    return error->size == 0;
}
