/* Estimates and timelines, on runs that are made of events, so that every time is exact. */
#include "core/run/catalog.h"
#include "core/run/watcher.h"
#include "core/timing/estimate.h"
#include "core/timing/predict.h"
#include "core/timing/timeline.h"
#include "tests/unit/unit.h"

#include <uv.h>

enum { SECOND = 1000 };

/* A process reads each variable once, so the tests take turns in one folder. */
static char *home;

static int make_home(void **state)
{
    home = home ? home : os_make_temp_dir(NULL);
    *state = home;
    return os_make_dirs(home, NULL) ? uv_os_setenv("BUILDSITTER_HOME", home) : -1;
}

static int remove_home(void **state)
{
    (void)state;
    os_remove_tree(home);
    return 0;
}

static run *new_run(void)
{
    return run_open_log(OS_NO_FILE, "build");
}

static void apply(run *r, event e)
{
    model_apply(&r->model, &e);
}

/* With no folder it is a job of make. */
static void add_job(run *r, const char *dir, const char *line, uint32_t parent)
{
    buf arguments = {0};
    for (slice rest = slice_of(line); rest.size; buf_putc(&arguments, '\0')) {
        buf_add(&arguments, slice_split(&rest, ' '));
    }
    apply(r,
          (event){.type = EVENT_JOB, .dir = slice_of(dir), .text = buf_slice(&arguments), .parent = parent});
    apply(r, (event){.type = EVENT_GROUP, .job = (uint32_t)r->model.jobs.count - 1, .parent = NO_INDEX});
    buf_free(&arguments);
}

/* In the latest job. `needs` has a byte for each dependency: its distance back. */
static void add_edge(run *r, const char *name, int64_t logged_ms, const char *needs, event e)
{
    e.type = EVENT_EDGE;
    e.job = e.group = (uint32_t)r->model.jobs.count - 1;
    e.serial = (uint32_t)r->model.edges.count;
    e.state = STEP_WAITING;
    e.name = slice_of(name);
    e.text = slice_of(needs);
    e.size = logged_ms;
    apply(r, e);
}

static void add_edges(run *r, const char *pattern, int count, int64_t logged_ms, event e)
{
    for (int i = 0; i < count; i++) {
        buf name = {0};
        buf_printf(&name, "%d%s", i, pattern);
        add_edge(r, buf_text(&name), logged_ms, NULL, e);
        buf_free(&name);
    }
}

static void start(run *r, uint32_t edge, int64_t ms)
{
    apply(r, (event){.type = EVENT_STEP, .job = r->model.edges.items[edge].job, .edge = edge, .time_ms = ms});
}

static void end(run *r, uint32_t edge, int64_t ms, step_state state)
{
    apply(r, (event){.type = EVENT_STEP_END,
                     .step = r->model.edges.items[edge].step,
                     .state = state,
                     .time_ms = ms});
}

static void play(run *r, uint32_t edge, int64_t from_ms, int64_t to_ms)
{
    start(r, edge, from_ms);
    end(r, edge, to_ms, STEP_SUCCEEDED);
}

static prediction predict(const run *r, int64_t now_ms)
{
    predictor p = {0};
    past_times_update(&p.known, r);
    const prediction result = predict_end(&p, &r->model, now_ms);
    predictor_free(&p);
    assert_true(result.end_ms[CASE_LEAST] <= result.end_ms[CASE_LIKELY] &&
                result.end_ms[CASE_LIKELY] <= result.end_ms[CASE_MOST]);
    return result;
}

static void expect_end(const run *r, int64_t now_ms, int64_t end_ms, const char *basis)
{
    const prediction result = predict(r, now_ms);
    assert_int_equal(result.end_ms[CASE_LIKELY], end_ms);
    assert_true(slice_starts(slice_of(result.basis), basis));
}

static void succeed(run *r, int64_t ms)
{
    past_times known = {0};
    r->state = RUN_SUCCEEDED;
    r->keeper = (keeper_state){.stage = KEEPER_ENDED, .end_ms = ms};
    past_times_update(&known, r);
    past_times_save(&known, r);
    past_times_free(&known);
    run_close(r);
}

