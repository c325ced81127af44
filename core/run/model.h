/* What is known of a run: the sum of its events. The recorder and every viewer hold the same model.
 * Log text and commands stay on disk; the model says where. Enum values are stored in runs. */
#ifndef CORE_RUN_MODEL_H
#define CORE_RUN_MODEL_H

#include "core/base/arena.h"
#include "core/parse/phase.h"
#include "core/run/event.h"
#include "core/text/source.h"

typedef enum { STORE_OUTPUT, STORE_SPOOL, STORE_COMMANDS, STORE_COUNT } run_store;

typedef enum {
    STEP_UP_TO_DATE, /* these two are states of an edge alone */
    STEP_WAITING,
    STEP_RUNNING,
    STEP_SUCCEEDED,
    STEP_FAILED,
    STEP_CANCELLED,
    STEP_STATE_COUNT,
} step_state;

/* One start of a build tool. */
typedef struct {
    const char *dir;
    slice arguments;
    uint32_t parent; /* the step that started it, or NO_INDEX */
    uint32_t flags;
    os_pid pid;
    int64_t end_ms;
    bool ended;
    bool total_is_reported;
    int64_t started;
    int64_t finished;
    int64_t reported_finished;
    int64_t total;
} run_job;

/* A target: some edges under a name. */
typedef struct {
    const char *name;
    uint32_t job;
    uint32_t parent;
    uint32_t counts[STEP_STATE_COUNT]; /* of its own edges that are not phony */
} run_group;

/* A node of the graph: a step that may or may not run. */
typedef struct {
    const char *name;
    const uint32_t *dependencies; /* earlier edges */
    uint32_t dependency_count;
    uint32_t job;
    uint32_t group;
    uint32_t serial;    /* its number in the manifest */
    uint32_t step;      /* NO_INDEX until it starts */
    uint32_t logged_ms; /* what it took last time by .ninja_log, or zero */
    uint16_t pool;      /* one of its job's, or zero */
    uint16_t pool_depth;
    uint8_t state;
    bool phony;
} run_edge;

typedef struct {
    const char *name;
    const char *other_outputs; /* one a line */
    uint32_t job;
    uint32_t edge;
    uint32_t serial;
    uint32_t flags;
    uint8_t state;
    uint8_t command_store;
    uint8_t output_store;
    uint32_t command_size;
    uint64_t command_offset;
    os_pid pid;
    int64_t start_ms;
    int64_t end_ms;
    int64_t exit_code;
    int64_t cpu_ms;
    int64_t peak_rss_bytes;
    uint64_t console_offset;
    uint64_t dropped_bytes;
    VEC(log_piece) output;
} run_step;

typedef struct {
    uint64_t offset;
    uint64_t size;
} run_gap;

typedef struct {
    arena memory;
    VEC(run_job) jobs;
    VEC(run_group) groups;
    VEC(run_edge) edges;
    VEC(run_step) steps;
    index_list running; /* sorted */
    index_list failed;
    VEC(run_gap) gaps;
    VEC(const char *) notices;
    VEC(const char *) build_dirs; /* each that `build_dir` has been, oldest first */
    const char *build_dir;
    const char *source_dir;
    run_phase phase;
    int64_t phase_since_ms;
    int64_t phase_ms[PHASE_COUNT]; /* spent before that; UNKNOWN for a phase not reached */
    int64_t percent;
    int64_t warnings;
    uint64_t step_bytes;
    uint64_t dropped_step_bytes;
    /* How far the recorder has read. */
    uint64_t output_offset;
    uint64_t spool_offset;
    int64_t latest_ms;
    bool complete;
    uint64_t revision; /* grows with each event */
} run_model;

typedef struct {
    int64_t finished;
    int64_t total; /* UNKNOWN if no tool has said */
} run_progress;

void model_init(run_model *model);
void model_free(run_model *model);
/* Brings the event's numbers within what the model takes. */
void model_bound(event *e);
/* An event that names something unknown, or has a number beyond those bounds, is skipped. */
void model_apply(run_model *model, const event *e);

/* Of the outermost build tools, or of the nested ones that are still running. */
run_progress model_progress(const run_model *model, bool nested);
bool model_is_approximate(const run_model *model);
/* Whether the job's edges are a ninja's graph. Those of other tools only stand for their steps. */
bool model_job_has_manifest(const run_job *job);
/* Whether the step has run a build tool of its own at any time from `since_ms` on. */
bool model_runs_a_job(const run_model *model, uint32_t step, int64_t since_ms);
uint64_t step_output_size(const run_step *step);

const char *step_state_name(step_state state);
const char *phase_name(run_phase phase);

#endif
