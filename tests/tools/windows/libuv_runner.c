/* Stands in for cmake.exe: `cmake --build PROGRAM ARGUMENT...` runs the program through libuv, as CMake does,
 * which puts it in a job that ends with this process. */
#include <uv.h>

static void note_exit(uv_process_t *process, int64_t status, int signal_number)
{
    (void)signal_number;
    *(int64_t *)process->data = status;
    uv_close((uv_handle_t *)process, NULL);
}

/* This is what Windows does by itself. Wine would end the process with status 0. */
static BOOL WINAPI end_as_interrupted(DWORD event)
{
    (void)event;
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        return 2;
    }
    SetConsoleCtrlHandler(end_as_interrupted, TRUE);
    int64_t status = 1;
    uv_stdio_container_t streams[] = {{.flags = UV_INHERIT_FD, .data.fd = 0},
                                      {.flags = UV_INHERIT_FD, .data.fd = 1},
                                      {.flags = UV_INHERIT_FD, .data.fd = 2}};
    const uv_process_options_t options = {
        .exit_cb = note_exit, .file = argv[2], .args = argv + 2, .stdio_count = 3, .stdio = streams};
    uv_process_t process = {.data = &status};
    if (uv_spawn(uv_default_loop(), &process, &options) == 0) {
        uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    }
    return (int)status;
}