/* Eight objects of 10 s, a phony edge, and a link of 100 s. */
static run *tailed(const char *dir, const char *line, int64_t logged)
{
    run *r = new_run();
    add_job(r, dir, line, NO_INDEX);
    add_edges(r, ".o", 8, 10 * logged, (event){0});
    add_edge(r, "objects", 0, "\1\2\3\4\5\6\7\10", (event){.flags = EVENT_PHONY});
    add_edge(r, "app.so", 100 * logged, "\1", (event){0});
    return r;
}

static void the_graph_is_played_at_the_real_parallelism(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        int64_t seconds;
    } cases[] = {{"ninja -j1", 180}, {"ninja -j 3", 130}, {"ninja -vj4", 120}, {"ninja -j0", 110}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run *r = tailed("/b", cases[i].line, SECOND);
        start(r, 0, 0);
        expect_end(r, 0, cases[i].seconds * SECOND, ".ninja_log");
        run_close(r);
    }
    /* A jobserver lets it have two of the eight that it asked for. */
    run *r = tailed("/b", "ninja -j8", SECOND);
    start(r, 0, 0);
    start(r, 1, 0);
    expect_end(r, SECOND, 140 * SECOND, ".ninja_log");
    run_close(r);
}

static void a_pool_limits_only_its_own_steps(void **state)
{
    (void)state;
    run *r = new_run();
    add_job(r, "/b", "ninja -j8", NO_INDEX);
    add_edges(r, ".so", 6, 10 * SECOND, (event){.count = 2, .total = 2});
    add_edges(r, ".o", 6, 25 * SECOND, (event){0});
    start(r, 0, 0);
    expect_end(r, 0, 30 * SECOND, ".ninja_log");
    run_close(r);
}

static void the_order_of_this_ninja_is_learnt(void **state)
{
    (void)state;
    for (uint32_t is_new = 0; is_new < 2; is_new++) {
        run *r = new_run();
        add_job(r, "/b", "ninja -j2", NO_INDEX);
        add_edges(r, ".o", 6, 10 * SECOND, (event){0});
        add_edge(r, "a.h", 10 * SECOND, NULL, (event){0});
        add_edge(r, "a.so", 100 * SECOND, "\1", (event){0});
        add_edge(r, "all", 10 * SECOND, "\7", (event){0});
        /* Edge 1 starts a longer chain than edge 0, so which of them goes first tells. */
        start(r, is_new, 0);
        start(r, !is_new, 0);
        expect_end(r, 0, (is_new ? 130 : 140) * SECOND, ".ninja_log");
        run_close(r);
    }
}

static void a_failure_leaves_what_ninja_will_still_do(void **state)
{
    (void)state;
    for (int keeps_going = 0; keeps_going < 2; keeps_going++) {
        run *r = tailed("/b", keeps_going ? "ninja -j2 -k0" : "ninja -j2", SECOND);
        start(r, 0, 0);
        start(r, 1, 0);
        end(r, 0, 0, STEP_FAILED);
        expect_end(r, 0, (keeps_going ? 40 : 10) * SECOND, ".ninja_log");
        run_close(r);
    }
}

static void similar_steps_stand_in_and_nothing_is_made_up(void **state)
{
    (void)state;
    run *r = tailed("/b", "ninja -j1", 0);
    start(r, 0, 0);
    expect_end(r, 5 * SECOND, UNKNOWN, "no basis");
    end(r, 0, 10 * SECOND, STEP_SUCCEEDED);
    expect_end(r, 10 * SECOND, 90 * SECOND, "similar steps");
    for (uint32_t i = 1; i < 8; i++) {
        play(r, i, i * 10 * SECOND, (i + 1) * 10 * SECOND);
    }
    start(r, 9, 80 * SECOND);
    expect_end(r, 81 * SECOND, UNKNOWN, "no basis");
    run_close(r);
}

