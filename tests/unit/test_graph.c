/* What the comparison with real ninja cannot show: errors, limits, Windows, and very large graphs. */
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/graph/graph.h"
#include "core/graph/targets.h"
#include "core/platform/platform.h"
#include "tests/unit/unit.h"

#define RULES "rule run\n  command = run $in $out\nrule careful\n  command = same\n  restat = 1\n"

enum { MANY = 100000 };

typedef struct {
    char *dir;
    buf text;
    buf error;
    index_list edges;
    manifest *m;
    plan *p;
} fixture;

static int set_up(void **state)
{
    fixture *f = mem_alloc(1, sizeof *f);
    buf_printf(&f->text, "scratch-%u", (unsigned)os_random());
    f->dir = buf_release(&f->text);
    *state = f;
    return os_make_dirs(f->dir, NULL) ? 0 : -1;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    os_name_list names = os_list_dir(f->dir);
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(f->dir, names.items[i]);
        os_remove(path);
        free(path);
    }
    os_name_list_free(&names);
    os_remove(f->dir);
    plan_free(f->p);
    manifest_free(f->m);
    VEC_FREE(&f->edges);
    buf_free(&f->error);
    buf_free(&f->text);
    free(f->dir);
    free(f);
    return 0;
}

static void put_file(const fixture *f, const char *name, slice content)
{
    char *path = path_join(f->dir, name);
    assert_true(os_write_file(path, content, NULL));
    free(path);
}

/* Loads f->text and then `text` as the manifest. Returns the error, which is empty on success. */
static const char *load_as(fixture *f, manifest_dialect dialect, const char *text)
{
    buf_puts(&f->text, text);
    put_file(f, "build.ninja", buf_slice(&f->text));
    buf_clear(&f->text);
    buf_clear(&f->error);
    manifest_free(f->m);
    f->m = manifest_load_observed(f->dir, "build.ninja", dialect, (command_observer){0}, &f->error);
    assert_true((f->m == NULL) == (f->error.size > 0));
    return buf_text(&f->error);
}

static const char *load(fixture *f, const char *text)
{
    return load_as(f, MANIFEST_POSIX, text);
}

static void expect_refusal(fixture *f, const char *text, const char *reason)
{
    if (!slice_has(slice_of(load(f, text)), reason)) {
        fail_msg("expected \"%s\" in \"%s\"", reason, buf_text(&f->error));
    }
}

static void make_plan(fixture *f, const char *text)
{
    const invocation call = {0};
    assert_string_equal(load(f, text), "");
    plan_free(f->p);
    f->p = plan_new(f->m, &call);
}

static size_t count_with_command(fixture *f, const char *command)
{
    return manifest_find_command(f->m, slice_of(command)).count;
}

static void run_edge(fixture *f, uint32_t edge)
{
    plan_started(f->p, edge, &f->edges);
    plan_finished(f->p, edge, true, &f->edges);
}

/* Makes the files "o0" and up look built, by a command that was "same". */
static void pretend_built(fixture *f, uint32_t count)
{
    buf log = {0};
    buf name = {0};
    buf_puts(&log, "# ninja log v5\n");
    for (uint32_t i = count; i-- > 0;) {
        buf_clear(&name);
        buf_printf(&name, "o%u", (unsigned)i);
        put_file(f, buf_text(&name), slice_of(""));
        buf_printf(&log, "0\t1\t9000000000000000000\t%s\t%llx\n", buf_text(&name),
                   (unsigned long long)hash_murmur(slice_of("same")));
    }
    put_file(f, ".ninja_log", buf_slice(&log));
    buf_free(&name);
    buf_free(&log);
}

/* The groups as "parent>name", in order. */
static void expect_tree(const fixture *f, const char *expected)
{
    target_tree tree = targets_group(f->m, f->p);
    buf found = {0};
    for (size_t i = 0; i < tree.groups.count; i++) {
        const target_group *group = &tree.groups.items[i];
        const char *parent = group->parent == NO_INDEX ? "" : tree.groups.items[group->parent].name;
        buf_printf(&found, "%s%s>%s", i ? " " : "", parent, group->name);
    }
    assert_string_equal(buf_text(&found), expected);
    buf_free(&found);
    targets_free(&tree);
}

