/* Reads a ninja manifest without running ninja, whose own tools are not all safe during a build.
 * Commands are kept as hashes only, since a large build has tens of megabytes of them. */
#ifndef CORE_GRAPH_MANIFEST_H
#define CORE_GRAPH_MANIFEST_H

#include "core/base/buf.h"
#include "core/base/mem.h"

typedef struct manifest manifest;

/* The OS that ninja runs on, which decides its path separators, quoting and time stamps. */
typedef enum { MANIFEST_POSIX, MANIFEST_WINDOWS } manifest_dialect;

/* Edges are numbered from zero in the order of the manifest, phony ones included. `dir` is where
 * ninja runs. NULL on failure, with "file:line: reason". These are refused too:
 *   - includes more than 64 deep, or more than 50,000 of them
 *   - a line or an expanded value over 64 MB, or a path over 32 KB
 *   - more than 256 MB of paths and variables
 *   - a total expansion of more than 256 MB plus 1,024 times the size of the files */
manifest *manifest_load(const char *dir, const char *file, buf *error);

/* Receives each edge's command, and the content of its response file, as the manifest is read. */
typedef struct {
    void (*see)(void *context, uint32_t edge, slice command, slice response);
    void *context;
} command_observer;
manifest *manifest_load_observed(const char *dir, const char *file, manifest_dialect dialect,
                                 command_observer observer, buf *error);

void manifest_free(manifest *m);
/* Whether a file of the manifest has changed since it was read. */
bool manifest_is_stale(const manifest *m);

uint32_t manifest_edge_count(const manifest *m);
bool manifest_is_phony(const manifest *m, uint32_t edge);
/* The edge's outputs as ninja names them, explicit ones first; NULL past the last. */
const char *manifest_output(const manifest *m, uint32_t edge, uint32_t position);
/* Replaces `edges` with the distinct edges that make this edge's inputs, of any kind. */
void manifest_dependencies(const manifest *m, uint32_t edge, index_list *edges);
/* What starts the lines of /showIncludes, in the compiler's language; NULL unless `deps = msvc`. */
const char *manifest_include_prefix(const manifest *m, uint32_t edge);
/* The edge's pool, numbered from one, and how many steps that runs at once. Zero if none limits it. */
uint32_t manifest_pool(const manifest *m, uint32_t edge, uint32_t *depth);
bool manifest_is_console(const manifest *m, uint32_t edge);
/* Whether ninja runs the edge to bring the manifest itself up to date. */
bool manifest_is_regeneration(const manifest *m, uint32_t edge);

/* The edge that makes `path`, or NO_INDEX. */
uint32_t manifest_find_output(const manifest *m, slice path);

/* Edges that the manifest lends, in ascending order. */
typedef struct {
    const uint32_t *items;
    size_t count;
} edge_span;

/* These give all that match: commands and descriptions can repeat.
 * An edge with no description is described by its command, as in ninja's status line. */
edge_span manifest_find_command(const manifest *m, slice command);
edge_span manifest_find_description(const manifest *m, slice description);

#endif
