#include "tests/unit/unit.h"

#include "core/health/caches.h"
#include "core/health/health.h"
#include "core/health/memory.h"
#include "core/inspect/inspector.h"
#include "core/run/retention.h"
#include "core/tools/tool.h"

#define MIB (INT64_C(1) << 20)
#define GIB (INT64_C(1) << 30)

static void silent_steps_get_their_verdicts(void **state)
{
    enum { LONG = 10 * 60 * 1000 };
    static const struct {
        activity seen;
        verdict expected;
    } cases[] = {
        {{.cpu_ms = 900, .idle_ms = LONG}, VERDICT_WORKING},
        {{.cpu_ms = 10, .runnable = "cc1plus"}, VERDICT_WORKING},
        {{.traffic_bytes = 100000}, VERDICT_WORKING},
        {{.cpu_ms = 30, .traffic_bytes = 300000, .processes_changed = true}, VERDICT_WAITING},
        {{.cpu_ms = 150, .page_faults = 800, .memory_is_short = true, .on_disk = "ld"}, VERDICT_SWAPPING},
        {{.cpu_ms = 950, .page_faults = 800, .memory_is_short = true}, VERDICT_WORKING},
        {{.cpu_ms = 20, .page_faults = 800, .on_disk = "ld"}, VERDICT_WAITING},
        {{.idle_ms = 30000}, VERDICT_WAITING},
        {{.idle_ms = 59000}, VERDICT_STALLED},
        {{.idle_ms = LONG, .cpu_ms = 10}, VERDICT_WAITING},
        {{.idle_ms = LONG, .on_disk = "cp"}, VERDICT_STALLED},
        {{.idle_ms = LONG, .usual_ms = LONG}, VERDICT_WAITING},
        {{.idle_ms = LONG, .usual_ms = LONG / 2}, VERDICT_STALLED},
        {{.idle_ms = LONG, .delegate = "distcc"}, VERDICT_WAITING},
        {{.idle_ms = 4 * LONG, .delegate = "distcc"}, VERDICT_STALLED},
        {{.stopped = "cc1"}, VERDICT_STALLED},
        {{.stopped = "cc1", .cpu_ms = 500}, VERDICT_WORKING},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        activity seen = cases[i].seen;
        buf reason = {0};
        seen.window_ms = 1000;
        seen.stall_ms = 60000;
        seen.age_ms = seen.idle_ms + 5000;
        assert_string_equal(verdict_name(activity_judge(&seen, &reason)), verdict_name(cases[i].expected));
        buf_free(&reason);
    }
    assert_true(tool_has(slice_of("sccache.exe"), TRAIT_DELEGATES));
    assert_true(tool_has(slice_of("docker"), TRAIT_DELEGATES));
    assert_false(tool_has(slice_of("ccache"), TRAIT_DELEGATES));
}

static memory_facts machine(int64_t time_ms, int64_t available_gib, int64_t build_gib)
{
    return (memory_facts){time_ms, 64 * GIB, available_gib * GIB, build_gib * GIB, NULL, 8};
}

static void memory_is_low_only_if_the_build_has_a_part_in_it(void **state)
{
    const memory_facts calm = machine(0, 30, 30);
    const memory_facts low = machine(0, 4, 55);
    const memory_facts by_others = machine(0, 4, 1);
    const memory_facts sudden = machine(5000, 12, 48);
    const memory_facts slow = machine(600000, 12, 48);
    (void)state;
    assert_false(memory_is_low(&calm) || memory_is_low(&by_others) || memory_is_low(&(memory_facts){0}));
    assert_true(memory_is_low(&low) && memory_is_short(&by_others));
    assert_true(memory_is_draining(&sudden, &calm));
    assert_false(memory_is_draining(&slow, &calm) || memory_is_draining(&calm, &calm));
}

static void the_jobs_that_are_advised_fit(void **state)
{
    uint64_t seed = 7;
    (void)state;
    for (int round = 0; round < 500; round++) {
        int64_t peaks[32];
        const size_t count = 1 + unit_random(&seed, COUNT_OF(peaks));
        const int64_t budget = (1 + unit_random(&seed, 64)) * GIB;
        for (size_t i = 0; i < count; i++) {
            peaks[i] = unit_random(&seed, 8000) * MIB;
        }
        const int64_t jobs = memory_fitting_jobs(peaks, count, budget, round % 2);
        int64_t sum = 0;
        for (int64_t i = 0; i < jobs; i++) {
            assert_true((size_t)i + 1 == count || peaks[i] >= peaks[i + 1]);
            sum += peaks[i];
        }
        assert_true(sum < budget && (jobs > 0 || peaks[0] > budget / 2));
    }
}

