/* Whether the build folder belongs to the source tree that the user means. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/run/environment.h"
#include "core/tools/cmake_language.h"

static const char *build_file(const snapshot *s)
{
    return s->cache.is_meson ? "meson.build" : "CMakeLists.txt";
}

/* NULL at the top. */
static const char *above(snapshot *s, const char *dir)
{
    const slice parent = next_folder_up(slice_of(dir));
    return parent.size ? arena_copy(&s->memory, parent) : NULL;
}

/* The folder `inside` of `top`, if it is the top of a project. */
static const char *project_at(snapshot *s, const char *top, const char *inside)
{
    const char *dir = join_path(&s->memory, top, inside);
    return disk_is_here(dir, build_file(s)) ? disk_real_path(&s->memory, dir) : NULL;
}

/* Where the sources are if they were copied or moved together with the build folder. */
static const char *source_beside(snapshot *s, const char *dir)
{
    for (const char *old = s->cache.made_in; old && dir; old = above(s, old), dir = above(s, dir)) {
        const char *inside = path_below(old, s->cache.source_dir, s->windows);
        if (inside) {
            return project_at(s, dir, inside);
        }
    }
    return NULL;
}

/* The top of the git checkout that holds it, or else the folder itself. */
static const char *checkout_of(snapshot *s, const char *dir)
{
    for (const char *top = dir; top; top = above(s, top)) {
        if (disk_is_here(top, ".git")) {
            return top;
        }
    }
    return dir;
}

/* Meson's call is enough like CMake's. */
static slice project_name(snapshot *s, const char *dir)
{
    slice arguments = cmake_arguments_of(disk_read(s, dir, build_file(s)), "project");
    slice name = slice_of("");
    cmake_next_argument(&arguments, &name);
    return slice_split(&name, ',');
}

/* The same project in the checkout that holds `here`, if that is another one than the configured. */
static const char *source_in_checkout(snapshot *s, const char *here)
{
    const char *source = disk_real_path(&s->memory, s->cache.source_dir);
    const char *theirs = checkout_of(s, source);
    const char *ours = checkout_of(s, here);
    const bool are_checkouts = disk_is_here(ours, ".git") && disk_is_here(theirs, ".git");
    /* A project may build a copy that it has staged, or its own submodule. */
    const bool is_nested =
        path_below(ours, source, s->windows) || (path_below(source, here, s->windows) && !are_checkouts);

    const char *twin = project_at(s, ours, path_below(theirs, source, s->windows));
    if (!twin && !are_checkouts) {
        twin = project_at(s, here, ".");
    }
    const slice name = project_name(s, twin);
    const bool is_same_project = name.size && slice_equal(name, project_name(s, source));
    return is_same_project && !is_nested ? twin : NULL;
}

/* One that is configured for `source` already, or else does not exist. */
static const char *own_folder(snapshot *s, const char *source)
{
    enum { TRIES = 20 };
    const char *dir = join_path(&s->memory, source, "build");
    for (int32_t number = 2; number < TRIES && disk_is_here(dir, "."); number++) {
        buf configured = {0};
        build_folder_source(dir, &configured);
        s->tree.own_folder_exists = configured.size && disk_is_same(buf_text(&configured), source);
        buf_free(&configured);
        if (s->tree.own_folder_exists) {
            break;
        }
        dir = join_path(&s->memory, source, arena_printf(&s->memory, "build%d", (int)number));
    }
    return dir;
}

static const char *meant_source(snapshot *s, const char *dir)
{
    const char *named = s->is_source_named ? s->given_source_dir : NULL;
    if (s->command.source_dir && disk_is_here(s->command.source_dir, build_file(s))) {
        return disk_real_path(&s->memory, s->command.source_dir);
    }

    const char *here = disk_real_path(&s->memory, named ? named : s->request.cwd ? s->request.cwd : s->cwd);
    const char *source = s->tree.is_moved ? source_beside(s, dir) : NULL;
    if (!source && !s->tree.has_source) {
        return project_at(s, here, ".");
    }
    /* A script may build a copy of the tree somewhere else. */
    if (!source && (!snapshot_is_wrapped(s) || s->command.build_dir || path_below(here, dir, s->windows))) {
        source = source_in_checkout(s, here);
    }
    return source;
}

void gather_tree(snapshot *s)
{
    const cache_facts *cache = &s->cache;
    tree_facts *tree = &s->tree;
    if (!snapshot_has_own_cache(s) || !cache->source_dir || !cache->made_in || s->is_saved ||
        os_is_remote(cache->source_dir) || os_is_remote(cache->made_in)) {
        return;
    }

    /* Another spelling of the same folder would change every command, so the configured one is kept. */
    const char *dir = disk_real_path(&s->memory, cache->dir);
    tree->is_moved = !disk_is_same(dir, cache->made_in);
    tree->build_dir = tree->is_moved ? dir : cache->made_in;
    /* But CMake writes the drive of this one entry as a small letter. */
    if (path_starts_with_drive(slice_of(tree->build_dir))) {
        const char *drive = arena_copy(&s->memory, slice_head(slice_of(tree->build_dir), 1));
        tree->build_dir =
            arena_printf(&s->memory, "%s%s", environment_in_capitals(&s->memory, drive), tree->build_dir + 1);
    }
    tree->has_source = disk_is_here(cache->source_dir, build_file(s));

    tree->is_renewed = tree->is_moved && (!s->argv || s->command.packages) &&
                       disk_has(s, dir, ".skbuild-info.json|" MESON_PYTHON_FILE) == FACT_YES;

    const char *meant = meant_source(s, dir);
    if (meant && !disk_is_same(meant, cache->source_dir)) {
        tree->other_source = meant;
    }
    const bool belongs_to_configured =
        tree->has_source && !tree->is_moved &&
        path_below(checkout_of(s, disk_real_path(&s->memory, cache->source_dir)), dir, s->windows);
    if (tree->other_source && belongs_to_configured) {
        tree->own_folder = own_folder(s, meant);
    }
}
