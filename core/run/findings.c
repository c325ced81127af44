#include "core/run/findings.h"

static const char *const level_names[LEVEL_COUNT] = {"ok", "info", "warning", "error"};

static const char *copy_if_any(arena *memory, const char *text)
{
    return text && text[0] ? arena_copy(memory, slice_of(text)) : NULL;
}

void findings_add(findings *all, finding found)
{
    found.id = arena_copy(&all->memory, slice_of(found.id));
    found.summary = arena_copy(&all->memory, slice_of(found.summary));
    found.evidence = copy_if_any(&all->memory, found.evidence);
    found.fix = copy_if_any(&all->memory, found.fix);
    VEC_PUSH(&all->list, found);
}

void findings_free(findings *all)
{
    arena_free(&all->memory);
    VEC_FREE(&all->list);
}

size_t findings_count(const findings *all, finding_level level)
{
    size_t count = 0;
    for (size_t i = 0; i < all->list.count; i++) {
        count += all->list.items[i].level == level;
    }
    return count;
}

const finding *findings_get(const findings *all, const char *id)
{
    for (size_t i = 0; i < all->list.count; i++) {
        if (slice_is(slice_of(all->list.items[i].id), id)) {
            return &all->list.items[i];
        }
    }
    return NULL;
}

const finding *findings_certain_error(const findings *all)
{
    for (size_t i = 0; i < all->list.count; i++) {
        if (all->list.items[i].level == LEVEL_ERROR && !all->list.items[i].provisional) {
            return &all->list.items[i];
        }
    }
    return NULL;
}

bool finding_compares_folder(const finding *one)
{
    return slice_starts(slice_of(one->id), "cache-");
}

const char *finding_level_name(finding_level level)
{
    return level_names[level];
}

void findings_to_json(const findings *all, cJSON *object)
{
    cJSON *checks = cJSON_AddArrayToObject(object, "checks");
    for (size_t i = 0; i < all->list.count; i++) {
        const finding *found = &all->list.items[i];
        cJSON *check = cJSON_CreateObject();
        json_add_text(check, "id", found->id);
        json_add_text(check, "level", level_names[found->level]);
        json_add_text(check, "summary", found->summary);
        json_add_text(check, "fix", found->fix);
        json_add_text(check, "evidence", found->evidence);
        cJSON_AddBoolToObject(check, "provisional", found->provisional);
        cJSON_AddItemToArray(checks, check);
    }
}

static finding_level level_named(const char *name)
{
    for (finding_level level = 0; level < LEVEL_COUNT; level++) {
        if (slice_is(slice_of(name), level_names[level])) {
            return level;
        }
    }
    return LEVEL_INFO;
}

void findings_add_json(findings *all, const cJSON *object)
{
    for (const cJSON *check = json_first(json_get(object, "checks")); check; check = check->next) {
        findings_add(all, (finding){.id = json_text(check, "id"),
                                    .level = level_named(json_text(check, "level")),
                                    .summary = json_text(check, "summary"),
                                    .evidence = json_text(check, "evidence"),
                                    .fix = json_text(check, "fix"),
                                    .provisional = json_flag(check, "provisional")});
    }
}
