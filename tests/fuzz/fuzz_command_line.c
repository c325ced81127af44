/* Our own arguments, ninja's, and the commands of a build. Each line of the input is an argument. */
#include "core/parse/meaning.h"
#include "core/tools/drivers.h"
#include "core/tools/invocation.h"
#include "tests/fuzz/fuzz.h"
#include "tui/arguments.h"

static bool is_script(slice program)
{
    return program.size % 2;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const slice input = {(const char *)data, size};
    VEC(const char *) argv = {0};
    buf block = {0};
    buf room = {0};
    for (slice rest = input; rest.size; buf_putc(&block, '\0')) {
        buf_add(&block, slice_split(&rest, '\n'));
    }
    for (slice rest = buf_slice(&block); rest.size;) {
        const slice word = slice_split(&rest, '\0');
        VEC_PUSH(&argv, word.data);
    }
    VEC_PUSH(&argv, NULL);

    invocation call = invocation_parse(buf_slice(&block));
    invocation_free(&call);
    driver_builds(slice_of(argv.items[0]), argv.items);
    driver_compiles(slice_of(argv.items[0]), argv.items);
    driver_in_command(input, is_script);
    meaning_runs_build_tool(input);
    meaning_name_command(input, &room);
    buf_clear(&room);
    arguments parsed;
    if (argv.items[0] && !arguments_parse(&parsed, argv.items[0], argv.items + 1, &room) && room.size == 0) {
        abort();
    }
    VEC_FREE(&argv);
    buf_free(&room);
    buf_free(&block);
    return 0;
}
