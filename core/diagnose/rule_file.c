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
    bool is_from_user;
    size_t budget; /* of items and bytes: aliases could multiply a small file */
} loader;

/* Reads the value of a key into `field`. */
typedef bool value_reader(loader *l, const yaml_node_t *node, void *field);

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

static bool read_items(loader *l, const yaml_node_t *node, value_reader *read, void *items, size_t item_size)
{
    for (size_t i = 0; i < item_count(node); i++) {
        if (!read(l, item_at(l, node, i), (char *)items + i * item_size)) {
            return false;
        }
    }
    return true;
}

static bool read_flag(loader *l, const yaml_node_t *node, void *field)
{
    return settings_bool(&l->file, node, field);
}

static bool read_text(loader *l, const yaml_node_t *node, void *field)
{
    const slice value = settings_text(node);
    if (!value.size) {
        return settings_fail(&l->file, node, "expected text; put it in quotes if it starts with a bracket");
    }

    *(const char **)field = arena_copy(&l->rules->memory, value);
    return spend(l, node, value.size);
}

static bool read_list(loader *l, const yaml_node_t *node, void *field)
{
    text_list *list = field;
    list->count = item_count(node);
    list->items = arena_alloc(&l->rules->memory, list->count, sizeof *list->items);
    return read_items(l, node, read_text, list->items, sizeof *list->items);
}

static bool read_pattern(loader *l, const yaml_node_t *node, void *field)
{
    lazy_pattern *lazy = field;
    if (lazy->source) {
        return settings_fail(&l->file, node, "this key is given twice");
    }
    if (!read_text(l, node, &lazy->source)) {
        return false;
    }

    buf reason = {0};
    const bool is_valid = !l->is_from_user || lazy_compile(lazy, &reason);
    if (!is_valid) {
        settings_fail(&l->file, node, "bad pattern: %s", buf_text(&reason));
    }
    buf_free(&reason);
    return is_valid;
}

static bool read_match_pattern(loader *l, const yaml_node_t *node, void *field)
{
    if (!read_pattern(l, node, field)) {
        return false;
    }
    if (l->is_from_user && !rules_has_keywords(settings_text(node))) {
        return settings_fail(&l->file, node,
                             "each alternative needs %d plain characters in a row, outside brackets",
                             SHORTEST_KEYWORD);
    }
    return true;
}

static bool read_match(loader *l, const yaml_node_t *node, void *field)
{
    rule *r = field;
    if (r->patterns) {
        return settings_fail(&l->file, node, "this key is given twice");
    }

    r->pattern_count = item_count(node);
    r->patterns = arena_alloc(&l->rules->memory, r->pattern_count, sizeof *r->patterns);
    return read_items(l, node, read_match_pattern, r->patterns, sizeof *r->patterns);
}

/* The value's place among the choices; UNKNOWN if it is not one of them. */
static int32_t read_choice(loader *l, const yaml_node_t *node, const char *choices)
{
    int32_t index = 0;
    for (slice rest = slice_of(choices); rest.size; index++) {
        if (slice_equal_folded(slice_trim(slice_split(&rest, ',')), settings_text(node))) {
            return index;
        }
    }

    settings_fail(&l->file, node, "expected one of: %s", choices);
    return UNKNOWN;
}

static bool read_rank(loader *l, const yaml_node_t *node, void *field)
{
    const int32_t index = read_choice(
        l, node,
        "harmless, decisive, error, suspect, hint, symptom, verdict, wrapper, trailer, stage, success");
    *(rule_rank *)field = (rule_rank)MAX_OF(index, 0);
    return index != UNKNOWN;
}

static bool read_facts(loader *l, const yaml_node_t *node, void *field)
{
    const int32_t index = read_choice(l, node, "memory, path");
    *(uint32_t *)field |= index == 0 ? FACT_MEMORY : FACT_PATH;
    return index != UNKNOWN;
}

