#include "core/health/shortage.h"

#include "core/base/format.h"
#include "core/text/pattern.h"

#include <inttypes.h>

#define MIB (INT64_C(1) << 20)
#define EXIT_NO_MEMORY 0xC0000017 /* these two are Windows status codes */
#define EXIT_COMMIT_LIMIT 0xC000012D

/* What tools print when a process was killed, and when it could not allocate. */
static lazy_pattern killed = {
    .source = "(?i:killed signal terminated|signal 9[ )]|sigkill: 9|\\(sigkill\\)|error 137|exit code 137|"
              "exit status 137)|(?:^|: )Killed$| Killed  |: Killed \\(program"};
static lazy_pattern no_memory = {
    .source = "(?i:out of memory|memory exhausted|cannot allocate memory|out of heap space|"
              "paging file is too small|error c1076|error c3859|instance of 'std::bad_alloc')|^MemoryError"};

enum { EXIT_SIGKILL = 128 + 9, DRAINING_MS = 10 * 1000 };

bool memory_is_short(const memory_facts *now)
{
    return now->total_bytes > 0 && now->available_bytes < MIN_OF(now->total_bytes / 10, 8192 * MIB);
}

bool memory_is_low(const memory_facts *now)
{
    return memory_is_short(now) && now->build_bytes > now->available_bytes;
}

static bool is_getting_short(const memory_facts *now)
{
    return now->available_bytes < now->total_bytes / 4 && now->build_bytes > now->available_bytes;
}

bool memory_is_draining(const memory_facts *now, const memory_facts *before)
{
    const int64_t growth =
        MIN_OF(now->build_bytes - before->build_bytes, before->available_bytes - now->available_bytes);
    const int64_t ms = now->time_ms - before->time_ms;
    return ms > 0 && is_getting_short(now) &&
           (double)growth * DRAINING_MS > (double)now->available_bytes * (double)ms;
}

int64_t memory_budget(const memory_facts *now)
{
    return MIN_OF(now->build_bytes + now->available_bytes, now->total_bytes);
}

static int largest_first(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a;
    const int64_t second = *(const int64_t *)b;
    return (first < second) - (first > second);
}

/* Steps that were cut short had not reached their peaks, hence the margin. */
int64_t memory_fitting_jobs(int64_t *peaks, size_t count, int64_t budget, bool peaks_are_final)
{
    if (count == 0) {
        return 0;
    }
    qsort(peaks, count, sizeof *peaks, largest_first);

    const int64_t usable = budget - budget / 5;
    size_t fitting = 0;
    for (int64_t left = usable; fitting < count && peaks[fitting] <= left; fitting++) {
        left -= MAX_OF(peaks[fitting], 0);
    }

    /* Steps that have only just started may still grow as large as the largest. */
    const int64_t alike = peaks[0] > 0 && !peaks_are_final ? usable / peaks[0] : (int64_t)count;
    return MIN_OF((int64_t)fitting, MAX_OF(2 * alike - 1, 0));
}

static const char *describe_total(arena *texts, const memory_facts *memory)
{
    const short_text total = format_bytes(memory->total_bytes);
    return memory->limit ? arena_printf(texts, "%s (%s)", total.text, memory->limit)
                         : arena_strdup(texts, total.text);
}

static const char *memory_fix(arena *texts, int64_t jobs)
{
    if (jobs <= 0) {
        return "Close other programs, or give the build more memory or swap space.";
    }
    return arena_printf(
        texts, "Build with MAX_JOBS=%" PRId64 ", or -j%" PRId64 " for ninja, make and cmake --build.", jobs,
        jobs);
}

void memory_warn(const memory_facts *then, bool is_over, int64_t fitting, findings *found)
{
    arena *texts = &found->memory;
    const char *summary = arena_printf(
        texts, is_over ? "memory ran low: %s was left of %s" : "memory is running out: %s is left of %s",
        format_bytes(then->available_bytes).text, describe_total(texts, then));
    const char *evidence =
        arena_printf(texts, "After %s the build used %s, with %" PRId64 " step%s running.",
                     format_duration(then->time_ms).text, format_bytes(then->build_bytes).text, then->jobs,
                     then->jobs == 1 ? "" : "s");
    findings_add(
        found, (finding){"memory-low", LEVEL_WARNING, summary, evidence, memory_fix(texts, fitting), false});
}

/* A small disk is not a problem, and neither is a full one that the build does not write to. */
bool disk_is_low(const disk_facts *disk)
{
    const int64_t used = disk->most_free_bytes - disk->free_bytes;
    const int64_t done = disk->work_permille;
    const bool will_not_last =
        done >= 100 && used > disk->free_bytes / 2 && used / done * (1000 - done) > disk->free_bytes;
    return (disk->is_written && disk->free_bytes < 32 * MIB) || will_not_last ||
           (used > disk->free_bytes && disk->free_bytes < 4096 * MIB);
}

