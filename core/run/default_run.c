#include "core/run/default_run.h"

#include "core/run/catalog.h"
#include "core/util/path.h"

typedef struct {
    catalog runs;
    index_list matches; /* newest first */
    bool is_in_checkout;
} search;

static bool is_checkout(const char *dir)
{
    os_file_info info;
    return os_stat_in(dir, ".git", &info);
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

/* The nearest checkout holds every run inside it. Above that, only a checkout that was itself built counts,
 * such as a submodule's parent: any other folder there may hold several projects. */
static void search_upwards(search *s, const char *start)
{
    buf dir = {0};
    buf_puts(&dir, start);
    bool has_left_checkout = false;
    do {
        const bool is_top = is_checkout(buf_text(&dir));
        for (uint32_t i = 0; i < s->runs.entries.count && (is_top || !has_left_checkout); i++) {
            const run_project *project = &s->runs.entries.items[i].project;
            if (project_has_folder(project, buf_text(&dir))) {
                VEC_PUSH(&s->matches, i);
            }
        }

        const bool takes_all_inside = is_top && !has_left_checkout && s->matches.count == 0;
        for (uint32_t i = 0; takes_all_inside && i < s->runs.entries.count; i++) {
            if (project_is_inside(&s->runs.entries.items[i].project, buf_text(&dir))) {
                VEC_PUSH(&s->matches, i);
            }
        }
        has_left_checkout |= is_top;
    } while (s->matches.count == 0 && go_up(&dir));

    s->is_in_checkout |= has_left_checkout;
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

static void add_choice(const catalog_entry *entry, buf *out)
{
    buf_printf(out, "%s (%s)", path_base(slice_of(entry->dir)).data, project_folder(&entry->project));
}

/* A running build of another project may be the one that the user means. */
static void refuse_if_doubtful(const search *s, buf *error)
{
    const catalog_entry *latest = &s->runs.entries.items[s->matches.items[0]];
    for (size_t i = 1; i < s->matches.count; i++) {
        const catalog_entry *other = &s->runs.entries.items[s->matches.items[i]];
        if (!project_is_same(&latest->project, &other->project) && catalog_is_live(other->dir)) {
            if (error->size == 0) {
                buf_puts(error, "several projects could be meant; name one run: ");
                add_choice(latest, error);
            }
            buf_puts(error, ", ");
            add_choice(other, error);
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

    char *dir = NULL;
    if (s.matches.count == 0) {
        buf_puts(error, "there are no runs yet; start one with `buildsitter -- COMMAND`");
    } else if (purpose == RUN_TO_ACT_ON && is_foreign && s.is_in_checkout) {
        buf_puts(error, "this checkout has no run; name one of those that `buildsitter runs` lists");
    } else {
        if (purpose == RUN_TO_ACT_ON) {
            refuse_if_doubtful(&s, error);
        }
        dir = error->size ? NULL : mem_strdup(s.runs.entries.items[s.matches.items[0]].dir);
    }

    VEC_FREE(&s.matches);
    catalog_free(&s.runs);
    return dir;
}
