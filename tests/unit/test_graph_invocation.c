#include "core/tools/invocation.h"

#include "core/base/buf.h"
#include "tests/unit/unit.h"

/* `line` has a space for each NUL. The result is "DIR FILE TARGETS...", or "none" if nothing is built. */
static void expect(const char *line, const char *expected)
{
    buf arguments = {0};
    for (slice rest = slice_of(line); rest.size;) {
        buf_add(&arguments, slice_split(&rest, ' '));
        buf_putc(&arguments, '\0');
    }
    invocation call = invocation_parse(buf_slice(&arguments));
    buf found = {0};
    buf_printf(&found, "%s %s", call.dir ? call.dir : ".", call.file);
    for (size_t i = 0; i < call.targets.count; i++) {
        buf_printf(&found, " %s", call.targets.items[i]);
    }
    assert_string_equal(call.builds ? buf_text(&found) : "none", expected);
    invocation_free(&call);
    buf_free(&found);
    buf_free(&arguments);
}

static void options_follow_getopt(void **state)
{
    (void)state;
    expect("", ". build.ninja");
    expect("ninja -C out -f x.ninja a b", "out x.ninja a b");
    expect("ninja -vCout -vj 4 -k0 -l 2.5 -d explain -w dupbuild=err a", "out build.ninja a");
    expect("ninja a -C one b -Ctwo", "two build.ninja a b");
    expect("ninja -f -n", ". -n");
    expect("ninja a -- -n --version", ". build.ninja a -n --version");
    expect("ninja - x.c^", ". build.ninja - x.c^");
    expect("ninja --verbose --verb --quiet --q --status text --status=text a", ". build.ninja a");
}

static void some_lines_build_nothing(void **state)
{
    static const char *const lines[] = {
        "ninja -n",     "ninja a -vn",  "ninja -t clean", "ninja -tcompdb", "ninja --version",
        "ninja --vers", "ninja --ver",  "ninja -h",       "ninja --help",   "ninja -d list",
        "ninja -wlist", "ninja --what", "ninja -x",       "ninja -j",       "ninja --quiet=1",
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        expect(lines[i], "none");
    }
}

static void a_tool_takes_the_rest_of_the_line(void **state)
{
    static const char line[] = "ninja\0-C\0out\0-t\0clean\0-C\0other\0a";
    (void)state;
    invocation call = invocation_parse((slice){line, sizeof line});
    assert_string_equal(call.dir, "out");
    assert_int_equal(call.targets.count, 0);
    invocation_free(&call);
}

static void an_argument_that_was_cut_is_dropped(void **state)
{
    static const char line[] = "ninja\0whole\0cut";
    (void)state;
    invocation call = invocation_parse((slice){line, sizeof line - 1});
    assert_int_equal(call.targets.count, 1);
    invocation_free(&call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_follow_getopt),
        cmocka_unit_test(some_lines_build_nothing),
        cmocka_unit_test(a_tool_takes_the_rest_of_the_line),
        cmocka_unit_test(an_argument_that_was_cut_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
