/* A project's checkouts as they were when a build started, and what has happened to them since. */
#ifndef CORE_SOURCE_CENSUS_H
#define CORE_SOURCE_CENSUS_H

#include "core/source/checkout.h"
#include "core/text/shell.h"

typedef enum {
    SEEN_MOVE,  /* of a HEAD */
    SEEN_EDIT,  /* of a tracked file */
    SEEN_DOUBT, /* there may have been either */
    SEEN_NOTE,  /* neither */
} seen_kind;

typedef struct {
    seen_kind kind;
    const char *owner; /* the prefix of its checkout */
    const char *path;  /* from the project's top; NULL unless it is about a file */
    const char *text;
    bool is_judged; /* inputs_judge has set the next */
    bool is_serious;
} census_event;

/* Starts zeroed, but for the first group. */
typedef struct {
    int64_t since_ns;  /* the build's start, or NOT_BUILDING */
    bool with_details; /* the patch and the untracked files */
    bool is_dir_named; /* as the source, and is not merely where the command runs */
    shell_kind shell;
    /* Called once, when the first scan turns out to take a while. May be NULL. */
    void (*on_slow)(void *context);
    void *context;

    arena memory;
    const char *dir;
    checkout *top;         /* NULL outside a repository */
    const char *stray_dir; /* the source folder, if the repository tracks nothing in it */
    const char *tag;
    buf remarks;           /* sentences for the statement */
    const char *displaced; /* how the build took a pinned clone off the user's commit, or NULL */
    const char *way_back;
    VEC(census_event) events;
    size_t unlisted_edits;
    size_t file_count;
    ledger_shelf shelf;
    int64_t slow_at_ms;
    bool has_new_patch;
    bool is_configuring;
    bool is_configured; /* configure has had its chance to move a pinned clone */
    bool is_final;
} census;

/* `start` is the top's HEAD from just before the build, or NULL. */
void census_take(census *s, const char *dir, const head *start);
void census_free(census *s);
/* Notes that the source is this folder of the top checkout. */
void census_place(census *s, const char *dir);
/* Scans a checkout anew, with all that is in it. */
void census_adopt(census *s, checkout *c);
/* Reads the files that pin clones of this checkout. */
void census_read_pins(checkout *c);
/* Whether git is done with making it. */
bool census_is_settled(const checkout *c);
/* `when_ns` is a file's time. `path` is from the checkout's top, or NULL for its HEAD. */
void census_record(census *s, seen_kind kind, const checkout *c, const char *path, int64_t when_ns,
                   const char *what);
void census_shelve(census *s, checkout *c, bool has_changed);

/* look.c: whether the top's HEAD has moved since the last look. It needs no libgit2. */
bool census_look_at_head(census *s);
/* Checks every HEAD and tracked file. It needs libgit2 only for what seems to have changed. */
void census_look(census *s, bool for_new_clones);

/* inputs.c: decides which edits are serious. */
void inputs_judge(census *s, const run *r);

/* document.c */
cJSON *census_to_json(const census *s);
void census_add_statement(const census *s, buf *out);
void census_add_patch(const census *s, buf *out);
pin_answer census_dirty(const census *s);

/* checks.c */
void census_check(const census *s, findings *found);

#endif
