/* What ninja does differently on Windows. */
#ifndef CORE_GRAPH_DIALECT_H
#define CORE_GRAPH_DIALECT_H

#include "core/graph/manifest.h"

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