static void history_outranks_the_log_and_counts_what_follows_ninja(void **state)
{
    (void)state;
    run *r = tailed("/b", "ninja -j8", 0);
    for (uint32_t i = 0; i < 8; i++) {
        play(r, i, 0, 20 * SECOND);
    }
    play(r, 9, 20 * SECOND, 70 * SECOND);
    succeed(r, 100 * SECOND);
    r = tailed("/b", "ninja -j4", SECOND);
    expect_end(r, 0, 120 * SECOND, "earlier runs");
    for (uint32_t i = 0; i < 8; i++) {
        play(r, i, 0, SECOND);
    }
    /* Cache hits on the objects say nothing of the link, which is then overdue. */
    start(r, 9, SECOND);
    expect_end(r, 2 * SECOND, 81 * SECOND, "earlier runs");
    expect_end(r, 71 * SECOND, 111 * SECOND, "earlier runs");
    end(r, 9, 90 * SECOND, STEP_SUCCEEDED);
    apply(r, (event){.type = EVENT_JOB_END});
    expect_end(r, 91 * SECOND, 120 * SECOND, "earlier runs");
    expect_end(r, 200 * SECOND, UNKNOWN, "no basis");
    run_close(r);
    r = tailed("/a temporary folder", "ninja -j8", 0);
    expect_end(r, 0, 100 * SECOND, "earlier runs");
    r->meta.cwd = "/another project";
    expect_end(r, 0, UNKNOWN, "no basis");
    run_close(r);
}

/* What a run that starts now would learn, if the power were cut. */
static int64_t remembered_ms(uint32_t edge)
{
    run *r = tailed("/b", "ninja", 0);
    past_times known = {0};
    past_times_update(&known, r);
    const known_time time = known.edges.items[edge];
    past_times_free(&known);
    run_close(r);
    return time.source == FROM_HISTORY ? (int64_t)time.ms : UNKNOWN;
}

static void poll_at(void *estimator, run *r, int64_t minute)
{
    r->keeper.origin_ms = os_now_ms() - minute * 60 * SECOND;
    estimate_watcher.poll(estimator, r);
}

static void times_are_saved_every_ten_minutes(void **state)
{
    run *r = tailed("/b", "ninja -j2", 0);
    void *estimator = mem_alloc(1, estimate_watcher.state_size);
    r->dir = mem_strdup(*state);
    r->state = RUN_RUNNING;
    r->keeper.stage = KEEPER_STARTING;
    play(r, 0, 0, 7 * SECOND);
    start(r, 1, 7 * SECOND);
    poll_at(estimator, r, 5);
    assert_int_equal(remembered_ms(0), UNKNOWN);
    poll_at(estimator, r, 11);
    assert_int_equal(remembered_ms(0), 7 * SECOND);
    assert_int_equal(remembered_ms(1), UNKNOWN);
    end(r, 1, 707 * SECOND, STEP_SUCCEEDED);
    poll_at(estimator, r, 15);
    assert_int_equal(remembered_ms(1), UNKNOWN);
    poll_at(estimator, r, 30);
    assert_int_equal(remembered_ms(1), 700 * SECOND);
    estimate_watcher.finish(estimator, r);
    free(estimator);
    run_close(r);
}

static void a_slow_day_slows_what_is_left(void **state)
{
    (void)state;
    run *r = new_run();
    add_job(r, "/b", "ninja -j1", NO_INDEX);
    add_edges(r, ".o", 100, SECOND, (event){0});
    for (uint32_t i = 0; i < 50; i++) {
        play(r, i, i * 2 * SECOND, (i + 1) * 2 * SECOND);
    }
    assert_in_range(predict(r, 100 * SECOND).end_ms[CASE_LIKELY], 198 * SECOND, 200 * SECOND);
    run_close(r);
    /* Objects that were cache hits last time do not make the link a hundred times longer. */
    r = tailed("/b", "ninja -j8", SECOND);
    for (uint32_t i = 0; i < 8; i++) {
        play(r, i, 0, 1000 * SECOND);
    }
    expect_end(r, 1000 * SECOND, 1100 * SECOND, ".ninja_log");
    assert_in_range(predict(r, 1000 * SECOND).end_ms[CASE_MOST], 1200 * SECOND, 1300 * SECOND);
    run_close(r);
}

static void a_nested_graph_times_the_step_that_runs_it(void **state)
{
    (void)state;
    run *r = new_run();
    add_job(r, "/b", "ninja -j1", NO_INDEX);
    add_edge(r, "external", 0, NULL, (event){0});
    add_edge(r, "app", 5 * SECOND, "\1", (event){0});
    start(r, 0, 0);
    add_job(r, "/b/inner", "ninja -j2", 0);
    add_edges(r, ".o", 4, 10 * SECOND, (event){0});
    expect_end(r, 0, 25 * SECOND, ".ninja_log");
    run_close(r);
}

