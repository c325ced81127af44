/* Compares a working tree with its commit. As in git, a file is read only if its size or times are not those
 * in the index. */
#include "core/base/arena.h"
#include "core/source/checkout.h"
#include "core/source/content.h"

#include <git2/sys/repository.h>
#include <string.h>

enum {
    DEEPEST_TREE = 512,
    MOST_PATCHED_FILES = 5000,
    LARGEST_PATCHED_FILE = 4 << 20,
    LARGEST_PATCH = 16 << 20
};

/* The ledger's `content` and `mode` are the commit's until a file has been judged. */
typedef struct {
    checkout *checkout;
    content_reader reader;
    int64_t since_ns;
    git_tree *tree;
    git_index *index;               /* NULL if libgit2 cannot read it */
    const git_index_entry **staged; /* by the ledger's numbers */
    buf index_error;
    bool has_commit; /* its files could all be listed */
    os_entry index_file;
    bool trusts_ctime;
    ledger_sighting sighting;
    index_list changed; /* the ledger's number for each of the checkout's files */
} scan;

static void read_index(scan *s)
{
    s->index_file = head_look(s->checkout->root, "index");
    s->index = s->index_file.kind == OS_SPECIAL ? NULL : repository_index(s->reader.repo);
    if (!s->index) {
        buf_puts(&s->index_error, s->index_file.kind == OS_SPECIAL ? "it is no file" : repository_error());
    }
    s->index_file.ctime_ns = head_look(s->checkout->root, "index").ctime_ns;
}

static void do_without_index(scan *s)
{
    s->checkout->problem = arena_printf(
        &s->checkout->memory, "libgit2 cannot read its index (%s), so added and deleted files are not known",
        buf_text(&s->index_error));
    /* libgit2 looks in the index for attributes, and needs one to make a patch. */
    git_index *empty = NULL;
    if (git_index_new(&empty) == 0) {
        git_repository_set_index(s->reader.repo, empty);
    }
    git_index_free(empty);
}

/* A commit's files come sorted. */
static size_t find_committed(const ledger *l, size_t count, size_t likely, const char *path)
{
    size_t low = 0;
    for (size_t high = count, at = MIN_OF(likely, count - 1); low < high; at = low + (high - low) / 2) {
        const int order = strcmp(path, ledger_path(l, at));
        if (order == 0) {
            return at;
        }
        low = order > 0 ? at + 1 : low;
        high = order < 0 ? at : high;
    }
    return SIZE_MAX;
}

static void merge_index(scan *s)
{
    ledger *l = &s->checkout->ledger;
    const size_t committed = l->files.count;
    const size_t count = git_index_entrycount(s->index);
    s->staged = mem_alloc(committed + count + 1, sizeof *s->staged);
    for (size_t i = 0, likely = 0; i < count; i++) {
        const git_index_entry *entry = git_index_get_byindex(s->index, i);
        const size_t number = find_committed(l, committed, likely, entry->path);
        if (number != SIZE_MAX) {
            s->staged[number] = entry;
            likely = number + 1;
        } else if (l->files.count == committed ||
                   strcmp(ledger_path(l, l->files.count - 1), entry->path) != 0) {
            s->staged[l->files.count] = entry;
            ledger_add(l, slice_of(entry->path));
        }
    }
    ledger_look(l, s->checkout->root, &s->sighting);
}

static bool read_tree(scan *s, const git_tree *tree, buf *path, int depth)
{
    ledger *l = &s->checkout->ledger;
    const size_t prefix = path->size;
    bool whole = depth < DEEPEST_TREE;
    for (size_t i = 0; whole && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        buf_set_size(path, prefix);
        buf_puts(path, git_tree_entry_name(entry));
        if (git_tree_entry_filemode(entry) == GIT_FILEMODE_TREE) {
            git_tree *inner = NULL;
            buf_putc(path, '/');
            whole = git_tree_lookup(&inner, s->reader.repo, git_tree_entry_id(entry)) == 0 &&
                    read_tree(s, inner, path, depth + 1);
            git_tree_free(inner);
        } else {
            ledger_file *file = ledger_add(l, buf_slice(path));
            file->content = *git_tree_entry_id(entry);
            file->mode = git_tree_entry_filemode(entry);
        }
    }
    return whole;
}

static bool read_commit(scan *s)
{
    checkout *c = s->checkout;
    if (!c->head.commit) {
        return true;
    }
    buf path = {0};
    git_commit *commit = repository_commit(s->reader.repo, c->head.commit);
    const char *subject = commit ? git_commit_summary(commit) : NULL;
    c->subject = subject ? arena_printf(&c->memory, "%s", subject) : NULL;
    const bool whole = commit && git_commit_tree(&s->tree, commit) == 0 && read_tree(s, s->tree, &path, 0);
    if (!whole) {
        c->problem = arena_printf(&c->memory, "the files of commit %.7s cannot be listed (%s)",
                                  c->head.commit, repository_error());
    }
    git_commit_free(commit);
    buf_free(&path);
    return whole;
}

