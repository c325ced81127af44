/* The judging of facts that the machine under test cannot be made to have. */
#include "core/checks/programs/build_programs.h"
#include "core/checks/toolchain/gather.h"
#include "core/checks/toolchain/judge.h"
#include "tests/unit/unit.h"

#define GIB INT64_C(1073741824)

enum { SILENT = -1 };

static const variables no_variables = {0};

static snapshot healthy(const variables *env, profile_id profile)
{
    return (snapshot){.env = env,
                      .launched = env,
                      .profile = profile,
                      .windows = env->ignores_case,
                      .machine = MACHINE_X64,
                      .build_folder = {"/build", FACT_YES, 500 * GIB},
                      .temp_folder = {"/tmp", FACT_YES, 500 * GIB},
                      .memory_bytes = 64 * GIB,
                      .processors = 16};
}

/* The level, and ten more if it is provisional. */
static int32_t verdict(const snapshot *s, const char *id)
{
    toolchain_report report = {0};
    static build_programs none;
    snapshot whole = *s;
    whole.programs = &none;
    judge_all(&whole, &report);
    const finding *found = findings_get(&report.found, id);
    const int32_t level = found ? (int32_t)found->level + (found->provisional ? 10 : 0) : SILENT;
    toolchain_report_free(&report);
    return level;
}

static void disk_and_memory_are_held_against_the_project(void **state)
{
    (void)state;
    snapshot s = healthy(&no_variables, PROFILE_NATIVE);
    s.build_folder.free_bytes = 8 * GIB;
    s.temp_folder.free_bytes = GIB;
    s.processors = 128;
    assert_int_equal(verdict(&s, "disk"), LEVEL_OK);
    assert_int_equal(verdict(&s, "temp"), SILENT);
    assert_int_equal(verdict(&s, "memory"), LEVEL_OK);
    s.project.is_pytorch = true;
    assert_int_equal(verdict(&s, "disk"), LEVEL_WARNING);
    assert_int_equal(verdict(&s, "temp"), LEVEL_WARNING);
    assert_int_equal(verdict(&s, "memory"), LEVEL_WARNING);
    s.command.jobs = 32;
    s.build_folder.free_bytes = GIB;
    assert_int_equal(verdict(&s, "memory"), LEVEL_OK);
    assert_int_equal(verdict(&s, "disk"), LEVEL_ERROR);
    s.project.is_pytorch = false;
    s.build_folder.free_bytes = GIB / 100;
    assert_int_equal(verdict(&s, "disk"), LEVEL_WARNING);
    s.build_folder.free_bytes = 0;
    assert_int_equal(verdict(&s, "disk"), LEVEL_ERROR);
}

static void linux_needs_no_variable_if_the_system_has_level_zero(void **state)
{
    (void)state;
    snapshot s = healthy(&no_variables, PROFILE_TRITON);
    assert_int_equal(verdict(&s, "level-zero"), LEVEL_WARNING);
    s.level_zero.probe = (probe_result){PROBE_FAILED, "g++ probe.cpp", .output = "no header"};
    assert_int_equal(verdict(&s, "level-zero"), LEVEL_ERROR);
    s.profile = PROFILE_XPU;
    assert_int_equal(verdict(&s, "level-zero"), LEVEL_WARNING);
    s.level_zero.probe.outcome = PROBE_PASSED;
    assert_int_equal(verdict(&s, "level-zero"), LEVEL_OK);
    s.level_zero.probe.outcome = PROBE_NOT_RUN;
    s.level_zero.header.state = SEARCH_FOUND;
    assert_int_equal(verdict(&s, "level-zero"), LEVEL_WARNING);
    s.level_zero.loader.state = SEARCH_FOUND;
    assert_int_equal(verdict(&s, "level-zero"), LEVEL_OK);
}

/* MSBuild and PyTorch compile for x64 in an x86 shell, whose target still goes into the tag. */
static void a_right_compiler_does_not_excuse_a_wrong_tag(void **state)
{
    static const char *const argv[] = {"python", "setup.py", "bdist_wheel", NULL};
    variables launched = {.ignores_case = true};
    variables received = {.ignores_case = true};
    (void)state;
    variables_set(&launched, slice_of("VSCMD_ARG_TGT_ARCH"), slice_of("x86"));
    variables_set(&received, slice_of("VSCMD_ARG_TGT_ARCH"), slice_of("x64"));
    snapshot s = healthy(&launched, PROFILE_NATIVE);
    s.argv = argv;
    s.command = (command_facts){.kind = COMMAND_PYTHON, .packages = true};
    s.python = (python_facts){.tool = {FACT_YES, "C:\\python.exe", NULL}, .arch = MACHINE_X64};
    assert_int_equal(verdict(&s, "architecture"), 10 + LEVEL_ERROR);
    assert_int_equal(verdict(&s, "wheel-platform"), SILENT);
    s.env = &received;
    assert_int_equal(verdict(&s, "architecture"), LEVEL_OK);
    assert_int_equal(verdict(&s, "wheel-platform"), 10 + LEVEL_ERROR);
    variables_free(&launched);
    variables_free(&received);
}

