/* The revision that a run built, as its document has it. */
#ifndef CORE_SOURCE_PIN_H
#define CORE_SOURCE_PIN_H

#include "core/run/watcher.h"

typedef enum { PIN_UNKNOWN, PIN_NO, PIN_YES } pin_answer;
typedef enum { MODULE_MATCHING, MODULE_MOVED, MODULE_DIRTY, MODULE_ABSENT, MODULE_UNKNOWN } module_state;

/* Where someone else has to start from, by what the clone knew of its remotes. The lists are of texts. */
typedef struct {
    bool is_sought; /* not in the runs of earlier releases */
    pin_answer pushed;
    const char *base;   /* the commit if it is pushed, else the newest before it that is; or NULL */
    const char *remote; /* that has the base */
    const char *trunk;  /* "main" or "master", if that branch of the checkout's own remote has the base */
    int64_t
        unpushed; /* how many commits the base lacks. They are in the patch even if `pushed` is unknown. */
    const cJSON *commits; /* the newest of them, as "hash subject" */
    int64_t left_out;     /* how many of their files the patch lacks */
    const cJSON *left_out_files;
    const cJSON *dropped; /* the submodules that they remove, from the checkout's top */
} pin_upstream;

/* A submodule at any depth, or a clone inside the tree that is none. Paths are from the top of the tree. */
typedef struct {
    const char *path;
    const char *commit;   /* NULL if it is not checked out */
    const char *expected; /* by its parent or its pin file; or NULL */
    const char *remote;
    module_state state;
    bool is_clone;
    const char *problem; /* why not all of it could be read, or NULL */
    pin_upstream upstream;
    const char *named;     /* the commit that its parent's base names; NULL if that has no such submodule */
    bool is_named_missing; /* that commit was made here, and its remote does not have it */
    bool replaces_files;   /* that base has files at its path */
} pin_module;

typedef struct {
    const char *path;
    const char *change; /* "modified", "added", "deleted", "untracked" and the like */
    const char *id;     /* of its content, as git would hash it: all zeros if it is gone. NULL if unknown. */
} pin_file;

#define PIN_UNTRACKED "untracked"

/* What is unknown, or does not exist, is NULL. The texts are the run's, and last until it is refreshed. */
typedef struct {
    const char *statement; /* why there is no commit, or what could not be read */
    const char *root;
    const char *commit;
    const char *subject;
    const char *branch; /* NULL when detached */
    const char *tag;    /* the nearest, as `git describe --tags` has it */
    const char *remote; /* without credentials */
    bool is_shallow;
    pin_upstream upstream;
    pin_answer dirty;
    pin_answer changed_during_build;
    VEC(pin_file) files; /* of submodules and pinned clones too; the untracked come last */
    bool has_more_files;
    VEC(pin_module) modules;
    VEC(const char *) changes; /* during the build, a sentence each */
} source_pin;

/* The "stage" of the document, in order. */
#define PIN_STAGE_AWAITED "awaited" /* the build waits for the scan */
#define PIN_STAGE_SCANNING "scanning"
#define PIN_STAGE_WATCHING "watching"
#define PIN_STAGE_FINAL "final"

/* No build waits for the scan of a tree with a larger index: about 2,500 files. */
enum { PIN_SMALL_INDEX_BYTES = 256 * 1024 };

bool pin_is_at_stage(const run *r, const char *stage);
/* Until then, it has only the commit. */
bool pin_is_scanned(const run *r);
/* Notes HEAD in a new run's folder, before the inspector and the build start. */
void pin_mark_start(const char *run_dir);
/* Gives the inspector a moment to scan a small tree before the build can touch it. */
void pin_await_scan(const char *run_dir);
/* Waits a few seconds at most for a scan or a last look that is under way. */
void pin_await(run *r);

const char *module_state_name(module_state state);

/* A run without a pin gives one that says so. */
void pin_load(const run *r, source_pin *pin);
void pin_free(source_pin *pin);
/* The width of a column for the `change` of its files. */
int pin_change_width(const source_pin *pin);
/* Appends the patch of the changed files, as it was at the start. */
void pin_add_patch(const run *r, buf *out);
/* The run's file that leads from the upstream bases to the tree that was built. It may not exist. */
const char *pin_steps_patch_name(const run *r);
void pin_add_steps_patch(const run *r, buf *out);
/* Appends "2 commits were never pushed" or the like, if the base lacks any. */
void pin_add_unpushed(const pin_upstream *upstream, buf *out);
/* Appends "7851460 (main, 2 modified)". Nothing outside a repository. It is cheap enough for each frame. */
void pin_add_label(const run *r, buf *out);
/* Appends a line for the statement, and one for unpushed commits, if there are any. */
void pin_add_notes(const run *r, buf *lines);
/* Adds "commit", "dirty", "changed_during_build" and the rest to `status`'s "source". */
void pin_add_json(const run *r, cJSON *source);
/* Appends "hash subject" lines for the newest `most` commits that `to` has and `from` lacks. Returns how
 * many there are in all, or UNKNOWN. */
int64_t pin_add_commits(const char *root, const char *from, const char *to, size_t most, buf *lines);

/* For --pin: whether the tree that `meta` is about to build is clean and at `revision`. */
bool pin_require(const run_meta *meta, const char *revision, buf *error);
/* For `doctor`: missing submodules and the like, in the tree that holds `dir`. */
void pin_check_tree(const char *dir, findings *found);
/* Adds it as true, false or null. */
void pin_add_answer(cJSON *object, const char *key, pin_answer answer);

/* Pins the source as a build starts, and watches it until the build ends. */
extern const watcher source_watcher;
/* Called before its first poll, when the build may not have started yet. */
void source_watcher_begin(void *context, run *r);

#endif
