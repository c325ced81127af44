/* What has changed since the failed step last passed, or else since the last good run. The comparison is
 * stored with the run, because the earlier run may be pruned, and is not part of an export. */
#include "core/report/writer.h"

#include "core/base/path.h"
#include "core/checks/toolchain/toolchain.h"
#include "core/report/steps/configuration.h"
#include "core/timing/changes.h"
#include "core/tools/cmake_defaults.h"

static cJSON *store_change(cJSON *list, const char *name, const char *before, const char *after)
{
    cJSON *item = cJSON_CreateObject();
    json_add_text(item, "name", name);
    json_add_text(item, "before", before);
    json_add_text(item, "after", after);
    cJSON_AddItemToArray(list, item);
    return item;
}

/* NULL if the build folder lacks it. */
static const char *option_value(const cJSON *folder, const char *name)
{
    const cJSON *one = json_get(json_get(folder, "options"), name);
    return one ? slice_of(cJSON_GetStringValue(one)).data : NULL;
}

static void store_option(cJSON *list, const char *name, const cJSON *then, const cJSON *now)
{
    cJSON *item = store_change(list, name, option_value(then, name), option_value(now, name));
    cJSON_AddTrueToObject(item, "option");
}

/* Other options come and go with the project's files, and with how far a configure got. */
static void store_given_options(cJSON *list, const cJSON *one, const cJSON *then, const cJSON *now)
{
    for (const cJSON *item = json_first(json_get(one, "given")); item; item = item->next) {
        const char *name = slice_of(cJSON_GetStringValue(item)).data;
        if (option_value(one, name) && !option_value(one == now ? then : now, name)) {
            store_option(list, name, then, now);
        }
    }
}

static void store_options(cJSON *list, const cJSON *then, const cJSON *now)
{
    const cJSON *options = json_get(now, "options");
    if (!options || !json_get(then, "options")) {
        return;
    }

    store_given_options(list, now, then, now);
    store_given_options(list, then, then, now);
    for (const cJSON *one = options->child; one; one = one->next) {
        const char *before = option_value(then, one->string);
        const cache_entry entry = {.type = slice_of("BOOL"), .value = slice_of(cJSON_GetStringValue(one))};
        /* ON and 1 are the same. */
        if (before && !cache_entry_has_value(&entry, slice_of(before))) {
            store_option(list, one->string, then, now);
        }
    }
}

static bool has_listed_packages(const run *r)
{
    variables versions = {0};
    toolchain_versions(r, &versions);
    bool has = false;
    for (size_t i = 0; i < versions.list.count; i++) {
        has |= slice_starts(slice_of(versions.list.items[i].name), "pip:");
    }
    variables_free(&versions);
    return has;
}

/* Whether the build folder has another value than the shell now gives the variable. */
static bool is_ignored(const change *one, const cJSON *document_json)
{
    const cJSON *kept = json_get(json_get(document_json, "variables"), one->name);
    return one->kind == CHANGE_VARIABLE && one->after && kept &&
           !slice_is(slice_of(cJSON_GetStringValue(kept)), one->after);
}

/* `document_json` is the one that is being made for `r`. */
static void store_comparison(const run *earlier, const run *r, cJSON *document_json, const char *key)
{
    const cJSON *earlier_json = earlier->documents[DOCUMENT_REPORT].json;
    const cJSON *earlier_folder = json_get(earlier_json, REPORT_FOLDER_KEY);
    const cJSON *folder = json_get(document_json, REPORT_FOLDER_KEY);
    cJSON *stored = cJSON_AddObjectToObject(document_json, key);
    source_pin pin = {0};
    pin_load(earlier, &pin);
    json_add_text(stored, "run", earlier->meta.id);
    json_add_text(stored, "commit", pin.commit);
    pin_free(&pin);

    changes found = {0};
    changes_find(earlier, r, &found);
    json_add_text(stored, "commits", found.commits);
    json_add_count(stored, "commit_count", found.commit_count);

    const bool is_same_dir =
        slice_is(slice_of(json_text(earlier_json, "build_dir")), json_text(document_json, "build_dir"));
    const int64_t then_ms = json_count(earlier_folder, "configured_wall_ms");
    const int64_t now_ms = json_count(folder, "configured_wall_ms");
    cJSON_AddBoolToObject(stored, "configured_again",
                          is_same_dir && then_ms > 0 && then_ms < now_ms && now_ms < r->meta.started_wall_ms);

    cJSON *list = cJSON_AddArrayToObject(stored, "changes");
    store_options(list, earlier_folder, folder);
    for (size_t i = 0; i < found.list.count; i++) {
        const change *one = &found.list.items[i];
        /* A short run that succeeds ends before all its tools are probed, so a tool's absence there says
         * nothing. */
        if (one->kind != CHANGE_TOOL || one->before ||
            (slice_starts(slice_of(one->name), "pip") && has_listed_packages(earlier))) {
            cJSON *item = store_change(list, one->name, one->before, one->after);
            cJSON_AddBoolToObject(item, "tool", one->kind == CHANGE_TOOL);
            cJSON_AddBoolToObject(item, "ignored", is_ignored(one, document_json));
        }
    }
    changes_free(&found);
}

static run *open_run_beside(const run *r, const char *id)
{
    char *folder = slice_copy(path_folder(slice_of(r->dir)));
    char *dir = path_join(folder, id);
    run *other = run_open(dir, NULL);
    if (other) {
        other->is_outline = true;
        run_refresh(other);
    }
    free(dir);
    free(folder);
    return other;
}

void last_good_to_json(const run *r, cJSON *document_json)
{
    run *good = changes_last_good_run(r);
    if (good) {
        store_comparison(good, r, document_json, "last_good");
    } else {
        cJSON_AddNullToObject(document_json, "last_good");
    }

    /* A step can have passed in a run that failed later. */
    const char *id = json_text(json_get(r->documents[DOCUMENT_LOOKS].json, "last_pass"), "run");
    run *passed = id && !(good && strcmp(id, good->meta.id) == 0) ? open_run_beside(r, id) : NULL;
    if (passed) {
        store_comparison(passed, r, document_json, "last_pass");
    }
    run_close(passed);
    run_close(good);
}
