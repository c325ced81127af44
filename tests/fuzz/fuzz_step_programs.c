/* A step's command, read for both systems. The input is also every script and response file that it names. */
#include "core/checks/programs/uses.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void take(void *context, const program_use *use)
{
    (void)context;
    arena memory = {0};
    if (!use->name || !use->dir || (use->compiler && !use->option)) {
        abort();
    }
    if (use->argv) {
        use_source_kind(use->argv);
        use_choosing_flags(&memory, use->argv);
    }
    arena_free(&memory);
}

static bool read_input(void *context, const char *path, buf *text)
{
    (void)path;
    buf_add(text, *(const slice *)context);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice input = {(const char *)data, size};
    find_program_uses(input, slice_of(""), &(use_sink){take, read_input, &input, .windows = false});
    find_program_uses(input, input, &(use_sink){take, read_input, &input, .windows = true});
    find_program_uses(input, slice_of(""), &(use_sink){take, read_input, &input, true, .is_for_make = true});

    arena memory = {0};
    const char *line = arena_copy(&memory, input);
    shell_inline_commands(&memory, (const char *const[]){"sh", "-c", line, NULL});
    shell_inline_commands(&memory, (const char *const[]){"cmd", "/c", line, line, NULL});
    arena_free(&memory);
    return 0;
}
