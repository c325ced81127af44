/* Runs a short command and takes its output. Each call has a loop of its own, so threads may call it. */
#include "core/platform/platform.h"

#include <signal.h>
#include <uv.h>

enum { OUTPUT_LIMIT = 1024 * 1024, LATE_OUTPUT_MS = 200, POLL_MS = 15 };

typedef struct {
    uv_process_t process;
    uv_pipe_t pipe;
    uv_timer_t timer;
    uv_timer_t poll_timer;
    const os_command *command;
    buf *output;
    size_t taken;
    int64_t status;
    bool exited;
    bool drained;
    bool expired;
    char room[4096];
} child;

static void on_timer(uv_timer_t *timer)
{
    ((child *)timer->data)->expired = true;
    uv_stop(timer->loop);
}

static void on_poll(uv_timer_t *timer)
{
    const os_command *command = ((child *)timer->data)->command;
    if (command->gives_up(command->context)) {
        on_timer(timer);
    }
}

/* A daemon that it left, such as a compiler cache's, may hold the pipe for ever. */
static void on_child_exit(uv_process_t *process, int64_t status, int signal_number)
{
    child *c = process->data;
    c->exited = true;
    c->status = signal_number ? 128 + signal_number : status;
    uv_timer_start(&c->timer, on_timer, LATE_OUTPUT_MS, 0);
}

static void on_alloc(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    child *c = handle->data;
    *room = uv_buf_init(c->room, (unsigned)MIN_OF(suggested, sizeof c->room));
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    child *c = stream->data;
    const size_t kept = count < 0 ? 0 : MIN_OF((size_t)count, OUTPUT_LIMIT - c->taken);
    buf_add(c->output, (slice){room->base, kept});
    c->taken += kept;
    c->drained = count < 0;
}

static void kill_tree(child *c)
{
    os_process_list below = {0};
    os_process_tree(c->process.pid, &below);
    uv_process_kill(&c->process, SIGKILL);
    for (size_t i = 0; i < below.count; i++) {
        os_process_end(&below.items[i], OS_KILL);
    }
    VEC_FREE(&below);
}

static char **entries_of(const variables *env, arena *memory)
{
    const char **entries = arena_alloc(memory, env->list.count + 1, sizeof *entries);
    for (size_t i = 0; i < env->list.count; i++) {
        entries[i] = arena_printf(memory, "%s=%s", env->list.items[i].name, env->list.items[i].value);
    }
    return (char **)entries;
}

static int start(uv_loop_t *loop, child *c, const os_command *command, uv_file writer)
{
    arena memory = {0};
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE},
                                      {.flags = UV_INHERIT_FD, .data.fd = writer},
                                      {.flags = UV_INHERIT_FD, .data.fd = writer}};
    const unsigned verbatim = command->verbatim ? UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS : 0;
    const uv_process_options_t options = {
        .exit_cb = on_child_exit,
        .file = command->argv[0],
        .args = (char **)command->argv,
        .env = command->env ? entries_of(command->env, &memory) : NULL,
        .cwd = command->dir,
        .flags = UV_PROCESS_WINDOWS_HIDE | verbatim,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };

    const int result = uv_spawn(loop, &c->process, &options);
    if (result == 0 && command->group) {
        os_group_add(command->group, c->process.pid);
    }
    arena_free(&memory);
    return result;
}

static void await(uv_loop_t *loop, child *c, int32_t timeout_ms)
{
    uv_read_start((uv_stream_t *)&c->pipe, on_alloc, on_read);
    uv_update_time(loop);
    uv_timer_start(&c->timer, on_timer, (uint64_t)timeout_ms, 0);
    if (c->command->gives_up) {
        uv_timer_start(&c->poll_timer, on_poll, POLL_MS, POLL_MS);
    }

    while (!(c->exited && c->drained) && !c->expired) {
        uv_run(loop, UV_RUN_ONCE);
    }
    uv_timer_stop(&c->poll_timer);

    if (!c->exited) {
        kill_tree(c);
        c->expired = false;
        uv_timer_start(&c->timer, on_timer, LATE_OUTPUT_MS, 0);
        while (!c->exited && !c->expired) {
            uv_run(loop, UV_RUN_ONCE);
        }
        c->status = OS_TIMED_OUT;
    }
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    uv_close(handle, NULL);
}

int64_t os_run(const os_command *command, buf *output)
{
    uv_loop_t loop;
    uv_file ends[2];
    child c = {.command = command, .output = output, .status = OS_NOT_STARTED};
    int result = uv_loop_init(&loop);
    if (result == 0) {
        c.process.data = c.pipe.data = c.timer.data = c.poll_timer.data = &c;
        uv_timer_init(&loop, &c.poll_timer);
        uv_timer_init(&loop, &c.timer);
        uv_pipe_init(&loop, &c.pipe, 0);

        result = uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
        if (result == 0) {
            uv_pipe_open(&c.pipe, ends[0]);
            result = start(&loop, &c, command, ends[1]);
            os_close(ends[1]);
        }
        if (result == 0) {
            await(&loop, &c, command->timeout_ms);
        }

        uv_walk(&loop, close_handle, NULL);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }

    if (result != 0) {
        buf_printf(output, "%s: %s", command->argv[0], uv_strerror(result));
    }
    return c.status;
}
