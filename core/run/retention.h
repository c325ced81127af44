/* Bounds the disk that past runs use. */
#ifndef CORE_RUN_RETENTION_H
#define CORE_RUN_RETENTION_H

#include "core/platform/platform.h"

typedef struct {
    int64_t most_runs;
    int64_t most_bytes;
    bool spares_projects; /* each keeps its latest run and its last good one, whatever the limits */
} retention_limits;

typedef struct {
    int64_t bytes;
    bool is_spared;
    bool goes; /* the answer */
} retained_run;

/* The runs come by their ends, the latest first. That one stays whatever its size, unless no run is to be
 * kept. */
void retention_choose(retained_run *runs, size_t count, retention_limits limits);

/* The defaults, or what the user's variables say. */
retention_limits retention_usual_limits(void);

typedef struct {
    os_name_list removed; /* their ids */
    os_name_list failed;  /* the folders that would not go */
    int64_t freed_bytes;
    int64_t kept_bytes;
    size_t kept;
} retention_result;

retention_result retention_prune(retention_limits limits);
void retention_result_free(retention_result *result);
/* With the usual limits, unless a variable that sets one is mistyped. */
void retention_apply(void);

#endif
