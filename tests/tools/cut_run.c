/* Cuts a file of a run shorter a byte at a time, and each time prints how many steps the run opens with.
 *
 *     cut_run RUN_FOLDER FILE */
#include "core/run/run.h"

#include <stdio.h>

static bool print_steps(const char *dir)
{
    run *r = run_open(dir, NULL);
    if (!r) {
        return false;
    }
    buf room = {0};
    run_settle(r);
    run_add_notices(r, &room);
    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        const log_source output = run_step_output(r, i);
        source_read(&output, 0, (size_t)output.size, &room);
        run_step_command(r, i, r->model.steps.items[i].command_size, &room);
    }
    const bool is_settled = run_is_over(r) && r->model.running.count == 0;
    printf("%zu\n", r->model.steps.count);
    buf_free(&room);
    run_close(r);
    return is_settled;
}

int main(int argc, char **argv)
{
    const os_file file = argc == 3 ? run_open_file(argv[1], argv[2], OS_UPDATE, NULL) : OS_NO_FILE;
    bool opens = file != OS_NO_FILE;
    for (uint64_t size = opens ? os_file_size(file) + 1 : 0; opens && size-- > 0;) {
        opens = os_truncate(file, size) && print_steps(argv[1]);
    }
    os_close(file);
    return !opens;
}
