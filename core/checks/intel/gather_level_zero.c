/* Level Zero as Triton's compiler finds it. Triton only adds folders to those that the compiler searches. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

#include <string.h>

#define ZE_HEADER "include/level_zero/ze_api.h"

static bool is_sdk(snapshot *s, const char *root)
{
    return disk_has(s, root, ZE_HEADER) == FACT_YES &&
           (!s->windows || disk_has(s, root, "lib/ze_loader.lib") == FACT_YES);
}

/* The SDK's root above a folder whose name shows that it lies inside one; else NULL. */
static const char *root_by_name(snapshot *s, slice path)
{
    path = without_last_slashes(path);
    while (words_include("ze_api.h level_zero", path_base(path))) {
        path = folder_above(path);
    }
    const bool is_inside = words_include("include lib lib64", path_base(path));
    return is_inside ? arena_copy(&s->memory, folder_above(path)) : NULL;
}

/* The newest SDK just inside a folder, as the driver's installer leaves them. */
static const char *sdk_inside(snapshot *s, const char *dir)
{
    const char *found = NULL;
    for (const char *const *inner = disk_list(s, dir, "*"); *inner; inner++) {
        if (is_sdk(s, *inner) && (!found || versions_compare(path_base(slice_of(*inner)).data,
                                                             path_base(slice_of(found)).data, 3) >= 0)) {
            found = *inner;
        }
    }
    return found;
}

static sdk_state look_at_folder(snapshot *s, sdk_variable *v)
{
    const fact header = disk_has(s, v->value, ZE_HEADER);
    if (header == FACT_UNKNOWN) {
        v->corrected = root_by_name(s, slice_of(v->value));
        return v->corrected ? SDK_SEEMS_TOO_DEEP : SDK_UNSEEN;
    }
    if (header == FACT_YES) {
        return is_sdk(s, v->value) ? SDK_GOOD : SDK_NO_LOADER;
    }
    if (disk_has(s, v->value, "") == FACT_NO) {
        return SDK_NOWHERE;
    }

    const char *const outer[] = {root_by_name(s, slice_of(v->value)), parent_path(&s->memory, v->value)};
    for (size_t i = 0; i < COUNT_OF(outer); i++) {
        if (disk_has(s, outer[i], ZE_HEADER) == FACT_YES && !slice_ends(slice_of(v->value), "..")) {
            v->corrected = outer[i];
            return SDK_TOO_DEEP;
        }
    }
    v->corrected = sdk_inside(s, v->value);
    return SDK_NO_HEADER;
}

/* NULL if the folder is known not to be an SDK. */
static const char *if_plausible(snapshot *s, const char *dir)
{
    return disk_has(s, dir, ZE_HEADER) == FACT_NO ? NULL : dir;
}

static sdk_variable look_at_variable(snapshot *s, const char *name)
{
    sdk_variable v = {name, variables_get(s->env, name), SDK_UNSET, NULL};
    const slice value = slice_of(v.value);
    const slice bare = slice_trim(text_without("\"'", slice_trim(value), "\"'"));
    if (!v.value) {
        return v;
    }

    const char *after_drive = path_starts_with_drive(value) ? v.value + 2 : v.value;
    if (bare.size == 0) {
        v.state = SDK_EMPTY;
    } else if (bare.size < value.size) {
        v.state = bare.size < slice_trim(value).size ? SDK_QUOTED : SDK_PADDED;
        v.corrected = snapshot_is_cut(s, name) ? NULL : if_plausible(s, arena_copy(&s->memory, bare));
    } else if (strchr(after_drive, s->windows ? ';' : ':') && disk_has(s, v.value, "") != FACT_YES) {
        v.state = SDK_LIST;
        for (const char *const *dir = snapshot_folders(s, name, &s->memory); *dir && !v.corrected; dir++) {
            v.corrected = if_plausible(s, *dir);
        }
    } else {
        v.state = snapshot_is_cut(s, name) ? SDK_UNSEEN : look_at_folder(s, &v);
    }
    return v;
}

/* Among the folders in `dir` that are named for it, as LevelZeroSDK and level-zero-sdk-1.20.2 are. */
static const char *sdk_named(snapshot *s, const char *dir)
{
    const char *found = NULL;
    for (const char *const *inner = disk_list(s, dir, "*"); *inner; inner++) {
        const char *name = path_base(slice_of(*inner)).data;
        if (!text_mentions(name, "level") || !text_mentions(name, "zero")) {
            continue;
        }
        const char *sdk = is_sdk(s, *inner) ? *inner : sdk_inside(s, *inner);
        if (sdk) {
            found = sdk;
        }
    }
    return found;
}

