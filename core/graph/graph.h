/* A loaded manifest, as the rest of this folder sees it. */
#ifndef CORE_GRAPH_GRAPH_H
#define CORE_GRAPH_GRAPH_H

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/graph/manifest.h"
#include "core/platform/platform.h"

/* A file that the manifest names. */
typedef struct {
    const char *path;     /* canonical */
    uint64_t backslashes; /* as it was first written */
    uint32_t maker;       /* an edge, or NO_INDEX */
    uint32_t first_user;  /* the first edge that has it as an input, or NO_INDEX */
} graph_node;

/* The lists of a build statement, in the order that they are written. */
typedef enum {
    PART_OUTPUTS,
    PART_IMPLICIT_OUTPUTS,
    PART_INPUTS,
    PART_IMPLICIT_INPUTS,
    PART_ORDER_ONLY,
    PART_VALIDATIONS,
    PART_COUNT,
} graph_part;

typedef struct {
    uint32_t starts[PART_COUNT + 1]; /* in the manifest's `mentions` */
    uint32_t dyndep;                 /* a node, or NO_INDEX */
    uint32_t pool;                   /* numbered from one; zero for none */
    uint64_t murmur;                 /* the command as ninja's log has it, by either hash */
    uint64_t rapid;
    const char *rule;
    const char *depfile;        /* NULL unless ninja reads it at start-up */
    const char *include_prefix; /* with `deps = msvc` */
    const char *object_dir;     /* CMake's OBJECT_DIR, or NULL */
    bool is_phony;
    bool is_restat;
    bool is_generator;
    bool uses_deps_log;
    bool is_regeneration;
} graph_edge;

typedef struct {
    uint64_t hash;
    uint32_t edge;
} hashed_edge;

/* Edges by the hash of a text that several may share. */
typedef struct {
    VEC(hashed_edge) added; /* until the index is sealed */
    uint32_t *edges;        /* those with one text are together */
    index_list starts;      /* of each such run in `edges`, and then the end */
    map run_of_hash;
} graph_index;

typedef struct {
    const char *path;
    os_file_info info;
} graph_source;

struct manifest {
    manifest_dialect dialect;
    arena text;
    const char *dir;
    char *log_dir;
    const char *cmake_dir; /* where CMake wrote it, perhaps on another machine; or NULL */
    command_observer observer;
    VEC(graph_source) sources;
    VEC(graph_node) nodes;
    map node_of_path;
    VEC(graph_edge) edges;
    index_list mentions; /* the nodes of every edge, end to end */
    index_list defaults;
    index_list pool_depths;
    graph_index commands;
    graph_index descriptions;
};

typedef edge_span node_span;

/* The nodes of an edge's lists from `first` to `last`, both included. */
node_span graph_span(const manifest *m, uint32_t edge, graph_part first, graph_part last);
/* Outputs and inputs of every kind. An edge has at least one output. */
node_span graph_outputs(const manifest *m, uint32_t edge);
node_span graph_inputs(const manifest *m, uint32_t edge);
/* The edge that makes a node. NO_INDEX if none does, or if `node` is NO_INDEX. */
uint32_t graph_maker(const manifest *m, uint32_t node);

/* The node of a canonical path, or NO_INDEX. */
uint32_t graph_find(const manifest *m, slice path);
/* The same for a path in any spelling. */
uint32_t graph_find_spelled(const manifest *m, slice path);
/* A file's time as ninja sees it; zero if it is missing. */
int64_t graph_mtime(const manifest *m, const char *path);

/* Fills in all but the regeneration marks, and leaves the indexes to be sealed. */
bool graph_parse(manifest *m, const char *file, buf *error);

/* Rewrites `path` as ninja names the file: forward slashes, no "." and no "x/..". Returns a bit for
 * each of the first 64 slashes, set where there was a backslash. */
uint64_t dialect_canonicalize(manifest_dialect dialect, buf *path);
/* Appends a canonical path with its backslashes put back. */
void dialect_restore(buf *out, slice path, uint64_t backslashes);
/* Appends `word` so that a command takes it as one argument. */
void dialect_quote(manifest_dialect dialect, buf *out, slice word);
/* A file's time in the units and epoch of ninja's logs. Never zero, which stands for no file. */
int64_t dialect_mtime(manifest_dialect dialect, int64_t unix_ns);

#endif
