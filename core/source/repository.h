/* A repository as a whole. Nothing here writes to it. `root` is the top of its working tree. */
#ifndef CORE_SOURCE_REPOSITORY_H
#define CORE_SOURCE_REPOSITORY_H

#include "core/platform/platform.h"

#include <git2.h>

typedef struct {
    arena memory;        /* for anything that is needed until it is closed */
    git_repository *git; /* NULL if it could not be opened */
    git_config *config;
    os_lease *leases;  /* for the files that libgit2 keeps open */
    const char *error; /* fit to follow "cannot be read: " */
} repository;

typedef struct {
    bool is_known;
    const char *commit; /* NULL on an unborn branch */
    const char *branch; /* NULL when detached */
    const char *text;   /* "7851460 (main)" */
    int64_t written_ns; /* the last change to the files that say so */
} head;

/* A path of this system as git writes it. */
const char *repository_git_path(arena *memory, slice path);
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
bool repository_is_same_dir(const char *a, const char *b);

/* Close the result even if these fail. */
repository repository_open(const char *root, bool checks_owner);
/* Skips the checks of repository_open, which can leak memory in libgit2 1.5. Not for reading commits. */
repository repository_reopen(const char *root);
void repository_close(repository *repo);
/* libgit2's last error on this thread. */
const char *repository_error(void);
/* The hash of the commit that the revision names, or NULL. The repository need not be open. */
const char *repository_find_commit(repository *repo, const char *revision);
/* NULL if it is not set. `format` gives its name. */
const char *repository_setting(const repository *repo, const char *format, ...) PRINTF_LIKE(2, 3);
bool repository_flag(const repository *repo, const char *name, bool otherwise);

/* The strings go in `memory`. */
head head_new(arena *memory, const char *commit, const char *branch);
head head_read(arena *memory, const char *root);
bool head_is_at(const head *h, const char *commit);

/* safe_directory.c: whether git, with this environment, would read another user's repository. */
bool safe_directory_allows(const variables *env, const char *root);

/* remote.c: the branch's remote, else origin, else the first; or NULL. */
const char *remote_name(repository *repo, const char *branch);
/* The public URL of the remote that has this name, or NULL. */
const char *remote_url(arena *memory, repository *repo, const char *name);
/* Appends a URL without its user, password and query. The user "git" is no secret, and stays. */
void remote_add_public_url(slice url, buf *out);
/* Whether `git submodule update` skips the submodule at this path. */
bool remote_skips_submodule(repository *repo, const char *path);

/* history.c: what `git describe --tags` would print, or NULL. */
const char *history_find_tag(arena *memory, const char *root, const char *commit);
/* The commit that HEAD was at then, if its log leaves no doubt; else NULL. */
const char *history_head_at(arena *memory, const char *root, int64_t wall_ms);

#endif