static void deaths_are_told_from_their_words(void **state)
{
    static const struct {
        int64_t exit_code;
        const char *output;
        oom_symptom expected;
    } cases[] = {
        {137, "", SYMPTOM_KILLED},
        {1, "c++: fatal error: Killed signal terminated program cc1plus\ncompilation terminated.\n",
         SYMPTOM_KILLED},
        {1, "collect2: fatal error: ld terminated with signal 9 [Killed]\n", SYMPTOM_KILLED},
        {1, "icpx: error: unable to execute command: Killed\r\n", SYMPTOM_KILLED},
        {1, "c++: internal compiler error: Killed (program cc1plus)\n", SYMPTOM_KILLED},
        {2, "a.cpp(9): fatal error C1060: compiler is out of heap space\r\n", SYMPTOM_ALLOCATION_FAILED},
        {1, "LLVM ERROR: out of memory\n", SYMPTOM_ALLOCATION_FAILED},
        {0xC000012D, "", SYMPTOM_ALLOCATION_FAILED},
        {1, "a.c:3:5: error: expected ';'\n    3 |     puts(\"out of memory\")\n", SYMPTOM_NONE},
        {1, "a.c:1:9: error: no 'y'\r\n g(\"XPU out of memory\") + y;\r\n ~~~~ ^\r\n", SYMPTOM_NONE},
        {139, "Segmentation fault\n", SYMPTOM_NONE},
        {1, "a.c:1:1: error: 'Killed' undeclared\n", SYMPTOM_NONE},
        {1, "a.c:4:9: error: 'SIGKILL' undeclared (first use in this function)\n", SYMPTOM_NONE},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(oom_symptom_of(cases[i].exit_code, slice_of(cases[i].output)), cases[i].expected);
    }
}

static void assert_oom_verdict(oom_facts facts, const char *summary, int64_t jobs)
{
    findings found = {0};
    facts.step = "x.o";
    assert_int_equal(oom_judge(&facts, &found).fitting_jobs, jobs);
    assert_string_equal(found.list.count ? found.list.items[0].summary : "", summary);
    assert_int_equal(findings_count(&found, LEVEL_ERROR), 0);
    findings_free(&found);
}

static void a_death_is_blamed_on_memory_only_with_evidence(void **state)
{
    int64_t peaks[] = {8 * GIB, 8 * GIB, 8 * GIB, 8 * GIB, 7 * GIB, 7 * GIB, 7 * GIB, 7 * GIB};
    const memory_facts low = machine(0, 1, 60);
    const memory_facts calm = machine(0, 40, 20);
    (void)state;
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_KILLED, false, 8 * GIB, low, peaks, 8, 0, false},
                       "x.o was killed for lack of memory with 8 steps running; MAX_JOBS=6 would have fitted",
                       6);
    assert_oom_verdict(
        (oom_facts){NULL, SYMPTOM_KILLED, true, 58 * GIB, low, peaks, 2, 0, false},
        "x.o was killed for lack of memory; it does not fit even alone, so a lower MAX_JOBS will not help",
        -1);
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_KILLED, false, GIB, calm, peaks, 8, 0, false},
                       "x.o was killed, but no lack of memory was seen", -1);
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_ALLOCATION_FAILED, false, GIB, calm, peaks, 8, 0, false},
                       "x.o could not allocate, but no lack of memory was seen", -1);
    /* One large link among small compiles, which are known to have stayed small or not. */
    int64_t mixed[] = {30 * GIB, 5 * GIB, 5 * GIB, 5 * GIB, 5 * GIB, 5 * GIB, 5 * GIB};
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_KILLED, true, 30 * GIB, low, mixed, 7, 0, true},
                       "x.o was killed for lack of memory with 7 steps running; MAX_JOBS=4 would have fitted",
                       4);
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_KILLED, true, 30 * GIB, low, mixed, 7, 0, false},
                       "x.o was killed for lack of memory with 7 steps running; MAX_JOBS=1 would have fitted",
                       1);
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_NONE, true, GIB, calm, peaks, 8, 0, false}, "", -1);
    assert_oom_verdict((oom_facts){NULL, SYMPTOM_NONE, false, GIB, low, peaks, 8, 0, false}, "", -1);
}

static void a_disk_is_low_if_the_build_will_fill_it(void **state)
{
    (void)state;
    assert_false(disk_is_low(&(disk_facts){"", 500 * MIB, 490 * MIB, -1, true}));
    assert_false(disk_is_low(&(disk_facts){"", 100 * GIB, 40 * GIB, -1, true}));
    assert_false(disk_is_low(&(disk_facts){"", 30 * GIB, 15 * GIB, 900, true}));
    assert_false(disk_is_low(&(disk_facts){"", 0, 0, -1, false}));
    assert_true(disk_is_low(&(disk_facts){"", 30 * GIB, 15 * GIB, 300, true}));
    assert_true(disk_is_low(&(disk_facts){"", 30 * GIB, 3 * GIB, -1, false}));
    assert_true(disk_is_low(&(disk_facts){"", 5 * MIB, 5 * MIB, -1, true}));
}

static void a_series_keeps_its_peak_in_its_place(void **state)
{
    series s = {0};
    const int64_t peak_ms = 77500;
    (void)state;
    for (int64_t ms = 0; ms < 10 * 3600 * 1000; ms += 500) {
        series_add(&s, ms, ms == peak_ms ? 9 : 1);
    }
    assert_in_range(s.count, SERIES_POINTS / 2, SERIES_POINTS);
    for (size_t i = 0; i < s.count; i++) {
        assert_int_equal(s.values[i], (int64_t)i == peak_ms / s.span_ms ? 9 : 1);
    }
}

