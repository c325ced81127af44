/* Properties of a report, whatever its texts hold: checked by parsing it back. */
#include "core/report/report.h"
#include "core/report/steps/script.h"
#include "tests/unit/unit.h"

static const char *hostile(uint64_t *seed, arena *memory, uint32_t most, bool has_lines)
{
    /* clang-format off */
    static const char *const pieces[] = {
        " ", " ", " ", "word", "`", "``", "```", "~~~", "\\", "\\`", "*", "**", "_", "~~", "|", "$x$", "&amp;", "&#64;a",
        "@octocat", "#123", "GH-12", "a/b#1", "www.example.org", "https://example.org", "a@example.org", ":smile:",
        "7851460668d", "[a](b)", "![a](b)", "[a]: b", "<b>", "</details>", "<script>", "<!--", "-->", "# ", "- ", "1. ",
        "> ", "---", "===", "    ", "\t", "\r", "\x1b[31m", "\xff", "\xe6\x97\xa5", ".", ",", ":", "%s",
        " ghp_a1B2c3D4e5F6g7H8i9J0 ", " /home/marigold/x ", " DB_PASSWORD=hunter2 ", "\n", "\n", "\n\n", "\n```\n", "\r\n"};
    /* clang-format on */
    buf text = {0};
    for (uint32_t count = unit_random(seed, most + 1); count > 0; count--) {
        buf_puts(&text, pieces[unit_random(seed, (uint32_t)COUNT_OF(pieces) - (has_lines ? 0 : 5))]);
        if (unit_random(seed, 60) == 0) {
            buf_puts(&text, has_lines ? "\n" : "");
            for (uint32_t ticks = unit_random(seed, 400); ticks > 0; ticks--) {
                buf_putc(&text, '`');
            }
            buf_puts(&text, has_lines ? "\n" : "");
        }
    }
    const char *kept = arena_copy(memory, buf_slice(&text));
    buf_free(&text);
    return kept;
}

static cause hostile_cause(uint64_t *seed, arena *memory, uint32_t size)
{
    buf context = {0};
    buf_printf(&context, "%s\n", hostile(seed, memory, size, true));
    const size_t start = context.size;
    buf_puts(&context, "a.c:1: error: root ");
    for (uint32_t words = unit_random(seed, MIN_OF(size, 3000)); words > 0; words--) {
        buf_puts(&context, "@a <b> ");
    }
    buf_puts(&context, "cause");
    const char *evidence = arena_copy(memory, slice_from(buf_slice(&context), start));
    buf_printf(&context, "\n%s", hostile(seed, memory, size, true));
    cause made = {.id = "unknown",
                  .evidence = evidence,
                  .context = arena_copy(memory, buf_slice(&context)),
                  .step = NO_INDEX};
    made.title = hostile(seed, memory, size, false);
    made.observed = made.advice = hostile(seed, memory, size, true);
    made.command = hostile(seed, memory, size * 4, false);
    made.command_dir = hostile(seed, memory, size, true);
    made.step_name = hostile(seed, memory, size, true);
    buf_free(&context);
    return made;
}

static run *hostile_run(uint64_t *seed, uint32_t size, bool is_log)
{
    const os_file file = os_open_scratch();
    run *r = run_open_log(file, "build.log");
    os_write_at(file, 0, slice_of(hostile(seed, &r->memory, size, true)));
    run_refresh_state(r);
    if (is_log) {
        return r;
    }
    r->dir = mem_strdup("no such folder");
    r->state = RUN_FAILED;
    r->meta.shell = shell_name((shell_kind)unit_random(seed, 3));
    r->meta.cwd = hostile(seed, &r->memory, 20, true);
    const char **argv = arena_alloc(&r->memory, 3, sizeof *argv);
    argv[0] = hostile(seed, &r->memory, 5, true);
    argv[1] = hostile(seed, &r->memory, size, true);
    r->meta.argv = argv;
    cJSON *variables_json = r->documents[DOCUMENT_VARIABLES].json = cJSON_CreateObject();
    cJSON *values = cJSON_AddObjectToObject(variables_json, "variables");
    json_add_text(values, "CFLAGS", hostile(seed, &r->memory, size, true));
    json_add_text(values, "PATH", hostile(seed, &r->memory, size, true));
    cJSON *stored = r->documents[DOCUMENT_REPORT].json = cJSON_CreateObject();
    cJSON *history = cJSON_AddObjectToObject(stored, "last_good");
    json_add_text(history, "run", hostile(seed, &r->memory, 9, true));
    json_add_text(history, "commits", hostile(seed, &r->memory, size, true));
    for (uint32_t count = unit_random(seed, 25); count > 0; count--) {
        finding found = {"id", (finding_level)unit_random(seed, LEVEL_COUNT), NULL, NULL, NULL, false};
        found.summary = hostile(seed, &r->memory, size / 8 + 9, false);
        found.evidence = hostile(seed, &r->memory, size / 8, true);
        findings_add(&r->findings, found);
    }
    return r;
}