/* Not every git records fractions of a second, and Windows has them in hundreds of nanoseconds. */
static bool is_same_time(git_index_time recorded, int64_t ns)
{
    return (uint32_t)recorded.seconds == (uint32_t)(ns / 1000000000) &&
           (recorded.nanoseconds == 0 || recorded.nanoseconds / 100 == (uint32_t)(ns % 1000000000 / 100));
}

static bool index_vouches(const scan *s, const git_index_entry *staged, const os_entry *found)
{
    /* A file that is as young as the index may have changed again within the clock's tick. git marks one that
     * did by a size of zero. */
    return staged->file_size == (uint32_t)found->size && found->size &&
           is_same_time(staged->mtime, found->mtime_ns) &&
           (!s->trusts_ctime || is_same_time(staged->ctime, found->ctime_ns)) &&
           found->mtime_ns < s->index_file.mtime_ns;
}

static const git_index_entry *staged_of(const scan *s, size_t number)
{
    return s->staged ? s->staged[number] : NULL;
}

static bool is_sparse(const git_index_entry *staged)
{
    return staged && (staged->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE);
}

static bool is_staged(const git_index_entry *staged, const ledger_file *committed)
{
    return !staged || staged->mode != committed->mode || !git_oid_equal(&staged->id, &committed->content);
}

/* Leaves the file's own content and mode in the ledger. */
static content_verdict compare(scan *s, size_t number)
{
    ledger_file *file = &s->checkout->ledger.files.items[number];
    const git_index_entry *staged = staged_of(s, number);
    const content_known committed = {file->content, file->mode,
                                     staged && !is_staged(staged, file) ? staged->file_size : 0};
    content_verdict verdict = CONTENT_DIFFERENT;
    file->mode = content_mode(&s->reader, &file->seen, staged ? staged->mode : committed.mode);
    if (staged && file->mode && index_vouches(s, staged, &file->seen)) {
        file->content = staged->id;
        verdict = git_oid_equal(&staged->id, &committed.id) ? CONTENT_SAME : CONTENT_DIFFERENT;
    } else {
        verdict = content_compare(&s->reader, ledger_path(&s->checkout->ledger, number), &file->seen,
                                  &committed, &file->content);
    }
    const bool other_mode = file->mode != committed.mode && file->seen.kind != OS_UNREADABLE &&
                            !(verdict == CONTENT_UNSURE && committed.mode == GIT_FILEMODE_LINK);
    return other_mode || !committed.mode ? CONTENT_DIFFERENT : verdict;
}

static void note(scan *s, size_t number, const char *change, file_standing standing)
{
    checkout_add_file(s->checkout, ledger_path(&s->checkout->ledger, number), change, standing);
    VEC_PUSH(&s->changed, (uint32_t)number);
}

static void note_written(checkout_file *file)
{
    file->standing = FILE_WRITTEN;
    file->change = "written as the build started";
}

static void judge_absent(scan *s, size_t number, bool was_committed, bool was_staged)
{
    const bool recent =
        checkout_is_recent(ledger_changed_ns(&s->checkout->ledger, &s->sighting, number), s->since_ns);
    if (!s->index) {
        return;
    }
    if (!is_sparse(staged_of(s, number))) {
        note(s, number,
             recent          ? "deleted, perhaps as the build started"
             : was_committed ? "deleted"
                             : "staged",
             recent ? FILE_DISTURBED : FILE_CHANGED);
    } else if (was_staged) {
        note(s, number, "staged", FILE_CHANGED);
    }
}

