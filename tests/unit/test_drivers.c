#include "core/base/mem.h"
#include "core/tools/drivers.h"
#include "tests/unit/unit.h"

static bool is_script(slice program)
{
    return slice_is(program, "/opt/wrapper");
}

static void a_command_is_judged_by_what_it_may_start(void **state)
{
    static const struct {
        const char *command;
        bool may_lead_to_ninja;
    } cases[] = {
        {"/usr/bin/cc -Ininja -o make.o -c src/cmake.c", false},
        {": && /usr/bin/c++ a.o -o bin/app && :", false},
        {"A=b/c ccache gcc -c a.c", false},
        {"cd /b && /usr/bin/cmake --build .", true},
        {"'/opt/my tools/python3.12' gen.py", true},
        {"ninja-build -C sub", true},
        {"cd sub; ./configure", true},
        {"A=1 /opt/wrapper", true},
        {"cp /opt/wrapper .", false},
        {"$MAKE all", true},
        {"cc -c a.c 2> /dev/null", true},
        {"link.exe a.obj >nul", true},
        {"cc -c a.c -o /dev/null", false},
        {"cp a b 2>/dev/null", false},
        {"echo Running CMake and Python", false},
        {"pytest tests; samu; jom; msbuild; ssh host; sccache -s", false},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (driver_in_command(slice_of(cases[i].command), is_script) != cases[i].may_lead_to_ninja) {
            fail_msg("%s", cases[i].command);
        }
    }
}

static void only_a_cmake_without_another_mode_configures(void **state)
{
    (void)state;
    assert_true(
        driver_configures(slice_of("/usr/bin/cmake3"), (const char *[]){"cmake", "--preset", "x", NULL}));
    assert_false(
        driver_configures(slice_of("cmake"), (const char *[]){"cmake", "-DA=1", "-P", "s.cmake", NULL}));
    assert_false(driver_configures(slice_of("cmake.exe"), (const char *[]){"cmake", "--build", ".", NULL}));
    assert_false(driver_configures(slice_of("make"), (const char *[]){"make", NULL}));
}

static void a_compiler_is_known_by_its_name_and_what_it_prints(void **state)
{
    static const struct {
        const char *argv[5];
        bool compiles;
    } cases[] = {
        {{"/usr/bin/x86_64-w64-mingw32-g++-12-posix", "a.c"}, true},
        {{"c:\\llvm\\clang-cl.exe", "/c"}, true},
        {{"icpx", "-Xlinker", "-E"}, true},
        {{"ld.lld-14", "-E"}, true},
        {{"lld-link"}, true},
        {{"ccache", "gcc", "-c"}, true},
        {{"buildcache", "gcc", "-c"}, true},
        {{"ccache", "-s"}, false},
        {{"ccache"}, false},
        {{"gcc-ar"}, false},
        {{"clang-format"}, false},
        {{"cl.exe", "/EP"}, false},
        {{"gcc", "-MM"}, false},
        {{"gcc", "-S", "-o-"}, false},
        {{"gcc", "-S", "-o", "-"}, false},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (driver_compiles(slice_of(cases[i].argv[0]), cases[i].argv) != cases[i].compiles) {
            fail_msg("case %zu: %s", i, cases[i].argv[0]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_is_judged_by_what_it_may_start),
        cmocka_unit_test(a_compiler_is_known_by_its_name_and_what_it_prints),
        cmocka_unit_test(only_a_cmake_without_another_mode_configures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
