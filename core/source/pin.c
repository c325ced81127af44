/* Reads a run's source.json. */
#include "core/source/pin.h"

#include <inttypes.h>

enum { LARGEST_PATCH = 256 * 1024 * 1024, AWAIT_MS = 3000 };

const char *module_state_name(module_state state)
{
    static const char *const names[] = {"matching", "moved", "dirty", "not checked out", "unknown"};
    return names[state];
}

static const cJSON *document_of(const run *r)
{
    return r->documents[DOCUMENT_SOURCE].json;
}

bool pin_is_at_stage(const run *r, const char *stage)
{
    return slice_is(slice_of(json_text(document_of(r), "stage")), stage);
}

bool pin_is_scanned(const run *r)
{
    return pin_is_at_stage(r, PIN_STAGE_WATCHING) || pin_is_at_stage(r, PIN_STAGE_FINAL);
}

static pin_answer answer_in(const cJSON *object, const char *key)
{
    const cJSON *value = json_get(object, key);
    if (!cJSON_IsBool(value)) {
        return PIN_UNKNOWN;
    }
    return cJSON_IsTrue(value) ? PIN_YES : PIN_NO;
}

static pin_answer answer_of(const run *r, const char *key)
{
    return answer_in(document_of(r), key);
}

static pin_upstream upstream_of(const cJSON *owner)
{
    const cJSON *object = json_get(owner, "upstream");
    const char *base = json_text(object, "base");
    return (pin_upstream){.is_sought = object != NULL,
                          .pushed = answer_in(object, "pushed"),
                          .base = base,
                          .remote = json_text(object, "remote"),
                          .trunk = json_text(object, "trunk"),
                          .unpushed = base ? MAX_OF(json_count(object, "unpushed"), 0) : 0,
                          .commits = json_get(object, "commits"),
                          .left_out = MAX_OF(json_count(object, "left_out"), 0),
                          .left_out_files = json_get(object, "left_out_files"),
                          .dropped = json_get(object, "dropped_submodules")};
}

/* "No" holds only for as long as something is watching, or once the last check is done. */
static pin_answer has_changed(const run *r)
{
    const pin_answer changed = answer_of(r, "changed_during_build");
    const bool is_watched = r->state == RUN_RUNNING && r->inspection == INSPECTION_GOING;
    return changed == PIN_NO && !is_watched && !pin_is_at_stage(r, PIN_STAGE_FINAL) ? PIN_UNKNOWN : changed;
}

static const char *statement_of(const run *r)
{
    if (pin_is_scanned(r)) {
        return json_text(document_of(r), "statement");
    }
    if (r->inspection == INSPECTION_GOING) {
        return "The source is being read.";
    }
    if (!r->dir) {
        return "A saved log does not say which source was built.";
    }
    return document_of(r) ? "The scan of the source did not finish."
                          : "This run has no record of its source.";
}

void pin_load(const run *r, source_pin *pin)
{
    const cJSON *document = document_of(r);
    *pin = (source_pin){.statement = statement_of(r),
                        .root = json_text(document, "root"),
                        .commit = json_text(document, "commit"),
                        .subject = json_text(document, "subject"),
                        .branch = json_text(document, "branch"),
                        .tag = json_text(document, "tag"),
                        .remote = json_text(document, "remote"),
                        .is_shallow = json_flag(document, "shallow"),
                        .upstream = upstream_of(document),
                        .dirty = answer_of(r, "dirty"),
                        .changed_during_build = has_changed(r),
                        .has_more_files = json_flag(document, "more_files")};

    const cJSON *id = json_first(json_get(document, "file_ids"));
    for (const cJSON *item = json_first(json_get(document, "files")); item; item = item->next) {
        const pin_file file = {json_text(item, "path"), json_text(item, "change"), cJSON_GetStringValue(id)};
        id = id ? id->next : NULL;
        if (file.path && file.change) {
            VEC_PUSH(&pin->files, file);
        }
    }

    for (const cJSON *item = json_first(json_get(document, "modules")); item; item = item->next) {
        pin_module module = {json_text(item, "path"),
                             json_text(item, "commit"),
                             json_text(item, "expected"),
                             json_text(item, "remote"),
                             .is_clone = json_flag(item, "clone"),
                             .problem = json_text(item, "problem"),
                             .upstream = upstream_of(item)};
        const cJSON *upstream = json_get(item, "upstream");
        module.named = json_get(upstream, "named") ? json_text(upstream, "named") : module.expected;
        module.is_named_missing = json_flag(upstream, "named_missing");
        module.replaces_files = json_flag(upstream, "replaces_files");
        while (module.state != MODULE_UNKNOWN &&
               !slice_is(slice_of(json_text(item, "state")), module_state_name(module.state))) {
            module.state++;
        }
        if (module.path) {
            VEC_PUSH(&pin->modules, module);
        }
    }

    for (const cJSON *item = json_first(json_get(document, "changes")); item; item = item->next) {
        if (cJSON_IsString(item)) {
            VEC_PUSH(&pin->changes, item->valuestring);
        }
    }
}

