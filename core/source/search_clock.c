#include "core/source/search_clock.h"

#include "core/platform/work_clock.h"

search_clock search_clock_start(run *r)
{
    return (search_clock){r, work_clock_ms(), GOOD_BUILD_LIMIT_MS};
}

bool search_clock_is_past(search_clock *clock, int64_t limit_ms)
{
    enum { LOOK_MS = 20 };
    const int64_t spent_ms = work_clock_ms() - clock->start_ms;
    if (spent_ms >= clock->next_look_ms) {
        run_refresh_state(clock->run);
        clock->next_look_ms = spent_ms + LOOK_MS;
    }
    return spent_ms >= limit_ms || (spent_ms >= GOOD_BUILD_LIMIT_MS && clock->run->state == RUN_SUCCEEDED);
}