static run *made(uint32_t steps)
{
    run *r = new_run();
    add_job(r, NULL, NULL, NO_INDEX);
    add_edges(r, ".o", (int)steps, 0, (event){0});
    for (uint32_t i = 0; i < steps; i++) {
        play(r, i, i * 10 * SECOND, (i + 1) * 10 * SECOND);
    }
    return r;
}

static void make_goes_by_its_percentage_and_then_by_its_last_run(void **state)
{
    (void)state;
    run *r = made(4);
    expect_end(r, 40 * SECOND, UNKNOWN, "no basis");
    apply(r, (event){.type = EVENT_PERCENT, .count = 40});
    expect_end(r, 40 * SECOND, 100 * SECOND, "the rate");
    succeed(made(10), 300 * SECOND);
    expect_end(r, 40 * SECOND, 300 * SECOND, "earlier runs");
    run_close(r);
    r = new_run();
    expect_end(r, 0, 300 * SECOND, "earlier runs");
    run_close(r);
    /* Only the last step has to be done again. */
    succeed(made(10), 100 * SECOND);
    r = new_run();
    add_job(r, NULL, NULL, NO_INDEX);
    add_edge(r, "9.o", 0, NULL, (event){0});
    start(r, 0, 0);
    expect_end(r, 0, 10 * SECOND, "earlier runs");
    run_close(r);
}

static void a_damaged_table_is_empty_and_a_full_one_forgets_the_oldest(void **state)
{
    (void)state;
    history table = {0};
    history updates = {0};
    history read = {0};
    buf bytes = {0};
    for (uint32_t ms = 1; ms <= 2; ms++) {
        updates.count = 0;
        VEC_PUSH(&updates, ((history_entry){UINT64_MAX, ms, HISTORY_PREVIOUS, 0}));
        VEC_PUSH(&updates, ((history_entry){ms - 1, ms, HISTORY_PREVIOUS, 0}));
        history_merge(&table, &updates);
    }
    history_encode(&table, &bytes);
    for (size_t size = 0; size <= bytes.size; size++) {
        history_decode(slice_head(buf_slice(&bytes), size), &read);
        assert_int_equal(read.count, size == bytes.size ? 3 : 0);
    }
    assert_true(history_find(&read, UINT64_MAX)->ms == 2 && history_find(&read, UINT64_MAX)->other_ms == 1);
    updates.count = 0;
    for (uint32_t i = 0; i < HISTORY_MOST_ENTRIES - 2; i++) {
        VEC_PUSH(&updates, ((history_entry){10 + i, i, i, 0}));
    }
    history_merge(&table, &updates);
    assert_int_equal(table.count, HISTORY_MOST_ENTRIES);
    assert_true(!history_find(&table, 0) && history_find(&table, 1) && history_find(&table, 10));
    buf_free(&bytes);
    VEC_FREE(&table);
    VEC_FREE(&updates);
    VEC_FREE(&read);
}

static void the_number_of_tables_is_bounded(void **state)
{
    (void)state;
    char *folder = catalog_home_path("history");
    assert_true(os_make_dirs(folder, NULL));
    buf path = {0};
    for (int i = 0; i < HISTORY_MOST_TABLES + 6; i++) {
        buf_clear(&path);
        buf_printf(&path, "%s/%s%016x", folder, i ? "" : "notes-", (unsigned)i);
        assert_true(os_write_file(buf_text(&path), slice_of("x"), NULL));
    }
    history_prune();
    os_name_list names = os_list_dir(folder);
    assert_int_equal(names.count, HISTORY_MOST_TABLES + 1);
    assert_string_equal(names.items[HISTORY_MOST_TABLES], "notes-0000000000000000");
    os_name_list_free(&names);
    buf_free(&path);
    free(folder);
}

