/* The files of a manifest, and every statement but `build`. */
#include "core/graph/parser.h"

#include "core/base/path.h"

#include <assert.h>

enum {
    MAX_INCLUDE_DEPTH = 64,
    MAX_INCLUDES = 50000,
    BASE_WORK = 256 * 1024 * 1024,
    WORK_PER_BYTE = 1024,
    MAX_NAME_SHOWN = 200,
};

static bool read_file(manifest_parser *p, const char *name, uint32_t scope);

bool parser_fail(manifest_parser *p, const char *reason)
{
    /* The second pass meets the same fault, or an earlier one. */
    if (!p->has_failed && !p->is_first_pass && p->error) {
        if (p->file) {
            buf_printf(p->error, "%s:%u: ", p->file->name, (unsigned)p->file->line);
        }
        buf_puts(p->error, reason);
    }
    p->has_failed = true;
    return false;
}

bool parser_fail_at(manifest_parser *p, const char *reason, slice name)
{
    buf text = {0};
    buf_printf(&text, "%s '%.*s%s'", reason, (int)MIN_OF(name.size, MAX_NAME_SHOWN), name.data,
               name.size > MAX_NAME_SHOWN ? "..." : "");
    parser_fail(p, buf_text(&text));
    buf_free(&text);
    return false;
}

bool parser_expect_end(manifest_parser *p, slice rest)
{
    return rest.size == 0 || parser_fail_at(p, "expected the end of the line at", slice_split(&rest, '\n'));
}

static bool advance(manifest_parser *p, bool (*next)(ninja_lexer *))
{
    ninja_lexer *lexer = &p->file->lexer;
    const uint64_t offset = lexer->window.offset;
    const bool has_line = next(lexer);
    p->file->line = lexer->line;
    if (lexer->problem) {
        return parser_fail(p, lexer->problem);
    }
    return parser_spend(p, (size_t)(lexer->window.offset - offset)) && has_line;
}

static bool expect_assignment(manifest_parser *p, slice name, slice *text)
{
    if (name.size == 0) {
        return parser_fail(p, slice_starts(*text, "\t") ? "indent with spaces, not tabs" : "expected a name");
    }
    return lexer_take(text, "=") || parser_fail_at(p, "expected '=' after", name);
}

bool parser_next_binding(manifest_parser *p, slice *name, slice *text)
{
    if (!advance(p, lexer_next_binding)) {
        return false;
    }
    *text = p->file->lexer.rest;
    *name = lexer_name(text);
    return expect_assignment(p, *name, text);
}

/* The name that is all that follows `rule` or `pool`. */
static bool read_block_name(manifest_parser *p, slice *name)
{
    slice text = p->file->lexer.rest;
    *name = lexer_name(&text);
    return name->size ? parser_expect_end(p, text) : parser_fail(p, "expected a name");
}

static uint32_t add_rule(manifest_parser *p, uint32_t scope, slice name)
{
    const uint32_t rule = (uint32_t)p->rule_names.count;
    map_put(&p->rules, parser_key(scope, name), rule);
    VEC_PUSH(&p->rule_names, arena_copy(&p->m->text, name));
    return rule;
}

static bool bind_in_rule(manifest_parser *p, uint32_t rule, slice name, slice text)
{
    static const char *const allowed[] = {
        "command", "depfile", "deps",    "description",     "dyndep",           "generator",
        "pool",    "restat",  "rspfile", "rspfile_content", "msvc_deps_prefix",
    };
    if (!slice_is_any(name, allowed, COUNT_OF(allowed))) {
        return parser_fail_at(p, "a rule cannot set", name);
    }

    buf_clear(&p->value);
    const char *problem = lexer_expand_value(text, NULL, NULL, &p->value);
    return problem ? parser_fail(p, problem) : parser_bind(p, &p->of_rules, rule, name, text);
}

static bool rule_sets(const manifest_parser *p, uint32_t rule, const char *name)
{
    const buf *text = parser_bound(&p->of_rules, rule, slice_of(name));
    return text && text->size;
}