static bool is_block(cmark_node_type type)
{
    return type == CMARK_NODE_CODE_BLOCK || type == CMARK_NODE_HEADING || type == CMARK_NODE_ITEM;
}

/* The blocks and all that is code, in order. */
static void add_outline(cmark_node *root, buf *out)
{
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type seen; (seen = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        const cmark_node_type type = cmark_node_get_type(node);
        if (seen == CMARK_EVENT_ENTER && (is_block(type) || type == CMARK_NODE_CODE)) {
            buf_printf(out, "%s:", cmark_node_get_type_string(node));
            buf_add(out, slice_trim(slice_of(cmark_node_get_literal(node))));
            buf_putc(out, '\n');
        }
    }
    cmark_iter_free(walk);
}

static void assert_inert(cmark_node *root)
{
    static const char *const active[] = {"@",       "#",       "<", "://", "www.", "GH-",
                                         ":smile:", "7851460", "~", "|",   "$",    "&"};
    pattern *fold =
        pattern_new_search(slice_of("\\A(?:<details><summary>[\\w ()]++</summary>|</details>)\\s*\\z"), NULL);
    cmark_iter *walk = cmark_iter_new(root);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        const cmark_node_type type = cmark_node_get_type(node);
        const slice text = slice_of(cmark_node_get_literal(node));
        assert_true(type != CMARK_NODE_LINK && type != CMARK_NODE_IMAGE && type != CMARK_NODE_HTML_INLINE &&
                    type != CMARK_NODE_EMPH && type != CMARK_NODE_BLOCK_QUOTE &&
                    type != CMARK_NODE_THEMATIC_BREAK);
        if (type == CMARK_NODE_HTML_BLOCK && !pattern_find(fold, text, 0, NULL)) {
            fail_msg("stray HTML: %s", text.data);
        }
        for (size_t i = 0; type == CMARK_NODE_TEXT && i < COUNT_OF(active); i++) {
            if (slice_has(text, active[i])) {
                fail_msg("%s is outside code in: %s", active[i], text.data);
            }
        }
    }
    cmark_iter_free(walk);
    pattern_free(fold);
}

static void check_short_report(const run *r, const diagnosis *found)
{
    bug_report *made = report_new(r, found, (report_options){.is_short = true});
    buf text = {0};
    report_add_markdown(made, &text);
    assert_in_range(text.size, 1, SHORT_REPORT_LIMIT);
    cmark_node *back = cmark_parse_document(text.data, text.size, CMARK_OPT_DEFAULT);
    assert_inert(back);

    buf_add(&text, buf_slice(&made->cautions));
    assert_false(slice_has(buf_slice(&text), "marigold") || slice_has(buf_slice(&text), "a1B2c3"));
    assert_false(slice_has(buf_slice(&text), "hunter2"));
    cmark_node_free(back);
    buf_free(&text);
    report_free(made);
}

