#include "core/health/shortage.h"

#include "core/base/format.h"

#include <inttypes.h>

#define MIB (INT64_C(1) << 20)

enum { DRAINING_MS = 10 * 1000 };

bool memory_is_short(const memory_facts *now)
{
    return now->total_bytes > 0 && now->available_bytes < MIN_OF(now->total_bytes / 10, 8192 * MIB);
}

bool memory_is_low(const memory_facts *now)
{
    return memory_is_short(now) && now->build_bytes > now->available_bytes;
}

bool memory_is_draining(const memory_facts *now, const memory_facts *before)
{
    const int64_t growth =
        MIN_OF(now->build_bytes - before->build_bytes, before->available_bytes - now->available_bytes);
    const int64_t ms = now->time_ms - before->time_ms;
    return ms > 0 && now->available_bytes < now->total_bytes / 4 && now->build_bytes > now->available_bytes &&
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
int64_t memory_fitting_jobs(int64_t *peaks, size_t count, int64_t budget, bool are_grown)
{
    size_t fitting = 0;
    if (count) {
        qsort(peaks, count, sizeof *peaks, largest_first);
    }
    for (int64_t left = budget - budget / 5; fitting < count && peaks[fitting] <= left; fitting++) {
        left -= MAX_OF(peaks[fitting], 0);
    }
    /* Steps too young to have grown may yet become like the largest. */
    const int64_t alike =
        count && peaks[0] > 0 && !are_grown ? (budget - budget / 5) / peaks[0] : (int64_t)count;
    return MIN_OF((int64_t)fitting, MAX_OF(2 * alike - 1, 0));
}

static void add_total(buf *out, const memory_facts *memory)
{
    buf_puts(out, format_bytes(memory->total_bytes).text);
    if (memory->limit) {
        buf_printf(out, " (%s)", memory->limit);
    }
}

static void add_remedy(buf *fix, int64_t fitting)
{
    if (fitting > 0) {
        buf_printf(fix,
                   "Build with MAX_JOBS=%" PRId64 ", or -j%" PRId64 " for ninja, make and cmake --build.",
                   fitting, fitting);
    } else {
        buf_puts(fix, "Close other programs, or give the build more memory or swap space.");
    }
}

static void add_finding(findings *found, const char *id, finding_level level, buf texts[3])
{
    findings_add(found,
                 (finding){id, level, buf_text(&texts[0]), buf_text(&texts[1]), buf_text(&texts[2]), false});
    for (size_t i = 0; i < 3; i++) {
        buf_free(&texts[i]);
    }
}

enum { SUMMARY, EVIDENCE, FIX };

void memory_warn(const memory_facts *then, bool is_over, int64_t fitting, findings *found)
{
    buf texts[3] = {{0}};
    buf_printf(&texts[SUMMARY],
               is_over ? "memory ran low: %s was left of " : "memory is running out: %s is left of ",
               format_bytes(then->available_bytes).text);
    add_total(&texts[SUMMARY], then);
    buf_printf(&texts[EVIDENCE], "After %s the build held %s, with %" PRId64 " step%s running.",
               format_duration(then->time_ms).text, format_bytes(then->build_bytes).text, then->jobs,
               then->jobs == 1 ? "" : "s");
    add_remedy(&texts[FIX], fitting);
    add_finding(found, "memory-low", LEVEL_WARNING, texts);
}

/* A small disk is no fault, and nor is a full one that the build leaves alone. */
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
    buf texts[3] = {{0}};
    buf_printf(&texts[SUMMARY],
               is_over ? "disk space ran low: %s was free in %s"
                       : "disk space is running out: %s is free in %s",
               format_bytes(disk->free_bytes).text, disk->path);
    if (disk->most_free_bytes > disk->free_bytes) {
        buf_printf(&texts[EVIDENCE], "Earlier in this build, %s was free.",
                   format_bytes(disk->most_free_bytes).text);
    }
    buf_puts(&texts[FIX], "Free some space on that disk; a running build need not be stopped for it.");
    add_finding(found, "disk-low", LEVEL_WARNING, texts);
}

static bool has_any(slice text, const char *const *phrases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (slice_find_folded(text, slice_of(phrases[i])) != SLICE_NOT_FOUND) {
            return true;
        }
    }
    return false;
}

/* Compilers quote source lines, which may say anything, behind a bar or above a line that points at them. */
static bool is_marked(slice after)
{
    slice marks = slice_trim(slice_split(&after, '\n'));
    const bool points = slice_has(marks, "^");
    while (slice_take(&marks, "^") || slice_take(&marks, "~") || slice_take(&marks, " ")) {
    }
    return points && marks.size == 0;
}

