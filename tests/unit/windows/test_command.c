#include "core/platform/windows/win32.h"
#include "tests/unit/unit.h"

#include <wchar.h>

/* Wine's cmd.exe expands a batch file's arguments a second time, so it cannot show these arriving. */
static void percent_signs_are_kept_from_cmd(void **state)
{
    (void)state;
    win32_command command;
    buf error = {0};
    assert_true(os_write_file("quoting.bat", slice_of(""), NULL));
    const char *const argv[] = {"quoting", "%OS%", "plain\\", "a \"b\"\\", NULL};
    assert_int_equal(win32_command_find(&command, argv, NULL, &error), 0);
    const wchar_t *arguments = wcsstr(command.line, L"quoting.bat");
    assert_non_null(arguments);
    assert_int_equal(
        wcscmp(wcschr(arguments, L' '), L" \"%%cd:~,%OS%%cd:~,%\" plain\\ \"a \"\"b\"\"\\\\\"\""), 0);
    win32_command_free(&command);
    os_remove("quoting.bat");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(percent_signs_are_kept_from_cmd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
