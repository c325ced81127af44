/* Any text, as a log and as every text of a cause: the report fits, and parses back to no link or markup. */
#include "core/report/command.h"
#include "core/report/report.h"
#include "core/report/writer.h"
#include "tests/fuzz/fuzz.h"

static void check_markdown(const buf *markdown)
{
    cmark_node *root = cmark_parse_document(buf_text(markdown), markdown->size, CMARK_OPT_DEFAULT);
    cmark_iter *walk = cmark_iter_new(root);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        const cmark_node_type type = cmark_node_get_type(node);
        if (markdown->size > REPORT_LIMIT || type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE ||
            type == CMARK_NODE_HTML_INLINE ||
            (type == CMARK_NODE_TEXT && slice_has(slice_of(cmark_node_get_literal(node)), "@"))) {
            abort();
        }
    }
    cmark_iter_free(walk);
    cmark_node_free(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("CMakeCache.txt", data, size);
    run *r = run_open_log(os_open(path, OS_READ, NULL), "build.log");
    run_refresh_state(r);
    const char *text = arena_copy(&r->memory, (slice){(const char *)data, size});
    const char *const argv[] = {"ninja", text, NULL};
    if (size % 2) {
        r->dir = mem_strdup(fuzz_dir());
        r->meta.argv = argv;
        r->meta.cwd = fuzz_dir();
        r->meta.shell = shell_name((shell_kind)(size % 3));
        r->documents[DOCUMENT_REPORT].json = cJSON_CreateObject();
        configuration_to_json(r, &(secret_context){0}, r->documents[DOCUMENT_REPORT].json);
    }
    diagnosis found = {0};
    const cause root = {
        "unknown",       text, text, text, text, .step = NO_INDEX, .command = text, .step_name = text,
        .observed = text};
    VEC_PUSH(&found.causes, root);
    bug_report *made = report_new(r, &found, (report_options){.is_short = size % 5 == 0});
    buf markdown = {0};
    report_add_markdown(made, &markdown);
    check_markdown(&markdown);
    add_github_repository(text, &markdown);
    command_add_shortened(&markdown, slice_of(text), slice_head(slice_of(text), size / 4), "header");
    command_add_outline(&markdown, slice_of(text));
    buf_free(&markdown);
    report_free(made);
    diagnosis_free(&found);
    run_close(r);
    return 0;
}
