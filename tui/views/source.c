/* The revision that the run built: its commit, changes, submodules and patch. */
#include "core/source/pin.h"
#include "tui/view.h"
#include "tui/widgets/page.h"

#include <string.h>

enum { LABEL_WIDTH = 10, STATE_WIDTH = 16 };
enum { MOST_PATCH_LINES = 5000, LONGEST_PATCH_LINE = 1000 };

typedef struct {
    page page;
    uint64_t shown; /* stands for what the page was made from */
} source_state;

static void add_heading(page *p, size_t item_count, const char *text)
{
    if (item_count) {
        page_end_line(p, 0);
        page_add_lines(p, ROLE_TITLE, 0, text);
    }
}

static void add_fact(page *p, const char *label, theme_role role, const char *text)
{
    if (text) {
        page_printf(p, ROLE_FAINT, "%-*s", LABEL_WIDTH, label);
        page_add(p, role, slice_of(text));
        page_end_line(p, LABEL_WIDTH);
    }
}

static void add_unpushed(page *p, const pin_upstream *upstream)
{
    buf text = {0};
    pin_add_unpushed(upstream, &text);
    if (text.size) {
        page_printf(p, ROLE_NOTICE, "  %s", text.data);
    }
    buf_free(&text);
}

static void add_facts(page *p, const run *r, const source_pin *pin)
{
    static const char *const states[] = {
        [PIN_UNKNOWN] = "unknown", [PIN_NO] = "clean", [PIN_YES] = "modified: it differs from the commit"};
    static const theme_role roles[] = {
        [PIN_UNKNOWN] = ROLE_NOTICE, [PIN_NO] = ROLE_SUCCEEDED, [PIN_YES] = ROLE_WARNING};
    static const char *const changes[] = {
        [PIN_UNKNOWN] = "unknown", [PIN_NO] = "unchanged", [PIN_YES] = "changed during the build"};
    const pin_answer changed = pin->changed_during_build;
    const bool may_still_change = changed == PIN_NO && r->state == RUN_RUNNING;

    add_fact(p, "folder", ROLE_TEXT, pin->root);
    add_fact(p, "commit", ROLE_TITLE, pin->commit);
    add_fact(p, "subject", ROLE_TEXT, pin->subject);
    add_fact(p, "branch", ROLE_TEXT, pin->branch || !pin->commit ? pin->branch : "none: HEAD is detached");
    add_fact(p, "tag", ROLE_TEXT, pin->tag);
    add_fact(p, "remote", ROLE_TEXT, pin->remote);
    if (pin->upstream.unpushed) {
        page_printf(p, ROLE_FAINT, "%-*s", LABEL_WIDTH, "upstream");
        page_printf(p, ROLE_TEXT, "%.7s", pin->upstream.base);
        add_unpushed(p, &pin->upstream);
        page_end_line(p, LABEL_WIDTH);
    }
    add_fact(p, "history", ROLE_TEXT,
             pin->is_shallow ? "shallow, so older commits and their tags are missing" : NULL);
    add_fact(p, "at start", roles[pin->dirty], states[pin->dirty]);
    add_fact(p, "since", roles[changed], may_still_change ? "no change seen so far" : changes[changed]);
}

static void add_findings(page *p, const run *r)
{
    findings found = {0};
    findings_add_json(&found, r->documents[DOCUMENT_SOURCE].json);
    for (size_t i = 0; i < found.list.count; i++) {
        const finding *one = &found.list.items[i];
        if (one->level >= LEVEL_WARNING) {
            page_end_line(p, 0);
            page_printf(p, ROLE_WARNING, "warning: %s", one->summary);
            page_end_line(p, 2);
            page_add_lines(p, ROLE_TEXT, 2, one->fix);
        }
    }
    findings_free(&found);
}

static void add_module(page *p, const pin_module *module)
{
    static const theme_role roles[] = {ROLE_SUCCEEDED, ROLE_WARNING, ROLE_WARNING, ROLE_FAILED, ROLE_NOTICE};
    const bool is_clean_clone = module->is_clone && !module->expected && module->state == MODULE_MATCHING;
    const bool is_future_clone = module->is_clone && module->state == MODULE_ABSENT;
    const char *state = is_clean_clone ? "clean" : module_state_name(module->state);
    page_printf(p, is_future_clone ? ROLE_FAINT : roles[module->state], "  %-*s", STATE_WIDTH, state);
    page_printf(p, ROLE_FAINT, "%-8.7s", module->commit ? module->commit : "");
    page_add(p, ROLE_TEXT, slice_of(module->path));
    page_add(p, ROLE_FAINT, slice_of(module->is_clone ? "  (clone)" : ""));

    if (module->expected && !slice_is(slice_of(module->commit), module->expected)) {
        page_printf(p, ROLE_FAINT, "  expected %.7s", module->expected);
    }
    add_unpushed(p, &module->upstream);
    if (module->problem) {
        page_printf(p, ROLE_NOTICE, "  %s", module->problem);
    }
    page_end_line(p, 2 + STATE_WIDTH + 8);
}

