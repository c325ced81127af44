/* Which files differ between the sources that two runs built, and which commit or edit is behind each. */
#ifndef CORE_SOURCE_REVISION_DIFF_H
#define CORE_SOURCE_REVISION_DIFF_H

#include "core/platform/work_clock.h"
#include "core/source/commit_walk.h"
#include "core/source/pin.h"
#include "core/source/repository.h"
#include "core/text/comments.h"

enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT };

/* The project's own checkout, or a submodule that both runs had. */
typedef struct {
    const char *prefix; /* its path from the top, with a slash; empty for the top */
    repository repo;
    git_oid commits[SIDE_COUNT];
    commit_walk history; /* back to where the two meet, with a mark for each side. It is read when needed. */
} diff_checkout;

/* An id is zero where there is no such file. */
typedef struct {
    const char *path; /* from the project's top */
    uint32_t checkout;
    git_oid built[SIDE_COUNT];
    git_oid committed[SIDE_COUNT];
    bool is_unknown; /* a run did not record what it held */
} diff_file;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    const char *root;
    int64_t deadline_ms;          /* by work_clock_ms */
    VEC(diff_checkout) checkouts; /* none if the two cannot be compared */
    VEC(diff_file) files;         /* those that may differ */
    map file_of_path;
} revision_diff;

void revision_diff_read(revision_diff *d, const source_pin *before, const source_pin *after,
                        int64_t deadline_ms);
void revision_diff_free(revision_diff *d);

bool diff_file_differs(const diff_file *file);
/* Whether the comparison tells if this file changed. It cannot for one that git does not track. */
bool revision_diff_covers(const revision_diff *d, const char *path);
/* The new path of a file that is gone, or NULL. */
const char *revision_diff_new_name(const revision_diff *d, const diff_file *file);
/* The id that a commit of the checkout has at a path from the project's top. Zero if it has none. */
git_oid diff_checkout_find(const diff_checkout *c, const git_oid *commit, const char *path);

/* ---- file_edits.c ---- */

/* What an error is about. */
typedef struct {
    slice words; /* one a line. They have changed if a line of code that holds one of them has. */
    slice line;  /* the one that has the error, if it is in this file. It counts as a word. */
    comment_style comments;
} error_traces;

typedef enum { ONLY_COMMENTS_CHANGED = -1, WORDS_ABSENT, WORDS_PRESENT, WORDS_CHANGED } word_use;

typedef enum {
    EDIT_UNCOMMITTED,
    EDIT_COMMITTED,
    EDIT_COMMIT_LOST, /* as by a reset, or a switch to another branch */
    EDIT_UNDONE,      /* an uncommitted one is gone */
    EDIT_UNTRACED,
} edit_kind;

typedef struct {
    edit_kind kind;
    bool adds;
    bool deletes;
    word_use use;
    const char *commit; /* these two are NULL unless it is one */
    const char *subject;
    int64_t author_time;
} file_edit;

typedef VEC(file_edit) edit_list;

/* Appends the file as one side built it. False if that is lost or cut. */
bool revision_diff_add_text(const revision_diff *d, const diff_file *file, size_t side, buf *out);
word_use revision_diff_word_use(const revision_diff *d, const diff_file *file, const error_traces *traces);
/* Appends at least one edit, the newest first. */
void revision_diff_find_edits(revision_diff *d, const diff_file *file, const error_traces *traces,
                              edit_list *edits);
/* The parent's commit that moved the file's submodule. Its `commit` is NULL unless there is just one. */
file_edit revision_diff_find_move(revision_diff *d, const diff_file *file);

#endif
