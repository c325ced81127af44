/* A project's checkouts as they were when a build started, and what has happened to them since. */
#ifndef CORE_SOURCE_BASELINE_H
#define CORE_SOURCE_BASELINE_H

#include "core/source/checkout.h"
#include "core/text/shell.h"

/* The most serious comes first. */
typedef enum {
    CHANGE_HEAD,     /* a HEAD moved */
    CHANGE_FILE,     /* a tracked file changed */
    CHANGE_POSSIBLE, /* either may have happened */
    CHANGE_NONE,     /* only a note */
} change_kind;

typedef struct {
    change_kind kind;
    const checkout *owner;
    const char *path; /* from the project's top; NULL unless it is about a file */
    const char *text;
    bool is_judged; /* inputs_judge has set the next */
    bool is_serious;
} source_change;

/* Starts zeroed, except for the first group. */
typedef struct {
    int64_t since_ns;  /* the build's start, or NOT_BUILDING */
    bool is_dir_named; /* as the source, and is not only where the command runs */
    shell_kind shell;
    run *waiting_run; /* whose build may be waiting for the first scan; or NULL */

    arena memory;
    const char *dir;
    checkout *top;             /* NULL outside a repository */
    const char *untracked_dir; /* the source folder, if the repository tracks nothing in it */
    const char *tag;
    bool has_tag;        /* the search for it is done */
    const char *remark;  /* a sentence for the statement, or NULL */
    finding clone_moved; /* the build took a pinned clone off the user's commit, if it has an id */
    VEC(source_change) changes;
    size_t unlisted_changes;
    int64_t slow_at_ms;
    bool has_new_patch;
    bool is_configuring;
    bool is_configured; /* configure has had its chance to move a pinned clone */
    bool is_final;
} baseline;

/* `start` is the top's HEAD from just before the build, or NULL. */
void baseline_take(baseline *s, const char *dir, const head *start);
void baseline_free(baseline *s);
/* Notes that the source is this folder of the top checkout. */
void baseline_set_source_dir(baseline *s, const char *dir);
/* Whether the checkout's HEAD has moved since it was last checked. */
bool baseline_check_head(baseline *s, checkout *c);
/* Checks every HEAD and tracked file. */
void baseline_check_all(baseline *s, bool finds_new_clones);

/* Formats a text whose parts may come from the repository, and makes it safe to print. */
const char *printable_printf(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);

/* inputs.c: decides which changed files are serious. */
void inputs_judge(baseline *s, const run *r);

/* document.c */
void baseline_publish_head(run *r, const char *stage, const char *root, const head *h);
cJSON *baseline_to_json(const baseline *s);
/* What is not known, and why. NULL if there is nothing to say. */
const char *baseline_statement(const baseline *s, arena *memory);
pin_answer baseline_dirty(const baseline *s);

/* checks.c */
void baseline_add_findings(const baseline *s, findings *found);

#endif