static const char *find_sdk(snapshot *s, const sdk_variable *used)
{
    const char *drive = snapshot_variable(s, "SystemDrive");
    const char *stale = used->state == SDK_NOWHERE ? parent_path(&s->memory, used->value) : NULL;
    const char *drive_root = drive ? arena_printf(&s->memory, "%s\\", drive) : NULL;
    const char *home = snapshot_variable(s, s->windows ? "USERPROFILE" : "HOME");
    const char *const parents[] = {stale,
                                   snapshot_variable(s, "ProgramFiles"),
                                   snapshot_variable(s, "ProgramFiles(x86)"),
                                   drive_root,
                                   home,
                                   s->windows ? NULL : "/opt",
                                   s->cwd};
    const char *const prefixes[] = {below_variable(s, "CONDA_PREFIX", "Library"),
                                    snapshot_variable(s, "CONDA_PREFIX"), snapshot_variable(s, "VIRTUAL_ENV"),
                                    below_variable(s, "HOME", ".local")};

    /* A new driver puts its version in place of the old one. */
    const char *found = text_mentions(path_base(slice_of(stale)).data, "zero") ? sdk_inside(s, stale) : NULL;
    for (size_t i = 0; i < COUNT_OF(parents) && !found; i++) {
        found = sdk_named(s, parents[i]);
    }
    for (size_t i = 0; i < COUNT_OF(prefixes) && !found; i++) {
        found = is_sdk(s, prefixes[i]) ? prefixes[i] : NULL;
    }
    return found;
}

static const char *find_better_root(snapshot *s, const sdk_variable *used)
{
    const sdk_variable *second = &s->level_zero.variables[1];
    if (used->state == SDK_GOOD || used->state == SDK_UNSEEN) {
        return NULL;
    }
    if (used->corrected) {
        return used->corrected;
    }
    return second->state == SDK_GOOD || second->state == SDK_UNSEEN ? second->value : find_sdk(s, used);
}

static void offer(search_result *result, search_state state, const char *dir)
{
    if (state > result->state) {
        *result = (search_result){state, dir};
    }
}

/* If the disk cannot be seen, the folder's name decides. */
static void search_in(snapshot *s, search_result *result, const char *dir, const char *file)
{
    const fact found = disk_has(s, dir, file);
    if (found == FACT_YES) {
        offer(result, SEARCH_FOUND, dir);
    } else if (found == FACT_UNKNOWN && text_mentions(dir, "level") && text_mentions(dir, "zero")) {
        offer(result, SEARCH_NAMED, dir);
    } else if (found == FACT_UNKNOWN && !folder_is_vendors(dir)) {
        offer(result, SEARCH_UNSEEN, dir);
    }
}

static void search_lists(snapshot *s, search_result *result, const char *names, const char *file)
{
    for (slice rest = slice_of(names); rest.size;) {
        const char *name = arena_copy(&s->memory, slice_word(&rest));
        for (const char *const *dir = snapshot_folders(s, name, &s->memory); *dir; dir++) {
            search_in(s, result, *dir, file);
        }
        offer(result, snapshot_is_cut(s, name) ? SEARCH_UNSEEN : SEARCH_MISSING, NULL);
    }
}

/* Options from the environment may name any folder. */
static void search_options(snapshot *s, search_result *result, const char *names, const char *options)
{
    for (slice rest = slice_of(names); rest.size;) {
        if (text_mentions(snapshot_variable(s, arena_copy(&s->memory, slice_word(&rest))), options)) {
            offer(result, SEARCH_UNSEEN, NULL);
        }
    }
}

static const char *const library_dirs[] = {"lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"};

static void search_prefix(snapshot *s, const char *prefix, search_result *header, search_result *loader)
{
    search_in(s, header, join_path(&s->memory, prefix, "include"), "level_zero/ze_api.h");
    for (size_t i = 0; i < COUNT_OF(library_dirs); i++) {
        search_in(s, loader, join_path(&s->memory, prefix, library_dirs[i]), "libze_loader.so");
    }
}