static void judge_file(scan *s, size_t number)
{
    ledger_file *file = &s->checkout->ledger.files.items[number];
    const git_index_entry *staged = staged_of(s, number);
    const bool was_committed = file->mode != 0;
    const bool was_staged = s->index && is_staged(staged, file);
    const bool is_hidden = is_sparse(staged) || (staged && (staged->flags & GIT_INDEX_ENTRY_VALID));
    const bool recent = checkout_is_recent(file->seen.ctime_ns, s->since_ns);
    const content_verdict verdict = compare(s, number);
    file->is_watched = true;
    if (staged && GIT_INDEX_ENTRY_STAGE(staged)) {
        note(s, number, "conflicted", FILE_CHANGED);
    } else if (file->seen.kind == OS_ABSENT || file->seen.kind == OS_FOLDER) {
        judge_absent(s, number, was_committed, was_staged);
    } else if (verdict == CONTENT_DIFFERENT) {
        note(s, number,
             !was_committed ? "added"
             : is_hidden    ? "modified, hidden from git"
                            : "modified",
             FILE_CHANGED);
        if (recent) {
            note_written(&s->checkout->files.items[s->checkout->files.count - 1]);
        }
    } else if ((recent && file->seen.mtime_ns >= s->since_ns) ||
               (was_staged && checkout_is_recent(s->index_file.ctime_ns, s->since_ns))) {
        note(s, number, "touched as the build started", FILE_DISTURBED);
    } else if (was_staged) {
        note(s, number, "staged", FILE_CHANGED);
    } else if (verdict == CONTENT_UNSURE) {
        note(s, number, git_oid_is_zero(&file->content) ? "unreadable" : "cannot be compared", FILE_UNSURE);
    }
}

static void judge_submodule(scan *s, size_t number)
{
    checkout *c = s->checkout;
    const ledger_file *file = &c->ledger.files.items[number];
    const git_index_entry *staged = staged_of(s, number);
    const bool was_committed = file->mode == GIT_FILEMODE_COMMIT;
    const char *path = ledger_path(&c->ledger, number);
    if (file->seen.kind != OS_FOLDER) {
        judge_absent(s, number, was_committed, s->index && is_staged(staged, file));
    } else if (s->index && is_staged(staged, file)) {
        note(s, number, was_committed ? "staged" : "added", FILE_CHANGED);
    }
    if (s->index ? !staged || (is_sparse(staged) && file->seen.kind == OS_ABSENT)
                 : file->seen.kind == OS_ABSENT) {
        return;
    }
    checkout *inner = checkout_new(CHECKOUT_SUBMODULE, c, path);
    inner->expected = arena_printf(
        &inner->memory, "%s", repository_hash(was_committed || !staged ? &file->content : &staged->id).text);
    inner->is_optional = !head_is_root(inner->root) && repository_skips_submodule(s->reader.repo, path);
    VEC_PUSH(&c->inner, inner);
}

/* What was read of a file counts only if the file has stayed as it was seen. */
static bool stayed(const scan *s, size_t number)
{
    const ledger *l = &s->checkout->ledger;
    const os_entry *seen = &l->files.items[number].seen;
    char *path = head_path(s->checkout->root, ledger_path(l, number));
    const os_entry now = os_look(path);
    free(path);
    return seen->kind != OS_PLAIN_FILE ||
           (now.kind == seen->kind && !checkout_is_recent(now.ctime_ns, s->since_ns));
}

/* `git apply` would refuse the whole patch for the one line that stands for such a change. */
static bool is_binary(const git_patch *patch)
{
    return (git_patch_get_delta(patch)->flags & GIT_DIFF_FLAG_BINARY) != 0;
}

static void add_patch(scan *s, git_diff *diff, size_t delta, const map *file_of_path)
{
    checkout *c = s->checkout;
    const char *path = git_diff_get_delta(diff, delta)->new_file.path;
    const uint32_t file = map_get(file_of_path, slice_hash(slice_of(path)));
    git_patch *patch = NULL;
    git_buf text = {0};
    if (file == NO_INDEX) {
        return;
    }
    char *full = head_path(c->root, path);
    os_lease *lease = NULL;
    os_lease_take(&lease, full);
    /* A partial clone may lack the old content. */
    if (c->patch.size > LARGEST_PATCH || content_is_filtered(&s->reader, path) ||
        git_patch_from_diff(&patch, diff, delta) != 0 ||
        (patch && (is_binary(patch) || git_patch_to_buf(&text, patch) != 0))) {
        c->has_more_patch = true;
    } else if (stayed(s, s->changed.items[file])) {
        buf_add(&c->patch, (slice){text.ptr, text.size});
    }
    git_buf_dispose(&text);
    git_patch_free(patch);
    os_lease_release(&lease);
    free(full);
}

static bool belongs_in_patch(const scan *s, const checkout_file *file, bool added)
{
    return file->standing == FILE_CHANGED && strcmp(file->change, "staged") != 0 &&
           (strcmp(file->change, "added") == 0) == added && !checkout_find(s->checkout, file->path);
}

