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
    bool has_failed;
    size_t budget; /* of items and bytes: aliases could multiply a small file */
    rule *rule;    /* the one being read */
} loader;

/* Reads the value of a key into `field`. */
typedef void value_reader(loader *l, const yaml_node_t *node, void *field);

/* Only the first fault is reported. */
static PRINTF_LIKE(3, 4) void fail(loader *l, const yaml_node_t *node, const char *format, ...)
{
    if (!l->has_failed) {
        settings_fail(&l->file, node, "%s", "");
        BUF_PRINTF_REST(l->file.error, format);
    }
    l->has_failed = true;
}

static void spend(loader *l, const yaml_node_t *node, size_t amount)
{
    if (amount > l->budget) {
        fail(l, node, "aliases make the file too large");
    }
    l->budget -= MIN_OF(amount, l->budget);
}

/* A single value stands for a list of one. */
static const yaml_node_t *item_at(loader *l, const yaml_node_t *node, size_t index)
{
    return node->type == YAML_SEQUENCE_NODE
               ? yaml_document_get_node(&l->file.document, node->data.sequence.items.start[index])
               : node;
}

/* Returns an array of `*count` items of that size. */
static void *read_items(loader *l, const yaml_node_t *node, value_reader *read, size_t size, size_t *count)
{
    const bool is_list = node->type == YAML_SEQUENCE_NODE;
    *count = is_list ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start) : 1;
    char *items = arena_alloc(&l->rules->memory, *count, size);
    for (size_t i = 0; i < *count && !l->has_failed; i++) {
        read(l, item_at(l, node, i), items + i * size);
    }
    return items;
}

static void read_flag(loader *l, const yaml_node_t *node, void *field)
{
    l->has_failed = !settings_bool(&l->file, node, field);
}

static void read_text(loader *l, const yaml_node_t *node, void *field)
{
    const slice value = settings_text(node);
    if (!value.size) {
        fail(l, node, "expected text; put it in quotes if it starts with a bracket");
    }
    *(const char **)field = arena_copy(&l->rules->memory, value);
    spend(l, node, value.size);
}

static void read_list(loader *l, const yaml_node_t *node, void *field)
{
    text_list *list = field;
    list->items = read_items(l, node, read_text, sizeof *list->items, &list->count);
}

static void read_pattern(loader *l, const yaml_node_t *node, void *field)
{
    lazy_pattern *lazy = field;
    read_text(l, node, &lazy->source);
    VEC_PUSH(&l->rules->patterns, lazy);

    buf reason = {0};
    if (l->is_from_user && !lazy_compile(lazy, &reason)) {
        fail(l, node, "bad pattern: %s", buf_text(&reason));
    }
    buf_free(&reason);
}

static void read_match_pattern(loader *l, const yaml_node_t *node, void *field)
{
    read_pattern(l, node, field);
    if (l->is_from_user && !rules_has_keywords(settings_text(node))) {
        fail(l, node, "each alternative needs %d plain characters in a row, outside brackets",
             SHORTEST_KEYWORD);
    }
}

static void read_match(loader *l, const yaml_node_t *node, void *field)
{
    rule *r = field;
    r->patterns = read_items(l, node, read_match_pattern, sizeof *r->patterns, &r->pattern_count);
}

/* The value's place among the choices. */
static uint32_t read_choice(loader *l, const yaml_node_t *node, const char *choices)
{
    uint32_t index = 0;
    for (slice rest = slice_of(choices); rest.size; index++) {
        if (slice_equal_folded(slice_trim(slice_split(&rest, ',')), settings_text(node))) {
            return index;
        }
    }

    fail(l, node, "expected one of: %s", choices);
    return 0;
}

static void read_rank(loader *l, const yaml_node_t *node, void *field)
{
    static const char ranks[] =
        "harmless, decisive, error, suspect, hint, symptom, verdict, wrapper, trailer, stage, success";
    *(rule_rank *)field = (rule_rank)read_choice(l, node, ranks);
}

static void read_facts(loader *l, const yaml_node_t *node, void *field)
{
    *(uint32_t *)field |= read_choice(l, node, "memory, path") == 0 ? FACT_MEMORY : FACT_PATH;
}

