#include "core/run/journal.h"
#include "core/run/relations.h"
#include "tests/unit/unit.h"

static void events_come_back_as_they_went(void **state)
{
    (void)state;
    const event sent = {
        .type = 99, .step = NO_INDEX, .edge = 7, .exit_code = UINT32_MAX, .cpu_ms = -1, .text = {"a\0b", 3}};
    buf bytes = {0};
    event received;
    event_encode(&sent, &bytes);
    /* A later release's number and text, put before the event's end. */
    buf_set_size(&bytes, bytes.size - 1);
    buf_add(&bytes, (slice){"\x70\x05\x73\x02xy\0", 7});
    for (size_t size = 0; size <= bytes.size; size++) {
        slice rest = slice_head(buf_slice(&bytes), size);
        assert_int_equal(event_decode(&rest, &received), size == bytes.size);
    }
    assert_true(received.type == 99 && received.step == NO_INDEX && received.edge == 7 && received.job == 0);
    assert_true(received.exit_code == UINT32_MAX && received.cpu_ms == -1 &&
                slice_equal(received.text, sent.text));
    buf_free(&bytes);
}

static size_t count_records(os_file file)
{
    buf events = {0};
    size_t count = 0;
    for (uint64_t offset = 0; journal_read(file, &offset, &events);) {
        count++;
    }
    buf_free(&events);
    return count;
}

static void a_record_counts_whole_or_not_at_all(void **state)
{
    (void)state;
    const os_file file = os_open_scratch();
    uint64_t end = 0;
    assert_true(journal_write(file, &end, slice_of("first")));
    const uint64_t middle = end;
    assert_true(journal_write(file, &end, slice_of("second")));
    assert_int_equal(count_records(file), 2);
    assert_true(os_write_at(file, end - 1, slice_of("X")));
    for (uint64_t size = end + 1; size-- > 0;) {
        assert_true(os_truncate(file, size));
        assert_int_equal(count_records(file), size >= middle);
    }
    os_close(file);
}

static void counts_stay_true_whatever_the_events(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        run_model model;
        model_init(&model);
        for (int i = 0; i < 300; i++) {
            event e = {.type = unit_random(&seed, EVENT_END + 2), .text = {"\1\2", unit_random(&seed, 3)}};
#define X(tag, field) e.field = unit_random(&seed, 8) - 1;
            EVENT_INDEXES(X)
#undef X
            e.size = unit_random(&seed, 4);
            model_apply(&model, &e);
        }
        size_t running = 0;
        size_t edges = 0;
        for (size_t i = 0; i < model.steps.count; i++) {
            running += model.steps.items[i].state == STEP_RUNNING;
        }
        for (size_t i = 0; i < model.groups.count * STEP_STATE_COUNT; i++) {
            edges += model.groups.items[i / STEP_STATE_COUNT].counts[i % STEP_STATE_COUNT];
        }
        for (size_t i = 0; i < model.edges.count; i++) {
            edges -= !model.edges.items[i].phony;
        }
        assert_int_equal(running, model.running.count);
        assert_int_equal(edges, 0);
        model_free(&model);
    }
}

static void relations_see_through_phony_edges(void **state)
{
    (void)state;
    run_model model;
    model_init(&model);
    const event events[] = {
        {.type = EVENT_JOB},
        {.type = EVENT_GROUP, .parent = NO_INDEX},
        {.type = EVENT_EDGE, .state = STEP_UP_TO_DATE},
        {.type = EVENT_EDGE, .state = STEP_RUNNING},
        {.type = EVENT_EDGE, .flags = EVENT_PHONY, .text = {"\1\2", 2}},
        {.type = EVENT_EDGE, .state = STEP_WAITING, .text = {"\1", 1}},
        {.type = EVENT_EDGE, .state = STEP_WAITING, .text = {"\1", 1}},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        model_apply(&model, &events[i]);
    }
    relations found = relations_find(&model, 3, NO_INDEX);
    assert_true(found.needs.count == 2 && found.unfinished == 1 && found.needs.items[0] == 1);
    relations_free(&found);
    found = relations_find(&model, 1, NO_INDEX);
    assert_true(found.feeds.count == 1 && found.feeds.items[0] == 3 && found.blocked_in_all == 2);
    relations_free(&found);
    model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_back_as_they_went),
        cmocka_unit_test(a_record_counts_whole_or_not_at_all),
        cmocka_unit_test(counts_stay_true_whatever_the_events),
        cmocka_unit_test(relations_see_through_phony_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
