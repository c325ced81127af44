/* The pin, the findings, and what changed since the last good run. */
#include "core/report/writer.h"

#include <string.h>

enum {
    LONGEST_ADVICE = 3000,
    MOST_ADVICE_BLOCKS = 6,
    MOST_OPEN_LINES = 8,
    MOST_FINDINGS = 20,
    MOST_LISTED = 10
};

void write_section_heading(writer *w, const char *text)
{
    document_heading(w->doc, w->form == TEMPLATE_GENERIC ? 2 : 4, text);
}

static bool is_indented(slice line)
{
    return slice_starts(line, "  ") || slice_starts(line, "\t");
}

void write_advice(document *d, const char *label, const char *lines)
{
    buf clean = {0};
    buf bounded = {0};
    buf block = {0};
    document_clean(d, &clean, slice_of(lines));
    document_shorten(&bounded, buf_slice(&clean), LONGEST_ADVICE, KEEP_START);
    slice rest = buf_slice(&bounded);
    for (size_t count = 0; slice_trim(rest).size; count++) {
        const bool is_code = is_indented(rest) || count == MOST_ADVICE_BLOCKS;
        const size_t indent = strspn(rest.data, " \t");
        buf_clear(&block);
        while (rest.size && (is_indented(rest) == is_code || count == MOST_ADVICE_BLOCKS)) {
            const slice line = slice_split(&rest, '\n');
            buf_add(&block, slice_from(line, MIN_OF(indent, strspn(line.data, " \t"))));
            buf_putc(&block, '\n');
        }
        if (!is_code || count == 0) {
            document_paragraph(d, count ? NULL : label);
        }
        if (is_code) {
            document_redacted_block(d, "text", buf_slice(&block), KEEP_START);
        } else {
            document_prose(d, buf_slice(&block));
        }
    }
    buf_free(&block);
    buf_free(&bounded);
    buf_free(&clean);
}

/* A list of foreign lines, folded if it is long. It frees them. */
static void write_list(writer *w, const char *name, size_t count, buf *lines, part_worth worth,
                       bool may_be_open)
{
    buf title = {0};
    buf_printf(&title, "%s (%zu)", name, count);
    if (count && may_be_open && count <= MOST_OPEN_LINES) {
        document_start_part(w->doc, buf_text(&title), worth);
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "%s:", name);
    } else if (count) {
        document_start_fold(w->doc, buf_text(&title), worth);
    }
    if (count) {
        document_block(w->doc, "text", buf_slice(lines), KEEP_START);
    }
    buf_free(&title);
    buf_free(lines);
}

static void write_revision(writer *w)
{
    const source_pin *pin = &w->pin;
    document *d = w->doc;
    if (pin->remote) {
        document_item(d, "Repository:");
        document_say(d, "%s", pin->remote);
    }
    if (pin->commit) {
        document_item(d, "Commit:");
        document_say(d, "%s", pin->commit);
        if (pin->subject && *pin->subject) {
            document_say(d, " (%s)", pin->subject);
        }
        document_item(d, "Branch:");
        if (pin->branch) {
            document_say(d, "%s", pin->branch);
        } else {
            document_text(d, "none, HEAD is detached");
        }
        if (pin->tag) {
            document_say(d, "; nearest tag %s", pin->tag);
        }
        document_text(d, "%s", pin->is_shallow ? "; a shallow clone" : "");
        document_item(d, "Working tree:");
        document_text(d, "%s",
                      pin->dirty == PIN_NO    ? "clean"
                      : pin->dirty == PIN_YES ? "changed"
                                              : "unknown");
    }
    if (pin->statement || !pin->commit) {
        document_item(d, pin->commit ? "Note:" : "No commit:");
        document_prose(d, slice_of(pin->statement ? pin->statement : "none was recorded"));
    }
    for (size_t i = 0; i < MIN_OF(pin->changes.count, MOST_LISTED); i++) {
        document_item(d, "During the build:");
        document_prose(d, slice_of(pin->changes.items[i]));
    }
    if (pin->changes.count > MOST_LISTED) {
        document_text(d, " (and %zu more changes)", pin->changes.count - MOST_LISTED);
    }
}

static void write_modules(writer *w, bool matching)
{
    buf lines = {0};
    size_t count = 0;
    for (size_t i = 0; i < w->pin.modules.count; i++) {
        const pin_module *module = &w->pin.modules.items[i];
        if ((module->state == MODULE_MATCHING && !module->is_clone) != matching) {
            continue;
        }
        count++;
        buf_printf(&lines, "%s%s%s: %s%s", module->commit ? module->commit : "", module->commit ? " " : "",
                   module->path, module->is_clone ? "a nested clone, " : "",
                   module->state == MODULE_MATCHING && module->is_clone && !module->expected
                       ? "clean"
                       : module_state_name(module->state));
        if (module->expected && !slice_is(slice_of(module->commit), module->expected)) {
            buf_printf(&lines, ", expected at %s", module->expected);
        }
        if (module->problem) {
            buf_printf(&lines, " (%s)", module->problem);
        }
        buf_putc(&lines, '\n');
    }
    write_list(w, matching ? "Submodules that match the commit" : "Nested clones, and submodules that differ",
               count, &lines, matching ? WORTH_LISTS : WORTH_PIN, !matching);
}

