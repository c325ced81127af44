#include "tests/unit/unit.h"

#include "core/base/tail.h"
#include "core/record/late_output.h"

enum { TICK_MS = 50, NEVER_MS = 3600 * 1000 };

typedef struct {
    os_filters filters;
    size_t bytes_per_tick;
    uint64_t read_per_tick; /* by the filters, from what they have yet to read */
    int64_t fed_per_tick;
    bool is_reader_slow; /* the time goes in passing the bytes on */
} situation;

static int64_t time_until_over_ms(situation s)
{
    late_output late = late_output_start();
    int64_t ms = 0;
    for (; ms < NEVER_MS && !late_output_is_over(&late); ms += TICK_MS) {
        late_output_count(&late, TICK_MS, s.is_reader_slow ? 0 : TICK_MS, s.bytes_per_tick);
        s.filters.unread_bytes -= MIN_OF(s.filters.unread_bytes, s.read_per_tick);
        s.filters.feeder_traffic += s.fed_per_tick;
        late_output_look(&late, s.filters);
    }
    return ms;
}

static void a_daemon_holds_no_run_open(void **state)
{
    (void)state;
    assert_in_range(time_until_over_ms((situation){0}), 1, 250);
    assert_in_range(time_until_over_ms((situation){.bytes_per_tick = 10}), 1, 250);
    assert_in_range(time_until_over_ms((situation){.bytes_per_tick = 65536, .is_reader_slow = true}), 1,
                    2000);

    const situation fed = {.filters = {.exist = true}, .fed_per_tick = 10, .bytes_per_tick = 10};
    assert_in_range(time_until_over_ms(fed), 1, 5100);
}

static void a_daemon_that_looks_like_a_filter_holds_none_for_long(void **state)
{
    (void)state;
    const os_filters ending = {.exist = true};
    assert_in_range(time_until_over_ms((situation){.filters = ending}), 1, 3100);
    assert_in_range(time_until_over_ms((situation){.filters = ending, .bytes_per_tick = 10}), 60000, 60100);
}

static void a_filter_that_gets_on_is_waited_for(void **state)
{
    (void)state;
    const os_filters behind = {.exist = true, .unread_bytes = 60000};
    assert_in_range(
        time_until_over_ms((situation){.filters = behind, .fed_per_tick = 5, .read_per_tick = 10}),
        6000 * TICK_MS, NEVER_MS - 1);
}

static void our_own_slow_reader_uses_none_of_the_time(void **state)
{
    (void)state;
    const situation slow = {.filters = {.exist = true}, .bytes_per_tick = 10, .is_reader_slow = true};
    assert_int_equal(time_until_over_ms(slow), NEVER_MS);
}

static void a_tail_holds_the_latest_bytes_and_counts_the_rest(void **state)
{
    (void)state;
    char stream[5000];
    char room[100];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof stream; i++) {
        stream[i] = (char)unit_random(&seed, 128);
    }

    tail latest = {room, 0, sizeof room};
    size_t gone = 0;
    for (size_t at = 0; at < sizeof stream;) {
        const slice piece = slice_head((slice){stream + at, sizeof stream - at}, unit_random(&seed, 130));
        gone += tail_add(&latest, piece);
        at += piece.size;
        assert_int_equal(gone + latest.size, at);
        assert_true(latest.size >= MIN_OF(at, sizeof room / 2));
        assert_true(slice_equal(tail_slice(&latest), (slice){stream + gone, latest.size}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_daemon_holds_no_run_open),
        cmocka_unit_test(a_daemon_that_looks_like_a_filter_holds_none_for_long),
        cmocka_unit_test(a_filter_that_gets_on_is_waited_for),
        cmocka_unit_test(our_own_slow_reader_uses_none_of_the_time),
        cmocka_unit_test(a_tail_holds_the_latest_bytes_and_counts_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