static bool read_rule(manifest_parser *p)
{
    const uint32_t line = p->file->line;
    slice name;
    slice text;
    if (!read_block_name(p, &name)) {
        return false;
    }
    if (map_get(&p->rules, parser_key(p->file->scope, name)) != NO_INDEX) {
        return parser_fail_at(p, "duplicate rule", name);
    }

    const uint32_t rule = add_rule(p, p->file->scope, name);
    /* Unlike the other variables of a rule, this one is not inherited from outer scopes. */
    bind_in_rule(p, rule, slice_of("rspfile_content"), slice_of(""));
    while (parser_next_binding(p, &name, &text) && bind_in_rule(p, rule, name, text)) {
    }

    p->file->line = line;
    if (rule_sets(p, rule, "rspfile") != rule_sets(p, rule, "rspfile_content")) {
        return parser_fail(p, "rspfile and rspfile_content must be set together");
    }
    return rule_sets(p, rule, "command") ? !p->has_failed : parser_fail(p, "the rule has no command");
}

static void add_pool(manifest_parser *p, slice name, uint32_t depth)
{
    VEC_PUSH(&p->m->pool_depths, depth);
    map_put(&p->pools, slice_hash(name), (uint32_t)p->m->pool_depths.count);
}

static bool read_pool(manifest_parser *p)
{
    const uint32_t line = p->file->line;
    slice name;
    slice text;
    if (!read_block_name(p, &name)) {
        return false;
    }
    if (map_get(&p->pools, slice_hash(name)) != NO_INDEX) {
        return parser_fail_at(p, "duplicate pool", name);
    }

    add_pool(p, name, 0);
    bool has_depth = false;
    while (parser_next_binding(p, &name, &text) && parser_expand_value(p, text)) {
        if (!slice_is(name, "depth")) {
            return parser_fail_at(p, "a pool cannot set", name);
        }
        if (slice_starts(buf_slice(&p->value), "-")) {
            return parser_fail(p, "negative pool depth");
        }
        const uint64_t depth = strtoull(buf_text(&p->value), NULL, 10);
        p->m->pool_depths.items[p->m->pool_depths.count - 1] = (uint32_t)MIN_OF(depth, INT32_MAX);
        has_depth = true;
    }

    p->file->line = line;
    return has_depth ? !p->has_failed : parser_fail(p, "the pool has no depth");
}

static bool read_defaults(manifest_parser *p)
{
    slice text = p->file->lexer.rest;
    do {
        if (!parser_expand_path(p, &text)) {
            return false;
        }
        const uint32_t node = graph_find_spelled(p->m, buf_slice(&p->value));
        if (node == NO_INDEX) {
            return parser_fail_at(p, "unknown target", buf_slice(&p->value));
        }
        VEC_PUSH(&p->m->defaults, node);
    } while (lexer_at_path(text));
    return parser_expect_end(p, text);
}

static bool read_include(manifest_parser *p, bool has_own_scope)
{
    slice text = p->file->lexer.rest;
    if (!parser_expand_path(p, &text) || !parser_expect_end(p, text)) {
        return false;
    }
    if (p->file->depth == MAX_INCLUDE_DEPTH) {
        return parser_fail(p, "includes nested deeper than the limit of 64");
    }
    if (++p->includes > MAX_INCLUDES) {
        return parser_fail(p, "more includes than the limit of 50,000");
    }

    if (p->m->dialect == MANIFEST_WINDOWS) {
        if (os_is_remote(buf_text(&p->value)) && !os_is_remote(p->m->dir)) {
            return parser_fail_at(p, "not reading the network path", buf_slice(&p->value));
        }
        /* Forward slashes work on Windows, and also let another OS read its folders. */
        dialect_canonicalize(MANIFEST_WINDOWS, &p->value);
    }

    uint32_t scope = p->file->scope;
    if (has_own_scope) {
        VEC_PUSH(&p->scope_parents, scope);
        scope = (uint32_t)p->scope_parents.count - 1;
    }
    char *name = slice_copy(buf_slice(&p->value));
    const bool is_read = read_file(p, name, scope);
    free(name);
    return is_read;
}

