#include "core/base/chars.h"
#include "core/base/machine.h"
#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/tools/cmake_cache.h"
#include "tests/unit/unit.h"

#include <string.h>

static void a_secret_is_told_by_its_name(void **state)
{
    static const char *const secret[] = {
        "GITHUB_TOKEN",     "AWS_SECRET_ACCESS_KEY", "ApiKey", "db_pass", "MYSQL_PWD", "SENTRY_DSN",
        "npm_config__auth", "AZURE_DEVOPS_EXT_PAT"};
    static const char *const plain[] = {"PATH",
                                        "PWD",
                                        "OLDPWD",
                                        "PATHEXT",
                                        "GIT_AUTHOR_NAME",
                                        "KEYBOARD",
                                        "TOKENIZERS_PARALLELISM",
                                        "BYPASS_CHECKS",
                                        "ZE_PATH",
                                        ""};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(secret); i++) {
        assert_true(secret_is_name(slice_of(secret[i])));
    }
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        assert_false(secret_is_name(slice_of(plain[i])));
    }
}

static void a_machine_has_many_names(void **state)
{
    static const struct {
        const char *name;
        machine expected;
    } cases[] = {{"AMD64", MACHINE_X64}, {"x86_64", MACHINE_X64},    {"X64", MACHINE_X64},
                 {"i686", MACHINE_X86},  {"Win32", MACHINE_X86},     {"x86", MACHINE_X86},
                 {"", MACHINE_UNKNOWN},  {"aarch64", MACHINE_ARM64}, {"ARM64", MACHINE_ARM64}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(machine_named(slice_of(cases[i].name)), cases[i].expected);
    }
}

static void a_header_that_is_cut_short_names_no_machine(void **state)
{
    char pe[0x86] = "MZ";
    const char signature[] = {'P', 'E', 0, 0, 0x4c, 0x01};
    (void)state;
    pe[0x3c] = (char)0x80;
    memcpy(pe + 0x80, signature, sizeof signature);
    assert_int_equal(machine_of_binary((slice){pe, sizeof pe}), MACHINE_X86);
    for (size_t size = 0; size < sizeof pe; size++) {
        assert_int_equal(machine_of_binary((slice){pe, size}), MACHINE_UNKNOWN);
    }
}

static void a_cut_leaves_characters_whole(void **state)
{
    const slice text = slice_of("a\xe2\x82\xac-");
    static const size_t kept[] = {0, 1, 1, 1, 4, 5, 5};
    (void)state;
    for (size_t size = 0; size < COUNT_OF(kept); size++) {
        assert_int_equal(utf8_head(text, size).size, kept[size]);
    }
    assert_int_equal(utf8_head(slice_of("\x82\x82\x82"), 2).size, 0);
    assert_int_equal(utf8_count(text), 3);
}

static void a_folder_keeps_its_last_slash(void **state)
{
    (void)state;
    assert_true(slice_is(path_folder(slice_of("C:\\a/b\\c.o")), "C:\\a/b\\"));
    assert_true(slice_is(path_folder(slice_of("a/")), "a/"));
    assert_true(slice_is(path_folder(slice_of("c.o")), ""));
}

static void words_and_endings_match_in_any_case(void **state)
{
    (void)state;
    assert_true(words_include("cmake meson", slice_of("Meson")));
    assert_false(words_include("cmake meson", slice_of("make")));
    assert_false(words_include("cmake meson", slice_of("")));
    assert_true(slice_ends_folded(slice_of("a.DLL"), slice_of(".dll")));
    assert_false(slice_ends_folded(slice_of("dll"), slice_of(".dll")));
}

static void a_cache_entry_is_found_by_its_whole_name(void **state)
{
    (void)state;
    const slice cache =
        slice_of("# A=comment\r\n//A=help\r\nAB:BOOL=ON\r\nA:STRING=-Dx=1\r\nB:STRING='-g '\r\nC=bare");
    assert_true(slice_is(cmake_cache_value(cache, "A"), "-Dx=1"));
    assert_true(slice_is(cmake_cache_value(cache, "B"), "-g "));
    assert_true(slice_is(cmake_cache_value(cache, "C"), "bare"));
    assert_int_equal(cmake_cache_value(cache, "D").size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_secret_is_told_by_its_name),
        cmocka_unit_test(a_machine_has_many_names),
        cmocka_unit_test(a_header_that_is_cut_short_names_no_machine),
        cmocka_unit_test(a_cut_leaves_characters_whole),
        cmocka_unit_test(a_folder_keeps_its_last_slash),
        cmocka_unit_test(words_and_endings_match_in_any_case),
        cmocka_unit_test(a_cache_entry_is_found_by_its_whole_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
