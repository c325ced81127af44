/* The build statement. */
#include "core/graph/parser.h"

#include "core/base/hash.h"

#include <assert.h>

static graph_edge *this_edge(const manifest_parser *p)
{
    assert(p->edge + 1 == p->m->edges.count);
    return &p->m->edges.items[p->edge];
}

/* The node of the path in p->value, new if need be. */
static uint32_t intern_node(manifest_parser *p)
{
    manifest *m = p->m;
    const uint64_t backslashes = dialect_canonicalize(m->dialect, &p->value);
    const uint64_t key = hash_murmur(buf_slice(&p->value));
    uint32_t node = map_get(&m->node_of_path, key);
    if (node == NO_INDEX) {
        const graph_node added = {arena_copy(&m->text, buf_slice(&p->value)), backslashes, NO_INDEX,
                                  NO_INDEX};
        node = (uint32_t)m->nodes.count;
        VEC_PUSH(&m->nodes, added);
        map_put(&m->node_of_path, key, node);
        p->bytes_kept += p->value.size + sizeof added;
    }
    return node;
}

static bool add_to_part(manifest_parser *p, graph_part part)
{
    const uint32_t index = intern_node(p);
    graph_node *node = &p->m->nodes.items[index];
    if (part < PART_INPUTS) {
        if (node->maker != NO_INDEX) {
            return parser_fail_at(p, "multiple rules generate", slice_of(node->path));
        }
        node->maker = p->edge;
    } else if (part != PART_VALIDATIONS) {
        node->first_user = MIN_OF(node->first_user, p->edge);
        if (p->rule == PHONY_RULE && node->maker == p->edge) {
            return true; /* old CMake wrote phony edges that need themselves, and ninja lets it pass */
        }
    }

    VEC_PUSH(&p->m->mentions, index);
    return parser_keep(p, sizeof index);
}

/* Reads a list if its `mark` is there. The lists that have no mark are always there. */
static bool read_part(manifest_parser *p, slice *text, graph_part part, const char *mark)
{
    if (!mark || lexer_take(text, mark)) {
        while (lexer_at_path(*text)) {
            if (!parser_expand_path(p, text) || !add_to_part(p, part)) {
                return false;
            }
        }
    }
    this_edge(p)->starts[part + 1] = (uint32_t)p->m->mentions.count;
    return true;
}

static bool read_rule_name(manifest_parser *p, slice *text)
{
    if (this_edge(p)->starts[PART_INPUTS] == this_edge(p)->starts[PART_OUTPUTS]) {
        return parser_fail(p, "expected an output");
    }
    if (!lexer_take(text, ":")) {
        return parser_fail(p, "expected ':'");
    }

    const slice name = lexer_name(text);
    p->rule = NO_INDEX;
    for (uint32_t scope = p->file->scope; scope != NO_INDEX && p->rule == NO_INDEX;) {
        p->rule = map_get(&p->rules, parser_key(scope, name));
        scope = p->scope_parents.items[scope];
    }
    if (p->rule == NO_INDEX) {
        return name.size ? parser_fail_at(p, "unknown rule", name) : parser_fail(p, "expected a rule name");
    }

    this_edge(p)->rule = p->rule_names.items[p->rule];
    this_edge(p)->is_phony = p->rule == PHONY_RULE;
    return true;
}

static bool read_paths(manifest_parser *p, slice text)
{
    return read_part(p, &text, PART_OUTPUTS, NULL) && read_part(p, &text, PART_IMPLICIT_OUTPUTS, "|") &&
           read_rule_name(p, &text) && read_part(p, &text, PART_INPUTS, NULL) &&
           read_part(p, &text, PART_IMPLICIT_INPUTS, "|") && read_part(p, &text, PART_ORDER_ONLY, "||") &&
           read_part(p, &text, PART_VALIDATIONS, "|@") && parser_expect_end(p, text);
}

/* Whether the variable is not empty. Its value is left in p->value. */
static bool is_set(manifest_parser *p, const char *name, expand_mode mode)
{
    buf_clear(&p->value);
    return !p->has_failed && parser_append_variable(p, name, mode) && p->value.size;
}

/* Edges that come together share one copy of a value. */
static const char *keep_value(manifest_parser *p, const char **last)
{
    if (!*last || !slice_is(buf_slice(&p->value), *last)) {
        *last = parser_keep(p, p->value.size) ? arena_copy(&p->m->text, buf_slice(&p->value)) : NULL;
    }
    return *last;
}

