/* Level Zero as Triton resolves it, and oneAPI as PyTorch does. */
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

static const char *below_variable(snapshot *s, const char *name, const char *inside)
{
    return join_path(&s->memory, snapshot_variable(s, name), inside);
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

static void look_in_system(snapshot *s, const char *root)
{
    static const char *const library_dirs[] = {"lib", "lib64", "lib/x86_64-linux-gnu",
                                               "lib/aarch64-linux-gnu"};
    level_zero_facts *ze = &s->level_zero;
    const fact on_cpath = fact_either(disk_has_in_list(s, "CPATH", "level_zero/ze_api.h"),
                                      disk_has_in_list(s, "CPLUS_INCLUDE_PATH", "level_zero/ze_api.h"));
    ze->system_has_header = fact_either(disk_has(s, "/usr", ZE_HEADER "|local/" ZE_HEADER), on_cpath);

    ze->system_has_loader = disk_has_in_list(s, "LIBRARY_PATH", "libze_loader.so");
    for (size_t i = 0; i < COUNT_OF(library_dirs); i++) {
        const char *names = arena_printf(&s->memory, "%s/libze_loader.so|local/%s/libze_loader.so",
                                         library_dirs[i], library_dirs[i]);
        const char *own = join_path(&s->memory, root, library_dirs[i]);
        ze->system_has_loader = fact_either(ze->system_has_loader, disk_has(s, "/usr", names));
        if (disk_has(s, own, "libze_loader.so") == FACT_YES) {
            ze->loader_dir = own;
        }
    }
}

static void read_api_version(snapshot *s, const char *root)
{
    const char *const mark = "ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION(";
    slice rest = slice_of(strstr(disk_read(s, root, ZE_HEADER).data, mark));
    if (slice_take(&rest, mark)) {
        char *minor = NULL;
        const long major = strtol(rest.data, &minor, 10);
        s->level_zero.version =
            arena_printf(&s->memory, "%ld.%ld", major, strtol(minor + strspn(minor, " ,"), NULL, 10));
    }
}

/* With the options that Triton gives. */
static void probe_level_zero(snapshot *s, prober *p, const char *root)
{
    const compiler_facts *c = &s->compilers[LANGUAGE_C];
    const bool is_like_cl = c->family == FAMILY_MSVC ||
                            text_mentions(path_base(slice_of(c->program)).data, "-cl") ||
                            (s->windows && c->family == FAMILY_INTEL);
    const char *include = arena_printf(&s->memory, "-I%s", join_path(&s->memory, root, "include"));
    const char *libraries =
        arena_printf(&s->memory, "%s%s", is_like_cl ? "/LIBPATH:" : "-L", join_path(&s->memory, root, "lib"));
    const char *const for_cl[] = {"probe.c", include, "/link", libraries, "ze_loader.lib", NULL};
    const char *const for_others[] = {"probe.c", include, "-lze_loader", s->windows ? libraries : NULL, NULL};
    const char *const source = "#include <level_zero/ze_api.h>\nint main(void) { return (int)zeInit(0); }\n";

    if (c->probe.outcome == PROBE_PASSED && c->target == s->machine && !c->is_for_other_os) {
        const char *const *argv = compiler_command(s, c, is_like_cl ? for_cl : for_others);
        s->level_zero.probe = probe_run(p, s->env, (probe_request){argv, source, "probe.c", NULL});
    }
}

void gather_level_zero(snapshot *s, prober *p)
{
    level_zero_facts *ze = &s->level_zero;
    ze->variables[0] = look_at_variable(s, "LEVEL_ZERO_V1_SDK_PATH");
    ze->variables[1] = look_at_variable(s, "ZE_PATH");
    const sdk_variable *used = level_zero_variable(ze);
    const char *root = used->state == SDK_GOOD ? used->value : NULL;
    ze->found_root = root ? NULL : find_sdk(s, used);
    if (!s->windows) {
        look_in_system(s, root);
    }

    if (root || (used->state == SDK_UNSET && !s->windows && !s->is_saved)) {
        root = root ? root : "/usr/local";
        read_api_version(s, is_sdk(s, root) ? root : "/usr");
        probe_level_zero(s, p, root);
    }
}

static const char *default_oneapi(snapshot *s)
{
    if (!s->windows) {
        return "/opt/intel/oneapi";
    }
    const char *dir = below_variable(s, "ProgramFiles(x86)", "Intel/oneAPI");
    return dir ? dir : "C:\\Program Files (x86)\\Intel\\oneAPI";
}

static const char *two_levels_up(snapshot *s, const char *path)
{
    return parent_path(&s->memory, parent_path(&s->memory, path));
}

static const char *find_setvars(snapshot *s)
{
    const char *script = s->windows ? "setvars.bat" : "setvars.sh";
    const char *compiler = s->is_saved ? NULL : snapshot_variable(s, "CMPLR_ROOT");
    const char *const roots[] = {snapshot_variable(s, "ONEAPI_ROOT"), two_levels_up(s, compiler),
                                 default_oneapi(s), below_variable(s, "HOME", "intel/oneapi")};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        /* A profiler brings the script too. */
        if (disk_has(s, roots[i], script) != FACT_NO && disk_has(s, roots[i], "compiler") != FACT_NO) {
            return join_path(&s->memory, roots[i], script);
        }
    }
    return NULL;
}