static void parallelism_is_the_mean_of_each_column(void **state)
{
    static const int64_t times[][2] = {{0, 4000}, {0, 1500}, {1250, 1500}, {3000, 4000}};
    run r = {.keeper = {.stage = KEEPER_ENDED, .end_ms = 4000}, .state = RUN_SUCCEEDED};
    int64_t columns[4];
    (void)state;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        VEC_PUSH(&r.model.steps,
                 ((run_step){.state = STEP_SUCCEEDED, .start_ms = times[i][0], .end_ms = times[i][1]}));
    }
    assert_int_equal(health_plot_parallelism(&r, columns, COUNT_OF(columns)), 169);
    assert_memory_equal(columns, ((const int64_t[]){200, 175, 100, 200}), sizeof columns);
    VEC_FREE(&r.model.steps);
}

static void counters_are_read_and_survive_a_reset(void **state)
{
    cache_counts before;
    cache_counts after;
    cache_counts sum = {0};
    (void)state;
    assert_true(cache_parse(CACHE_CCACHE,
                            slice_of("cache_miss\t4\r\ndirect_cache_hit\t7\r\ndirect_cache_miss\t9\r\n"
                                     "preprocessed_cache_hit\t1\r\n"),
                            &before));
    assert_true(
        cache_parse(CACHE_SCCACHE,
                    slice_of("[WARN] x\n{\"stats\":{\"cache_hits\":{\"counts\":{\"C/C++\":9,\"Rust\":1},"
                             "\"adv_counts\":{\"c [gcc]\":9}},\"cache_misses\":{\"counts\":{\"CUDA\":5}}}}"),
                    &after));
    cache_advance(&sum, &before, &after);
    cache_advance(&sum, &after, &(cache_counts){3, 0, 0});
    cache_advance(&sum, &(cache_counts){3, 0, 0}, &(cache_counts){4, 1, 99});
    assert_int_equal(sum.hits, 2 + 3 + 4);
    assert_int_equal(sum.misses, 1 + 0 + 1);
    assert_false(cache_parse(CACHE_CCACHE, slice_of("ccache: invalid option"), &after));
    assert_false(cache_parse(CACHE_SCCACHE, slice_of("{}"), &after));
    assert_true(cache_is_named(CACHE_CCACHE, slice_of("sccache-x C:\\bin\\CCache.exe cl")));
    assert_false(cache_is_named(CACHE_CCACHE, slice_of("sccache cc -DUSE_CCACHE")));
}

static void assert_kept(const char *uses, int64_t most_runs, int64_t most_bytes, const char *expected)
{
    retained_run runs[8];
    char kept[COUNT_OF(runs) + 1] = "";
    size_t count = 0;
    for (; uses[count]; count++) {
        runs[count] = (retained_run){10, uses[count] == 'u', false};
    }
    retention_choose(runs, count, (retention_limits){most_runs, most_bytes, false});
    for (size_t i = 0; i < count; i++) {
        kept[i] = runs[i].goes ? '-' : 'k';
    }
    assert_string_equal(kept, expected);
}

static void retention_takes_the_oldest_that_are_not_in_use(void **state)
{
    (void)state;
    assert_kept(".....", 2, 1000, "kk---");
    assert_kept("....u", 9, 30, "kk--k");
    assert_kept("...", 9, 5, "k--");
    assert_kept(".u.", 0, 1000, "-k-");
}

static void values_are_one_harmless_line(void **state)
{
    buf value = {0};
    (void)state;
    notify_add_value(&value, slice_of("a&b|\"c\" (%d%) >!^<\033[31m"), true);
    assert_string_equal(buf_text(&value), "a_b_'c' [_d_] ____");
    buf_clear(&value);
    notify_add_value(&value, slice_of("a&b\r\n\a"), false);
    assert_true(slice_starts(buf_slice(&value), "a&b"));
    assert_false(slice_has(buf_slice(&value), "\n") || slice_has(buf_slice(&value), "\a"));
    buf_free(&value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(silent_steps_get_their_verdicts),
        cmocka_unit_test(memory_is_low_only_if_the_build_has_a_part_in_it),
        cmocka_unit_test(the_jobs_that_are_advised_fit),
        cmocka_unit_test(deaths_are_told_from_their_words),
        cmocka_unit_test(a_death_is_blamed_on_memory_only_with_evidence),
        cmocka_unit_test(a_disk_is_low_if_the_build_will_fill_it),
        cmocka_unit_test(a_series_keeps_its_peak_in_its_place),
        cmocka_unit_test(parallelism_is_the_mean_of_each_column),
        cmocka_unit_test(counters_are_read_and_survive_a_reset),
        cmocka_unit_test(retention_takes_the_oldest_that_are_not_in_use),
        cmocka_unit_test(values_are_one_harmless_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
