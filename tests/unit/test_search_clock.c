#include "core/source/search_clock.h"
#include "tests/unit/unit.h"

static void only_a_good_build_ends_the_search_early(void **state)
{
    (void)state;
    static const run_state states[] = {RUN_RUNNING, RUN_FAILED, RUN_CANCELLED, RUN_SUCCEEDED};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        run r = {.state = states[i], .stores = {OS_NO_FILE}};
        search_clock clock = search_clock_start(&r);
        clock.start_ms -= GOOD_BUILD_LIMIT_MS;
        assert_int_equal(search_clock_is_past(&clock, INT64_MAX), states[i] == RUN_SUCCEEDED);
        assert_true(search_clock_is_past(&clock, GOOD_BUILD_LIMIT_MS));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_good_build_ends_the_search_early)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
