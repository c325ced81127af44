/* What the checks found, the worst first, and then who builds for which architecture. */
#include "tui/view.h"

#include "core/checks/toolchain/toolchain.h"

enum { INDENT = 4, DETAIL_COLUMN = 23 };

typedef struct {
    page page;
    index_list shown; /* the finding of each item */
    uint64_t stamp;   /* of what the page was written from */
} toolchain_page;

static void add_finding(const dashboard *d, toolchain_page *t, uint32_t index)
{
    static const theme_role roles[LEVEL_COUNT] = {ROLE_SUCCEEDED, ROLE_NOTICE, ROLE_WARNING, ROLE_FAILED};
    const finding *found = &d->run->findings.list.items[index];
    const bool is_problem = found->level >= LEVEL_WARNING;
    page *p = &t->page;
    page_start_item(p);
    VEC_PUSH(&t->shown, index);

    if (found->level == LEVEL_OK || found->level == LEVEL_ERROR) {
        const glyph_id mark = is_problem ? GLYPH_FAILED : GLYPH_SUCCEEDED;
        page_add(p, roles[found->level], slice_of(glyph_text(&d->theme, mark)));
    } else {
        page_add(p, roles[found->level], slice_of(is_problem ? "!" : "i"));
    }
    page_printf(p, ROLE_FAINT, " %s", found->provisional ? "provisional: " : "");
    page_add(p, is_problem ? roles[found->level] : ROLE_TEXT, slice_of(found->summary));
    const bool is_brief = found->level == LEVEL_OK && !slice_has(slice_of(found->evidence), "\n");
    page_print_line(p, ROLE_FAINT, 2, "  %s", is_brief ? slice_of(found->evidence).data : "");

    if (!is_brief) {
        page_add_lines(p, is_problem ? ROLE_TEXT : ROLE_FAINT, INDENT, found->evidence);
    }
    if (found->fix) {
        page_print_line(p, ROLE_TITLE, 0, "  Fix:");
    }
    /* The rest of a wrapped command must not look like the next one. */
    for (slice rest = slice_of(found->fix); rest.size;) {
        const slice line = slice_split(&rest, '\n');
        page_print_line(p, ROLE_KEY, 2 * INDENT, "%*s%.*s", INDENT, "", (int)line.size, line.data);
    }
    page_end_item(p);
    if (is_problem) {
        page_end_line(p, 0);
    }
}

static void add_findings(const dashboard *d, toolchain_page *t, finding_level level)
{
    for (uint32_t i = 0; i < d->run->findings.list.count; i++) {
        if (d->run->findings.list.items[i].level == level) {
            add_finding(d, t, i);
        }
    }
}

static void add_parties(const dashboard *d, page *p, const cJSON *rows)
{
    page_print_line(p, ROLE_TITLE, 0, "Architectures");
    for (const cJSON *row = json_first(rows); row; row = row->next) {
        const bool is_odd = json_flag(row, "odd");
        const theme_role role = json_flag(row, "counts") ? ROLE_TEXT : ROLE_FAINT;
        buf label = {0};
        toolchain_add_party(&label, row);
        const char *mark = is_odd ? glyph_text(&d->theme, GLYPH_FAILED) : " ";
        page_printf(p, is_odd ? ROLE_FAILED : role, "%s %s", mark, temp_take(&label));
        page_print_line(p, ROLE_FAINT, DETAIL_COLUMN, "%s", slice_of(json_text(row, "detail")).data);
    }
    page_end_line(p, 0);
}

static void update(const dashboard *d, toolchain_page *t)
{
    const run *r = d->run;
    uint64_t stamp = 1 + r->inspection;
    for (document_id id = 0; id < DOCUMENT_COUNT; id++) {
        stamp += r->documents[id].revision * (INSPECTION_BROKEN + 1);
    }
    if (stamp == t->stamp) {
        return;
    }
    t->stamp = stamp;
    page *p = &t->page;
    const cJSON *stored = r->documents[DOCUMENT_TOOLCHAIN].json;
    const cJSON *parties = json_get(stored, "architectures");
    page_clear(p);
    t->shown.count = 0;

    if (stored) {
        page_printf(p, ROLE_FAINT, "Profile %s, checking %s.", slice_of(json_text(stored, "profile")).data,
                    slice_of(json_text(stored, "basis")).data);
    } else if (r->dir && r->inspection == INSPECTION_GOING) {
        page_add(p, ROLE_FAINT, slice_of("Checking the toolchain..."));
    } else {
        page_printf(
            p, ROLE_FAINT,
            "%s `buildsitter doctor` checks this machine, and `buildsitter doctor --env FILE` another.",
            r->dir ? "This run has no toolchain checks."
                   : "A saved log says too little about its toolchain.");
    }
    page_end_line(p, 0);
    page_end_line(p, 0);

    add_findings(d, t, LEVEL_ERROR);
    add_findings(d, t, LEVEL_WARNING);
    if (cJSON_GetArraySize(parties) > 1) {
        add_parties(d, p, parties);
    }
    add_findings(d, t, LEVEL_INFO);
    add_findings(d, t, LEVEL_OK);
}

static void draw(dashboard *d, void *state, rect area)
{
    toolchain_page *t = state;
    update(d, t);
    dashboard_draw_page(d, &t->page, area);
}

static bool act(dashboard *d, void *state, action a)
{
    toolchain_page *t = state;
    if (a != ACTION_COPY_FIX) {
        return page_move(&t->page, a);
    }
    update(d, t);
    const uint32_t selected = t->page.selected;
    const char *fix =
        selected < t->shown.count ? d->run->findings.list.items[t->shown.items[selected]].fix : NULL;
    problem_act(d, &(cause){.commands = fix}, ACTION_COPY_ADVICE);
    return true;
}

static void click(dashboard *d, void *state, uint32_t item)
{
    (void)d;
    ((toolchain_page *)state)->page.selected = item;
}

static void release(void *state)
{
    toolchain_page *t = state;
    page_free(&t->page);
    VEC_FREE(&t->shown);
}

static size_t count(const dashboard *d, const void *state, finding_level level)
{
    (void)state;
    return findings_count(&d->run->findings, level);
}

const view toolchain_view = {"Toolchain",    sizeof(toolchain_page), draw,          act,
                             .click = click, .release = release,     .count = count};
