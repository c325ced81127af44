#include "core/base/mem.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"
#include "tests/unit/unit.h"

static void each_name_leads_to_its_own_row(void **state)
{
    (void)state;
    for (size_t i = 0; tool_at(i); i++) {
        for (slice names = slice_of(tool_at(i)->names); names.size;) {
            const slice name = slice_word(&names);
            if (tool_find(name) != tool_at(i)) {
                fail_msg("%.*s", (int)name.size, name.data);
            }
        }
    }
}

static void a_tool_is_known_whatever_its_folder_version_and_case(void **state)
{
    static const struct {
        const char *path;
        tool_id id;
    } cases[] = {
        {"C:\\VS\\MSBuild.exe", TOOL_MSBUILD},
        {"msbuild", TOOL_MSBUILD},
        {"NMAKE.EXE", TOOL_MAKE},
        {"/usr/bin/ninja-build", TOOL_NINJA},
        {"ninja-1.13", TOOL_NINJA},
        {"cmake3", TOOL_CMAKE},
        {"python3.13t", TOOL_PYTHON},
        {"pip3.11", TOOL_PIP},
        {"pipx", TOOL_UNKNOWN},
        {"automake", TOOL_UNKNOWN},
        {"my-make", TOOL_UNKNOWN},
        {"", TOOL_UNKNOWN},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (tool_find(slice_of(cases[i].path))->id != cases[i].id) {
            fail_msg("%s", cases[i].path);
        }
    }
}

static void a_compilers_helper_is_no_compiler(void **state)
{
    (void)state;
    assert_true(tool_has(slice_of("x86_64-linux-gnu-gcc-12"), TRAIT_COMPILER));
    assert_true(tool_has(slice_of("hipcc"), TRAIT_COMPILER));
    assert_false(tool_has(slice_of("clang-tidy"), TRAIT_COMPILER | TRAIT_RSP_GNU));
    assert_false(tool_has(slice_of("gcc-ar-12"), TRAIT_COMPILER));
    assert_false(tool_has(slice_of("make-link"), TRAIT_LINKER));
    assert_true(tool_has(slice_of("icecc"), TRAIT_LAUNCHER));
    assert_true(tool_has(slice_of("buildcache.exe"), TRAIT_LAUNCHER));
}

static void a_command_says_what_it_asks_for(void **state)
{
    static const struct {
        const char *command;
        tool_id id;
        tool_action action;
    } cases[] = {
        {"cmake -S . -B b", TOOL_CMAKE, ACTION_CONFIGURE},
        {"cmake3 --build b -t install", TOOL_CMAKE, ACTION_BUILD},
        {"cmake --workflow --preset x", TOOL_CMAKE, ACTION_WORKFLOW},
        {"cmake --install b", TOOL_CMAKE, ACTION_INSTALL},
        {"cmake -E env cmake --build b", TOOL_CMAKE, ACTION_OTHER},
        {"cmake -DA=1 -Pscript.cmake", TOOL_CMAKE, ACTION_OTHER},
        {"python3 /usr/bin/meson setup test", TOOL_MESON, ACTION_CONFIGURE},
        {"meson introspect setup", TOOL_MESON, ACTION_OTHER},
        {"python3", TOOL_PYTHON, ACTION_OTHER},
        {"samu -C b", TOOL_OTHER, ACTION_BUILD},
        {"cpack", TOOL_OTHER, ACTION_PACKAGE},
        {"", TOOL_UNKNOWN, ACTION_OTHER},
    };
    arena memory = {0};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tool_command command = tool_command_of(command_split(&memory, slice_of(cases[i].command)));
        if (command.tool->id != cases[i].id || command.action != cases[i].action) {
            fail_msg("%s", cases[i].command);
        }
    }
    arena_free(&memory);
}

static void each_tools_jobs_option_is_known(void **state)
{
    (void)state;
    assert_true(tool_is_jobs_option(slice_of("-j")));
    assert_true(tool_is_jobs_option(slice_of("--parallel")));
    assert_true(tool_is_jobs_option(slice_of("/maxcpucount")));
    assert_false(tool_is_jobs_option(slice_of("-J")));
    assert_false(tool_is_jobs_option(slice_of("")));
}

static void quotes_group_words_and_apostrophes_do_not(void **state)
{
    static const char *const cases[][2] = {
        {" a\tb  c ", "a|b|c|"},
        {"\"C:\\Program Files\\cl.exe\" /Fo\"a b.obj\"", "C:\\Program Files\\cl.exe|/Foa b.obj|"},
        {"cc -DA='b c' -I'/d e' 'f g'", "cc|-DA=b c|-I/d e|f g|"},
        {"C:\\O'Brien\\gcc.exe -m32 -IC:\\O'Brien", "C:\\O'Brien\\gcc.exe|-m32|-IC:\\O'Brien|"},
        {"emacsclient -a '' -t", "emacsclient|-a||-t|"},
        {"a \"b c", "a|b c|"},
    };
    arena memory = {0};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buf joined = {0};
        for (const char *const *word = command_split(&memory, slice_of(cases[i][0])); *word; word++) {
            buf_printf(&joined, "%s|", *word);
        }
        assert_string_equal(arena_take_buf(&memory, &joined), cases[i][1]);
    }
    arena_free(&memory);

    slice rest = slice_of(" \"a b\" c");
    assert_true(slice_is(command_next_word(&rest), "\"a b\""));
    assert_true(slice_is(rest, " c"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_leads_to_its_own_row),
        cmocka_unit_test(a_tool_is_known_whatever_its_folder_version_and_case),
        cmocka_unit_test(a_compilers_helper_is_no_compiler),
        cmocka_unit_test(a_command_says_what_it_asks_for),
        cmocka_unit_test(each_tools_jobs_option_is_known),
        cmocka_unit_test(quotes_group_words_and_apostrophes_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
