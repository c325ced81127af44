#include "core/source/commit_walk.h"

#include "core/base/hash.h"

#include <string.h>

static uint64_t key_of(const git_oid *id)
{
    return little_endian_64((const char *)id->id);
}

uint32_t commit_walk_find(const commit_walk *walk, const git_oid *id)
{
    return map_get(&walk->commit_of_id, key_of(id));
}

uint64_t commit_walk_marks(const commit_walk *walk, const git_oid *id)
{
    const uint32_t at = commit_walk_find(walk, id);
    return at == NO_INDEX ? 0 : walk->commits.items[at].marks;
}

/* Of commits with the same time, the one that was queued first is taken first. */
static void enqueue(commit_walk *walk, uint32_t commit)
{
    size_t low = 0;
    for (size_t high = walk->queue.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (walk->commits.items[walk->queue.items[middle]].time < walk->commits.items[commit].time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }

    VEC_PUSH(&walk->queue, commit);
    uint32_t *place = walk->queue.items + low;
    memmove(place + 1, place, (walk->queue.count - 1 - low) * sizeof *place);
    *place = commit;
    walk->commits.items[commit].is_queued = true;
}

void commit_walk_mark(commit_walk *walk, const git_oid *id, uint64_t marks)
{
    uint32_t at = commit_walk_find(walk, id);
    if (at == NO_INDEX) {
        git_commit *commit = NULL;
        if (git_commit_lookup(&commit, walk->git, id) != 0) {
            return;
        }
        at = (uint32_t)walk->commits.count;
        map_put(&walk->commit_of_id, key_of(id), at);
        VEC_PUSH(&walk->commits, ((walked_commit){*id, .time = git_commit_time(commit)}));
        git_commit_free(commit);
    }

    walked_commit *known = &walk->commits.items[at];
    if ((known->marks | marks) != known->marks && !known->is_queued) {
        enqueue(walk, at);
    }
    known->marks |= marks;
}

const walked_commit *commit_walk_next(const commit_walk *walk)
{
    return walk->queue.count ? &walk->commits.items[walk->queue.items[walk->queue.count - 1]] : NULL;
}

void commit_walk_step(commit_walk *walk, uint64_t more)
{
    walked_commit *taken = &walk->commits.items[walk->queue.items[--walk->queue.count]];
    const uint64_t marks = taken->marks | more;
    taken->is_queued = false;

    git_commit *commit = NULL;
    git_commit_lookup(&commit, walk->git, &taken->id);
    for (unsigned n = 0; commit && n < git_commit_parentcount(commit); n++) {
        commit_walk_mark(walk, git_commit_parent_id(commit, n), marks);
    }
    git_commit_free(commit);
}

void commit_walk_free(commit_walk *walk)
{
    VEC_FREE(&walk->commits);
    VEC_FREE(&walk->queue);
    map_free(&walk->commit_of_id);
}