static void the_critical_path_follows_the_graph_and_goes_into_nested_builds(void **state)
{
    (void)state;
    run *r = new_run();
    add_job(r, "/b", "ninja", NO_INDEX);
    add_edge(r, "long", 0, NULL, (event){0});
    add_edge(r, "late", 0, NULL, (event){0});
    add_edge(r, "both", 0, "\1\2", (event){.flags = EVENT_PHONY});
    add_edge(r, "external", 0, "\1", (event){0});
    play(r, 0, 10, 50);
    play(r, 1, 30, 60);
    start(r, 3, 60);
    add_job(r, "/b/inner", "ninja", 2);
    add_edges(r, ".o", 2, 0, (event){0});
    play(r, 4, 70, 80);
    play(r, 5, 70, 90);
    timeline t = {0};
    timeline_find(&t, &r->model, 100);
    static const uint32_t path[] = {0, 2, 4};
    static const int64_t shares[] = {30, 20, 20, 5, 15};
    static const uint32_t lanes[] = {0, 1, 0, 1, 2};
    assert_int_equal(t.critical.count, COUNT_OF(path));
    assert_memory_equal(t.critical.items, path, sizeof path);
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        assert_int_equal((int64_t)(t.steps.items[i].share_ms + 0.5), shares[i]);
        assert_int_equal(t.steps.items[i].lane, lanes[i]);
    }
    assert_true(t.critical_ms == 80 && t.busy_ms == 90 && t.wall_ms == 100 && !t.is_inferred);
    timeline_free(&t);
    run_close(r);
}

static void shares_add_up_and_lanes_never_overlap_whatever_the_events(void **state)
{
    (void)state;
    static const event_type types[] = {EVENT_JOB,  EVENT_GROUP, EVENT_EDGE,     EVENT_EDGE,
                                       EVENT_STEP, EVENT_STEP,  EVENT_STEP_END, EVENT_EDGE_STATE};
    uint64_t seed = 7;
    for (int round = 0; round < 200; round++) {
        run *r = new_run();
        for (int i = 0; i < 150; i++) {
            event e = {.type = types[unit_random(&seed, COUNT_OF(types))],
                       .text = {"\1\2", unit_random(&seed, 3)},
                       .dir = {"/b", unit_random(&seed, 3)}};
#define X(tag, field) e.field = unit_random(&seed, 7) - 1;
            EVENT_INDEXES(X)
#undef X
            e.time_ms = unit_random(&seed, 50);
            e.size = e.total = e.count = unit_random(&seed, 3);
            apply(r, e);
        }
        predict(r, 40);
        timeline t = {0};
        timeline_find(&t, &r->model, 40);
        double total = 0;
        for (size_t a = 0; a < t.steps.count; a++) {
            total += t.steps.items[a].share_ms;
            for (size_t b = 0; b < a; b++) {
                assert_true(t.steps.items[a].lane != t.steps.items[b].lane ||
                            t.steps.items[a].end_ms <= r->model.steps.items[b].start_ms ||
                            t.steps.items[b].end_ms <= r->model.steps.items[a].start_ms);
            }
        }
        assert_int_equal((int64_t)(total + 0.5), t.busy_ms);
        timeline_free(&t);
        run_close(r);
    }
}

int main(void)
{
#define AT_HOME(test) cmocka_unit_test_setup_teardown(test, make_home, remove_home)
    const struct CMUnitTest tests[] = {
        AT_HOME(the_graph_is_played_at_the_real_parallelism),
        AT_HOME(a_pool_limits_only_its_own_steps),
        AT_HOME(the_order_of_this_ninja_is_learnt),
        AT_HOME(a_failure_leaves_what_ninja_will_still_do),
        AT_HOME(similar_steps_stand_in_and_nothing_is_made_up),
        AT_HOME(history_outranks_the_log_and_counts_what_follows_ninja),
        AT_HOME(times_are_saved_every_ten_minutes),
        AT_HOME(a_slow_day_slows_what_is_left),
        AT_HOME(a_nested_graph_times_the_step_that_runs_it),
        AT_HOME(make_goes_by_its_percentage_and_then_by_its_last_run),
        AT_HOME(a_damaged_table_is_empty_and_a_full_one_forgets_the_oldest),
        AT_HOME(the_number_of_tables_is_bounded),
        AT_HOME(the_critical_path_follows_the_graph_and_goes_into_nested_builds),
        AT_HOME(shares_add_up_and_lanes_never_overlap_whatever_the_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
