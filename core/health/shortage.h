/* Judges whether memory or disk is running out, and whether a step failed for that reason. It gathers
 * nothing. */
#ifndef CORE_HEALTH_SHORTAGE_H
#define CORE_HEALTH_SHORTAGE_H

#include "core/run/findings.h"

typedef struct {
    int64_t time_ms;
    int64_t total_bytes; /* zero if nothing is known */
    int64_t available_bytes;
    int64_t build_bytes;
    const char *limit; /* whose the total is; NULL for the machine's */
    int64_t jobs;      /* steps that were running */
} memory_facts;

/* Little is left, no matter which program uses it. */
bool memory_is_short(const memory_facts *now);
/* It is short, and the build holds more than what is left. */
bool memory_is_low(const memory_facts *now);
/* At the pace since `before`, the build uses it up in a few seconds. */
bool memory_is_draining(const memory_facts *now, const memory_facts *before);
/* What the build could have in all. */
int64_t memory_budget(const memory_facts *now);
/* How many of the largest of these steps fit together, with a margin. It sorts them. */
int64_t memory_fitting_jobs(int64_t *peaks, size_t count, int64_t budget, bool peaks_are_final);
/* `fitting` is a job count to advise, or negative. */
void memory_warn(const memory_facts *then, bool is_over, int64_t fitting, findings *found);

typedef struct {
    const char *path;
    int64_t most_free_bytes; /* since it was first looked at */
    int64_t free_bytes;
    int64_t work_permille; /* negative if it is not known */
    bool is_written;       /* the build certainly writes there */
} disk_facts;

bool disk_is_low(const disk_facts *disk);
void disk_warn(const disk_facts *disk, bool is_over, findings *found);

typedef enum { SYMPTOM_NONE, SYMPTOM_KILLED, SYMPTOM_ALLOCATION_FAILED } oom_symptom;

/* From a failed step's exit code and the end of its output. */
oom_symptom oom_symptom_of(int64_t exit_code, slice output);

typedef struct {
    const char *step;
    oom_symptom symptom;
    bool kernel_killed; /* something, while the step ran */
    int64_t peak_bytes;
    memory_facts least_free; /* shortly before */
    int64_t *peaks;          /* of the steps that were running, itself among them; they are reordered */
    size_t jobs;
    int64_t most_free_bytes; /* the most that was available recently */
    bool peaks_are_final;    /* the others have run to their ends */
} oom_facts;

typedef struct {
    bool is_out_of_memory;
    int64_t fitting_jobs; /* negative if fewer jobs would not help */
} oom_verdict;

/* Adds a finding, unless the step's failure has nothing to do with memory. */
oom_verdict oom_judge(const oom_facts *facts, findings *found);

#endif