/* All but the system's folders. */
static void search_given(snapshot *s, const sdk_variable *used, const char *root)
{
    level_zero_facts *ze = &s->level_zero;
    const char *loader = s->windows ? "ze_loader.lib" : "libze_loader.so";
    const char *const roots[] = {s->is_saved ? NULL : root, s->is_saved ? NULL : s->triton.sycl_root};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        search_in(s, &ze->header, join_path(&s->memory, roots[i], "include"), "level_zero/ze_api.h");
    }
    search_in(s, &ze->header, join_path(&s->memory, roots[1], "include/sycl"), "level_zero/ze_api.h");
    search_in(s, &ze->loader, join_path(&s->memory, s->windows ? roots[0] : NULL, "lib"), loader);
    search_in(s, &ze->loader, join_path(&s->memory, roots[1], "lib"), loader);

    if (used->state == SDK_UNSEEN || used->state == SDK_SEEMS_TOO_DEEP) {
        const search_state state = used->state == SDK_UNSEEN ? SEARCH_NAMED : SEARCH_UNSEEN;
        offer(&ze->header, state, NULL);
        offer(&ze->loader, state, NULL);
    }

    if (s->windows) {
        search_lists(s, &ze->header, "INCLUDE EXTERNAL_INCLUDE", "level_zero/ze_api.h");
        search_options(s, &ze->header, "CL _CL_", "/I|-I|external:I");
        search_options(s, &ze->loader, "CL _CL_ LINK _LINK_", "LIBPATH");
    }
    search_lists(s, &ze->header, "CPATH CPLUS_INCLUDE_PATH", "level_zero/ze_api.h");
    search_lists(s, &ze->loader, s->windows ? "LIB" : "LIBRARY_PATH", loader);
}

static void search_system(snapshot *s)
{
    level_zero_facts *ze = &s->level_zero;
    search_result header = {0};
    search_result loader = {0};
    search_prefix(s, "/usr/local", &header, &loader);
    search_prefix(s, "/usr", &header, &loader);

    /* A probe that misses what is there shows a sysroot too. */
    const char *output = ze->probe.outcome == PROBE_FAILED ? ze->probe.output : NULL;
    const bool is_whole = header.state == SEARCH_FOUND && loader.state == SEARCH_FOUND;
    const bool is_missed =
        is_whole && text_mentions(output, "ze_api.h: No such file|ze_api.h' file not found|"
                                          "cannot find -lze_loader|library -lze_loader");
    if (ze->probe.outcome != PROBE_PASSED && (s->triton.has_sysroot || is_missed)) {
        ze->is_hidden = is_whole;
    } else {
        offer(&ze->header, header.state, header.dir);
        offer(&ze->loader, loader.state, loader.dir);
    }
}

static void read_api_version(snapshot *s, const char *include_dir)
{
    const char *const mark = "ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION(";
    slice rest = slice_of(strstr(disk_read(s, include_dir, "level_zero/ze_api.h").data, mark));
    if (slice_take(&rest, mark)) {
        char *minor = NULL;
        const long major = strtol(rest.data, &minor, 10);
        s->level_zero.version =
            arena_printf(&s->memory, "%ld.%ld", major, strtol(minor + strspn(minor, " ,"), NULL, 10));
    }
}

/* A probe runs in another folder than the build, so it would not find this. */
static bool is_relative(search_result result)
{
    return result.dir && !path_is_absolute(slice_of(result.dir));
}

void gather_level_zero(snapshot *s, prober *p)
{
    level_zero_facts *ze = &s->level_zero;
    ze->variables[0] = look_at_variable(s, "LEVEL_ZERO_V1_SDK_PATH");
    ze->variables[1] = look_at_variable(s, "ZE_PATH");
    const sdk_variable *used = level_zero_variable(ze);
    const char *root = used->value ? join_path(&s->memory, s->cwd, used->value) : NULL;
    ze->better_root = find_better_root(s, used);
    search_given(s, used, root);

    if (!is_relative(ze->header) && !is_relative(ze->loader)) {
        const char *source = "#include <level_zero/ze_api.h>\nint probe() { return zeInit(0); }\n";
        ze->probe = triton_probe(s, p, root || s->windows ? root : "/usr/local", "ze_loader", source);
    }

    if (!s->windows) {
        search_result header = {0};
        search_result loader = {0};
        search_prefix(s, ze->better_root ? ze->better_root : root, &header, &loader);
        ze->loader_dir = loader.state == SEARCH_FOUND ? loader.dir : NULL;
        search_system(s);
    }
    if (ze->header.state == SEARCH_FOUND) {
        read_api_version(s, ze->header.dir);
    }
}
