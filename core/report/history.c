/* The comparison is stored with the run: the good run may be pruned, or stay behind on an export. */
#include "core/report/writer.h"

#include "core/timing/changes.h"

void history_to_json(const run *r, cJSON *document_json)
{
    run *good = changes_last_good_run(r);
    if (!good) {
        cJSON_AddNullToObject(document_json, "last_good");
        return;
    }
    changes found = {0};
    changes_find(good, r, &found);
    cJSON *history = cJSON_AddObjectToObject(document_json, "last_good");
    json_add_text(history, "run", good->meta.id);
    json_add_text(history, "commits", found.commits);
    json_add_count(history, "commit_count", found.commit_count);
    cJSON *list = cJSON_AddArrayToObject(history, "changes");
    for (size_t i = 0; i < found.list.count; i++) {
        /* A short run that succeeds ends before all its tools are asked, so their absence there says nothing.
         */
        if (found.list.items[i].kind == CHANGE_TOOL && !found.list.items[i].before &&
            !slice_starts(slice_of(found.list.items[i].name), "pip")) {
            continue;
        }
        cJSON *one = cJSON_CreateObject();
        json_add_text(one, "name", found.list.items[i].name);
        cJSON_AddBoolToObject(one, "tool", found.list.items[i].kind == CHANGE_TOOL);
        json_add_text(one, "before", found.list.items[i].before);
        json_add_text(one, "after", found.list.items[i].after);
        cJSON_AddItemToArray(list, one);
    }
    changes_free(&found);
    run_close(good);
}