static death death_in_line(slice line)
{
    static const char *const kills[] = {"killed signal terminated",
                                        "signal 9 ",
                                        "signal 9)",
                                        "sigkill: 9",
                                        "(sigkill)",
                                        "error 137",
                                        "exit code 137",
                                        "exit status 137"};
    static const char *const refusals[] = {"out of memory",
                                           "memory exhausted",
                                           "cannot allocate memory",
                                           "out of heap space",
                                           "paging file is too small",
                                           "error c1076",
                                           "error c3859",
                                           "instance of 'std::bad_alloc'"};
    if (slice_has(line, " | ")) {
        return DEATH_OTHER;
    }
    if (has_any(line, kills, COUNT_OF(kills)) || slice_is(line, "Killed") || slice_ends(line, ": Killed") ||
        slice_has(line, " Killed  ") || slice_has(line, ": Killed (program")) {
        return DEATH_KILLED;
    }
    return has_any(line, refusals, COUNT_OF(refusals)) || slice_starts(line, "MemoryError") ? DEATH_REFUSED
                                                                                            : DEATH_OTHER;
}

death death_of(int64_t exit_code, slice output)
{
    death found = exit_code == 128 + 9                                 ? DEATH_KILLED
                  : exit_code == 0xC0000017 || exit_code == 0xC000012D ? DEATH_REFUSED
                                                                       : DEATH_OTHER;
    while (found == DEATH_OTHER && output.size) {
        const slice line = slice_trim(slice_split(&output, '\n'));
        found = is_marked(output) ? DEATH_OTHER : death_in_line(line);
    }
    return found;
}

static void add_circumstances(const death_facts *facts, buf *out)
{
    buf_printf(out, "It was seen to hold %s. Shortly before its end the build held %s, and %s was left of ",
               format_bytes(facts->peak_bytes).text, format_bytes(facts->tightest.build_bytes).text,
               format_bytes(facts->tightest.available_bytes).text);
    add_total(out, &facts->tightest);
    buf_puts(out, facts->kernel_killed ? ".\nThe kernel counted an out-of-memory kill." : ".");
}

/* The last look may have come well before the end, so memory need only have been on its way out. */
static bool lacked_memory(const death_facts *facts)
{
    const memory_facts *memory = &facts->tightest;
    if (facts->death == DEATH_OTHER) {
        return facts->kernel_killed && memory_is_low(memory);
    }
    return (facts->kernel_killed && facts->death == DEATH_KILLED) || memory_is_short(memory) ||
           (memory->available_bytes < memory->total_bytes / 4 &&
            memory->build_bytes > memory->available_bytes);
}

death_verdict death_judge(const death_facts *facts, findings *found)
{
    death_verdict result = {lacked_memory(facts), -1};
    buf texts[3] = {{0}};
    if (!result.is_out_of_memory && facts->death == DEATH_OTHER) {
        return result;
    }
    add_circumstances(facts, &texts[EVIDENCE]);
    if (!result.is_out_of_memory) {
        buf_printf(&texts[SUMMARY], "%s %s, but memory was not seen to be short", facts->step,
                   facts->death == DEATH_KILLED ? "was killed" : "could not allocate");
        buf_puts(&texts[FIX],
                 facts->death == DEATH_KILLED
                     ? "Look for a time limit, or for someone who ended it."
                     : "Look for a limit on one process, such as ulimit -v or a 32-bit compiler.");
        add_finding(found, "step-killed", LEVEL_INFO, texts);
        return result;
    }
    buf_printf(&texts[SUMMARY], "%s %s", facts->step,
               facts->death == DEATH_REFUSED ? "ran out of memory" : "was killed for lack of memory");
    /* In a sudden rise the build's own size is known late, and alone would give too little. */
    const int64_t budget = MAX_OF(memory_budget(&facts->tightest), facts->roomiest_bytes);
    if (facts->jobs > 1 && facts->peak_bytes < budget - budget / 10) {
        const int64_t fitting = memory_fitting_jobs(facts->peaks, facts->jobs, budget, facts->are_grown);
        result.fitting_jobs = MAX_OF(MIN_OF(fitting, (int64_t)facts->jobs - 1), 1);
        buf_printf(&texts[SUMMARY], " with %zu steps running; MAX_JOBS=%" PRId64 " would have fitted",
                   facts->jobs, result.fitting_jobs);
    } else if (facts->jobs) {
        buf_puts(&texts[SUMMARY], "; it does not fit even alone, so a lower MAX_JOBS will not help");
    }
    add_remedy(&texts[FIX], result.fitting_jobs);
    add_finding(found, "out-of-memory", LEVEL_WARNING, texts);
    return result;
}
