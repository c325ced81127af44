#include "core/checks/forecast/locate.h"

#include "core/base/path.h"
#include "core/platform/platform.h"

/* Windows ignores the case of a name. */
static char *find_folded(const char *dir, slice path)
{
    os_file_info info;
    char *found = path_join(dir, path.data);
    if (os_stat(found, &info)) {
        return found;
    }
    free(found);

    found = os_is_windows() ? NULL : mem_strdup(dir);
    while (found && path.size) {
        const slice part = slice_split(&path, '/');
        os_name_list names = os_list_dir(found);
        char *next = slice_is(part, "..") ? path_join(found, "..") : NULL;
        for (size_t i = 0; !next && i < names.count; i++) {
            if (slice_equal_folded(slice_of(names.items[i]), part)) {
                next = path_join(found, names.items[i]);
            }
        }
        os_name_list_free(&names);
        free(found);
        found = next;
    }
    return found;
}

char *locate_file(const char *dir, slice home, slice path)
{
    enum { LONGEST_PATH = 1024 };
    if (path.size > LONGEST_PATH) {
        return NULL;
    }
    if (home.size && slice_equal_folded(slice_head(path, home.size), home) &&
        slice_starts(slice_from(path, home.size), "/")) {
        return find_folded(dir, slice_from(path, home.size + 1));
    }
    if (!path_is_absolute(path) || (os_is_windows() && !os_is_remote(path.data))) {
        return find_folded(dir, path);
    }

    /* If the folder's original path is unknown, any start of the path may be it. */
    char *found = NULL;
    while (!found && home.size == 0 && slice_has(path, "/")) {
        slice_split(&path, '/');
        found = path.size && !path_is_absolute(path) ? find_folded(dir, path) : NULL;
    }
    return found;
}
