/* Reads rule files. The built-in ones are checked by the tests, and the user's each time they are read. */
#include "core/diagnose/rules.h"

#include "core/base/embedded.h"
#include "core/base/path.h"
#include "core/formats/settings.h"
#include "core/platform/platform.h"

enum { SIZE_LIMIT = 64 * 1024 };

typedef struct {
    settings file;
    rule_set *rules;
    bool is_users;
    size_t budget; /* of items and bytes: aliases could multiply a small file */
} loader;

static bool spend(loader *l, const yaml_node_t *node, size_t amount)
{
    if (amount > l->budget) {
        return settings_fail(&l->file, node, "aliases make the file too large");
    }
    l->budget -= amount;
    return true;
}

/* A single value stands for a list of one. */
static size_t item_count(const yaml_node_t *node)
{
    return node->type == YAML_SEQUENCE_NODE
               ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start)
               : 1;
}

static const yaml_node_t *item_at(loader *l, const yaml_node_t *node, size_t index)
{
    return node->type == YAML_SEQUENCE_NODE
               ? yaml_document_get_node(&l->file.document, node->data.sequence.items.start[index])
               : node;
}

static bool read_text(loader *l, const yaml_node_t *node, const char **text)
{
    const slice value = settings_text(node);
    if (!value.size) {
        return settings_fail(&l->file, node, "expected text; put it in quotes if it starts with a bracket");
    }
    *text = arena_copy(&l->rules->memory, value);
    return spend(l, node, value.size);
}

static bool read_list(loader *l, const yaml_node_t *node, text_list *list)
{
    list->count = item_count(node);
    list->items = arena_alloc(&l->rules->memory, list->count, sizeof *list->items);
    bool is_read = true;
    for (size_t i = 0; is_read && i < list->count; i++) {
        is_read = read_text(l, item_at(l, node, i), &list->items[i]);
    }
    return is_read;
}

static bool read_pattern(loader *l, const yaml_node_t *node, lazy_pattern *lazy)
{
    buf reason = {0};
    const bool is_read = (!lazy->source || settings_fail(&l->file, node, "this key is given twice")) &&
                         read_text(l, node, &lazy->source) &&
                         (!l->is_users || lazy_compile(lazy, &reason) ||
                          settings_fail(&l->file, node, "bad pattern: %s", buf_text(&reason)));
    buf_free(&reason);
    return is_read;
}

static bool read_matchers(loader *l, const yaml_node_t *node, rule *r)
{
    if (r->patterns) {
        return settings_fail(&l->file, node, "this key is given twice");
    }
    r->pattern_count = item_count(node);
    r->patterns = arena_alloc(&l->rules->memory, r->pattern_count, sizeof *r->patterns);
    bool is_read = true;
    for (size_t i = 0; is_read && i < r->pattern_count; i++) {
        const yaml_node_t *item = item_at(l, node, i);
        is_read = read_pattern(l, item, &r->patterns[i]) &&
                  (!l->is_users || rules_has_keywords(settings_text(item)) ||
                   settings_fail(&l->file, item,
                                 "each alternative needs %d plain characters in a row, outside brackets",
                                 SIEVE_SHORTEST));
    }
    return is_read;
}

static bool read_choice(loader *l, const yaml_node_t *node, const char *choices, uint32_t *index)
{
    *index = 0;
    for (slice rest = slice_of(choices); rest.size; ++*index) {
        if (slice_equal_folded(slice_trim(slice_split(&rest, ',')), settings_text(node))) {
            return true;
        }
    }
    return settings_fail(&l->file, node, "expected one of: %s", choices);
}

