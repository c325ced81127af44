#include "core/base/mem.h"
#include "core/platform/linux/logout.h"
#include "tests/unit/unit.h"

#define SESSION "0::/user.slice/user-1000.slice/session-4.scope\n"
#define DESKTOP "0::/user.slice/user-1000.slice/user@1000.service/app.slice/terminal.scope\n"

static void logging_out_ends_a_build_only_where_systemd_says_so(void **state)
{
    static const struct {
        const char *cgroup;
        const char *settings;
        const char *user;
        bool lingers;
        bool ends;
    } cases[] = {
        {SESSION, "", "dev", false, false},
        {SESSION, "[Login]\n#KillUserProcesses=no\n", "dev", false, false},
        {SESSION, "[Login]\n#KillUserProcesses=yes\n", "dev", false, true},
        {SESSION, "KillUserProcesses = yes\r\n#KillUserProcesses=no\n", "dev", true, true},
        {SESSION, "KillUserProcesses=yes\nKillUserProcesses=no\n", "dev", false, false},
        {SESSION, "KillUserProcesses=yes\n", "root", false, false},
        {SESSION, "KillUserProcesses=yes\nKillExcludeUsers=root dev\n", "dev", false, false},
        {SESSION, "KillOnlyUsers=guest dev\n", "dev", false, true},
        {DESKTOP, "", "dev", false, true},
        {DESKTOP, "KillUserProcesses=yes\n", "dev", true, false},
        {"0::/\n", "KillUserProcesses=yes\n", "dev", false, false},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const logout_facts facts = {slice_of(cases[i].cgroup), slice_of(cases[i].settings),
                                    slice_of(cases[i].user), cases[i].lingers};
        if ((logout_judge(&facts) != NULL) != cases[i].ends) {
            fail_msg("case %zu", i);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(logging_out_ends_a_build_only_where_systemd_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