/* True if something was cut. */
static bool check_report(uint64_t seed, uint32_t size)
{
    diagnosis found = {0};
    run *r = hostile_run(&seed, size, unit_random(&seed, 4) == 0);
    const cause root = hostile_cause(&seed, &found.memory, size);
    VEC_PUSH(&found.causes, root);
    for (uint32_t count = unit_random(&seed, 3); count > 0; count--) {
        const cause one = hostile_cause(&seed, &found.memory, size);
        VEC_PUSH(&found.causes, one);
    }
    bug_report *made =
        report_new(r, &found, (report_options){.form = (report_template)unit_random(&seed, TEMPLATE_COUNT)});
    buf markdown = {0};
    buf built = {0};
    buf parsed = {0};
    buf other = {0};
    report_add_markdown(made, &markdown);
    assert_in_range(markdown.size, 1, REPORT_LIMIT);
    assert_true(slice_has(buf_slice(&markdown), root.evidence));
    cmark_node *back = cmark_parse_document(markdown.data, markdown.size, CMARK_OPT_DEFAULT);
    assert_inert(back);
    add_outline(made->body.root, &built);
    add_outline(back, &parsed);
    assert_string_equal(buf_text(&built), buf_text(&parsed));
    report_add_url(made, &other);
    assert_in_range(other.size, 0, REPORT_URL_LIMIT);
    report_add_html(made, &other);
    assert_false(slice_has(buf_slice(&other), "<script") || slice_has(buf_slice(&other), "<b>"));
    buf_add(&other, buf_slice(&markdown));
    buf_add(&other, buf_slice(&made->advice));
    check_short_report(r, &found);
    assert_false(slice_has(buf_slice(&other), "marigold") || slice_has(buf_slice(&other), "a1B2c3"));
    assert_false(slice_has(buf_slice(&other), "hunter2"));
    const bool was_cut = slice_has(buf_slice(&markdown), "Cut to fit");
    cmark_node_free(back);
    buf_free(&other);
    buf_free(&parsed);
    buf_free(&built);
    buf_free(&markdown);
    report_free(made);
    diagnosis_free(&found);
    run_close(r);
    return was_cut;
}

static void foreign_text_stays_text(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        check_report(seed, seed % 2 ? 6 : 40);
    }
}

static void it_always_fits_and_keeps_the_cause(void **state)
{
    (void)state;
    size_t cut = 0;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        cut += check_report(seed, seed % 8 ? 3000 : 40000);
    }
    assert_in_range(cut, 12, 24);
}

static void the_least_useful_goes_first_and_is_named(void **state)
{
    (void)state;
    const privacy nothing = {0};
    document d;
    buf lines = {0};
    buf out = {0};
    for (int i = 0; i < 1000; i++) {
        buf_printf(&lines, "line %d\n", i);
    }
    document_init(&d, &nothing);
    document_start_fold(&d, "Command", PRIORITY_COMMAND);
    document_block(&d, "text", buf_slice(&lines), KEEP_START);
    document_start_fold(&d, "Log", PRIORITY_LOG_END);
    document_block(&d, "text", buf_slice(&lines), KEEP_END);
    document_fit(&d, 15000);
    document_add_markdown(&d, &out);
    assert_true(slice_has(buf_slice(&out), lines.data) && slice_ends(buf_slice(&out), "Shortened: Log.\n"));
    assert_true(slice_has(buf_slice(&out), " characters cut ...]\nline "));
    buf_clear(&out);
    document_fit(&d, 5000);
    document_add_markdown(&d, &out);
    assert_true(slice_ends(buf_slice(&out), "Shortened: Command. Left out: Log.\n"));
    buf_free(&out);
    buf_free(&lines);
    document_free(&d);
}

static const leak_search no_secrets;

static run *run_of(const char *variables_json)
{
    run *r = run_open_log(OS_NO_FILE, "run");
    r->dir = mem_strdup("no such folder");
    r->documents[DOCUMENT_VARIABLES].json = cJSON_Parse(variables_json);
    return r;
}

static void half_of_a_secret_at_a_gap_in_the_log_is_hidden(void **state)
{
    (void)state;
    const slice log = slice_of("got Zq7fK2mWx9[9/9] Zq7fK2mWx9\n");
    const os_file file = os_open_scratch();
    run *r = run_open_log(file, "build.log");
    os_write_at(file, 0, log);
    run_refresh_state(r);
    VEC_PUSH(&r->model.gaps, ((run_gap){.offset = slice_find(log, slice_of("[9/9]")), .size = 100}));

    leak_search search = {0};
    buf safe = {0};
    leaks_conclude(&search, r);
    const secret_context secrets = leaks_context(&search);
    redact_text(&secrets, &safe, log);
    assert_string_equal(buf_text(&safe), "got [redacted][9/9] [redacted]\n");
    buf_free(&safe);
    leaks_free(&search);
    run_close(r);
}

