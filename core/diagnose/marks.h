/* The lines that could be a failure's root. Each has a weight, by what it says, and a standing, by what
 * the build did next. */
#ifndef CORE_DIAGNOSE_MARKS_H
#define CORE_DIAGNOSE_MARKS_H

#include "core/base/map.h"
#include "core/diagnose/rules.h"
#include "core/parse/diagnostic.h"

enum {
    WEIGHT_HINT = 1,
    WEIGHT_WRAPPER = 20,
    WEIGHT_STEP = 22, /* "FAILED:", and make's "***" */
    WEIGHT_TELLING_WRAPPER = 24,
    WEIGHT_SYMPTOM = 50,
    WEIGHT_BARE = 70,
    WEIGHT_MESSAGE = 80, /* an exception, or CMake's */
    WEIGHT_SUSPECT = 85,
    WEIGHT_TOOL = 90,
    WEIGHT_ERROR = 100,
    WEIGHT_DECISIVE = 130,
};

typedef enum {
    STANDING_OPEN,      /* nothing is known yet */
    STANDING_FATAL,     /* a failure followed at once */
    STANDING_PASSED,    /* a failure followed, but the build did other things first */
    STANDING_RECOVERED, /* it was fatal to something, after which the build went on */
    STANDING_SURVIVED,
    STANDING_MOVED, /* a later mark stands for it */
} standing;

/* How far a build has come. */
typedef struct {
    int64_t lines;    /* other than those of diagnostics and tracebacks */
    int64_t serial;   /* lines that show all before them to be over */
    int64_t parallel; /* lines that show that some step has begun */
} build_clock;

typedef struct {
    uint64_t hash;
    uint64_t offset;
    int64_t line;
    int64_t head_offset;    /* of a CMake message's heading, or -1 */
    int64_t failure_offset; /* of the line that names the failed step, or -1 */
    int64_t count;
    build_clock clock;
    rule_match match;
    char *text; /* the start of what the rule matched */
    line_form form;
    int32_t weight;
    int32_t folds; /* further lines that the text holds */
    standing standing;
    bool is_hurried; /* not all rules were tried */
} mark;

/* Empty when zeroed. It keeps a few thousand: the weightiest, and the latest. */
typedef struct {
    VEC(mark) list;
    map by_hash;
    build_clock clock;
    size_t settled; /* the marks before these two are not open, and not fatal */
    size_t recovered;
    bool has_failed;
    bool is_draining; /* a parallel build has failed, and its other steps may still speak */
    bool is_over;     /* a tool has given up */
    bool is_lost;     /* the whole job has failed, whatever follows */
    int64_t progress_since_failure;
    int64_t completed_line; /* of the latest last step, or zero */
    int64_t failed_line;
    int64_t step_failed_line; /* where a step last began a failure */
} mark_list;

/* Copies `text`. A line that is marked already is counted. Returns the mark that now stands for it, which
 * holds until the next call. */
mark *marks_add(mark_list *marks, mark fresh, slice text);
mark *marks_find(const mark_list *marks, uint64_t hash);
/* Something failed at `line`, which settles the marks before it. */
void marks_fail(mark_list *marks, int64_t line, int64_t failure_offset);
/* The build is past all that is marked, or with `is_final` has succeeded. */
void marks_survive(mark_list *marks, bool is_final);
void marks_progress(mark_list *marks, line_form form);
/* Whether the log, if it ends here, is that of a failure. */
bool marks_show_failure(const mark_list *marks);
/* The higher, the likelier it is the root. */
int32_t marks_score(const mark_list *marks, const mark *m);
mark_list marks_copy(const mark_list *marks);
void marks_free(mark_list *marks);

#endif