void disk_warn(const disk_facts *disk, bool is_over, findings *found)
{
    const char *summary = arena_printf(&found->memory,
                                       is_over ? "disk space ran low: %s was free in %s"
                                               : "disk space is running out: %s is free in %s",
                                       format_bytes(disk->free_bytes).text, disk->path);
    const char *earlier = arena_printf(&found->memory, "Earlier in this build, %s was free.",
                                       format_bytes(disk->most_free_bytes).text);
    const char *fix = "Free some space on that disk. You do not have to stop a running build for that.";
    findings_add(found, (finding){"disk-low", LEVEL_WARNING, summary,
                                  disk->most_free_bytes > disk->free_bytes ? earlier : "", fix, false});
}

oom_symptom oom_symptom_of(int64_t exit_code, slice output)
{
    if (exit_code == EXIT_SIGKILL) {
        return SYMPTOM_KILLED;
    }
    if (exit_code == EXIT_NO_MEMORY || exit_code == EXIT_COMMIT_LIMIT) {
        return SYMPTOM_ALLOCATION_FAILED;
    }

    static lazy_pattern caret_line = {.source = "\\A[~ ]*+\\^[~ ^]*+\\z"};
    while (output.size) {
        const slice line = slice_trim(slice_split(&output, '\n'));
        slice after = output;
        /* Compilers quote source lines, which may say anything, behind a bar or above a caret. */
        if (slice_has(line, " | ") || lazy_find(&caret_line, slice_trim(slice_split(&after, '\n')), NULL)) {
            continue;
        }
        if (lazy_find(&killed, line, NULL)) {
            return SYMPTOM_KILLED;
        }
        if (lazy_find(&no_memory, line, NULL)) {
            return SYMPTOM_ALLOCATION_FAILED;
        }
    }
    return SYMPTOM_NONE;
}

static const char *oom_evidence(arena *texts, const oom_facts *facts)
{
    const memory_facts *memory = &facts->least_free;
    return arena_printf(
        texts, "It was seen to use %s. Shortly before it ended, the build used %s, and %s was left of %s.%s",
        format_bytes(facts->peak_bytes).text, format_bytes(memory->build_bytes).text,
        format_bytes(memory->available_bytes).text, describe_total(texts, memory),
        facts->kernel_killed ? "\nThe kernel counted an out-of-memory kill." : "");
}

oom_verdict oom_judge(const oom_facts *facts, findings *found)
{
    /* The last sample may be from well before the end, so it is enough that memory was getting short. */
    const memory_facts *memory = &facts->least_free;
    const bool was_killed = facts->symptom == SYMPTOM_KILLED;
    const bool lacked_memory =
        facts->symptom == SYMPTOM_NONE
            ? facts->kernel_killed && memory_is_low(memory)
            : (facts->kernel_killed && was_killed) || memory_is_short(memory) || is_getting_short(memory);
    oom_verdict result = {lacked_memory, UNKNOWN};
    arena *texts = &found->memory;
    if (!lacked_memory) {
        const char *summary = arena_printf(texts, "%s %s, but no lack of memory was seen", facts->step,
                                           was_killed ? "was killed" : "could not allocate");
        const char *fix = was_killed
                              ? "Look for a time limit, or for someone who ended it."
                              : "Look for a limit on one process, such as ulimit -v or a 32-bit compiler.";
        if (facts->symptom != SYMPTOM_NONE) {
            findings_add(
                found, (finding){"step-killed", LEVEL_INFO, summary, oom_evidence(texts, facts), fix, false});
        }
        return result;
    }

    const char *about_jobs = "";
    /* After a sudden rise the sample of the build's own size is late, and would give too small a budget. */
    const int64_t budget = MAX_OF(memory_budget(memory), facts->most_free_bytes);
    if (facts->jobs > 1 && facts->peak_bytes < budget - budget / 10) {
        const int64_t fitting =
            memory_fitting_jobs(facts->peaks, facts->jobs, budget, facts->peaks_are_final);
        result.fitting_jobs = MAX_OF(MIN_OF(fitting, (int64_t)facts->jobs - 1), 1);
        about_jobs = arena_printf(texts, " with %zu steps running; MAX_JOBS=%" PRId64 " would have fitted",
                                  facts->jobs, result.fitting_jobs);
    } else if (facts->jobs) {
        about_jobs = "; it does not fit even alone, so a lower MAX_JOBS will not help";
    }

    const char *event =
        facts->symptom == SYMPTOM_ALLOCATION_FAILED ? "ran out of memory" : "was killed for lack of memory";
    findings_add(found, (finding){"out-of-memory", LEVEL_WARNING,
                                  arena_printf(texts, "%s %s%s", facts->step, event, about_jobs),
                                  oom_evidence(texts, facts), memory_fix(texts, result.fitting_jobs), false});
    return result;
}