static void names_are_replaced_and_words_are_not(void **state)
{
    (void)state;
    static const char ann[] =
        "{\"windows\": true, \"variables\": {\"USERPROFILE\": \"C:\\\\Users\\\\Ann Lee\", "
        "\"USERNAME\": \"annlee\", \"COMPUTERNAME\": \"ANNLEE-PC\"}}";
    static const char dev[] =
        "{\"identity\": {\"user\": \"dev\", \"home\": \"/data/dev\", \"host\": \"build.corp.example\"}}";
    static const char *const cases[][3] = {
        {ann, "/IC:\\Users\\Ann Lee\\inc c:/users/ann lee/x 'C:\\\\Users\\\\Ann Lee\\\\y'",
         "/I~\\inc ~/x '~\\\\y'"},
        {ann, "C:\\Users\\ANNLEE~1\\t a.dir\\C_\\Users\\Ann_Lee\\a.obj",
         "C:\\Users\\[user]\\t a.dir\\C_\\Users\\[user]\\a.obj"},
        {ann, "annlee@annlee-pc torchinductor_annlee C:\\Users\\Public\\x",
         "[user]@[host] torchinductor_[user] C:\\Users\\Public\\x"},
        {dev, "-I/data/dev/inc /data/devel a.dir/data/dev/a.o >/dev/null",
         "-I~/inc /data/devel a.dir/~/a.o >/dev/null"},
        {dev, "dev@build: build stopped, build.corp.example, 1.0.dev0",
         "[user]@[host]: build stopped, [host], 1.0.dev0"},
        {dev, "-I/home/bob/inc src/home/page.c", "-I/home/[user]/inc src/home/page.c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run *r = run_of(cases[i][0]);
        privacy hidden = {0};
        buf out = {0};
        leaks_make_privacy(&no_secrets, r, slice_of(NULL), &hidden);
        privacy_apply(&hidden, &out, slice_of(cases[i][1]));
        assert_string_equal(buf_text(&out), cases[i][2]);
        buf_free(&out);
        privacy_free(&hidden);
        run_close(r);
    }
}

static void folders_become_the_readers_own_in_each_shell(void **state)
{
    (void)state;
    static const char *const expected[] = {
        "REPRO_DIR=$PWD\ncd 'my tree'\nexport SDK=\"$HOME\"'\\sdk'\ncd ../out\n"
        "'a b' -DX=\"$REPRO_DIR\"'/my tree/x'\n",
        "set \"REPRO_DIR=%CD%\"\ncd /d \"my tree\"\nset \"SDK=%USERPROFILE%\\sdk\"\ncd /d ..\\out\n"
        "\"a b\" \"-DX=%REPRO_DIR%/my tree/x\"\n",
        "$REPRO_DIR = $PWD.Path\nSet-Location -LiteralPath 'my tree'\n$env:SDK = ($HOME + '\\sdk')\n"
        "Set-Location -LiteralPath ..\\out\n& 'a b' ('-DX=' + $REPRO_DIR + '/my tree/x')\n"};
    run *r = run_of("{\"identity\": {\"user\": \"ann\", \"home\": \"C:\\\\Users\\\\ann\"}}");
    privacy hidden = {0};
    leaks_make_privacy(&no_secrets, r, slice_of(NULL), &hidden);
    document d = {.privacy = &hidden};
    for (size_t shell = 0; shell < COUNT_OF(expected); shell++) {
        script s = {&d, (shell_kind)shell, true, .tree = "C:/Users/ann/my tree",
                    .build_dir = "c:\\Users\\ann\\out"};
        script_place(&s, "C:\\Users\\ann\\out");
        script_cd(&s, s.tree);
        script_set(&s, "SDK", "C:\\Users\\ann\\sdk");
        script_cd(&s, "C:\\Users\\ann\\out");
        script_line(&s, "%s %s", script_word(&s, "a b"), script_word(&s, "-DX=c:/users/ann/my tree/x"));
        assert_string_equal(script_finish(&s).data, expected[shell]);
    }
    arena_free(&d.memory);
    privacy_free(&hidden);
    run_close(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(foreign_text_stays_text),
        cmocka_unit_test(it_always_fits_and_keeps_the_cause),
        cmocka_unit_test(the_least_useful_goes_first_and_is_named),
        cmocka_unit_test(half_of_a_secret_at_a_gap_in_the_log_is_hidden),
        cmocka_unit_test(names_are_replaced_and_words_are_not),
        cmocka_unit_test(folders_become_the_readers_own_in_each_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