void write_pin(writer *w)
{
    buf lines = {0};
    write_section_heading(w, "Source");
    document_start_part(w->doc, "The revision", WORTH_PIN);
    write_revision(w);
    for (size_t i = 0; i < w->pin.files.count; i++) {
        buf_printf(&lines, "%-10s %s\n", w->pin.files.items[i].change, w->pin.files.items[i].path);
    }
    write_list(w, w->pin.has_more_files ? "The first of the changed files" : "Changed files",
               w->pin.files.count, &lines, WORTH_CHANGES, true);
    write_modules(w, false);
    write_modules(w, true);
    if (w->options.includes_patch) {
        pin_add_patch(w->run, &lines);
    }
    if (lines.size) {
        document_start_fold(w->doc, "The patch", WORTH_PATCH);
        document_block(w->doc, "diff", buf_slice(&lines), KEEP_START);
    }
    buf_free(&lines);
}

static void write_finding(writer *w, const finding *found)
{
    buf lines = {0};
    document_start_part(w->doc, "Some findings", WORTH_FINDINGS);
    document_paragraph(w->doc, found->level == LEVEL_WARNING ? "Warning:"
                               : found->provisional          ? "Provisional error:"
                                                             : "Error:");
    document_prose(w->doc, slice_of(found->summary));
    if (found->evidence) {
        buf_printf(&lines, "%s%s", found->evidence, slice_ends(slice_of(found->evidence), "\n") ? "" : "\n");
    }
    const char *lead = "fix: ";
    for (slice rest = slice_of(found->fix); rest.size; lead = "     ") {
        buf_puts(&lines, lead);
        buf_add(&lines, slice_split(&rest, '\n'));
        buf_putc(&lines, '\n');
    }
    if (lines.size) {
        document_block(w->doc, "text", buf_slice(&lines), KEEP_START);
    }
    buf_free(&lines);
}

void write_findings(writer *w)
{
    const findings *all = &w->run->findings;
    buf others = {0};
    size_t shown = 0;
    size_t listed = 0;
    write_section_heading(w, "Toolchain findings");
    for (size_t rank = 0; rank < LEVEL_COUNT; rank++) {
        for (size_t i = 0; i < all->list.count; i++) {
            const finding *found = &all->list.items[i];
            if (found->level != LEVEL_ERROR - rank || slice_is(slice_of(found->id), NOTIFY_CHECK_ID)) {
                continue;
            }
            if (found->level >= LEVEL_WARNING && shown < MOST_FINDINGS) {
                write_finding(w, found);
                shown++;
            } else {
                buf_printf(&others, "%-5s %s\n", finding_level_name(found->level), found->summary);
                listed++;
            }
        }
    }
    if (!shown) {
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "%s",
                      w->run->documents[DOCUMENT_TOOLCHAIN].json ? "The checks found no error and no warning."
                                                                 : "No check of the toolchain was recorded.");
    }
    write_list(w, shown ? "Other checks" : "The checks", listed, &others, WORTH_PASSED_CHECKS, false);
}

static void write_history(writer *w, const cJSON *history)
{
    enum { MOST_CHANGES = 30 };
    const cJSON *list = json_get(history, "changes");
    const int64_t commit_count = json_count(history, "commit_count");
    document *d = w->doc;
    size_t count = 0;
    write_section_heading(w, "Since the last good run");
    document_start_part(d, "Changes since the last good run", WORTH_CHANGES);
    document_paragraph(d, NULL);
    document_say(d, "The same project last built on this machine in run %s. ", json_text(history, "run"));
    document_text(d, "%s",
                  list && list->child
                      ? "These differ:"
                      : "No difference is known in the command, the revision, the tools or the variables.");
    for (const cJSON *one = list ? list->child : NULL; one && count++ < MOST_CHANGES; one = one->next) {
        const char *before = json_text(one, "before");
        const char *after = json_text(one, "after");
        const char *absent = json_flag(one, "tool") ? "not recorded" : "none";
        document_item(d, NULL);
        document_prose(d, slice_of(json_text(one, "name")));
        for (int side = 0; side < 2; side++) {
            const char *value = side ? after : before;
            document_text(d, "%s%s", side ? ", now " : ": was ", !value ? absent : *value ? "" : "empty");
            document_say(d, "%s", value ? value : "");
        }
    }
    if (count > MOST_CHANGES) {
        document_item(d, NULL);
        document_text(d, "and %d more", cJSON_GetArraySize(list) - MOST_CHANGES);
    }
    buf commits = {0};
    buf_puts(&commits, json_text(history, "commits"));
    write_list(w, "New commits", commits.size ? (size_t)MAX_OF(commit_count, 1) : 0, &commits, WORTH_CHANGES,
               true);
}

void write_changes(writer *w)
{
    const cJSON *stored = w->run->documents[DOCUMENT_REPORT].json;
    const cJSON *history = json_get(stored, "last_good");
    if (cJSON_IsObject(history)) {
        write_history(w, history);
    } else if (cJSON_IsNull(history) && w->root) {
        write_section_heading(w, "Since the last good run");
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "No earlier successful run of this project was recorded on this machine.");
    }
}