static bool read_lookup(loader *l, const yaml_node_t *node, void *field)
{
    if (node->type != YAML_MAPPING_NODE) {
        return settings_fail(&l->file, node, "expected 'name: text' lines");
    }

    text_list *table = field;
    table->count = 2 * (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    table->items = arena_alloc(&l->rules->memory, table->count, sizeof *table->items);

    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    for (size_t i = 0; settings_pair(&l->file, node, i, &key, &value); i++) {
        if (!read_text(l, key, &table->items[2 * i]) || !read_text(l, value, &table->items[2 * i + 1])) {
            return false;
        }
    }
    return true;
}

static value_reader read_cases;

/* `variant` is the rule's own, or one of its cases. */
static bool read_key(loader *l, const yaml_node_t *key, const yaml_node_t *value, rule *r,
                     rule_variant *variant)
{
    enum { KEYS_OF_A_CASE = 10 }; /* the first ones */
    const struct {
        const char *name;
        value_reader *read;
        void *field;
    } keys[] = {
        {"id", read_text, &variant->id},
        {"title", read_text, &variant->title},
        {"advice", read_text, &variant->advice},
        {"inferred", read_flag, &variant->is_inferred},
        {"always", read_flag, &variant->is_always},
        {"matches", read_list, &variant->matches},
        {"misses", read_list, &variant->misses},
        {"line", read_pattern, &variant->conditions[SCOPE_LINE]},
        {"near", read_pattern, &variant->conditions[SCOPE_NEAR]},
        {"log", read_pattern, &variant->conditions[SCOPE_LOG]},
        {"match", read_match, r},
        {"cases", read_cases, r},
        {"rank", read_rank, &r->rank},
        {"facts", read_facts, &r->facts},
        {"explains", read_pattern, &r->explains},
        {"general", read_flag, &r->is_general},
        {"checks", read_list, &r->checks},
        {"replaces", read_list, &r->replaces},
        {"lookup", read_lookup, &r->lookup},
    };

    const size_t count = variant == &r->plain ? COUNT_OF(keys) : KEYS_OF_A_CASE;
    for (size_t i = 0; i < count; i++) {
        if (slice_is(settings_text(key), keys[i].name)) {
            return keys[i].read(l, value, keys[i].field);
        }
    }
    return settings_fail(&l->file, key, "unknown key '%s'", settings_text(key).data);
}

static const char *missing_key(const rule *r, const rule_variant *variant)
{
    const bool is_case = variant != &r->plain;
    for (size_t i = 0; !is_case && !r->replaces.count && i < SCOPE_COUNT; i++) {
        if (variant->conditions[i].source) {
            return "replaces";
        }
    }
    if (!variant->id) {
        return "id";
    }
    if (!is_case && !r->pattern_count) {
        return "match";
    }

    const bool is_cause = is_case || (r->rank != RANK_HARMLESS && r->rank < RANK_VERDICT);
    if (is_cause && !variant->title) {
        return "title";
    }
    return is_cause && !variant->advice ? "advice" : NULL;
}

static bool read_variant(loader *l, const yaml_node_t *node, rule *r, rule_variant *variant)
{
    if (node->type != YAML_MAPPING_NODE) {
        return settings_fail(&l->file, node,
                             "expected a rule: 'id:', 'match:', 'title:' and 'advice:' lines");
    }
    if (!spend(l, node, sizeof *variant)) {
        return false;
    }

    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    for (size_t i = 0; settings_pair(&l->file, node, i, &key, &value); i++) {
        if (!read_key(l, key, value, r, variant)) {
            return false;
        }
    }

    r->has_always |= variant->is_always;
    const char *missing = missing_key(r, variant);
    return !missing || settings_fail(&l->file, node, "the rule has no '%s'", missing);
}

static bool read_cases(loader *l, const yaml_node_t *node, void *field)
{
    rule *r = field;
    if (r->cases) {
        return settings_fail(&l->file, node, "this key is given twice");
    }

    r->case_count = item_count(node);
    r->cases = arena_alloc(&l->rules->memory, r->case_count, sizeof *r->cases);
    for (size_t i = 0; i < r->case_count; i++) {
        if (!read_variant(l, item_at(l, node, i), r, &r->cases[i])) {
            return false;
        }
    }
    return true;
}

static bool verify(loader *l, const yaml_node_t *list, size_t first)
{
    rules_index(l->rules);
    for (size_t i = 0; i < item_count(list); i++) {
        buf reason = {0};
        if (!rule_verify(l->rules, l->rules->list.items[first + i], &reason)) {
            settings_fail(&l->file, item_at(l, list, i), "%s", buf_text(&reason));
            buf_free(&reason);
            return false;
        }
    }
    return true;
}

static bool read_rules(loader *l)
{
    const yaml_node_t *list = settings_get(&l->file, settings_root(&l->file), "rules");
    if (!list) {
        return settings_fail(&l->file, settings_root(&l->file), "expected 'rules:' and a list");
    }

    const size_t first = l->rules->list.count;
    for (size_t i = 0; i < item_count(list); i++) {
        rule *r = arena_alloc(&l->rules->memory, 1, sizeof *r);
        *r = (rule){.rank = RANK_ERROR, .is_from_user = l->is_from_user};
        VEC_PUSH(&l->rules->list, r);
        if (!read_variant(l, item_at(l, list, i), r, &r->plain)) {
            return false;
        }
    }
    return !l->is_from_user || verify(l, list, first);
}

bool rules_parse(rule_set *rules, const char *name, slice content, bool is_from_user, buf *error)
{
    enum { MOST_GROWTH = 32 };
    loader l = {.rules = rules, .is_from_user = is_from_user, .budget = MOST_GROWTH * content.size};
    if (!settings_parse(&l.file, name, content, error)) {
        return false;
    }

    const size_t first = rules->list.count;
    const bool is_read = read_rules(&l);
    if (!is_read) {
        rules_drop(rules, first);
    }
    settings_free(&l.file);
    return is_read;
}

static void load_user_file(rule_set *rules, const char *dir, const char *name, buf *error)
{
    char *path = path_join(dir, name);
    buf content = {0};
    if (!os_read_file(path, SIZE_LIMIT, &content, error) ||
        !rules_parse(rules, path, buf_slice(&content), true, error)) {
        buf_puts(error, "; its rules are left out\n");
    }
    buf_free(&content);
    free(path);
}

void rules_load(rule_set *rules, const char *user_dir, buf *error)
{
    os_name_list names = user_dir ? os_list_dir(user_dir) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        if (slice_ends(name, ".yaml") || slice_ends(name, ".yml")) {
            load_user_file(rules, user_dir, name.data, error);
        }
    }
    os_name_list_free(&names);

    for (const embedded_file *file = embedded_rules; file->name; file++) {
        rules_parse(rules, file->name, file->content, false, error);
    }
    rules_index(rules);
}
