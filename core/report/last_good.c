/* What has changed since the last good run. The comparison is stored with the run, because the good run may
 * be pruned, and is not part of an export. */
#include "core/report/writer.h"

#include "core/timing/changes.h"

enum { MOST_CHANGES = 30 };

void last_good_to_json(const run *r, cJSON *document_json)
{
    run *good = changes_last_good_run(r);
    if (!good) {
        cJSON_AddNullToObject(document_json, "last_good");
        return;
    }

    changes found = {0};
    changes_find(good, r, &found);
    cJSON *stored = cJSON_AddObjectToObject(document_json, "last_good");
    json_add_text(stored, "run", good->meta.id);
    json_add_text(stored, "commits", found.commits);
    json_add_count(stored, "commit_count", found.commit_count);

    cJSON *list = cJSON_AddArrayToObject(stored, "changes");
    for (size_t i = 0; i < found.list.count; i++) {
        const change *one = &found.list.items[i];
        /* A short run that succeeds ends before all its tools are probed, so a tool's absence there says
         * nothing. */
        if (one->kind != CHANGE_TOOL || one->before || slice_starts(slice_of(one->name), "pip")) {
            cJSON *item = cJSON_CreateObject();
            json_add_text(item, "name", one->name);
            cJSON_AddBoolToObject(item, "tool", one->kind == CHANGE_TOOL);
            json_add_text(item, "before", one->before);
            json_add_text(item, "after", one->after);
            cJSON_AddItemToArray(list, item);
        }
    }
    changes_free(&found);
    run_close(good);
}

static const char *value_of(document *d, const cJSON *item, const char *key)
{
    const char *value = json_text(item, key);
    if (!value) {
        return json_flag(item, "tool") ? "not recorded" : "none";
    }
    return *value ? as_code(d, value) : "empty";
}

void write_changes(writer *w)
{
    document *d = w->doc;
    const cJSON *stored = json_get(w->run->documents[DOCUMENT_REPORT].json, "last_good");
    if (!cJSON_IsObject(stored) && !(cJSON_IsNull(stored) && w->root)) {
        return;
    }
    write_section_heading(w, "Since the last good run");
    if (cJSON_IsNull(stored)) {
        document_paragraph(d, NULL,
                           "No earlier successful run of this project was recorded on this machine.");
        return;
    }

    const cJSON *list = json_get(stored, "changes");
    const cJSON *item = json_first(list);
    document_start_part(d, "Changes since the last good run", PRIORITY_CHANGES);
    document_paragraph(
        d, NULL, "This project was last built successfully on this machine in run %s. %s",
        as_code(d, json_text(stored, "run")),
        item ? "These differ:"
             : "No difference is known in the command, the revision, the tools or the variables.");

    for (size_t count = 0; item && count < MOST_CHANGES; item = item->next, count++) {
        document_item(d, NULL, "%s: was %s, now %s", as_prose(d, json_text(item, "name")),
                      value_of(d, item, "before"), value_of(d, item, "after"));
    }
    if (item) {
        document_item(d, NULL, "and %d more", cJSON_GetArraySize(list) - MOST_CHANGES);
    }

    buf commits = {0};
    buf_puts(&commits, json_text(stored, "commits"));
    const size_t count = commits.size ? (size_t)MAX_OF(json_count(stored, "commit_count"), 1) : 0;
    write_list(w, "New commits", count, &commits, PRIORITY_CHANGES, true);
}