void pin_free(source_pin *pin)
{
    VEC_FREE(&pin->files);
    VEC_FREE(&pin->modules);
    VEC_FREE(&pin->changes);
}

int pin_change_width(const source_pin *pin)
{
    enum { NARROWEST = 10, WIDEST = 40 };
    size_t width = NARROWEST;
    for (size_t i = 0; i < pin->files.count; i++) {
        width = MAX_OF(width, slice_of(pin->files.items[i].change).size);
    }
    return (int)MIN_OF(width, WIDEST);
}

void pin_await(run *r)
{
    const int64_t deadline = os_now_ms() + AWAIT_MS;
    while (r->inspection == INSPECTION_GOING && os_now_ms() < deadline &&
           (r->state == RUN_RUNNING ? document_of(r) && !pin_is_scanned(r)
                                    : !pin_is_at_stage(r, PIN_STAGE_FINAL))) {
        os_sleep_ms(3);
        run_refresh_documents(r);
    }
}

void pin_add_patch(const run *r, buf *out)
{
    if (r->dir) {
        os_read_file_in(r->dir, RUN_FILE_PATCH, LARGEST_PATCH, out);
    }
}

const char *pin_steps_patch_name(const run *r)
{
    bool has_unpushed = upstream_of(document_of(r)).unpushed > 0;
    for (const cJSON *item = json_first(json_get(document_of(r), "modules")); item; item = item->next) {
        has_unpushed |= upstream_of(item).unpushed > 0;
    }
    return has_unpushed ? RUN_FILE_UNPUSHED_PATCH : RUN_FILE_PATCH;
}

void pin_add_steps_patch(const run *r, buf *out)
{
    if (r->dir) {
        os_read_file_in(r->dir, pin_steps_patch_name(r), LARGEST_PATCH, out);
    }
}

void pin_add_unpushed(const pin_upstream *upstream, buf *out)
{
    const bool is_one = upstream->unpushed == 1;
    if (!upstream->unpushed) {
        return;
    }
    buf_printf(out, "%" PRId64 " commit%s ", upstream->unpushed, is_one ? "" : "s");
    if (upstream->pushed == PIN_NO) {
        buf_printf(out, "%s never pushed", is_one ? "was" : "were");
    } else {
        buf_puts(out, "may not have been pushed");
    }
}

void pin_add_label(const run *r, buf *out)
{
    const cJSON *document = document_of(r);
    const char *commit = json_text(document, "commit");
    const char *branch = json_text(document, "branch");
    const pin_answer dirty = answer_of(r, "dirty");
    if (!commit && !branch) {
        buf_puts(out, json_text(document, "root") ? "revision unknown" : "");
        return;
    }

    buf_add(out, commit ? slice_head(slice_of(commit), 7) : slice_of("no commit"));
    buf_printf(out, " (%s", branch ? branch : "detached");
    if (dirty == PIN_YES) {
        buf_printf(out, ", %" PRId64 " modified", json_count(document, "modified"));
    } else if (commit && dirty == PIN_NO) {
        buf_puts(out, ", clean");
    } else if (commit) {
        const bool is_scanning = !pin_is_scanned(r) && r->inspection == INSPECTION_GOING;
        buf_puts(out, is_scanning ? ", being read" : ", state unknown");
    }
    buf_puts(out, has_changed(r) == PIN_YES ? ", changed since)" : ")");
}

void pin_add_notes(const run *r, buf *lines)
{
    if (document_of(r) && statement_of(r)) {
        buf_printf(lines, "%s\n", statement_of(r));
    }
    const pin_upstream upstream = upstream_of(document_of(r));
    if (upstream.unpushed) {
        pin_add_unpushed(&upstream, lines);
        buf_printf(lines, ". The upstream base is %.7s.\n", upstream.base);
    }
}

void pin_add_answer(cJSON *object, const char *key, pin_answer answer)
{
    cJSON_AddItemToObject(object, key,
                          answer == PIN_UNKNOWN ? cJSON_CreateNull() : cJSON_CreateBool(answer == PIN_YES));
}

void pin_add_json(const run *r, cJSON *source)
{
    static const char *const copied[] = {"root",  "subject",    "branch",  "tag",     "remote",  "shallow",
                                         "files", "more_files", "modules", "changes", "upstream"};
    const cJSON *document = document_of(r);
    json_add_text(source, "commit", json_text(document, "commit"));
    pin_add_answer(source, "dirty", answer_of(r, "dirty"));
    pin_add_answer(source, "changed_during_build", has_changed(r));
    if (!json_text(document, "root")) {
        return;
    }

    json_add_text(source, "statement", statement_of(r));
    for (size_t i = 0; i < COUNT_OF(copied); i++) {
        const cJSON *value = json_get(document, copied[i]);
        cJSON_AddItemToObject(source, copied[i], value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
    }
}