static void note_dyndep(manifest_parser *p)
{
    if (!is_set(p, "dyndep", EXPAND_EARLY)) {
        return;
    }

    const uint32_t node = graph_find_spelled(p->m, buf_slice(&p->value));
    const node_span inputs = graph_inputs(p->m, p->edge);
    for (size_t i = 0; i < inputs.count; i++) {
        if (inputs.items[i] == node) {
            this_edge(p)->dyndep = node;
            return;
        }
    }
    parser_fail_at(p, "the inputs do not include the dyndep file", buf_slice(&p->value));
}

static void note_command(manifest_parser *p)
{
    graph_edge *edge = this_edge(p);
    is_set(p, "command", EXPAND_QUOTED);
    const uint64_t command = hash_murmur(buf_slice(&p->value));
    const size_t command_size = p->value.size;

    /* The hash in ninja's log also covers the response file. */
    buf_puts(&p->value, ";rspfile=");
    const size_t marked_size = p->value.size;
    parser_append_variable(p, "rspfile_content", EXPAND_QUOTED);
    const bool has_response = p->value.size > marked_size;
    const slice logged = slice_head(buf_slice(&p->value), has_response ? p->value.size : command_size);
    edge->murmur = has_response ? hash_murmur(logged) : command;
    edge->rapid = hash_rapid(logged);
    if (p->m->observer.see) {
        p->m->observer.see(p->m->observer.context, p->edge, slice_head(logged, command_size),
                           slice_from(logged, marked_size));
    }

    const uint64_t shown =
        is_set(p, "description", EXPAND_QUOTED) ? hash_murmur(buf_slice(&p->value)) : command;
    VEC_PUSH(&p->m->commands.added, ((hashed_edge){command, p->edge}));
    VEC_PUSH(&p->m->descriptions.added, ((hashed_edge){shown, p->edge}));
}

static void note_settings(manifest_parser *p)
{
    graph_edge *edge = this_edge(p);
    edge->is_restat = is_set(p, "restat", EXPAND_UNQUOTED);
    edge->is_generator = is_set(p, "generator", EXPAND_UNQUOTED);

    edge->uses_deps_log = is_set(p, "deps", EXPAND_UNQUOTED);
    if (edge->uses_deps_log && slice_is(buf_slice(&p->value), "msvc")) {
        edge->include_prefix = is_set(p, "msvc_deps_prefix", EXPAND_UNQUOTED)
                                   ? keep_value(p, &p->last_include_prefix)
                                   : "Note: including file: ";
    }
    if (!edge->uses_deps_log && is_set(p, "depfile", EXPAND_UNQUOTED)) {
        keep_value(p, &edge->depfile);
    }

    if (is_set(p, "OBJECT_DIR", EXPAND_UNQUOTED)) {
        edge->object_dir = keep_value(p, &p->last_object_dir);
    }
}

bool parser_read_edge(manifest_parser *p)
{
    /* The paths may use the bindings below them, so they wait. */
    const uint32_t line = p->file->line;
    buf_clear(&p->statement);
    buf_add(&p->statement, p->file->lexer.rest);

    const graph_edge added = {.starts = {(uint32_t)p->m->mentions.count}, .dyndep = NO_INDEX};
    p->edge = (uint32_t)p->m->edges.count;
    VEC_PUSH(&p->m->edges, added);

    slice name;
    slice text;
    while (parser_next_binding(p, &name, &text) && parser_expand_value(p, text) &&
           parser_bind(p, &p->of_edge, 0, name, buf_slice(&p->value))) {
        p->edge_has_bindings = true;
    }

    p->file->line = line;
    if (p->has_failed || !read_paths(p, buf_slice(&p->statement))) {
        return false;
    }

    if (is_set(p, "pool", EXPAND_EARLY)) {
        this_edge(p)->pool = map_get(&p->pools, slice_hash(buf_slice(&p->value)));
    }
    if (this_edge(p)->pool == NO_INDEX) {
        return parser_fail_at(p, "unknown pool", buf_slice(&p->value));
    }
    if (p->rule != PHONY_RULE) {
        note_dyndep(p);
        note_command(p);
        note_settings(p);
    }
    p->edge_has_bindings = false;
    return !p->has_failed;
}