static void read_lookup(loader *l, const yaml_node_t *node, void *field)
{
    if (node->type != YAML_MAPPING_NODE) {
        fail(l, node, "expected 'name: text' lines");
        return;
    }

    text_list *table = field;
    table->count = 2 * (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    table->items = arena_alloc(&l->rules->memory, table->count, sizeof *table->items);

    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    for (size_t i = 0; !l->has_failed && settings_pair(&l->file, node, i, &key, &value); i++) {
        read_text(l, key, &table->items[2 * i]);
        read_text(l, value, &table->items[2 * i + 1]);
    }
}

static value_reader read_variant;

static void read_cases(loader *l, const yaml_node_t *node, void *field)
{
    rule *r = field;
    r->cases = read_items(l, node, read_variant, sizeof *r->cases, &r->case_count);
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

/* The field is the rule's own variant, or one of its cases. */
static void read_variant(loader *l, const yaml_node_t *node, void *field)
{
    enum { KEYS_OF_A_CASE = 10 }; /* the first ones */
    rule *r = l->rule;
    rule_variant *variant = field;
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
    bool is_given[COUNT_OF(keys)] = {false};

    if (node->type != YAML_MAPPING_NODE) {
        fail(l, node, "expected a rule: 'id:', 'match:', 'title:' and 'advice:' lines");
    }
    spend(l, node, sizeof *variant);

    const size_t count = variant == &r->plain ? COUNT_OF(keys) : KEYS_OF_A_CASE;
    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    for (size_t i = 0; !l->has_failed && settings_pair(&l->file, node, i, &key, &value); i++) {
        const slice name = settings_text(key);
        size_t k = 0;
        while (k < count && !slice_is(name, keys[k].name)) {
            k++;
        }

        if (k == count) {
            fail(l, key, "unknown key '%s'", name.data);
        } else if (is_given[k] && keys[k].read != read_facts) {
            fail(l, value, "this key is given twice");
        } else {
            is_given[k] = true;
            keys[k].read(l, value, keys[k].field);
        }
    }

    r->has_always |= variant->is_always;
    if (missing_key(r, variant)) {
        fail(l, node, "the rule has no '%s'", missing_key(r, variant));
    }
}

static void read_rule(loader *l, const yaml_node_t *node, void *field)
{
    l->rule = field;
    *l->rule = (rule){.rank = RANK_ERROR, .is_from_user = l->is_from_user};
    VEC_PUSH(&l->rules->list, l->rule);
    read_variant(l, node, &l->rule->plain);
}

static void read_rules(loader *l, const yaml_node_t *list)
{
    size_t count = 0;
    rule *added = read_items(l, list, read_rule, sizeof *added, &count);
    if (l->has_failed || !l->is_from_user) {
        return;
    }

    buf reason = {0};
    rules_index(l->rules);
    for (size_t i = 0; i < count && !l->has_failed; i++) {
        if (!rule_verify(l->rules, &added[i], &reason)) {
            fail(l, item_at(l, list, i), "%s", buf_text(&reason));
        }
    }
    buf_free(&reason);
}

bool rules_parse(rule_set *rules, const char *name, slice content, bool is_from_user, buf *error)
{
    enum { MOST_GROWTH = 32 };
    loader l = {.rules = rules, .is_from_user = is_from_user, .budget = MOST_GROWTH * content.size};
    if (!settings_parse(&l.file, name, content, error)) {
        return false;
    }

    const size_t kept = rules->list.count;
    const yaml_node_t *list = settings_get(&l.file, settings_root(&l.file), "rules");
    if (list) {
        read_rules(&l, list);
    } else {
        fail(&l, settings_root(&l.file), "expected 'rules:' and a list");
    }
    if (l.has_failed) {
        rules->list.count = kept;
    }
    settings_free(&l.file);
    return !l.has_failed;
}

void rules_load(rule_set *rules, const char *user_dir, buf *error)
{
    os_name_list names = user_dir ? os_list_dir(user_dir) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        char *path = path_join(user_dir, name.data);
        buf content = {0};
        if ((slice_ends(name, ".yaml") || slice_ends(name, ".yml")) &&
            (!os_read_file(path, SIZE_LIMIT, &content, error) ||
             !rules_parse(rules, path, buf_slice(&content), true, error))) {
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
