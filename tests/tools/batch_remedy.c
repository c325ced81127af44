/* batch_remedy BATCH LINE OUT_DIR SHELL: prints the line's length, then the remedy's advice. */
#include "core/checks/forecast/batch.h"
#include "core/platform/platform.h"

#include <inttypes.h>

int main(int argc, char **argv)
{
    const char *const *words = os_start(argv);
    batch_request request = {.resume = "ninja"};
    if (argc != 5 || !shell_named(words[4], &request.shell)) {
        return 2;
    }
    slice line = slice_of(words[2]);
    slice_take_number(&line, &request.line);
    request.batch_path = words[1];
    request.out_dir = words[3];
    buf text = {0};
    buf_printf(&text, "%" PRId64 "\n", batch_line_length(request.batch_path, request.line));
    const bool is_written = batch_write_remedy(&request, &text);
    os_write(OS_STDOUT, buf_slice(&text));
    buf_free(&text);
    return !is_written;
}
