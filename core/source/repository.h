/* A repository as a whole. Nothing here writes to it. `root` is the top of its working tree. */
#ifndef CORE_SOURCE_REPOSITORY_H
#define CORE_SOURCE_REPOSITORY_H

#include "core/platform/platform.h"

#include <git2.h>

typedef struct {
    git_repository *git; /* NULL if it could not be opened */
    os_lease *leases;    /* for the files that libgit2 keeps open */
    buf error;           /* fit to follow "cannot be read: " */
} repository;

typedef struct {
    bool is_known;
    const char *commit; /* NULL on an unborn branch */
    const char *branch; /* NULL when detached */
    int64_t written_ns; /* the last change to the files that say so */
} head;

/* Appends a path of this system as git writes it. */
void repository_add_git_path(buf *out, slice path);
/* A path inside a tree, even if its name looks absolute. The caller frees it. */
char *repository_path(const char *root, const char *name);
os_entry repository_stat(const char *root, const char *name);
/* The same for a file of git's own, such as "index". */
os_entry repository_stat_git_file(const char *root, const char *name);
/* Whether the folder has a .git of any kind. */
bool repository_is_root(const char *dir);
/* The root that holds `dir`, or NULL. The caller frees it. */
char *repository_find_root(const char *dir);
bool repository_is_network_path(const char *path);

/* Close the result even if these fail. */
repository repository_open(const char *root, bool checks_owner);
/* Skips the checks of repository_open, which can leak memory in libgit2 1.5. It is not for reading commits.
 */
repository repository_reopen(const char *root);
void repository_close(repository *repo);
/* libgit2's last error on this thread. */
const char *repository_error(void);
/* False if the revision names no commit. `repo` and `revision` may be NULL. */
bool repository_find_commit(git_repository *repo, const char *revision, git_oid *id);
/* Appends a setting's value. False if it is not set. */
bool repository_setting(git_repository *repo, const char *name, buf *value);
bool repository_flag(git_repository *repo, const char *name, bool otherwise);

/* The strings go in `memory`. */
head head_read(const char *root, arena *memory);
bool head_is_at(const head *h, const char *commit);
/* Appends "7851460 (main)". */
void head_add_text(const head *h, buf *out);

/* safe_directory.c: whether git, with this environment, would read another user's repository. */
bool safe_directory_allows(const variables *env, const char *root);

/* remote.c: appends the URL of the branch's remote, else origin's, else the first. `branch` may be NULL. */
void remote_add_url(git_repository *repo, const char *branch, buf *out);
/* Appends a URL without its user, password and query. The user "git" is no secret, and stays. */
void remote_add_public_url(slice url, buf *out);
/* Whether `git submodule update` skips the submodule at this path. */
bool remote_skips_submodule(git_repository *repo, const char *path);

/* history.c: appends what `git describe --tags` would print, if anything. */
void history_add_tag(const char *root, const char *commit, buf *out);

#endif