static bool read_lookup(loader *l, const yaml_node_t *node, text_list *table)
{
    if (node->type != YAML_MAPPING_NODE) {
        return settings_fail(&l->file, node, "expected 'name: text' lines");
    }
    table->count = 2 * (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    table->items = arena_alloc(&l->rules->memory, table->count, sizeof *table->items);
    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    bool is_read = true;
    for (size_t i = 0; is_read && settings_pair(&l->file, node, i, &key, &value); i++) {
        is_read = read_text(l, key, &table->items[2 * i]) && read_text(l, value, &table->items[2 * i + 1]);
    }
    return is_read;
}

static bool read_reading(loader *l, const yaml_node_t *node, rule *r, reading *one);

static bool read_cases(loader *l, const yaml_node_t *node, rule *r)
{
    if (r->cases) {
        return settings_fail(&l->file, node, "this key is given twice");
    }
    r->case_count = item_count(node);
    r->cases = arena_alloc(&l->rules->memory, r->case_count, sizeof *r->cases);
    bool is_read = true;
    for (size_t i = 0; is_read && i < r->case_count; i++) {
        is_read = read_reading(l, item_at(l, node, i), NULL, &r->cases[i]);
        r->has_always = r->has_always || r->cases[i].is_always;
    }
    return is_read;
}

static bool fail_unknown(loader *l, const yaml_node_t *key)
{
    return settings_fail(&l->file, key, "unknown key '%s'", settings_text(key).data);
}

static bool read_case_key(loader *l, const yaml_node_t *key, const yaml_node_t *value, reading *one)
{
    static const char *const scopes[SCOPE_COUNT] = {"line", "near", "log"};
    for (size_t i = 0; i < SCOPE_COUNT; i++) {
        if (slice_is(settings_text(key), scopes[i])) {
            return read_pattern(l, value, &one->conditions[i]);
        }
    }
    return fail_unknown(l, key);
}

static bool read_rule_key(loader *l, const yaml_node_t *key, const yaml_node_t *value, rule *r)
{
    const slice name = settings_text(key);
    uint32_t index = 0;
    if (slice_is(name, "rank")) {
        const bool is_read = read_choice(
            l, value,
            "harmless, decisive, error, suspect, hint, symptom, verdict, wrapper, trailer, stage, success",
            &index);
        r->rank = is_read ? (rule_rank)index : r->rank;
        return is_read;
    }
    if (slice_is(name, "facts")) {
        const bool is_read = read_choice(l, value, "memory, path", &index);
        r->facts |= UINT32_C(1) << index;
        return is_read;
    }
    return slice_is(name, "match")      ? read_matchers(l, value, r)
           : slice_is(name, "explains") ? read_pattern(l, value, &r->explains)
           : slice_is(name, "general")  ? settings_bool(&l->file, value, &r->is_general)
           : slice_is(name, "checks")   ? read_list(l, value, &r->checks)
           : slice_is(name, "replaces") ? read_list(l, value, &r->replaces)
           : slice_is(name, "lookup")   ? read_lookup(l, value, &r->lookup)
           : slice_is(name, "cases")    ? read_cases(l, value, r)
                                        : read_case_key(l, key, value, &r->plain);
}

/* `r` is NULL for a case. */
static bool read_reading(loader *l, const yaml_node_t *node, rule *r, reading *one)
{
    if (node->type != YAML_MAPPING_NODE) {
        return settings_fail(&l->file, node,
                             "expected a rule: 'id:', 'match:', 'title:' and 'advice:' lines");
    }
    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    bool is_read = spend(l, node, sizeof(reading));
    for (size_t i = 0; is_read && settings_pair(&l->file, node, i, &key, &value); i++) {
        const slice name = settings_text(key);
        is_read = slice_is(name, "id")         ? read_text(l, value, &one->id)
                  : slice_is(name, "title")    ? read_text(l, value, &one->title)
                  : slice_is(name, "advice")   ? read_text(l, value, &one->advice)
                  : slice_is(name, "inferred") ? settings_bool(&l->file, value, &one->is_inferred)
                  : slice_is(name, "always")   ? settings_bool(&l->file, value, &one->is_always)
                  : slice_is(name, "matches")  ? read_list(l, value, &one->matches)
                  : slice_is(name, "misses")   ? read_list(l, value, &one->misses)
                  : r                          ? read_rule_key(l, key, value, r)
                                               : read_case_key(l, key, value, one);
    }
    const bool is_cause = !r || (r->rank != RANK_HARMLESS && r->rank < RANK_VERDICT);
    const char *absent = !one->id                   ? "id"
                         : r && !r->pattern_count   ? "match"
                         : is_cause && !one->title  ? "title"
                         : is_cause && !one->advice ? "advice"
                                                    : NULL;
    for (size_t i = 0; r && !r->replaces.count && i < SCOPE_COUNT; i++) {
        absent = one->conditions[i].source ? "replaces" : absent;
    }
    return is_read && (!absent || settings_fail(&l->file, node, "the rule has no '%s'", absent));
}

static bool verify(loader *l, const yaml_node_t *list, size_t first)
{
    buf reason = {0};
    bool holds = true;
    rules_index(l->rules);
    for (size_t i = 0; holds && i < item_count(list); i++) {
        holds = rule_verify(l->rules, l->rules->list.items[first + i], &reason) ||
                settings_fail(&l->file, item_at(l, list, i), "%s", buf_text(&reason));
    }
    buf_free(&reason);
    return holds;
}

bool rules_parse(rule_set *rules, const char *name, slice content, bool is_users, buf *error)
{
    enum { GROWTH = 32 };
    loader l = {.rules = rules, .is_users = is_users, .budget = GROWTH * content.size};
    if (!settings_parse(&l.file, name, content, error)) {
        return false;
    }
    const size_t first = rules->list.count;
    const yaml_node_t *list = settings_get(&l.file, settings_root(&l.file), "rules");
    bool is_read = list || settings_fail(&l.file, settings_root(&l.file), "expected 'rules:' and a list");
    for (size_t i = 0; list && is_read && i < item_count(list); i++) {
        rule *r = arena_alloc(&rules->memory, 1, sizeof *r);
        *r = (rule){.rank = RANK_ERROR, .is_users = is_users};
        VEC_PUSH(&rules->list, r);
        is_read = read_reading(&l, item_at(&l, list, i), r, &r->plain);
        r->has_always = r->has_always || r->plain.is_always;
    }
    is_read = list && is_read && (!is_users || verify(&l, list, first));
    if (!is_read) {
        rules_drop(rules, first);
    }
    settings_free(&l.file);
    return is_read;
}

void rules_load(rule_set *rules, const char *user_dir, buf *error)
{
    os_name_list names = user_dir ? os_list_dir(user_dir) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        char *path = path_join(user_dir, name.data);
        buf content = {0};
        if ((slice_ends(name, ".yaml") || slice_ends(name, ".yml")) &&
            !(os_read_file(path, SIZE_LIMIT, &content, error) &&
              rules_parse(rules, path, buf_slice(&content), true, error))) {
            buf_puts(error, "; its rules are left out\n");
        }
        buf_free(&content);
        free(path);
    }
    os_name_list_free(&names);
    for (const embedded_file *file = embedded_rules; file->name; file++) {
        rules_parse(rules, file->name, file->content, false, error);
    }
    rules_index(rules);
}
