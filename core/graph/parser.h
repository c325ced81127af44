/* The state of reading a manifest: parser.c has the files and statements, parser_edge.c the build
 * statement, and parser_scope.c the variables.
 *
 * Ninja expands a rule's command after the whole manifest is read, so a variable that is set below
 * an edge still counts. Keeping each edge's bindings until then would cost as much as the file.
 * Instead a first, quick pass learns the final values, and a second reads the edges. */
#ifndef CORE_GRAPH_PARSER_H
#define CORE_GRAPH_PARSER_H

#include "core/graph/graph.h"
#include "core/graph/lexer.h"

typedef struct {
    buf value;
    uint32_t edge; /* for an edge's binding, the last edge that set it */
} ninja_variable;

/* Variables by owner (a scope or a rule) and name. */
typedef struct {
    map index;
    VEC(ninja_variable) all;
} variable_table;

/* The file being read. */
typedef struct {
    ninja_lexer lexer;
    const char *name;
    uint32_t line; /* for error messages */
    uint32_t scope;
    uint32_t depth;
} parser_file;

enum { PHONY_RULE = 0 };

typedef struct {
    manifest *m;
    buf *error;
    parser_file *file;
    bool is_first_pass;
    bool has_failed;

    index_list scope_parents;
    variable_table current;  /* of scopes, up to the line being read */
    variable_table final;    /* of scopes, from the first pass */
    variable_table of_rules; /* not expanded */
    variable_table of_edge;
    map rules;
    VEC(const char *) rule_names;
    map pools;

    /* The build statement being read. */
    uint32_t edge;
    uint32_t rule;
    bool edge_has_bindings;
    buf statement;
    const char *last_include_prefix;
    const char *last_object_dir;

    map files_seen;
    uint32_t includes;
    uint64_t work_done;
    uint64_t work_allowed;
    size_t bytes_kept;

    buf value; /* the result of the last expansion */
    buf word;
} manifest_parser;

/* These return false, so that a caller can return them. Only the first failure is reported. */
bool parser_fail(manifest_parser *p, const char *reason);
bool parser_fail_at(manifest_parser *p, const char *reason, slice name);

/* Moves to the next indented `name = value` line. False at the end of the block, or on a failure. */
bool parser_next_binding(manifest_parser *p, slice *name, slice *text);
bool parser_expect_end(manifest_parser *p, slice rest);
bool parser_read_edge(manifest_parser *p);

uint64_t parser_key(uint32_t owner, slice name);
/* These count work and memory against the limits. */
bool parser_spend(manifest_parser *p, size_t bytes);
bool parser_keep(manifest_parser *p, size_t bytes);

bool parser_bind(manifest_parser *p, variable_table *table, uint32_t owner, slice name, slice value);
/* NULL if the owner does not set it. */
const buf *parser_bound(const variable_table *table, uint32_t owner, slice name);
void parser_free_variables(variable_table *table);

typedef enum {
    EXPAND_EARLY,    /* not quoted, by the variables set so far */
    EXPAND_UNQUOTED, /* by their final values */
    EXPAND_QUOTED,   /* the same, with $in and $out quoted for a command line */
} expand_mode;

/* These replace p->value. A path sees the bindings of the edge that is being read. */
bool parser_expand_value(manifest_parser *p, slice text);
bool parser_expand_path(manifest_parser *p, slice *text);
/* Appends one of the edge's variables to p->value. */
bool parser_append_variable(manifest_parser *p, const char *name, expand_mode mode);

#endif
