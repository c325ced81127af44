/* Finds a repository and reads its HEAD from the files themselves. libgit2 takes tens of milliseconds to
 * start, and this is done before every build and then again and again beside it. */
#ifndef CORE_SOURCE_HEAD_H
#define CORE_SOURCE_HEAD_H

#include "core/platform/platform.h"

typedef struct {
    bool is_known;
    const char *commit; /* NULL on an unborn branch */
    const char *branch; /* NULL when detached */
    int64_t written_ns; /* the last change to the files that say so */
} head;

/* A path inside a tree, even if its name reads as an absolute one. The caller frees it. */
char *head_path(const char *root, const char *name);
/* The top of the working tree that holds `dir`, or NULL. The caller frees it. */
char *head_find_root(const char *dir);
/* Whether the folder has a .git of any kind. */
bool head_is_root(const char *dir);
/* The folder that holds this tree's HEAD and index, or NULL. The caller frees it. */
char *head_git_dir(const char *root);
/* How the file of that name in it looks. */
os_entry head_look(const char *root, const char *name);
bool head_is_network_path(const char *path);

/* The strings go in `memory`. */
head head_read(const char *root, arena *memory);
head head_copy(head from, arena *memory);
bool head_is_at(const head *h, const char *commit);
/* Appends "7851460 (main)". */
void head_add_text(const head *h, buf *out);

#endif
