#include "core/record/cancel.h"

#include "core/base/map.h"
#include "core/run/requests.h"

enum { TERMINATE_AFTER_MS = 2000, KILL_AFTER_MS = 4000, GIVE_UP_AFTER_MS = 10000, END_TIMEOUT_MS = 3000 };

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
    for (size_t i = 0; plan->sampled && i < plan->sampled->processes.count; i++) {
        const run_process *seen = &plan->sampled->processes.items[i];
        add_known(&set, (os_process){.pid = seen->pid, .birth = seen->birth});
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
static void follow_keeper(run *r)
{
    run_refresh_state(r);
    if (!keeper_is_here(&r->keeper)) {
        r->keeper.keeper_pid = 0;
    }
}

static void pause_and_follow(void *context)
{
    os_sleep_ms(10);
    follow_keeper(context);
}

static void await_end(run *r, int64_t patience_ms)
{
    const int64_t deadline = os_now_ms() + patience_ms;
    while (r->keeper.stage != KEEPER_ENDED && os_now_ms() < deadline &&
           (r->state == RUN_RUNNING || !has_own_pids(&r->keeper))) {
        pause_and_follow(r);
    }
}

static void cancel_here(run *r, buf *error)
{
    /* Once the keeper has gone, only the recorder's last sample knows the orphans. */
    request_cancel(r->dir, false);
    run_read_processes(r);
    if (!cancel_processes(&(cancel_plan){&r->keeper, r, .pause = pause_and_follow, .context = r})) {
        buf_puts(error, "some of the build's processes could not be ended; they may belong to another user");
        return;
    }

    /* The keeper may know of more processes, and gives those their time too. */
    await_end(r, TERMINATE_AFTER_MS + END_TIMEOUT_MS);
    if (r->state == RUN_RUNNING) {
        buf_puts(error,
                 "the build's processes have ended, but the run waits for the program that reads its output");
    }
}

bool cancel_can_signal(const run *r)
{
    return r->state == RUN_RUNNING ? keeper_is_here(&r->keeper) : has_own_pids(&r->keeper);
}

bool cancel_run(run *r, buf *error)
{
    follow_keeper(r);
    for (int tries = 0; tries < 500 && r->state == RUN_RUNNING && r->keeper.stage == KEEPER_STARTING;
         tries++) {
        pause_and_follow(r);
    }

    if (cancel_can_signal(r)) {
        cancel_here(r, error);
        return error->size == 0;
    }

    /* Its pids mean other processes here. Hosts may not share their locks, so even a run that seems lost may
     * still have a keeper. */
    request_cancel(r->dir, true);
    await_end(r, r->state == RUN_RUNNING ? GIVE_UP_AFTER_MS + END_TIMEOUT_MS : END_TIMEOUT_MS);
    if (r->state == RUN_RUNNING) {
        buf_puts(error, "the build runs on another machine or in another container, and has not ended yet; "
                        "it has been asked to stop");
    }
    return error->size == 0;
}
