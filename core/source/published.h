/* The commits that others can fetch, as far as a clone knows. No remote is asked. */
#ifndef CORE_SOURCE_PUBLISHED_H
#define CORE_SOURCE_PUBLISHED_H

#include "core/source/commit_walk.h"
#include "core/source/repository.h"
#include "core/source/search_clock.h"

enum { MOST_SOURCES = 60 };

/* Each source marks its commits with the bit of its place. These are the checkout's own remote. */
enum {
    SOURCE_TRUNK, /* its main or master, which every clone has */
    SOURCE_OWN_REMOTE,
    SOURCE_FIRST_OTHER,
    SOURCE_UNNAMED = MOST_SOURCES - 1, /* a fetched commit, with no record of where from */
};

/* Starts zeroed, except for the first group. */
typedef struct {
    repository *repo;
    const char *branch; /* or NULL */
    const char *remote; /* the public URL of the checkout's own */
    search_clock *clock;

    commit_walk walk;
    const char *urls[MOST_SOURCES]; /* in the repository's memory */
    bool has_other_remotes;
    const char *trunk; /* its name, or NULL */
    git_oid tip;       /* of the branch that HEAD follows, else of any remote branch; zero if there is none */
    map made_here;     /* the commits that a reflog says were made in this clone */
    bool has_log;
    bool lacks_followed_branch; /* as a clone of one branch does after a push of another */
} published;

/* Marks the trunk and the branch that HEAD follows, and reads HEAD's log. That is quick. */
void published_mark_nearest(published *p);
/* Marks all the rest, unless the deadline comes first. */
void published_mark_all(published *p);
bool published_is_late(const published *p);
bool published_was_made_here(const published *p, const git_oid *id);
void published_free(published *p);

/* The remote's name or URL, if a reflog's message says that its commit came from there. Else empty. */
slice reflog_fetched_from(slice message);

#endif