static void errors_name_the_file_and_line(void **state)
{
    static const char *const cases[][2] = {
        {"x = 1", "1: unexpected end of file"},
        {"x = $\n", "1: unexpected end of file"},
        {"\n# note\nx\n", "3: expected '=' after 'x'"},
        {"x = a $\n  b\ny = $!\n", "3: bad $-escape"},
        {"x = ${y\n", "1: bad $-escape"},
        {"  x = 1\n", "1: unexpected indent"},
        {"build a: phony\n\tx = 1\n", "2: indent with spaces, not tabs"},
        {"build a: phony\n\n  x = 1\n", "3: unexpected indent"},
        {"build a: cc\n  x = 1\nlater fault\n", "1: unknown rule 'cc'"},
        {"build : phony\n", "1: expected an output"},
        {"build a\n", "1: expected ':'"},
        {"build a:\n", "1: expected a rule name"},
        {"build $x: phony\n", "1: empty path"},
        {"build a: phony || b | c\n", "1: expected the end of the line at '| c'"},
        {"build a: phony\nbuild ./a: phony\n", "2: multiple rules generate 'a'"},
        {"build a: phony\n  pool = p\n", "1: unknown pool 'p'"},
        {"default a\n", "1: unknown target 'a'"},
        {"rule phony\n  command = c\n", "1: duplicate rule 'phony'"},
        {"rule r\n  depfile = d\n", "1: the rule has no command"},
        {"rule r\n  flags = f\n", "2: a rule cannot set 'flags'"},
        {"rule r\n  command = $%\n", "2: bad $-escape"},
        {"rule r\n  command = c\n  rspfile = f\n", "1: rspfile and rspfile_content must be set together"},
        {"rule r\n  command = $depfile\n  depfile = $command\nbuild a: r\n", "4: cycle in rule variables"},
        {RULES "build a: run\n  dyndep = d\n", "6: the inputs do not include the dyndep file 'd'"},
        {"pool console\n  depth = 1\n", "1: duplicate pool 'console'"},
        {"pool p\n", "1: the pool has no depth"},
        {"pool p\n  depth = -1\n", "2: negative pool depth"},
        {"include build.ninja\n", "1: includes nested deeper than the limit of 64"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        slice error = slice_of(load(f, cases[i][0]));
        assert_true(slice_take(&error, "build.ninja:"));
        assert_string_equal(error.data, cases[i][1]);
    }
    put_file(f, "inner", (slice){"\nx = \0\n", 7});
    assert_string_equal(load(f, "subninja inner\n"), "inner:2: unexpected NUL byte");
    expect_refusal(f, "\ninclude absent\n", "build.ninja:2: ");
    expect_refusal(f, "include .\n", "is a folder");
}

static void repeat(fixture *f, const char *text, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        buf_printf(&f->text, text, (unsigned)i, (unsigned)i + 1, (unsigned)i + 1);
    }
}

static void runaway_expansion_is_refused(void **state)
{
    fixture *f = *state;
    buf_puts(&f->text, "x = 12345678\n");
    repeat(f, "x = $x$x\n", 40);
    expect_refusal(f, "", "limit of 64 MB");

    buf_puts(&f->text, "x = 12345678\n");
    repeat(f, "x = $x$x\n", 13);
    expect_refusal(f, "build $x: phony\n", "limit of 32 KB");

    buf_puts(&f->text, "rule r\n  command = ");
    repeat(f, "$depfile", 1000);
    buf_puts(&f->text, "\n  depfile = ");
    repeat(f, "$deps", 1000);
    buf_puts(&f->text, "\n  deps = ");
    repeat(f, "$x", 1000);
    expect_refusal(f, "\nbuild a: r\n", "limit for a file of its size");
}

static void every_prefix_loads_or_is_refused(void **state)
{
    static const char text[] = "\xef\xbb\xbfx = a$ b\r\n" RULES "build ${x} | i: run $\r\n c | d || e |@ v\n"
                               "  y = $$\nbuild v: phony v i\ndefault v\n";
    fixture *f = *state;
    for (size_t size = 0; size < sizeof text; size++) {
        buf_add(&f->text, (slice){text, size});
        const slice error = slice_of(load(f, ""));
        assert_true(error.size == 0 || slice_starts(error, "build.ninja:"));
    }
    assert_int_equal(count_with_command(f, "run c 'a b'"), 1);
    assert_string_equal(manifest_output(f->m, 0, 1), "i");
    assert_null(manifest_output(f->m, 0, 2));
    manifest_dependencies(f->m, 1, &f->edges);
    assert_int_equal(f->edges.count, 1);
}

