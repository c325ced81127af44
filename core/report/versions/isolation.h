/* pip, uv and `build` install a project's build requirements in a temporary folder, and by default do not say
 * which versions they chose. So that folder is read while it exists. */
#ifndef CORE_REPORT_VERSIONS_ISOLATION_H
#define CORE_REPORT_VERSIONS_ISOLATION_H

#include "core/base/variables.h"
#include "core/run/run.h"

/* In the name of such a folder. */
#define ISOLATED_FOLDER "(?:\\bbuild-env-\\w{8}|\\bbuilds-v\\d++[\\\\/]++\\.tmp\\w{6})"

/* Empty when zeroed. */
typedef struct {
    variables packages; /* one has no version if two such folders disagree */
    const char *dir;
    uint64_t looked_at; /* the sample of processes */
} isolated_packages;

/* Whether it has found more. */
bool isolation_watch(isolated_packages *found, const run *r);
/* Adds "isolated", if there was such a folder. */
void isolation_to_json(const isolated_packages *found, cJSON *document);
void isolation_free(isolated_packages *found);

#endif
