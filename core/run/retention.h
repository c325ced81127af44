/* Bounds the disk that past runs use. */
#ifndef CORE_RUN_RETENTION_H
#define CORE_RUN_RETENTION_H

#include "core/platform/platform.h"

typedef struct {
    int64_t most_runs;
    int64_t most_bytes;
    bool protects_projects; /* each keeps its latest run and its last good one, whatever the limits */
} retention_limits;

typedef struct {
    int64_t bytes;
    bool is_protected;
    bool goes; /* set by retention_choose */
} retained_run;

/* The runs are sorted by their ends, the latest first. That one stays whatever its size, unless no run is to
 * be kept. */
void retention_choose(retained_run *runs, size_t count, retention_limits limits);

/* The defaults, or what the user's variables say. */
retention_limits retention_usual_limits(void);

typedef struct {
    os_name_list removed; /* their ids */
    os_name_list failed;  /* the folders that could not be removed */
    int64_t freed_bytes;
    int64_t kept_bytes;
    size_t kept;
} retention_result;

retention_result retention_prune(retention_limits limits);
void retention_result_free(retention_result *result);
/* False if a variable that sets a limit is mistyped. */
bool retention_check_settings(buf *error);
/* With the usual limits, unless that check fails. */
void retention_apply(void);

#endif
