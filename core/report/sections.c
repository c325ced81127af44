/* The sections on the source and the findings, and what all sections share. */
#include "core/report/writer.h"

#include "core/diagnose/headline.h"
#include "core/report/steps/private_values.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_OBSERVED = 3000, MOST_OBSERVED_BLOCKS = 6 };
enum { MOST_OPEN_LINES = 8, MOST_FINDINGS = 20, MOST_LISTED = 10 };

void write_section_heading(writer *w, const char *text)
{
    document_heading(w->doc, w->form == TEMPLATE_GENERIC ? 2 : 4, text);
}

const char *clipped(document *d, slice text, size_t most)
{
    buf line = {0};
    headline_add_cut(&line, document_cleaned(d, slice_head(text, REPORT_LIMIT)), most);
    return document_redacted(d, document_keep(d, &line)).data;
}

static bool is_indented(slice line)
{
    return slice_starts(line, "  ") || slice_starts(line, "\t");
}

/* Takes the lines that are indented as the first is or is not, or else all. They lose its indentation. */
static slice take_block(document *d, slice *rest, bool takes_all)
{
    const bool is_code = is_indented(*rest);
    const size_t indent = strspn(rest->data, " \t");
    buf block = {0};
    while (rest->size && (takes_all || is_indented(*rest) == is_code)) {
        const slice line = slice_split(rest, '\n');
        buf_add(&block, slice_from(line, MIN_OF(indent, strspn(line.data, " \t"))));
        buf_putc(&block, '\n');
    }
    return document_keep(d, &block);
}

void write_observed(document *d, const char *lines)
{
    slice rest = document_shortened(d, document_cleaned(d, slice_of(lines)), LONGEST_OBSERVED, KEEP_START);
    for (size_t count = 0; slice_trim(rest).size; count++) {
        const bool is_code = is_indented(rest) || count == MOST_OBSERVED_BLOCKS;
        const slice block = take_block(d, &rest, count == MOST_OBSERVED_BLOCKS);
        if (!is_code || count == 0) {
            const char *label = count == 0 ? "Also seen:" : NULL;
            document_paragraph(d, label, "%s", is_code ? "" : as_prose(d, block.data));
        }
        if (is_code) {
            document_redacted_block(d, "text", block, KEEP_START);
        }
    }
}

void write_folded(document *d, const char *name, part_priority priority, const char *language, buf *lines)
{
    if (lines->size) {
        document_start_fold(d, name, priority);
        document_block(d, language, buf_slice(lines), KEEP_START);
    }
    buf_free(lines);
}

void write_list(writer *w, const char *name, size_t count, buf *lines, part_priority priority,
                bool may_be_open)
{
    const char *title = arena_printf(&w->doc->memory, "%s (%zu)", name, count);
    if (count && may_be_open && count <= MOST_OPEN_LINES) {
        document_start_part(w->doc, title, priority);
        document_paragraph(w->doc, NULL, "%s:", name);
        document_block(w->doc, "text", document_keep(w->doc, lines), KEEP_START);
    } else {
        write_folded(w->doc, title, priority, "text", lines);
    }
}

static void write_upstream(document *d, const source_pin *pin)
{
    const pin_upstream *upstream = &pin->upstream;
    const bool is_elsewhere = upstream->remote && !slice_is(slice_of(pin->remote), upstream->remote);
    if (upstream->unpushed) {
        buf text = {0};
        pin_add_unpushed(upstream, &text);
        document_item(d, "Upstream base:", "%s; after it, %s", as_code(d, upstream->base),
                      document_keep(d, &text).data);
    }
    if (is_elsewhere) {
        document_item(d, upstream->unpushed ? "The base is in:" : "The commit is in:", "%s",
                      as_code(d, upstream->remote));
    }
}

/* Returns how many there are. `path` is NULL for the top. */
static int64_t add_commit_lines(buf *out, const char *path, const pin_upstream *upstream)
{
    int64_t unlisted = upstream->unpushed;
    for (const cJSON *item = json_first(upstream->commits); item; item = item->next, unlisted--) {
        buf_printf(out, "%s%s%s\n", slice_of(path).data, path ? ": " : "",
                   slice_of(cJSON_GetStringValue(item)).data);
    }
    if (unlisted > 0) {
        buf_printf(out, "(and %" PRId64 " more)\n", unlisted);
    }
    return upstream->unpushed;
}

static void write_unpushed_commits(writer *w)
{
    buf lines = {0};
    int64_t count = add_commit_lines(&lines, NULL, &w->pin.upstream);
    for (size_t i = 0; i < w->pin.modules.count; i++) {
        count += add_commit_lines(&lines, w->pin.modules.items[i].path, &w->pin.modules.items[i].upstream);
    }
    write_list(w, "Commits after the upstream base", (size_t)count, &lines, PRIORITY_CHANGES, true);
}