/* Only added files need the index, which for the others would hide or garble some changes. */
static void make_patch(scan *s, bool added)
{
    checkout *c = s->checkout;
    VEC(char *) paths = {0};
    map file_of_path = {0};
    for (size_t i = 0; i < c->files.count; i++) {
        const checkout_file *file = &c->files.items[i];
        if (!belongs_in_patch(s, file, added)) {
            continue;
        }
        if (paths.count == MOST_PATCHED_FILES ||
            c->ledger.files.items[s->changed.items[i]].seen.kind == OS_SPECIAL) {
            c->has_more_patch = true;
        } else {
            VEC_PUSH(&paths, (char *)file->path);
            map_put(&file_of_path, slice_hash(slice_of(file->path)), (uint32_t)i);
        }
    }
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_DISABLE_PATHSPEC_MATCH | GIT_DIFF_IGNORE_SUBMODULES |
                    GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_SHOW_UNTRACKED_CONTENT;
    options.pathspec = (git_strarray){paths.items, paths.count};
    options.max_size = LARGEST_PATCHED_FILE;
    options.old_prefix = arena_printf(&c->memory, "a/%s", c->prefix);
    options.new_prefix = arena_printf(&c->memory, "b/%s", c->prefix);
    git_diff *diff = NULL;
    if (paths.count) {
        c->has_more_patch |= (added ? git_diff_tree_to_workdir_with_index : git_diff_tree_to_workdir)(
                                 &diff, s->reader.repo, s->tree, &options) != 0;
    }
    for (size_t i = 0; diff && i < git_diff_num_deltas(diff); i++) {
        add_patch(s, diff, i, &file_of_path);
    }
    git_diff_free(diff);
    map_free(&file_of_path);
    VEC_FREE(&paths);
}

static void judge_all(scan *s, bool with_details)
{
    checkout *c = s->checkout;
    if (s->index) {
        merge_index(s);
    } else {
        do_without_index(s);
    }
    for (size_t i = 0; i < c->ledger.files.count; i++) {
        ledger_file *file = &c->ledger.files.items[i];
        file->seen = s->sighting.files.items[i];
        if ((staged_of(s, i) ? staged_of(s, i)->mode : file->mode) == GIT_FILEMODE_COMMIT) {
            judge_submodule(s, i);
        } else {
            judge_file(s, i);
        }
    }
    if (with_details) {
        make_patch(s, false);
        make_patch(s, true);
    }
    for (size_t i = 0; i < c->files.count; i++) {
        checkout_file *file = &c->files.items[i];
        if (file->standing == FILE_CHANGED && s->since_ns != NOT_BUILDING &&
            !stayed(s, s->changed.items[i])) {
            note_written(file);
        }
        c->ledger.files.items[s->changed.items[i]].is_watched &= file->standing != FILE_WRITTEN;
    }
    checkout_find_clones(c, &s->sighting);
    if (with_details && s->index) {
        checkout_find_untracked(c, s->reader.repo, &s->sighting, s->since_ns);
    }
}

static void read_part(void *context, size_t part)
{
    scan *s = context;
    if (part == 1) {
        read_index(s);
        return;
    }
    s->has_commit = read_commit(s);
    if (s->has_commit) {
        ledger_look(&s->checkout->ledger, s->checkout->root, &s->sighting);
    }
}

static void scan_open(checkout *c, git_repository *repo, int64_t since_ns, bool with_details)
{
    scan s = {c, content_reader_for(repo, c->root), since_ns, .sighting = {with_details, .is_urgent = true}};
    buf remote = {0};
    repository_add_remote(repo, c->head.branch, &remote);
    c->remote = remote.size ? arena_printf(&c->memory, "%s", buf_text(&remote)) : NULL;
    c->is_shallow = git_repository_is_shallow(repo) == 1;
    c->ledger.ignores_case = os_is_windows() || repository_flag(repo, "core.ignorecase", false);
    s.trusts_ctime = !os_is_windows() && repository_flag(repo, "core.trustctime", true);
    /* Reading a large index takes about as long as looking at its files. */
    os_share_work(2, read_part, &s);
    if (s.has_commit) {
        judge_all(&s, with_details);
    } else {
        ledger_free(&c->ledger);
        c->is_missed = true;
    }
    buf_free(&remote);
    VEC_FREE(&s.changed);
    free(s.staged);
    buf_free(&s.index_error);
    ledger_sighting_free(&s.sighting);
    git_tree_free(s.tree);
}

void checkout_scan(checkout *c, int64_t since_ns, bool with_details)
{
    buf error = {0};
    os_lease *leases = NULL;
    git_repository *repo = repository_open(c->root, &leases, &error);
    c->is_present = true;
    c->is_open = repo && c->head.is_known;
    if (c->is_open) {
        scan_open(c, repo, since_ns, with_details);
    } else {
        c->problem = arena_printf(&c->memory, "%s", repo ? "its HEAD is damaged" : buf_text(&error));
        c->is_missed = true;
    }
    repository_close(repo, &leases);
    buf_free(&error);
}
