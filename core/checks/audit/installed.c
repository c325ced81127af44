#include "core/checks/audit/installed.h"

#include "core/base/path.h"
#include "core/formats/json.h"

#include <string.h>

enum { MOST_FOUND = 100 };

static bool is_built_from_source(const char *dist_info)
{
    char *path = path_join(dist_info, "direct_url.json");
    cJSON *origin = json_load(path);
    const char *url = json_text(origin, "url");
    const bool is_built = url && !slice_ends(slice_of(url), ".whl");
    cJSON_Delete(origin);
    free(path);
    return is_built;
}

static void consider(installations *all, const char *dist_info)
{
    os_file_info info;
    if (all->found.count < MOST_FOUND && os_stat_in(dist_info, "RECORD", &info) &&
        info.mtime_ns >= all->since_ns && info.mtime_ns <= all->until_ns) {
        /* Several paths lead to one folder. */
        const uint64_t key = slice_hash(path_base(slice_of(dist_info))) + (uint64_t)info.mtime_ns;
        if (map_get(&all->seen, key) == NO_INDEX && is_built_from_source(dist_info)) {
            VEC_PUSH(&all->found, os_full_path(dist_info));
        }
        map_put(&all->seen, key, 0);
    }
}

/* Each part of the pattern may have one star. */
static void walk(installations *all, const char *folder, slice pattern)
{
    if (pattern.size == 0) {
        consider(all, folder);
        return;
    }

    const slice part = slice_split(&pattern, '/');
    char *start = slice_copy(part);
    char *star = strchr(start, '*');
    const char *ending = star ? star + 1 : "";
    os_name_list names = {0};
    if (star) {
        *star = '\0';
        names = os_list_dir(folder);
    } else {
        VEC_PUSH(&names, mem_strdup(start));
    }

    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        if (slice_starts(name, start) && slice_ends(name, ending)) {
            char *path = path_join(folder, names.items[i]);
            walk(all, path, pattern);
            free(path);
        }
    }
    os_name_list_free(&names);
    free(start);
}

void installations_search(installations *all, const char *folder)
{
    static const char *const roots[] = {"", "local/", "versions/*/", "envs/*/"};
    static const char *const windows_sites[] = {"Lib/site-packages", "Python*/site-packages"};
    static const char *const posix_sites[] = {"lib/py*/*-packages", "lib64/py*/*-packages"};
    const char *const *sites = os_is_windows() ? windows_sites : posix_sites;

    buf pattern = {0};
    walk(all, folder, slice_of("*.dist-info"));
    for (size_t root = 0; root < COUNT_OF(roots); root++) {
        for (size_t site = 0; site < COUNT_OF(posix_sites); site++) {
            buf_clear(&pattern);
            buf_printf(&pattern, "%s%s/*.dist-info", roots[root], sites[site]);
            walk(all, folder, buf_slice(&pattern));
        }
    }
    buf_free(&pattern);
}

void installations_free(installations *all)
{
    map_free(&all->seen);
    os_name_list_free(&all->found);
}
