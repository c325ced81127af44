/* The Report view: the tree that `report` prints, styled. */
#include "tui/view.h"

#include "core/report/copy.h"

#define DEFAULT_FILE "buildsitter-report.md"

/* The report of a live run is written again at most this often, unless a step fails or the run ends. */
enum { REWRITE_MS = 5000, CODE_INDENT = 2, SEARCH_TURN_MS = 4 };

typedef struct {
    diagnoser *reader;
    leak_search leaks;
    bug_report *made;
    diagnosis found; /* that it was made from */
    page text;
    uint64_t revision; /* of the run, when the report was written */
    uint64_t stage;
    int64_t written_ms;
    buf existing_path; /* refused once; a second answer replaces it */
} report_screen;

static void add_inlines(page *p, cmark_node *parent, theme_role role)
{
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        const cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_STRONG) {
            add_inlines(p, node, ROLE_TITLE);
        } else {
            slice text = slice_of(cmark_node_get_literal(node));
            /* The Windows console cannot show the picture in an issue form's heading. */
            slice_take(&text, REPORT_BUG_PICTURE);
            page_add(p, type == CMARK_NODE_CODE && role == ROLE_TEXT ? ROLE_NOTICE : role, text);
        }
    }
}

static void add_blocks(page *p, const theme *t, cmark_node *parent)
{
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        slice text = slice_of(cmark_node_get_literal(node));
        switch (cmark_node_get_type(node)) {
        case CMARK_NODE_CUSTOM_BLOCK:
            text = slice_of(cmark_node_get_on_enter(node));
            if (slice_take(&text, "<details><summary>")) {
                page_printf(p, ROLE_FAINT, "%s ", glyph_text(t, GLYPH_OPEN));
                page_add(p, ROLE_FAINT, slice_split(&text, '<'));
                page_end_line(p, CODE_INDENT);
            }
            add_blocks(p, t, node);
            continue;
        case CMARK_NODE_HEADING:
            add_inlines(p, node, cmark_node_get_heading_level(node) == 1 ? ROLE_TITLE : ROLE_KEY);
            page_end_line(p, 0);
            if (cmark_node_get_heading_level(node) > 1) {
                continue;
            }
            break;
        case CMARK_NODE_CODE_BLOCK:
            while (text.size) {
                page_add(p, ROLE_BORDER, slice_of(glyph_text(t, GLYPH_DIVIDER)));
                page_add(p, ROLE_TEXT, slice_of(" "));
                page_add(p, ROLE_TEXT, slice_split(&text, '\n'));
                page_end_line(p, CODE_INDENT);
            }
            break;
        case CMARK_NODE_LIST:
            for (cmark_node *item = cmark_node_first_child(node); item; item = cmark_node_next(item)) {
                page_add(p, ROLE_FAINT, slice_of("- "));
                add_inlines(p, cmark_node_first_child(item), ROLE_TEXT);
                page_end_line(p, CODE_INDENT);
            }
            break;
        default:
            add_inlines(p, node, ROLE_TEXT);
            page_end_line(p, 0);
            break;
        }
        page_end_line(p, 0);
    }
}

static void add_notes(page *p, const bug_report *made)
{
    if (!made->cautions.size) {
        return;
    }

    page_print_line(p, ROLE_FAINT, 0, "For you, not in the report:");
    for (slice rest = buf_slice(&made->cautions); rest.size;) {
        page_add(p, ROLE_FAINT, slice_of("- "));
        page_add(p, ROLE_WARNING, slice_split(&rest, '\n'));
        page_end_line(p, CODE_INDENT);
    }
    page_end_line(p, 0);
}

/* Changes when the report would say something quite new. */
static uint64_t stage_of(const run *r)
{
    return (uint64_t)(r->model.failed.count > 0) + r->model.complete + (r->state != RUN_RUNNING) +
           (r->inspection == INSPECTION_DONE) + r->documents[DOCUMENT_REPORT].revision +
           (r->documents[DOCUMENT_SOURCE].json != NULL);
}

