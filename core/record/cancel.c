#include "core/record/cancel.h"

#include "core/base/map.h"
#include "core/run/requests.h"

enum { TERMINATE_AFTER_MS = 2000, KILL_AFTER_MS = 4000, GIVE_UP_AFTER_MS = 10000, END_PATIENCE_MS = 3000 };

typedef struct {
    os_process_list known; /* kept, since a process whose parent dies may leave the tree */
    map index_of_pid;
    os_process_list found;
    bool keeps_daemons;
} process_set;

static void add_known(process_set *set, os_process process)
{
    const uint32_t index = map_get(&set->index_of_pid, (uint64_t)process.pid);
    if (index >= set->known.count || set->known.items[index].birth != process.birth) {
        map_put(&set->index_of_pid, (uint64_t)process.pid, (uint32_t)set->known.count);
        VEC_PUSH(&set->known, process);
    }
}

static void add_tree(process_set *set, os_pid root, os_pid excluded)
{
    os_process_tree(root, &set->found);
    for (size_t i = 0; i < set->found.count; i++) {
        const os_process *process = &set->found.items[i];
        if (process->pid != excluded && process->pid != os_own_pid() &&
            !(set->keeps_daemons && process->is_daemon)) {
            add_known(set, *process);
        }
    }
}

/* Without a keeper, only the descendants of what is known can be found. */
static size_t count_alive(process_set *set, const keeper_state *keeper)
{
    size_t alive = 0;
    add_tree(set, keeper->keeper_pid, keeper->recorder_pid);
    for (size_t i = 0; i < set->known.count; i++) {
        if (os_process_is_alive(&set->known.items[i])) {
            alive++;
            add_tree(set, keeper->keeper_pid ? 0 : set->known.items[i].pid, 0);
        }
    }
    return alive;
}

static os_force force_after(int64_t waited_ms)
{
    if (waited_ms >= KILL_AFTER_MS) {
        return OS_KILL;
    }
    return waited_ms >= TERMINATE_AFTER_MS ? OS_TERMINATE : OS_INTERRUPT;
}

bool cancel_processes(const cancel_plan *plan)
{
    const keeper_state *keeper = plan->keeper;
    process_set set = {.keeps_daemons = plan->keeps_daemons};
    for (size_t i = 0; plan->orphans && i < plan->orphans->count; i++) {
        add_known(&set, plan->orphans->items[i]);
    }
    add_known(&set, (os_process){.pid = keeper->build_pid, .birth = keeper->build_birth});

    const int64_t start = os_now_ms();
    os_force force = OS_INTERRUPT;
    bool signalled = plan->interrupted;
    size_t alive = 0;
    for (int64_t waited = 0; (alive = count_alive(&set, keeper)) > 0 && waited < GIVE_UP_AFTER_MS;) {
        /* A process that is cleaning up may start others, which get their time too. */
        const os_force due = force_after(waited);
        if (due != force || due == OS_KILL || !signalled) {
            os_build_end(keeper->keeper_pid, due);
            for (size_t i = 0; i < set.known.count; i++) {
                os_process_end(&set.known.items[i], due);
            }
        }
        force = due;
        signalled = true;

        plan->pause(plan->context);
        waited = os_now_ms() - start;
    }

    VEC_FREE(&set.known);
    VEC_FREE(&set.found);
    map_free(&set.index_of_pid);
    return alive == 0;
}

typedef struct {
    run *run;
    keeper_state keeper;
} stop_state;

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
static void follow_keeper(stop_state *s)
{
    run_refresh_state(s->run);
    s->keeper = s->run->keeper;
    if (!keeper_is_here(&s->keeper)) {
        s->keeper.keeper_pid = 0;
    }
}

static void pause_and_follow(void *context)
{
    os_sleep_ms(10);
    follow_keeper(context);
}

static void await_end(stop_state *s, int64_t patience_ms)
{
    const int64_t deadline = os_now_ms() + patience_ms;
    while (s->run->keeper.stage != KEEPER_ENDED && os_now_ms() < deadline &&
           (s->run->state == RUN_RUNNING || !has_own_pids(&s->keeper))) {
        pause_and_follow(s);
    }
}

static void cancel_here(stop_state *s, buf *error)
{
    run *r = s->run;
    request_cancel(r->dir, false);

    /* Once the keeper has gone, only the recorder's last sample knows the orphans. */
    os_process_list orphans = {0};
    run_read_processes(r);
    for (size_t i = 0; i < r->processes.count; i++) {
        VEC_PUSH(&orphans,
                 ((os_process){.pid = r->processes.items[i].pid, .birth = r->processes.items[i].birth}));
    }

    const bool ended =
        cancel_processes(&(cancel_plan){&s->keeper, &orphans, .pause = pause_and_follow, .context = s});
    VEC_FREE(&orphans);
    if (!ended) {
        buf_puts(error, "some of the build's processes could not be ended; they may belong to another user");
        return;
    }

    /* The keeper may know of more processes, and gives those their time too. */
    await_end(s, TERMINATE_AFTER_MS + END_PATIENCE_MS);
    if (r->state == RUN_RUNNING) {
        buf_puts(error,
                 "the build's processes have ended, but the run waits for the program that reads its output");
    }
}

/* Its pids mean other processes here. Hosts may not share their locks, so even a run that seems lost may
 * still have a keeper. */
static void cancel_elsewhere(stop_state *s, buf *error)
{
    request_cancel(s->run->dir, true);
    await_end(s, s->run->state == RUN_RUNNING ? GIVE_UP_AFTER_MS + END_PATIENCE_MS : END_PATIENCE_MS);
    if (s->run->state == RUN_RUNNING) {
        buf_puts(error, "the build runs on another machine or in another container, and has not ended yet; "
                        "it has been asked to stop");
    }
}

bool cancel_can_signal(const run *r)
{
    return r->state == RUN_RUNNING ? keeper_is_here(&r->keeper) : has_own_pids(&r->keeper);
}

bool cancel_run(run *r, buf *error)
{
    stop_state s = {.run = r};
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
