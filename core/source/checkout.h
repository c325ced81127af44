/* One working tree as it was found: the project's own, a submodule, or a clone inside either. */
#ifndef CORE_SOURCE_CHECKOUT_H
#define CORE_SOURCE_CHECKOUT_H

#include "core/source/pin.h"
#include "core/source/repository.h"
#include "core/source/search_clock.h"

/* In place of the build's start, for a scan that no build runs beside. */
#define NOT_BUILDING INT64_MAX

enum { MOST_LISTED_FILES = 1000 };
enum { MOST_PATCHED_FILES = 5000, LARGEST_PATCHED_FILE = 4 << 20, LARGEST_PATCH = 16 << 20 };

typedef enum { CHECKOUT_TOP, CHECKOUT_SUBMODULE, CHECKOUT_CLONE } checkout_kind;

typedef enum {
    /* These make a tree dirty. */
    FILE_MODIFIED,
    FILE_HIDDEN, /* modified, under assume-unchanged or skip-worktree */
    FILE_ADDED,
    FILE_DELETED,
    FILE_STAGED,
    FILE_CONFLICTED,
    /* With these it is unknown. The last three happened between the build's start and the scan. */
    FILE_UNREADABLE,
    FILE_NOT_COMPARABLE,
    FILE_JUST_WRITTEN,
    FILE_JUST_TOUCHED,
    FILE_JUST_DELETED,
    /* These leave it clean. */
    FILE_UNTRACKED,
    FILE_UNCHANGED,
} file_state;

typedef struct {
    git_oid id;    /* zero if it is not known */
    uint32_t mode; /* as git has it; zero if there is no such file */
    uint32_t size; /* in the working tree, modulo 2^32; zero if it is not known */
} file_content;

typedef struct {
    const char *path; /* from the top of this checkout */
    file_state state;
    file_content content;
    size_t patch_offset; /* of its part of the checkout's patch */
    size_t patch_size;
} checkout_file;

typedef VEC(const char *) checkout_texts;

/* How a checkout's commit relates to its remotes. See pin_upstream. */
typedef struct {
    bool is_sought;
    pin_answer pushed;
    const char *base;
    const char *remote;
    const char *trunk;
    size_t unpushed;
    checkout_texts commits;
    checkout_texts dropped;
    checkout_texts left_out;
    size_t left_out_count;
    bool is_named_missing;
    buf patch; /* from the base, if there are unpushed commits */
} checkout_upstream;

typedef struct checkout checkout;
struct checkout {
    arena *memory; /* shared by the whole tree */
    checkout *parent;
    checkout *sibling;
    const char *root;
    const char *path;     /* from the project's top; empty for the top */
    const char *prefix;   /* the same with a slash, if it is not empty */
    const char *expected; /* the commit that its parent or its pin file names, or NULL */
    const char *pin_file; /* from the project's top, or NULL */
    checkout_kind kind;
    bool is_optional;    /* `git submodule update` skips it */
    bool is_new;         /* a submodule that its parent's base does not have */
    bool replaces_files; /* which that base has at its path */
    const char *named;   /* the commit that its parent's base names, or NULL */

    /* What the scan found. */
    bool is_present;
    bool is_late; /* the build itself checked it out */
    bool is_open; /* libgit2 could open it */
    bool is_shallow;
    bool has_more_patch;
    git_oid tree; /* of the commit; zero if there is none */
    head head;
    checkout *first_child;
    const char *subject;
    const char *remote;
    const char *problem; /* why not all of it could be read, or NULL */
    VEC(checkout_file) files;
    buf patch;
    checkout_upstream upstream;

    /* For finding later changes. */
    int64_t watched_since_ns; /* zero if the scan failed */
    head latest;
    map stamps;     /* by path, for the files that git's index does not describe: see status_stamp */
    bool is_missed; /* the scan or the last check failed */
};

/* Returns the one that is at this path already, if there is one. */
checkout *checkout_add_child(checkout_kind kind, checkout *parent, const char *path);
/* Forgets and frees what a scan found, but not what the checkout is. */
void checkout_clear(checkout *c);
bool checkout_has_child(checkout *parent, const char *path);
/* A clone that nothing pins is listed, but it is no part of the project's revision. */
bool checkout_is_part(const checkout *c);
/* Starting at the top, these visit each checkout before those inside it. */
checkout *checkout_next(const checkout *c);
checkout *checkout_next_part(const checkout *c);

const char *file_state_name(file_state state);
/* Whether a file's time lies between `since_ns` and now. */
bool is_recent(int64_t ns, int64_t since_ns);
/* Whether it differs from its commit, by its own files or by a submodule or a pinned clone. */
pin_answer checkout_dirty(const checkout *c);
module_state checkout_state(const checkout *c);

/* scan.c: compares the tree with the commit of `c->head`. Its children are added, but not scanned. */
void checkout_scan(checkout *c, int64_t since_ns, bool with_patch);

/* upstream.c: fills `upstream` after the scan, and after that of its parent. */
void checkout_find_upstream(checkout *c, search_clock *clock);
/* unpushed_patch.c: `base` is NULL if it cannot be read. */
void checkout_make_unpushed_patch(checkout *c, repository *repo, git_tree *base, search_clock *clock);

/* status.c: the tracked files that may differ from the commit. All others are as the commit has them. */
typedef struct {
    const char *path;
    const char *full_path;
    os_entry found;               /* before its content was read */
    const git_index_entry *entry; /* NULL if the index has none */
    file_content committed;
    const checkout_file *at_start; /* NULL unless the scan listed it */
    bool is_staged;
    bool is_conflicted;
    bool is_submodule;
    bool is_sparse;
    bool is_hidden;      /* by assume-unchanged or skip-worktree */
    bool is_behind_link; /* one of its folders is a link, which git does not follow */
    bool matches_index;  /* libgit2 has read it */
} status_file;

typedef struct {
    const checkout *checkout;
    repository *repo; /* its memory holds the texts */
    git_tree *tree;   /* NULL on an unborn branch */
    git_index *index; /* made from the commit if there is an `index_error` */
    os_entry index_file;
    git_diff *unstaged;      /* it has the untracked and ignored paths too; NULL after an `error` */
    const char *error;       /* why the list is not complete, or NULL */
    const char *index_error; /* or NULL */
    VEC(status_file) files;  /* sorted by path */
    map file_of_path;
} status;

/* It lists the files that were written after `since_ns` too. */
void status_read(status *s, const checkout *c, repository *repo, int64_t since_ns);
void status_free(status *s);
/* The last change to the file, or if it is absent to the nearest folder that is left. */
int64_t status_changed_ns(const status_file *file);

/* For a checkout's `stamps`: a hash of the file's size and times. It is never STAMP_REPORTED. */
enum { STAMP_REPORTED = 0 };
uint32_t status_stamp(const status_file *file);

/* content.c */
typedef enum { CONTENT_SAME, CONTENT_DIFFERENT, CONTENT_UNSURE } content_verdict;

/* Compares the working file with `known`, which may be its `committed`. `now` gets what it holds. */
content_verdict content_compare(const status *s, const status_file *file, const file_content *known,
                                file_content *now);
/* Whether git passes the file through a conversion that libgit2 lacks, such as LFS. */
bool content_is_filtered(const repository *repo, const char *path);

/* clones.c: these add the new clones in the untracked and ignored folders, and the pinned one. */
void checkout_find_clones(checkout *c, const status *s);
void checkout_read_pin_file(checkout *c);

#endif
