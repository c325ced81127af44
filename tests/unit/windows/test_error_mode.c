/* On Windows a child inherits the error mode, and under Wine it does not. So this looks at the mode in which
 * the child would be started. */
#include "core/platform/windows/win32.h"
#include "tests/unit/unit.h"

static UINT mode_at_start;

static BOOL WINAPI note_mode(void)
{
    mode_at_start = GetErrorMode();
    return FALSE;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): it replaces the import */
BOOL(WINAPI *__imp_CreateProcessW)(void) = note_mode;

static void a_child_gets_the_mode_that_we_got(void **state)
{
    (void)state;
    SetErrorMode(SEM_NOOPENFILEERRORBOX);
    os_start(NULL);
    os_now_ms();
    const UINT own = GetErrorMode();
    assert_true(own & SEM_NOGPFAULTERRORBOX);

    assert_int_equal(os_start_helper("--version", NULL, OS_DETACHED, NULL), 0);
    assert_int_equal(mode_at_start, SEM_NOOPENFILEERRORBOX);
    assert_int_equal(GetErrorMode(), own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_child_gets_the_mode_that_we_got)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