static bool read_statement(manifest_parser *p)
{
    static const struct {
        const char *keyword;
        bool (*read)(manifest_parser *);
    } second_pass[] = {
        {"build", parser_read_edge},
        {"rule", read_rule},
        {"pool", read_pool},
        {"default", read_defaults},
    };

    ninja_lexer *lexer = &p->file->lexer;
    if (lexer->is_indented) {
        return parser_fail(p, "unexpected indent");
    }

    const slice word = lexer_name(&lexer->rest);
    for (size_t i = 0; i < COUNT_OF(second_pass); i++) {
        if (slice_is(word, second_pass[i].keyword)) {
            while (p->is_first_pass && advance(p, lexer_next_binding)) {
            }
            return p->is_first_pass ? !p->has_failed : second_pass[i].read(p);
        }
    }
    if (slice_is(word, "include") || slice_is(word, "subninja")) {
        return read_include(p, slice_is(word, "subninja"));
    }
    return expect_assignment(p, word, &lexer->rest) && parser_expand_value(p, lexer->rest) &&
           parser_bind(p, &p->current, p->file->scope, word, buf_slice(&p->value));
}

/* A file's size raises the work limit only once, however often it is included. */
static void note_source(manifest_parser *p, const char *path, os_file_info info)
{
    buf_clear(&p->word);
    buf_puts(&p->word, path);
    dialect_canonicalize(p->m->dialect, &p->word);

    const uint64_t key = slice_hash(buf_slice(&p->word));
    if (map_get(&p->files_seen, key) == NO_INDEX) {
        const graph_source source = {arena_strdup(&p->m->text, path), info};
        map_put(&p->files_seen, key, 0);
        VEC_PUSH(&p->m->sources, source);
        p->work_allowed += MIN_OF(info.size, UINT32_MAX) * WORK_PER_BYTE;
    }
}

static bool read_file(manifest_parser *p, const char *name, uint32_t scope)
{
    parser_file *const outer = p->file;
    parser_file file = {.name = name, .scope = scope, .depth = outer ? outer->depth + 1 : 0};
    char *path = path_join(p->m->dir, name);
    buf reason = {0};

    /* Taken first, so that a change while the file is read leaves the manifest stale. */
    os_file_info info = {0};
    if (os_stat(path, &info) && info.is_dir) {
        buf_printf(&reason, "%s: is a folder", path);
    } else if (lexer_open(&file.lexer, path, &reason)) {
        note_source(p, path, info);
        p->file = &file;
        while (advance(p, lexer_next_statement) && read_statement(p)) {
        }
        p->file = outer;
        lexer_close(&file.lexer);
    }

    if (reason.size) {
        parser_fail(p, buf_text(&reason));
    }
    buf_free(&reason);
    free(path);
    return !p->has_failed;
}

static bool run_pass(manifest_parser *p, const char *file, bool is_first)
{
    p->is_first_pass = is_first;
    p->has_failed = false;
    p->includes = 0;
    p->work_done = 0;
    p->bytes_kept = 0;
    p->scope_parents.count = 0;
    VEC_PUSH(&p->scope_parents, NO_INDEX);
    return read_file(p, file, 0);
}

bool graph_parse(manifest *m, const char *file, buf *error)
{
    manifest_parser p = {.m = m, .error = error, .work_allowed = BASE_WORK};
    add_rule(&p, 0, slice_of("phony"));
    assert(map_get(&p.rules, parser_key(0, slice_of("phony"))) == PHONY_RULE);
    add_pool(&p, slice_of("console"), 1);

    run_pass(&p, file, true);
    p.final = p.current;
    p.current = (variable_table){0};
    const bool is_read = run_pass(&p, file, false);

    const buf *builddir = parser_bound(&p.current, 0, slice_of("builddir"));
    m->log_dir = path_join(m->dir, builddir ? buf_text(builddir) : "");
    const buf *workdir = parser_bound(&p.current, 0, slice_of("cmake_ninja_workdir"));
    m->cmake_dir = workdir ? arena_copy(&m->text, buf_slice(workdir)) : NULL;

    VEC_FREE(&p.scope_parents);
    parser_free_variables(&p.current);
    parser_free_variables(&p.final);
    parser_free_variables(&p.of_rules);
    parser_free_variables(&p.of_edge);
    map_free(&p.rules);
    VEC_FREE(&p.rule_names);
    map_free(&p.pools);
    map_free(&p.files_seen);
    buf_free(&p.statement);
    buf_free(&p.value);
    buf_free(&p.word);
    return is_read;
}