static void find_root(snapshot *s)
{
    oneapi_facts *one = &s->oneapi;
    const char *fallback = join_path(&s->memory, default_oneapi(s), "compiler/latest");
    if (snapshot_variable(s, "SYCL_ROOT")) {
        one->root_origin = "SYCL_ROOT";
    } else if (slice_of(variables_get(s->env, "CMPLR_ROOT")).size) {
        one->root_origin = "CMPLR_ROOT";
    }

    if (one->root_origin) {
        one->root = variables_get(s->env, one->root_origin);
    } else if (one->on_path.path) {
        one->root = two_levels_up(s, one->on_path.path);
    } else if (disk_has(s, fallback, "") == FACT_YES) {
        one->root = fallback;
    }
    one->root_exists = disk_has(s, one->root, "");

    /* Up to 2023 there was one more folder, named for the OS. */
    const char *inner = join_path(&s->memory, one->root, s->windows ? "windows" : "linux");
    if (disk_has(s, inner, "bin") == FACT_YES) {
        one->root = inner;
    }
}

static void look_in_root(snapshot *s, prober *p, const char *compiler)
{
    oneapi_facts *one = &s->oneapi;
    static const char *const bins[] = {"bin", "bin64"};
    for (size_t i = 0; i < COUNT_OF(bins) && one->icx.found != FACT_YES; i++) {
        const char *dir = join_path(&s->memory, one->root, bins[i]);
        one->icx = disk_find_program(s, join_path(&s->memory, dir, compiler));
    }
    gather_version(s, p, &one->icx, NULL);

    one->has_headers = disk_has(s, one->root, "include/sycl/sycl.hpp|include/sycl/CL/sycl.hpp");
    one->has_sycl_library = one->root_exists == FACT_YES ? FACT_NO : FACT_UNKNOWN;
    one->has_opencl_library = one->has_sycl_library;
    for (const char *const *file = disk_list(s, one->root, "lib*/*"); *file; file++) {
        slice name = path_base(slice_of(*file));
        slice_take(&name, "lib");
        if (words_include("OpenCL.so OpenCL.lib", name)) {
            one->has_opencl_library = FACT_YES;
        } else if (slice_take(&name, "sycl") &&
                   words_include(".so .lib", text_without("0123456789", name, ""))) {
            one->has_sycl_library = FACT_YES;
        }
    }
    const fact in_system =
        disk_has(s, s->windows ? NULL : "/usr", "lib64/libOpenCL.so|lib/x86_64-linux-gnu/libOpenCL.so");
    one->has_opencl_library = fact_either(one->has_opencl_library, in_system);
}

static void find_ocloc(snapshot *s, prober *p)
{
    oneapi_facts *one = &s->oneapi;
    const char *file = s->windows ? "ocloc.exe" : "ocloc";
    const char *base = snapshot_variable(s, "ONEAPI_ROOT");
    /* Some releases for Windows keep it among the compiler's libraries. */
    const char *const searched[] = {snapshot_variable(s, "OCLOCROOT"),
                                    s->windows ? join_path(&s->memory, one->root, "lib/ocloc") : NULL,
                                    parent_path(&s->memory, one->icx.path)};
    one->ocloc = disk_find_program(s, "ocloc");
    for (size_t i = 0; i < COUNT_OF(searched); i++) {
        if (one->ocloc.found != FACT_YES && disk_has(s, searched[i], file) == FACT_YES) {
            one->ocloc = (tool_facts){.found = FACT_YES, .path = join_path(&s->memory, searched[i], file)};
        }
    }

    const char *installed = below_variable(s, "OCLOC_ROOT", "bin");
    if (!installed) {
        installed = join_path(&s->memory, base ? base : default_oneapi(s), "ocloc/latest/bin");
    }
    one->ocloc_off_path = disk_has(s, installed, file) == FACT_YES ? installed : NULL;
    gather_version(s, p, &one->ocloc, NULL);
}

void gather_oneapi(snapshot *s, prober *p)
{
    oneapi_facts *one = &s->oneapi;
    one->setvars = find_setvars(s);
    if (s->profile == PROFILE_NATIVE) {
        return;
    }

    const char *compiler =
        slice_is(slice_of(snapshot_setting(s, "XPU_SYCL_COMPILER")), "dpclang") ? "dpclang" : "icx";
    one->on_path = disk_find_program(s, s->profile == PROFILE_TRITON ? "icpx" : compiler);
    gather_version(s, p, &one->on_path, NULL);
    if (s->profile == PROFILE_TRITON) {
        one->root = two_levels_up(s, one->on_path.path);
        one->has_headers = disk_has(s, one->root, "include/sycl");
        one->has_latest = disk_has(s, snapshot_variable(s, "ONEAPI_ROOT"), "compiler/latest/include/sycl");
        return;
    }

    find_root(s);
    if (one->root) {
        look_in_root(s, p, compiler);
        find_ocloc(s, p);
    }

    /* Really including the header would take seconds. */
    const char *const argv[] = {one->icx.path, "-fsycl", "-c", "probe.cpp", NULL};
    const char *const source = "#if !__has_include(<sycl/sycl.hpp>)\n#error no sycl/sycl.hpp\n#endif\n";
    if (one->icx.version && one->has_headers == FACT_YES) {
        one->probe = probe_run(p, s->env, (probe_request){argv, source, "probe.cpp", NULL});
    }
}