static bool work(dashboard *d, void *state)
{
    report_screen *s = state;
    const run *r = d->run;
    const uint64_t revision = r->revision + r->model.revision;
    const int64_t pause_ms = r->dir ? REWRITE_MS : REWRITE_MS / 10;
    if (s->made &&
        (revision == s->revision || (stage_of(r) == s->stage && os_now_ms() - s->written_ms < pause_ms))) {
        return false;
    }

    if (!s->reader) {
        buf ignored = {0};
        s->reader = diagnoser_new(false, &ignored);
        buf_free(&ignored);
    }
    if (diagnoser_read(s->reader, r)) {
        return true;
    }
    /* Keys must not wait for the search. */
    for (const int64_t until = os_now_ms() + SEARCH_TURN_MS; leaks_search(&s->leaks, r);) {
        if (os_now_ms() >= until) {
            return true;
        }
    }

    diagnoser_conclude(s->reader, r, &s->found);
    report_free(s->made);
    s->made = report_new(r, &s->found, (report_options){.search = &s->leaks});
    s->revision = revision;
    s->stage = stage_of(r);
    s->written_ms = os_now_ms();

    page_clear(&s->text);
    add_notes(&s->text, s->made);
    add_blocks(&s->text, &d->theme, s->made->body.root);
    return true;
}

static void draw(dashboard *d, void *state, rect area)
{
    report_screen *s = state;
    if (s->made) {
        page_draw(&s->text, &d->theme, area);
    } else {
        draw_wrapped(&d->theme, area, ROLE_FAINT, slice_of(" Reading the log..."));
    }
}

static void copy(dashboard *d, const bug_report *made, const char *name)
{
    buf markdown = {0};
    report_add_markdown(made, &markdown);
    desktop_copy(d, slice_of(temp_take(&markdown)), name);
}

static bool act(dashboard *d, void *state, action a)
{
    report_screen *s = state;
    if (a != ACTION_SAVE_REPORT && a != ACTION_COPY_REPORT && a != ACTION_COPY_SHORT) {
        return page_move(&s->text, a);
    }

    if (!s->made) {
        dashboard_say(d, "The report is not written yet: the log is still being read.");
    } else if (a == ACTION_SAVE_REPORT) {
        dashboard_ask(d, "Save as (" DEFAULT_FILE "; .html for a web page)");
    } else if (a == ACTION_COPY_REPORT) {
        copy(d, s->made, "the report");
    } else {
        bug_report *brief =
            report_new(d->run, &s->found, (report_options){.is_short = true, .search = &s->leaks});
        copy(d, brief, "the short report");
        report_free(brief);
    }
    return true;
}

static void answer(dashboard *d, void *state, slice text)
{
    report_screen *s = state;
    const char *path = slice_trim(text).size ? temp_keep(slice_copy(slice_trim(text))) : DEFAULT_FILE;
    const char *home = os_env(os_is_windows() ? "USERPROFILE" : "HOME");
    if (home && path[0] == '~' && path_is_slash(path[1])) {
        path = temp_printf("%s/%s", home, path + 2);
    }

    buf error = {0};
    os_file_info info;
    const bool exists = os_stat(path, &info);
    if (exists && (info.is_stream || info.is_dir)) {
        dashboard_say(d, "Not saved: %s is not a file.", path);
    } else if (exists && !slice_is(buf_slice(&s->existing_path), path)) {
        dashboard_say(d, "Not saved: %s exists. Enter it again to replace it.", path);
        buf_clear(&s->existing_path);
        buf_puts(&s->existing_path, path);
    } else if (report_save(s->made, path, &error)) {
        dashboard_say(d, "Saved %s.", path);
    } else {
        dashboard_say(d, "Not saved: %s", temp_take(&error));
    }
}

static void release(void *state)
{
    report_screen *s = state;
    diagnoser_free(s->reader);
    report_free(s->made);
    diagnosis_free(&s->found);
    leaks_free(&s->leaks);
    page_free(&s->text);
    buf_free(&s->existing_path);
}

const view report_view = {"Report",     sizeof(report_screen), draw, act, .answer = answer,
                          .work = work, .release = release};