static void add_lists(page *p, const source_pin *pin)
{
    add_heading(p, pin->changes.count, "During the build");
    for (size_t i = 0; i < pin->changes.count; i++) {
        page_printf(p, ROLE_TEXT, "  %s", pin->changes.items[i]);
        page_end_line(p, 4);
    }

    add_heading(p, (size_t)pin->upstream.unpushed, "The newest commits since the upstream base");
    for (const cJSON *item = json_first(pin->upstream.commits); item; item = item->next) {
        page_add(p, ROLE_TEXT, slice_of("  "));
        page_add(p, ROLE_TEXT, slice_of(cJSON_GetStringValue(item)));
        page_end_line(p, 4);
    }

    const int change_width = pin_change_width(pin);
    add_heading(p, pin->files.count, "Files");
    for (size_t i = 0; i < pin->files.count; i++) {
        const pin_file *file = &pin->files.items[i];
        const bool is_untracked = strcmp(file->change, PIN_UNTRACKED) == 0;
        page_printf(p, is_untracked ? ROLE_FAINT : ROLE_WARNING, "  %-*s ", change_width, file->change);
        page_add(p, is_untracked ? ROLE_FAINT : ROLE_TEXT, slice_of(file->path));
        page_end_line(p, 3 + change_width);
    }
    if (pin->has_more_files) {
        page_add_lines(p, ROLE_FAINT, 2, "The list is incomplete. Run `git status` to see all files.");
    }

    add_heading(p, pin->modules.count, "Submodules and clones");
    for (size_t i = 0; i < pin->modules.count; i++) {
        add_module(p, &pin->modules.items[i]);
    }
}

static theme_role role_of_patch_line(slice line)
{
    static const struct {
        const char *start;
        theme_role role;
    } roles[] = {{"diff ", ROLE_TITLE}, {"+++", ROLE_FAINT}, {"---", ROLE_FAINT},
                 {"+", ROLE_SUCCEEDED}, {"-", ROLE_FAILED},  {" ", ROLE_TEXT}};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (slice_starts(line, roles[i].start)) {
            return roles[i].role;
        }
    }
    return ROLE_FAINT;
}

static void add_patch(page *p, const run *r)
{
    buf patch = {0};
    pin_add_patch(r, &patch);
    slice rest = buf_slice(&patch);
    add_heading(p, rest.size, "Patch at the start of the build");
    for (int i = 0; i < MOST_PATCH_LINES && rest.size; i++) {
        slice line = slice_split(&rest, '\n');
        line.size -= slice_ends(line, "\r");
        page_add(p, ROLE_TEXT, slice_of("  "));
        page_add(p, role_of_patch_line(line), slice_head(line, LONGEST_PATCH_LINE));
        page_add(p, ROLE_FAINT, slice_of(line.size > LONGEST_PATCH_LINE ? " ..." : ""));
        page_end_line(p, 4);
    }
    if (rest.size) {
        page_printf(p, ROLE_FAINT, "  The rest is in " RUN_FILE_PATCH " in %s", r->dir);
        page_end_line(p, 2);
    }
    buf_free(&patch);
}

static void compose(page *p, const run *r)
{
    source_pin pin;
    pin_load(r, &pin);
    page_clear(p);
    if (pin.root) {
        add_facts(p, r, &pin);
    }
    if (pin.statement) {
        page_end_line(p, 0);
        page_add_lines(p, ROLE_NOTICE, 0, pin.statement);
    }
    add_findings(p, r);
    add_lists(p, &pin);
    add_patch(p, r);
    pin_free(&pin);
}

static void draw(dashboard *d, void *context, rect area)
{
    source_state *state = context;
    const run *r = d->run;
    const uint64_t current =
        (r->documents[DOCUMENT_SOURCE].revision + 1) << 8 | r->state << 4 | r->inspection;
    if (state->shown != current) {
        state->shown = current;
        compose(&state->page, r);
    }

    draw_title(&d->theme, &area, "Source");
    page_draw(&state->page, &d->theme, area);
}

static bool act(dashboard *d, void *context, action a)
{
    (void)d;
    return page_move(&((source_state *)context)->page, a);
}

static void release(void *context)
{
    page_free(&((source_state *)context)->page);
}

static size_t count(const dashboard *d, const void *context, finding_level level)
{
    (void)context;
    return dashboard_count_findings(d, DOCUMENT_SOURCE, level);
}

const view source_view = {"Source",   sizeof(source_state), .draw = draw,
                          .act = act, .release = release,   .count = count};
