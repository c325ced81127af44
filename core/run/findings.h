/* What checks have found. Empty when zeroed. */
#ifndef CORE_RUN_FINDINGS_H
#define CORE_RUN_FINDINGS_H

#include "core/base/arena.h"
#include "core/base/mem.h"
#include "core/formats/json.h"

/* A wheel whose tag does not fit its modules. */
#define AUDIT_CHECK_ID "wheel-tag"
/* The --notify command failed. That is no part of the build, so reports and exports leave it out. */
#define NOTIFY_CHECK_ID "notify-failed"

typedef enum { LEVEL_OK, LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR, LEVEL_COUNT } finding_level;

typedef struct {
    const char *id; /* stable, such as "level-zero"; docs/reference/checks.md lists them */
    finding_level level;
    const char *summary;  /* one line */
    const char *evidence; /* lines, or NULL */
    const char *fix;      /* lines to paste into the user's shell, or else what to do; or NULL */
    bool provisional;     /* about an environment that the build may yet replace */
} finding;

typedef struct {
    arena memory;
    VEC(finding) list;
} findings;

/* Copies its strings. */
void findings_add(findings *all, finding found);
void findings_free(findings *all);
size_t findings_count(const findings *all, finding_level level);
/* The first with this id, or NULL. */
const finding *findings_get(const findings *all, const char *id);
/* The first error that is not provisional, or NULL. */
const finding *findings_certain_error(const findings *all);
/* Whether it sets what was asked for against what the build folder has. */
bool finding_compares_folder(const finding *one);
const char *finding_level_name(finding_level level);

/* As the array "checks" of an object. */
void findings_to_json(const findings *all, cJSON *object);
void findings_add_json(findings *all, const cJSON *object);

#endif
