/* What libgit2 tells of a repository as a whole. Nothing here writes to it. */
#ifndef CORE_SOURCE_REPOSITORY_H
#define CORE_SOURCE_REPOSITORY_H

#include "core/source/head.h"

#include <git2.h>

typedef struct {
    char text[GIT_OID_HEXSZ + 1];
} commit_text;

/* Starts libgit2 if need be. The reason for NULL is fit to follow "cannot be read: ". `leases` gets those
 * for the files that libgit2 keeps open. */
git_repository *repository_open(const char *root, os_lease **leases, buf *error);
/* `repo` may be NULL. */
void repository_close(git_repository *repo, os_lease **leases);
/* Reads the index, unless that has been done. Call it before whatever looks up attributes, which would read
 * it without a lease. NULL if it cannot be read. The repository owns it. */
git_index *repository_index(git_repository *repo);
/* libgit2's last complaint on this thread. */
const char *repository_error(void);
commit_text repository_hash(const git_oid *id);
/* NULL if the revision names no commit. The caller frees it. */
git_commit *repository_commit(git_repository *repo, const char *revision);

/* Appends a setting's value. False if it is not set. */
bool repository_setting(git_repository *repo, const char *name, buf *value);
bool repository_flag(git_repository *repo, const char *name, bool otherwise);

/* The URL of the branch's remote, else origin's, else the first one's. `branch` may be NULL. */
void repository_add_remote(git_repository *repo, const char *branch, buf *out);
/* Appends a URL without its user, password and query. The user "git" is no secret, and stays. */
void repository_add_public_url(slice url, buf *out);
/* Whether `git submodule update` passes over the one at this path. */
bool repository_skips_submodule(git_repository *repo, const char *path);
/* As `git describe --tags` has it, or nothing. */
void repository_add_tag(git_repository *repo, const char *commit, buf *out);

#endif
