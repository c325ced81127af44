/* What .ninja_log says of each output's last successful command. */
#ifndef CORE_GRAPH_BUILD_LOG_H
#define CORE_GRAPH_BUILD_LOG_H

#include "core/graph/graph.h"

typedef struct {
    /* What this is varies with ninja's version: the output's time, its newest input's, or the
     * command's start. In all of them, an input that is newer makes the output dirty. */
    int64_t mtime;
    uint64_t command;
    uint32_t took_ms; /* at least one; zero if the row makes no sense */
} build_log_entry;

typedef struct {
    map entry_of_path;            /* its last */
    VEC(build_log_entry) entries; /* later ones were built later, unless the log has been compacted since */
} build_log;

/* Empty if the log is missing or older than version 5. */
build_log build_log_load(const manifest *m);
void build_log_free(build_log *log);
/* NULL if the output was never built. */
const build_log_entry *build_log_find(const build_log *log, const char *path);

#endif