static void write_revision(document *d, const source_pin *pin)
{
    static const char *const tree_states[] = {
        [PIN_NO] = "clean", [PIN_YES] = "changed", [PIN_UNKNOWN] = "unknown"};
    if (pin->remote) {
        document_item(d, "Repository:", "%s", as_code(d, pin->remote));
    }
    if (pin->commit) {
        document_item(d, "Commit:", "%s", as_code(d, pin->commit));
        if (pin->subject && *pin->subject) {
            document_text(d, " (%s)", as_code(d, pin->subject));
        }
        const char *branch = pin->branch ? as_code(d, pin->branch) : "none, HEAD is detached";
        const char *tag_label = pin->tag ? "; nearest tag " : "";
        const char *shallow = pin->is_shallow ? "; a shallow clone" : "";
        document_item(d, "Branch:", "%s%s%s%s", branch, tag_label, as_code(d, pin->tag), shallow);
        write_upstream(d, pin);
        document_item(d, "Working tree:", "%s", tree_states[pin->dirty]);
    }
    if (pin->statement || !pin->commit) {
        const char *statement = pin->statement ? as_prose(d, pin->statement) : "none was recorded";
        document_item(d, pin->commit ? "Note:" : "No commit:", "%s", statement);
    }

    for (size_t i = 0; i < MIN_OF(pin->changes.count, MOST_LISTED); i++) {
        document_item(d, "During the build:", "%s", as_prose(d, pin->changes.items[i]));
    }
    if (pin->changes.count > MOST_LISTED) {
        document_text(d, " (and %zu more changes)", pin->changes.count - MOST_LISTED);
    }
}

static size_t add_module_lines(buf *out, const source_pin *pin, bool matching)
{
    size_t count = 0;
    for (size_t i = 0; i < pin->modules.count; i++) {
        const pin_module *module = &pin->modules.items[i];
        if ((module->state == MODULE_MATCHING && !module->is_clone) != matching) {
            continue;
        }

        const bool is_clean_clone = module->state == MODULE_MATCHING && module->is_clone && !module->expected;
        const char *state = is_clean_clone ? "clean" : module_state_name(module->state);
        if (module->commit) {
            buf_printf(out, "%s ", module->commit);
        }
        buf_printf(out, "%s: %s%s", module->path, module->is_clone ? "a nested clone, " : "", state);
        if (module->expected && !slice_is(slice_of(module->commit), module->expected)) {
            buf_printf(out, ", expected at %s", module->expected);
        }
        if (module->problem) {
            buf_printf(out, " (%s)", module->problem);
        }
        buf_putc(out, '\n');
        count++;
    }
    return count;
}

void write_pin(writer *w)
{
    buf lines = {0};
    write_section_heading(w, "Source");
    document_start_part(w->doc, "The revision", PRIORITY_PIN);
    write_revision(w->doc, &w->pin);
    write_unpushed_commits(w);

    const int width = pin_change_width(&w->pin);
    for (size_t i = 0; i < w->pin.files.count; i++) {
        buf_printf(&lines, "%-*s %s\n", width, w->pin.files.items[i].change, w->pin.files.items[i].path);
    }
    write_list(w, w->pin.has_more_files ? "The first of the changed files" : "Changed files",
               w->pin.files.count, &lines, PRIORITY_CHANGES, true);

    const size_t differing = add_module_lines(&lines, &w->pin, false);
    write_list(w, "Nested clones, and submodules that differ", differing, &lines, PRIORITY_PIN, true);
    const size_t matching = add_module_lines(&lines, &w->pin, true);
    write_list(w, "Submodules that match the commit", matching, &lines, PRIORITY_LISTS, false);

    write_folded(w->doc, "The patch", PRIORITY_PATCH, "diff", &w->patch);
}

static const char *shown_text(writer *w, const finding *found, const char *text)
{
    return w->options.is_unredacted ? text : shared_text_of_finding(&w->doc->memory, found->id, text);
}

static void write_finding(writer *w, const finding *found)
{
    const char *error_label = found->provisional ? "Provisional error:" : "Error:";
    document_start_part(w->doc, "Some findings", PRIORITY_FINDINGS);
    document_paragraph(w->doc, found->level == LEVEL_WARNING ? "Warning:" : error_label, "%s",
                       as_prose(w->doc, shown_text(w, found, found->summary)));

    const bool is_the_error = w->root && slice_is(slice_of(found->evidence), w->root->context);
    if (slice_of(found->evidence).size && !is_the_error) {
        document_block(w->doc, "text", slice_of(shown_text(w, found, found->evidence)), KEEP_START);
    }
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
            if ((size_t)found->level != LEVEL_ERROR - rank ||
                slice_is(slice_of(found->id), NOTIFY_CHECK_ID)) {
                continue;
            }
            if (found->level >= LEVEL_WARNING && shown < MOST_FINDINGS) {
                write_finding(w, found);
                shown++;
            } else {
                buf_printf(&others, "%-5s %s\n", finding_level_name(found->level),
                           shown_text(w, found, found->summary));
                listed++;
            }
        }
    }

    if (!shown) {
        document_paragraph(w->doc, NULL, "%s",
                           w->run->documents[DOCUMENT_TOOLCHAIN].json
                               ? "The checks found no error and no warning."
                               : "No check of the toolchain was recorded.");
    }
    write_list(w, shown ? "Other checks" : "The checks", listed, &others, PRIORITY_PASSED_CHECKS, false);
}
