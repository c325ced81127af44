/* Chooses the run that a command means when it names none. */
#include "core/run/catalog.h"

#include "core/base/path.h"

#include <string.h>

typedef struct {
    catalog runs;
    index_list matches; /* newest first */
} search;

/* On Windows, CMake and the shell spell one folder with different slashes and letter cases. */
static bool is_inside(const char *path, const char *dir)
{
    while (path && dir) {
        path += strspn(path, "/\\");
        dir += strspn(dir, "/\\");
        const slice name = {path, strcspn(path, "/\\")};
        const slice wanted = {dir, strcspn(dir, "/\\")};
        const bool is_same = os_is_windows() ? slice_equal_folded(name, wanted) : slice_equal(name, wanted);
        if (!wanted.size || !is_same) {
            return !wanted.size;
        }
        path += name.size;
        dir += wanted.size;
    }
    return false;
}

static bool same_folder(const char *a, const char *b)
{
    return is_inside(a, b) && is_inside(b, a);
}

/* A run that failed early, or has only just started, has not learnt its folders. */
static bool is_same_project(const run_project *a, const run_project *b)
{
    if (a->source_dir && b->source_dir) {
        return same_folder(a->source_dir, b->source_dir);
    }
    if (a->build_dir && b->build_dir) {
        return same_folder(a->build_dir, b->build_dir);
    }
    return same_folder(a->cwd, b->cwd) || same_folder(project_folder(a), project_folder(b));
}

static bool has_folder(const run_project *project, const char *dir)
{
    return same_folder(project->cwd, dir) || same_folder(project->source_dir, dir) ||
           same_folder(project->build_dir, dir);
}

/* A submodule belongs to the checkout around it. A work tree or a clone in there is a checkout of its own. */
static bool is_checkout(const char *dir)
{
    enum { LONGEST_LINK = 4096 };
    os_file_info info;
    buf link = {0};
    const bool has_git = os_stat_in(dir, ".git", &info);
    const bool is_submodule = has_git && !info.is_dir && os_read_file_in(dir, ".git", LONGEST_LINK, &link) &&
                              slice_has(buf_slice(&link), "/modules/");
    buf_free(&link);
    return has_git && !is_submodule;
}

/* The parent of "/a" is "/", and that of "C:\a" is "C:\". False at the top. */
static bool go_up(buf *dir)
{
    slice path = buf_slice(dir);
    while (path.size && path_is_slash(path.data[path.size - 1])) {
        path.size--;
    }
    buf_set_size(dir, path_folder(path).size);
    return dir->size > 0;
}

/* Whether `top` is the nearest checkout around the project. */
static bool belongs_to(const run_project *project, const char *top)
{
    if (!is_inside(project->cwd, top) && !is_inside(project->source_dir, top)) {
        return false;
    }
    buf dir = {0};
    buf_puts(&dir, project->source_dir ? project->source_dir : project->cwd);
    while (!is_checkout(buf_text(&dir)) && go_up(&dir)) {
    }
    const bool belongs = same_folder(top, buf_text(&dir));
    buf_free(&dir);
    return belongs;
}

static void add_matches(search *s, bool (*test)(const run_project *project, const char *dir), const char *dir)
{
    for (uint32_t i = 0; i < s->runs.entries.count; i++) {
        if (test(&s->runs.entries.items[i].project, dir)) {
            VEC_PUSH(&s->matches, i);
        }
    }
}

static void search_upwards(search *s, const char *start)
{
    /* A run that was started in the home folder says nothing about the projects beneath it. */
    const char *home = os_env(os_is_windows() ? "USERPROFILE" : "HOME");
    buf dir = {0};
    buf_puts(&dir, start);
    bool is_top = false;
    do {
        is_top = is_checkout(buf_text(&dir));
        add_matches(s, has_folder, buf_text(&dir));
        if (is_top && s->matches.count == 0) {
            add_matches(s, belongs_to, buf_text(&dir));
        }
    } while (s->matches.count == 0 && !is_top && go_up(&dir) && !same_folder(home, buf_text(&dir)));
    buf_free(&dir);
}

/* Build tools name folders by their real paths, which differ on a `subst` drive or behind a junction. */
static void search_from_here(search *s)
{
    char *here = os_current_dir();
    char *real = os_full_path(here);
    search_upwards(s, here);
    if (s->matches.count == 0 && !slice_is(slice_of(here), real)) {
        search_upwards(s, real);
    }
    free(real);
    free(here);
}

static void add_choice(const char *before, const catalog_entry *entry, buf *out)
{
    buf_printf(out, "%s%s (%s)", before, path_base(slice_of(entry->dir)).data,
               project_folder(&entry->project));
}

/* Two scripts that were started in one folder may build anything. */
static bool is_clear_choice(const catalog_entry *latest, const catalog_entry *other)
{
    const bool is_known = latest->project.source_dir || latest->project.build_dir;
    return is_known && is_same_project(&latest->project, &other->project) && catalog_is_live(latest->dir);
}

/* An earlier build that still runs may be the one that the user means. */
static void refuse_if_doubtful(const search *s, buf *error)
{
    const catalog_entry *latest = &s->runs.entries.items[s->matches.items[0]];
    for (size_t i = 1; i < s->matches.count; i++) {
        const catalog_entry *other = &s->runs.entries.items[s->matches.items[i]];
        if (catalog_is_live(other->dir) && !is_clear_choice(latest, other)) {
            if (error->size == 0) {
                add_choice(
                    "more than one build matches; name one (`buildsitter runs` shows their commands): ",
                    latest, error);
            }
            add_choice(", ", other, error);
        }
    }
}

char *default_run_find(run_purpose purpose, buf *error)
{
    search s = {.runs = catalog_read()};
    search_from_here(&s);
    const bool is_foreign = s.matches.count == 0;
    for (uint32_t i = 0; is_foreign && i < s.runs.entries.count; i++) {
        VEC_PUSH(&s.matches, i);
    }

    if (s.matches.count == 0) {
        buf_puts(error, "there are no runs yet; start one with `buildsitter -- COMMAND`");
    } else if (purpose == RUN_TO_ACT_ON && is_foreign) {
        add_choice("no run belongs to this folder; name one, such as the latest: ", s.runs.entries.items,
                   error);
    } else if (purpose == RUN_TO_ACT_ON) {
        refuse_if_doubtful(&s, error);
    }

    const bool is_found = s.matches.count && !error->size;
    char *dir = is_found ? mem_strdup(s.runs.entries.items[s.matches.items[0]].dir) : NULL;
    VEC_FREE(&s.matches);
    catalog_free(&s.runs);
    return dir;
}
