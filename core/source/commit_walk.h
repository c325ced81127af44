/* A walk back through history, newest first, that hands marks down from each commit to its parents. libgit2's
 * own walk has no deadline, and fails in a shallow clone. */
#ifndef CORE_SOURCE_COMMIT_WALK_H
#define CORE_SOURCE_COMMIT_WALK_H

#include "core/base/map.h"

#include <git2.h>
#include <stdbool.h>

typedef struct {
    git_oid id;
    int64_t time;
    uint64_t marks;
    bool is_queued;
} walked_commit;

/* Starts zeroed, except for `git`. */
typedef struct {
    git_repository *git;
    VEC(walked_commit) commits;
    map commit_of_id;
    index_list queue; /* those whose parents lack their marks, the newest last */
} commit_walk;

/* The commit's place in `commits`, or NO_INDEX if the walk has not reached it. */
uint32_t commit_walk_find(const commit_walk *walk, const git_oid *id);
/* Zero if the walk has not reached it. */
uint64_t commit_walk_marks(const commit_walk *walk, const git_oid *id);
/* It skips a commit that the repository lacks. */
void commit_walk_mark(commit_walk *walk, const git_oid *id, uint64_t marks);
/* The newest in the queue, or NULL. It lasts until the walk changes. */
const walked_commit *commit_walk_next(const commit_walk *walk);
/* Takes that commit, and gives its parents its marks and `more`. */
void commit_walk_step(commit_walk *walk, uint64_t more);
void commit_walk_free(commit_walk *walk);

#endif
