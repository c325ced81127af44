/* A log that is followed as it grows gives the verdict that it gives whole. */
#include "core/diagnose/diagnose.h"
#include "tests/unit/unit.h"

#include <string.h>

static const char *const logs[] = {
    "-- Found A\nCMake Error at a.txt:3 (add_subdirectory):\n  The source directory\n\n    /a/b\n\n"
    "  does not contain a CMakeLists.txt file.\n\n-- Configuring incomplete, errors occurred!\n",
    "p.c:1:1: error: a probe\r\n[1/9] a\r\n[2/9] b\r\nFAILED: b \r\ncc -c b.c\r\nb.c:1:1: warning: odd "
    "[-Wodd]\r\n"
    "b.c:2:10: fatal error: Python.h: No such file or directory\r\n[3/9] c\r\nninja: build stopped: "
    "subcommand failed.",
    "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    raise OSError(\"No space left on "
    "device\")\n"
    "ModuleNotFoundError: No module named 'yaml'\n",
    "CMake Error: The source directory \"/a\" does not appear to contain CMakeLists.txt.",
};
static const char *const ids[] = {"submodules-missing", "python-headers-missing", "python-module-missing",
                                  "cmake-no-project"};
static const int64_t lines[] = {7, 7, 4, 1};

static void follow(size_t which, uint64_t *seed)
{
    buf error = {0};
    diagnosis found = {0};
    const os_file file = os_open_scratch();
    run *r = run_open_log(file, "log");
    diagnoser *reader = diagnoser_new(true, &error);
    for (slice rest = slice_of(logs[which]); rest.size;) {
        const slice piece = slice_head(rest, 1 + unit_random(seed, 60));
        assert_true(os_write_at(file, strlen(logs[which]) - rest.size, piece));
        rest = slice_from(rest, piece.size);
        run_refresh_state(r);
        while (diagnoser_read(reader, r)) {
        }
        diagnoser_conclude(reader, r, &found);
    }
    assert_int_equal(found.causes.count, 1);
    for (size_t i = 0; i < found.causes.count; i++) {
        assert_string_equal(found.causes.items[i].id, ids[which]);
        assert_int_equal(found.causes.items[i].line, lines[which]);
        assert_int_equal(found.causes.items[i].count, 1);
    }
    assert_int_equal(found.warnings.count, which == 1);
    for (size_t i = 0; i < found.warnings.count; i++) {
        assert_string_equal(found.warnings.items[i].flag, "-Wodd");
    }
    diagnosis_free(&found);
    diagnoser_free(reader);
    run_close(r);
    buf_free(&error);
}

static void pieces_of_any_size_give_one_verdict(void **state)
{
    (void)state;
    uint64_t seed = 9;
    for (size_t round = 0; round < 10 * COUNT_OF(logs); round++) {
        follow(round % COUNT_OF(logs), &seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pieces_of_any_size_give_one_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
