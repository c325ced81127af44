/* The tracked files of a checkout that may differ from its commit. All others are as the commit has them. */
#ifndef CORE_SOURCE_STATUS_H
#define CORE_SOURCE_STATUS_H

#include "core/source/checkout.h"

typedef struct {
    const char *path;
    os_entry found;               /* before its content was read */
    const git_index_entry *entry; /* NULL if the index has none */
    file_content committed;
    const checkout_file *at_start; /* NULL unless the scan listed it */
    bool is_staged;
    bool is_conflicted;
    bool is_hidden;     /* by assume-unchanged or skip-worktree */
    bool is_missing;    /* for git, which does not follow a link to a folder */
    bool matches_index; /* libgit2 has read it */
} status_file;

typedef struct {
    arena memory;
    const checkout *checkout;
    git_repository *repo;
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
void status_read(status *s, const checkout *c, git_repository *repo, int64_t since_ns);
void status_free(status *s);
bool status_is_submodule(const status_file *file);
/* The last change to the file, or if it is absent to the nearest folder that is left. */
int64_t status_changed_ns(const status *s, const status_file *file);

/* For a checkout's `stamps`: a hash of the file's size and times. It is never STAMP_REPORTED. */
enum { STAMP_REPORTED = 0 };
uint32_t status_stamp(const status_file *file);

/* content.c */
typedef enum { CONTENT_SAME, CONTENT_DIFFERENT, CONTENT_UNSURE } content_verdict;

/* Compares the working file with `known`, which may be its `committed`. `now` gets what it holds. */
content_verdict content_compare(const status *s, const status_file *file, const file_content *known,
                                file_content *now);
/* Whether git passes the file through a conversion that libgit2 lacks, such as LFS. */
bool content_is_filtered(const status *s, const char *path);

#endif
