/* Variables: where ninja looks for them, and the limits on expanding them. */
#include "core/graph/parser.h"

enum {
    MAX_VALUE = 64 * 1024 * 1024,
    MAX_PATH_SIZE = 32 * 1024,
    MAX_KEPT = 256 * 1024 * 1024,
    /* A rule has fewer variables than this, so going deeper means a cycle. */
    MAX_RULE_DEPTH = 16,
    /* What a look-up or a statement costs beyond its bytes, so that empty ones are not free. */
    STEP_COST = 32,
};

static const char too_large[] = "value larger than the limit of 64 MB";
static const char too_much_work[] = "the expanded manifest is larger than the limit for a file of its size";

uint64_t parser_key(uint32_t owner, slice name)
{
    return slice_hash(name) + owner * UINT64_C(0xd6e8feb86659fd93);
}

static const char *spend(manifest_parser *p, size_t bytes)
{
    p->work_done += bytes + STEP_COST;
    return p->work_done > p->work_allowed ? too_much_work : NULL;
}

bool parser_spend(manifest_parser *p, size_t bytes)
{
    return !spend(p, bytes) || parser_fail(p, too_much_work);
}

bool parser_keep(manifest_parser *p, size_t bytes)
{
    p->bytes_kept += bytes;
    return p->bytes_kept <= MAX_KEPT || parser_fail(p, "paths and variables exceed the limit of 256 MB");
}

static ninja_variable *find(const variable_table *table, uint32_t owner, slice name)
{
    const uint32_t at = map_get(&table->index, parser_key(owner, name));
    return at == NO_INDEX ? NULL : &table->all.items[at];
}

bool parser_bind(manifest_parser *p, variable_table *table, uint32_t owner, slice name, slice value)
{
    ninja_variable *variable = find(table, owner, name);
    if (!variable) {
        map_put(&table->index, parser_key(owner, name), (uint32_t)table->all.count);
        VEC_PUSH(&table->all, (ninja_variable){0});
        variable = &table->all.items[table->all.count - 1];
        p->bytes_kept += sizeof *variable;
    }

    const size_t capacity = variable->value.capacity;
    buf_clear(&variable->value);
    buf_add(&variable->value, value);
    variable->edge = p->edge;
    return parser_keep(p, variable->value.capacity - capacity);
}

const buf *parser_bound(const variable_table *table, uint32_t owner, slice name)
{
    const ninja_variable *variable = find(table, owner, name);
    return variable ? &variable->value : NULL;
}

void parser_free_variables(variable_table *table)
{
    for (size_t i = 0; i < table->all.count; i++) {
        buf_free(&table->all.items[i].value);
    }
    VEC_FREE(&table->all);
    map_free(&table->index);
}

static const buf *edge_binding(const manifest_parser *p, slice name)
{
    const ninja_variable *variable = p->edge_has_bindings ? find(&p->of_edge, 0, name) : NULL;
    return variable && variable->edge == p->edge ? &variable->value : NULL;
}

static const buf *scope_binding(const manifest_parser *p, const variable_table *table, slice name)
{
    const buf *value = NULL;
    for (uint32_t scope = p->file->scope; scope != NO_INDEX && !value;) {
        value = parser_bound(table, scope, name);
        scope = p->scope_parents.items[scope];
    }
    return value;
}

static const char *append(manifest_parser *p, const buf *value, buf *out)
{
    if (value && out->size + value->size > MAX_VALUE) {
        return too_large;
    }
    buf_add(out, value ? buf_slice(value) : slice_of(""));
    return spend(p, 0);
}

static const char *look_up_in_scope(void *context, slice name, buf *out)
{
    manifest_parser *p = context;
    return append(p, scope_binding(p, &p->current, name), out);
}

static const char *look_up_for_path(void *context, slice name, buf *out)
{
    const buf *own = edge_binding(context, name);
    return own ? append(context, own, out) : look_up_in_scope(context, name, out);
}

typedef struct {
    manifest_parser *parser;
    expand_mode mode;
    uint32_t depth;
} rule_expansion;

static const char *append_paths(const rule_expansion *e, graph_part part, char separator, buf *out)
{
    manifest_parser *p = e->parser;
    const node_span nodes = graph_span(p->m, p->edge, part, part);
    for (size_t i = 0; i < nodes.count && out->size <= MAX_VALUE; i++) {
        const graph_node *node = &p->m->nodes.items[nodes.items[i]];
        if (i) {
            buf_putc(out, separator);
        }

        buf_clear(&p->word);
        dialect_restore(&p->word, slice_of(node->path), node->backslashes);
        if (e->mode == EXPAND_QUOTED) {
            dialect_quote(p->m->dialect, out, buf_slice(&p->word));
        } else {
            buf_add(out, buf_slice(&p->word));
        }
    }
    return out->size > MAX_VALUE ? too_large : spend(p, 0);
}

static const char *look_up_for_rule(void *context, slice name, buf *out)
{
    const rule_expansion *e = context;
    manifest_parser *p = e->parser;
    if (slice_is(name, "in") || slice_is(name, "in_newline")) {
        return append_paths(e, PART_INPUTS, name.size == 2 ? ' ' : '\n', out);
    }
    if (slice_is(name, "out")) {
        return append_paths(e, PART_OUTPUTS, ' ', out);
    }

    const variable_table *scopes = e->mode == EXPAND_EARLY ? &p->current : &p->final;
    /* An edge with no bindings has its file's scope for its own, which then outranks the rule. */
    const buf *own =
        p->edge_has_bindings ? edge_binding(p, name) : parser_bound(scopes, p->file->scope, name);
    const buf *text = own ? NULL : parser_bound(&p->of_rules, p->rule, name);
    if (!text) {
        return append(p, own ? own : scope_binding(p, scopes, name), out);
    }

    if (e->depth == MAX_RULE_DEPTH) {
        return "cycle in rule variables";
    }
    rule_expansion inner = {p, e->mode, e->depth + 1};
    const char *problem = out->size > MAX_VALUE ? too_large : spend(p, text->size);
    return problem ? problem : lexer_expand_value(buf_slice(text), look_up_for_rule, &inner, out);
}

static bool end_expansion(manifest_parser *p, const char *problem)
{
    return problem ? parser_fail(p, problem) : parser_spend(p, p->value.size);
}

bool parser_expand_value(manifest_parser *p, slice text)
{
    buf_clear(&p->value);
    return end_expansion(p, lexer_expand_value(text, look_up_in_scope, p, &p->value));
}

bool parser_expand_path(manifest_parser *p, slice *text)
{
    buf_clear(&p->value);
    if (!end_expansion(p, lexer_expand_path(text, look_up_for_path, p, &p->value))) {
        return false;
    }
    if (p->value.size > MAX_PATH_SIZE) {
        return parser_fail(p, "path longer than the limit of 32 KB");
    }
    return p->value.size || parser_fail(p, "empty path");
}

bool parser_append_variable(manifest_parser *p, const char *name, expand_mode mode)
{
    rule_expansion e = {p, mode, 0};
    return end_expansion(p, look_up_for_rule(&e, slice_of(name), &p->value));
}