static void pytorch_needs_no_msvc_shell_unless_told_to_use_it(void **state)
{
    variables env = {.ignores_case = true};
    (void)state;
    snapshot s = healthy(&env, PROFILE_XPU);
    s.project.is_pytorch = true;
    s.has_studio = FACT_YES;
    assert_int_equal(verdict(&s, "msvc-environment"), LEVEL_INFO);
    variables_set(&env, slice_of("DISTUTILS_USE_SDK"), slice_of("1"));
    assert_int_equal(verdict(&s, "msvc-environment"), LEVEL_ERROR);
    variables_free(&env);
}

static void only_cmake_needs_the_cached_build_tool(void **state)
{
    static const char *const direct[] = {"ninja", "ninja-build", "gmake", "NMAKE.EXE", "MSBuild.exe"};
    (void)state;
    snapshot s = healthy(&no_variables, PROFILE_NATIVE);
    s.command = (command_facts){.kind = COMMAND_BUILD, .program = "cmake"};
    s.cache = (cache_facts){.path = "/build/CMakeCache.txt", .has_make_program = FACT_NO};
    variables_set(&s.cache.entries, slice_of("CMAKE_MAKE_PROGRAM"), slice_of("/old/ninja"));
    assert_int_equal(verdict(&s, "ninja"), LEVEL_ERROR);
    for (size_t i = 0; i < COUNT_OF(direct); i++) {
        s.command.program = direct[i];
        assert_int_equal(verdict(&s, "ninja"), SILENT);
    }
    snapshot_free(&s);
}

static void a_compiler_is_found_behind_any_launcher(void **state)
{
    (void)state;
    snapshot s = healthy(&no_variables, PROFILE_NATIVE);
    const compiler_facts c = compiler_named(&s, "CC", "env A=1 buildcache.exe icecc gcc -DA='b c' -m32");
    assert_string_equal(c.program, "gcc");
    assert_string_equal(c.options[0], "-DA=b c");
    assert_int_equal(c.target, MACHINE_X86);
    snapshot_free(&s);
}

static void a_command_is_known_by_its_tool(void **state)
{
    static const struct {
        const char *argv[4];
        command_kind kind;
    } cases[] = {
        {{"cmake3", "-B", "b"}, COMMAND_CONFIGURE},
        {{"cmake", "-E", "true"}, COMMAND_INERT},
        {{"samu"}, COMMAND_BUILD},
        {{"MSBuild.exe"}, COMMAND_BUILD},
        {{"nvcc", "a.cu"}, COMMAND_BUILD},
        {{"./build-clang"}, COMMAND_SCRIPT},
        {{"pypy3", "a.py"}, COMMAND_PYTHON},
        {{"sh", "-c", "echo make"}, COMMAND_INERT},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        snapshot s = {.argv = cases[i].argv};
        gather_command(&s);
        assert_int_equal(s.command.kind, cases[i].kind);
        snapshot_free(&s);
    }
}

static void a_folder_gives_the_host_and_the_target(void **state)
{
    static const struct {
        const char *folder;
        machine host, target;
    } cases[] = {
        {"C:\\Program Files (x86)\\VS\\bin\\HostX64\\x64\\", MACHINE_X64, MACHINE_X64},
        {"c:/vs/bin/Hostx86/arm64", MACHINE_X86, MACHINE_ARM64},
        {"C:\\VS 14.0\\VC\\bin", MACHINE_X86, MACHINE_X86},
        {"C:\\VS 14.0\\VC\\BIN\\amd64", MACHINE_X64, MACHINE_X64},
        {"C:\\VS 14.0\\VC\\bin\\x86_amd64", MACHINE_X86, MACHINE_X64},
        {"C:\\Windows Kits\\10\\bin\\x86", MACHINE_UNKNOWN, MACHINE_UNKNOWN},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        machine host = MACHINE_UNKNOWN;
        machine target = MACHINE_UNKNOWN;
        assert_int_equal(msvc_folder_machines(slice_of(cases[i].folder), &host, &target),
                         cases[i].host != MACHINE_UNKNOWN);
        assert_int_equal(host, cases[i].host);
        assert_int_equal(target, cases[i].target);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(disk_and_memory_are_held_against_the_project),
        cmocka_unit_test(linux_needs_no_variable_if_the_system_has_level_zero),
        cmocka_unit_test(a_right_compiler_does_not_excuse_a_wrong_tag),
        cmocka_unit_test(pytorch_needs_no_msvc_shell_unless_told_to_use_it),
        cmocka_unit_test(only_cmake_needs_the_cached_build_tool),
        cmocka_unit_test(a_compiler_is_found_behind_any_launcher),
        cmocka_unit_test(a_command_is_known_by_its_tool),
        cmocka_unit_test(a_folder_gives_the_host_and_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
