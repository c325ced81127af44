/* One working tree as it was found: the project's own, a submodule, or a clone inside either. */
#ifndef CORE_SOURCE_CHECKOUT_H
#define CORE_SOURCE_CHECKOUT_H

#include "core/source/ledger.h"
#include "core/source/pin.h"
#include "core/source/repository.h"

/* For a scan that no build runs beside. */
#define NOT_BUILDING INT64_MAX

typedef enum { CHECKOUT_TOP, CHECKOUT_SUBMODULE, CHECKOUT_CLONE } checkout_kind;

typedef enum {
    FILE_CHANGED,
    FILE_UNSURE,    /* it cannot be compared */
    FILE_WRITTEN,   /* it differs, and was written between the build's start and the scan */
    FILE_DISTURBED, /* it may have changed in that time */
    FILE_UNTRACKED,
} file_standing;

typedef struct {
    const char *path; /* from the top of this checkout */
    const char *change;
    file_standing standing;
} checkout_file;

typedef struct checkout checkout;
struct checkout {
    arena memory;
    checkout_kind kind;
    const char *root;
    const char *prefix;   /* the path from the project's top and a slash; empty for the top */
    const char *expected; /* the commit that its parent or its pin file names, or NULL */
    const char *pin_file; /* from the project's top, or NULL */
    bool is_present;
    bool is_late;     /* the build itself checked it out */
    bool is_optional; /* `git submodule update` passes it over */
    bool is_open;     /* libgit2 could open it */
    bool is_shallow;
    head head;
    head latest;
    const char *subject;
    const char *remote;
    const char *problem; /* why not all of it could be read, or NULL */
    VEC(checkout_file) files;
    bool has_more_untracked;
    bool has_more_patch;
    buf patch;
    ledger ledger;
    bool is_missed; /* its ledger could not be checked at the last look */
    VEC(checkout *) inner;
};

checkout *checkout_new(checkout_kind kind, const checkout *parent, const char *path);
/* Forgets what a scan found, but not what the checkout is. */
void checkout_clear(checkout *c);
void checkout_free(checkout *c);
/* Its path from the project's top. */
slice checkout_path(const checkout *c);
checkout *checkout_find(const checkout *c, const char *path);
void checkout_add_file(checkout *c, const char *path, const char *change, file_standing standing);

/* Whether a file's time lies between `since_ns` and now. */
bool checkout_is_recent(int64_t ns, int64_t since_ns);
/* Whether it differs from its commit, by its own files or by a submodule or a pinned clone. */
pin_answer checkout_dirty(const checkout *c);
module_state checkout_state(const checkout *c);

/* scan.c: compares the tree with the commit of `c->head`. What is inside is added, but not scanned. */
void checkout_scan(checkout *c, int64_t since_ns, bool with_details);

/* strangers.c: among what is not tracked, these find the clones that are new, and what git would list. */
void checkout_find_clones(checkout *c, const ledger_sighting *sighting);
void checkout_find_untracked(checkout *c, git_repository *repo, const ledger_sighting *sighting,
                             int64_t since_ns);

#endif