static void paths_are_made_canonical(void **state)
{
    static const char *const cases[][3] = {
        {"./a//b/", "a/b", "a/b"},
        {"a/..", ".", "."},
        {"a/../../b", "../b", "../b"},
        {"../../a/b/..", "../../a", "../../a"},
        {"/a/../b", "/b", "/b"},
        {"//host/a", "/host/a", "//host/a"},
        {"a\\.\\b", "a\\.\\b", "a/b"},
        {"..a/b../.c", "..a/b../.c", "..a/b../.c"},
        {"C:\\a\\..\\b", "C:\\a\\..\\b", "C:/b"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases) * 2; i++) {
        buf_clear(&f->text);
        buf_puts(&f->text, cases[i / 2][0]);
        dialect_canonicalize(i % 2 ? MANIFEST_WINDOWS : MANIFEST_POSIX, &f->text);
        assert_string_equal(buf_text(&f->text), cases[i / 2][1 + i % 2]);
    }
}

static void windows_restores_and_quotes_paths(void **state)
{
    static const char text[] = RULES "build a\\b/.\\c: run my$ dir\\x q\"r it's\nbuild d: run a/b/c\n";
    fixture *f = *state;
    assert_string_equal(load_as(f, MANIFEST_WINDOWS, text), "");
    assert_int_equal(count_with_command(f, "run \"my dir\\x\" \"q\\\"r\" it's a\\b/c"), 1);
    assert_int_equal(count_with_command(f, "run a\\b/c d"), 1);
    assert_string_equal(manifest_output(f->m, 0, 0), "a/b/c");
    assert_int_equal(manifest_find_output(f->m, slice_of("a\\b\\c")), 0);

    assert_string_equal(load(f, text), "");
    assert_int_equal(count_with_command(f, "run 'my dir\\x' 'q\"r' 'it'\\''s' 'a\\b/.\\c'"), 1);
    assert_int_equal(manifest_find_output(f->m, slice_of("a/b/c")), NO_INDEX);

    dialect_quote(MANIFEST_WINDOWS, &f->text, slice_of("a\\\"b c\\"));
    assert_string_equal(buf_text(&f->text), "\"a\\\\\\\"b c\\\\\"");
}

static void times_are_in_the_units_of_the_log(void **state)
{
    (void)state;
    /* 2024-01-01 is the FILETIME 133485408000000000. */
    const int64_t new_year = INT64_C(1704067200) * 1000000000;
    assert_int_equal(dialect_mtime(MANIFEST_WINDOWS, new_year),
                     INT64_C(133485408000000000) - INT64_C(126227704000000000));
    assert_int_equal(dialect_mtime(MANIFEST_POSIX, new_year), new_year);
    assert_int_equal(dialect_mtime(MANIFEST_POSIX, 0), 1);
}

static void a_changed_include_makes_it_stale(void **state)
{
    fixture *f = *state;
    put_file(f, "inner", slice_of(RULES));
    assert_string_equal(load(f, "include inner\nbuild a: run\nbuild build.ninja: run a\nbuild b: run a\n"),
                        "");
    assert_true(manifest_is_regeneration(f->m, 0) && manifest_is_regeneration(f->m, 1));
    assert_false(manifest_is_regeneration(f->m, 2));
    assert_false(manifest_is_stale(f->m));
    put_file(f, "inner", slice_of(RULES "\n"));
    assert_true(manifest_is_stale(f->m));
}

static void cycles_are_cut(void **state)
{
    fixture *f = *state;
    make_plan(f, RULES "build a: run b\nbuild b: run a\nbuild c: run c a\ndefault c\n");
    assert_int_equal(plan_total(f->p), 3);
    expect_tree(f, ">c");
}

static void a_long_chain_needs_no_stack(void **state)
{
    fixture *f = *state;
    buf_puts(&f->text, RULES);
    repeat(f, "build o%u: run o%u\n", MANY);
    make_plan(f, "");
    assert_int_equal(plan_total(f->p), MANY);
    assert_int_equal(plan_edges(f->p)->items[0], MANY - 1);
    expect_tree(f, ">o0");
    plan_started(f->p, 0, &f->edges);
    assert_int_equal(plan_total(f->p), 1);
    assert_int_equal(f->edges.count, MANY - 1);
}

