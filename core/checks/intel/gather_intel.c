/* oneAPI or dpclang, as PyTorch finds them. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

#include <string.h>

const char *below_variable(snapshot *s, const char *name, const char *inside)
{
    return join_path(&s->memory, snapshot_variable(s, name), inside);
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

static void look_in_root(snapshot *s, prober *p)
{
    oneapi_facts *one = &s->oneapi;
    static const char *const bins[] = {"bin", "bin64"};
    for (size_t i = 0; i < COUNT_OF(bins) && one->icx.found != FACT_YES; i++) {
        const char *dir = join_path(&s->memory, one->root, bins[i]);
        one->icx = disk_find_program(s, join_path(&s->memory, dir, "icx"));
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

void gather_ocloc(snapshot *s, prober *p, const char *compiler, bool is_trusted)
{
    oneapi_facts *one = &s->oneapi;
    const char *file = s->windows ? "ocloc.exe" : "ocloc";
    const char *base = snapshot_variable(s, "ONEAPI_ROOT");
    /* Some releases for Windows keep it among the compiler's libraries. */
    const char *const searched[] = {
        snapshot_variable(s, "OCLOCROOT"),
        s->windows ? join_path(&s->memory, two_levels_up(s, compiler), "lib/ocloc") : NULL,
        parent_path(&s->memory, compiler)};
    one->ocloc = disk_find_program(s, "ocloc");
    const bool is_users = one->ocloc.path || disk_has(s, searched[0], file) == FACT_YES;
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
    if (is_users || is_trusted) {
        gather_version(s, p, &one->ocloc, NULL);
    }
}

/* CMake looks in the prefixes too, for programs and for pkg-config's files. Triton does not. */
static const char *const *cmake_prefixes(snapshot *s)
{
    static const char *const none[] = {NULL};
    return s->profile == PROFILE_XPU ? snapshot_folders(s, "CMAKE_PREFIX_PATH", &s->memory) : none;
}

void gather_dpclang(snapshot *s, prober *p, const char *program)
{
    dpclang_facts *dp = &s->dpclang;
    dp->tool = disk_find_program(s, program);
    for (const char *const *prefix = cmake_prefixes(s); *prefix && dp->tool.found == FACT_NO; prefix++) {
        dp->tool = disk_find_program(s, join_path(&s->memory, *prefix, "bin/dpclang++"));
    }
    gather_version(s, p, &dp->tool, NULL);
    /* Only this banner has the number that names the package. */
    if (!dp->tool.version || !slice_starts(probe_answer(dp->tool.asked), "DPC++ compiler")) {
        return;
    }

    dp->package =
        arena_printf(&s->memory, "sycl-dpcpp-%.*s", (int)strcspn(dp->tool.version, "."), dp->tool.version);
    const char *const argv[] = {disk_find_program(s, "pkg-config").path, "--exists", dp->package, NULL};
    if (argv[0]) {
        const probe_result answer = probe_run(p, s->env, (probe_request){.argv = argv});
        dp->has_package = answer.outcome == PROBE_PASSED ? FACT_YES : FACT_UNKNOWN;
        dp->has_package = answer.outcome == PROBE_FAILED ? FACT_NO : dp->has_package;
    }

    const char *file = arena_printf(&s->memory, "lib/pkgconfig/%s.pc", dp->package);
    for (const char *const *prefix = cmake_prefixes(s); *prefix; prefix++) {
        dp->has_package = fact_either(dp->has_package, disk_has(s, *prefix, file));
    }
    const char *root = two_levels_up(s, dp->tool.path);
    if (disk_has(s, root, file) == FACT_YES) {
        dp->package_dir = join_path(&s->memory, root, "lib/pkgconfig");
    }
}

void gather_oneapi(snapshot *s, prober *p)
{
    oneapi_facts *one = &s->oneapi;
    one->setvars = find_setvars(s);
    if (s->profile == PROFILE_NATIVE) {
        return;
    }

    /* A tree that does not know dpclang ignores the choice. */
    s->dpclang.is_chosen = s->profile == PROFILE_XPU && s->project.knows_dpclang != FACT_NO &&
                           text_mentions(snapshot_cached_or_set(s, "XPU_SYCL_COMPILER"), "dpclang");
    if (s->dpclang.is_chosen) {
        gather_dpclang(s, p, "dpclang++");
        gather_ocloc(s, p, s->dpclang.tool.path, true);
        return;
    }

    one->on_path = disk_find_program(s, s->profile == PROFILE_TRITON ? "icpx" : "icx");
    gather_version(s, p, &one->on_path, NULL);
    if (s->profile == PROFILE_TRITON) {
        return;
    }

    find_root(s);
    if (one->root) {
        look_in_root(s, p);
        gather_ocloc(s, p, one->icx.path ? one->icx.path : join_path(&s->memory, one->root, "bin/icx"), true);
    } else {
        s->dpclang.tool = disk_find_program(s, "dpclang++");
    }

    const char *const argv[] = {one->icx.path, "-fsycl", "-c", "probe.cpp", NULL};
    if (one->icx.version) {
        one->probe = probe_run(p, s->env, (probe_request){argv, SYCL_PROBE_SOURCE, "probe.cpp", NULL});
    }
}