static void a_late_plan_changes_each_edge_once(void **state)
{
    enum { COUNT = 2000 };
    fixture *f = *state;
    pretend_built(f, COUNT + 1);
    buf_puts(&f->text, RULES);
    repeat(f, "build o%u: careful o%u\n", COUNT);
    make_plan(f, "");
    assert_int_equal(plan_total(f->p), 0);
    for (uint32_t edge = COUNT; edge-- > 0;) {
        run_edge(f, edge);
    }
    assert_int_equal(plan_total(f->p), COUNT);
    assert_int_equal(f->edges.count, COUNT);
}

static void only_success_prunes(void **state)
{
    fixture *f = *state;
    pretend_built(f, 2);
    make_plan(f, RULES "build absent: careful\nbuild o0: careful absent\nbuild o1: careful absent\n");
    plan_finished(f->p, 0, false, &f->edges);
    assert_int_equal(plan_total(f->p), 3);
    plan_started(f->p, 1, &f->edges);
    plan_finished(f->p, 0, true, &f->edges);
    assert_true(plan_wants(f->p, 1));
    assert_int_equal(f->edges.count, 1);
    assert_int_equal(f->edges.items[0], 2);
}

static void the_end_of_the_build_settles_the_total(void **state)
{
    fixture *f = *state;
    make_plan(f, RULES "build a: run\nbuild b: run\nbuild outside: run\ndefault a b\n");
    run_edge(f, 0);
    run_edge(f, 2);
    assert_int_equal(plan_total(f->p), 3);
    plan_succeeded(f->p, &f->edges);
    assert_int_equal(plan_total(f->p), 2);
    assert_false(plan_wants(f->p, 1));
}

static void choice_prefers_what_can_start(void **state)
{
    static const uint32_t expected[] = {3, 2, 0, 1, 4, NO_INDEX};
    fixture *f = *state;
    pretend_built(f, 2);
    make_plan(f, RULES "build o0: careful\nbuild o1: careful\nbuild a: careful b\nbuild b: careful\n"
                       "build outside: careful\ndefault o1 o0 a\n");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(count_with_command(f, "same"), 5);
        assert_int_equal(plan_choose(f->p, manifest_find_command(f->m, slice_of("same"))), expected[i]);
        if (expected[i] != NO_INDEX) {
            run_edge(f, expected[i]);
        }
    }
}

static void hand_written_targets_form_a_tree(void **state)
{
    fixture *f = *state;
    make_plan(f, RULES "build bar.o: run\nbuild libbar.a: run bar.o\nbuild bar: phony libbar.a\n"
                       "build foo.o: run\nbuild libfoo.so: run foo.o libbar.a\n"
                       "build app.o: run\nbuild app: run app.o libfoo.so libbar.a\n"
                       "build page: run\nbuild docs: phony page\nbuild all: phony app bar docs\n");
    expect_tree(f, ">all all>docs all>app app>libfoo.so libfoo.so>libbar.a");
}

static void independent_outputs_share_a_group(void **state)
{
    fixture *f = *state;
    buf_puts(&f->text, RULES);
    repeat(f, "build o%u: run\n", 10000);
    make_plan(f, "");
    expect_tree(f, ">all");

    buf_puts(&f->text, RULES "build big: run");
    repeat(f, " part%u.o", 500);
    buf_puts(&f->text, "\n");
    repeat(f, "build part%u.o: run\n", 500);
    repeat(f, "build test%u: run %u.o\nbuild %u.o: run\n", 10000);
    make_plan(f, "");
    expect_tree(f, ">all >big");
}

#define GRAPH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(errors_name_the_file_and_line),
        GRAPH_TEST(runaway_expansion_is_refused),
        GRAPH_TEST(every_prefix_loads_or_is_refused),
        GRAPH_TEST(paths_are_made_canonical),
        GRAPH_TEST(windows_restores_and_quotes_paths),
        GRAPH_TEST(times_are_in_the_units_of_the_log),
        GRAPH_TEST(a_changed_include_makes_it_stale),
        GRAPH_TEST(cycles_are_cut),
        GRAPH_TEST(a_long_chain_needs_no_stack),
        GRAPH_TEST(a_late_plan_changes_each_edge_once),
        GRAPH_TEST(only_success_prunes),
        GRAPH_TEST(the_end_of_the_build_settles_the_total),
        GRAPH_TEST(choice_prefers_what_can_start),
        GRAPH_TEST(hand_written_targets_form_a_tree),
        GRAPH_TEST(independent_outputs_share_a_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
