/* The Intel compiler and SYCL, and whether configure has kept XPU on. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

static void add(judge *j, const char *id, finding_level level, const char *summary, const char *evidence,
                const char *fix)
{
    judge_add(j, (finding){id, level, summary, evidence, fix, j->sdks_may_change});
}

static const char *why_inactive(const judge *j)
{
    return arena_printf(j->memory, "Neither CMPLR_ROOT nor SYCL_ROOT is set, and no icx is on PATH.%s",
                        fix_powershell_trap(j, "setvars.bat"));
}

static void judge_saved_activation(judge *j)
{
    const snapshot *s = j->s;
    const oneapi_facts *one = &s->oneapi;
    bool is_on_path = snapshot_main_compiler(s)->family == FAMILY_INTEL;
    for (const char *const *dir = snapshot_folders(s, "PATH", j->memory); *dir; dir++) {
        /* The installer puts the run-time libraries on PATH for good. */
        is_on_path |= path_passes(slice_of(*dir), "oneapi/compiler", NULL) &&
                      !path_passes(slice_of(*dir), "redist", NULL);
    }
    if (one->root_origin || is_on_path) {
        add(j, "oneapi", LEVEL_INFO, "oneAPI is active; its files are on another machine",
            one->root_origin ? arena_printf(j->memory, "%s=%s", one->root_origin, one->root) : NULL, NULL);
    } else {
        /* The installer sets ONEAPI_ROOT for good, and PyTorch falls back on the default folder. */
        add(j, "oneapi", variables_get(s->env, "ONEAPI_ROOT") ? LEVEL_WARNING : LEVEL_ERROR,
            "The oneAPI environment is not active", why_inactive(j), fix_oneapi(j));
    }
}

/* False if there is no compiler to say more about. */
static bool judge_activation(judge *j)
{
    const snapshot *s = j->s;
    const oneapi_facts *one = &s->oneapi;
    const char *setting =
        one->root_origin ? arena_printf(j->memory, "%s=%s", one->root_origin, one->root) : one->root;
    const finding broken = {"oneapi", LEVEL_ERROR,   "oneAPI's compiler does not run",
                            NULL,     fix_oneapi(j), j->sdks_may_change};
    if (!one->root) {
        add(j, "oneapi", LEVEL_ERROR, "The oneAPI environment is not active", why_inactive(j), fix_oneapi(j));
    } else if (one->icx.found == FACT_NO) {
        const char *better =
            one->icx_on_path ? arena_copy(j->memory, folder_above(folder_above(slice_of(one->icx_on_path))))
                             : NULL;
        add(j, "oneapi", LEVEL_ERROR,
            arena_printf(j->memory, "oneAPI: %s %s",
                         one->root_origin ? one->root_origin : "the default folder",
                         one->root_exists == FACT_NO ? "points to a folder that does not exist"
                                                     : "has no icx in its bin folder"),
            setting, one->root_origin && better ? fix_set(j, one->root_origin, better) : fix_oneapi(j));
    } else if (judge_probe(j, broken, &one->icx.asked, "icx")) {
        return false;
    } else if (one->icx.found == FACT_UNKNOWN) {
        add(j, "oneapi", LEVEL_INFO, "oneAPI is on a network drive, which is not looked at", setting, NULL);
    } else if (!one->root_origin && !one->icx_on_path) {
        add(j, "oneapi", LEVEL_WARNING, "oneAPI is installed, but its environment is not active",
            arena_printf(j->memory, "%s\nThere is a compiler in %s", why_inactive(j), one->root),
            fix_oneapi(j));
    } else if (!one->root_origin && s->project.is_pytorch && !one->setvars) {
        add(j, "oneapi", LEVEL_WARNING,
            "icx is on PATH, but PyTorch looks for it through CMPLR_ROOT, which is not set", one->icx_on_path,
            fix_set(j, "CMPLR_ROOT", one->root));
    } else {
        add(j, "oneapi", LEVEL_OK,
            arena_printf(j->memory, "icx%s%s", one->icx.version ? " " : "", slice_of(one->icx.version).data),
            one->icx.path, NULL);
    }
    return one->icx.found == FACT_YES;
}

static void judge_sycl(judge *j)
{
    const oneapi_facts *one = &j->s->oneapi;
    const char *const repair = "Repair the oneAPI installation, and include the DPC++/C++ Compiler.";
    const char *missing = one->has_headers == FACT_NO        ? "headers (include/sycl)"
                          : one->has_sycl_library == FACT_NO ? "library"
                                                             : NULL;
    const finding failed = {"sycl", LEVEL_ERROR, "icx cannot compile a tiny file with -fsycl",
                            NULL,   repair,      j->sdks_may_change};
    if (missing) {
        add(j, "sycl", LEVEL_ERROR, arena_printf(j->memory, "The oneAPI compiler lacks the SYCL %s", missing),
            arena_printf(j->memory, "looked in %s", one->root), repair);
    } else if (one->has_opencl_library == FACT_NO && j->s->project.is_pytorch) {
        add(j, "sycl", LEVEL_WARNING,
            "The oneAPI compiler lacks the OpenCL library, which PyTorch looks for beside SYCL's",
            arena_printf(j->memory, "looked in %s", one->root), repair);
    } else if (!judge_probe(j, failed, &one->probe, "icx -fsycl")) {
        add(j, "sycl", LEVEL_OK, "SYCL",
            one->probe.outcome == PROBE_PASSED ? "headers and library found; -fsycl compiles"
                                               : "headers and library found",
            NULL);
    }
}

static void judge_ocloc(judge *j)
{
    const oneapi_facts *one = &j->s->oneapi;
    const char *targets = snapshot_setting(j->s, "TORCH_XPU_ARCH_LIST");
    if (words_include("none", slice_trim(slice_of(targets)))) {
        return;
    }
    if (one->ocloc.found == FACT_YES) {
        add(j, "ocloc", LEVEL_OK,
            arena_printf(j->memory, "ocloc%s%s", one->ocloc.version ? " " : "",
                         slice_of(one->ocloc.version).data),
            one->ocloc.path, NULL);
    } else if (one->ocloc.found == FACT_NO) {
        add(j, "ocloc", LEVEL_ERROR,
            "ocloc is not on PATH, and ahead-of-time targets need it at the device link",
            targets ? arena_printf(j->memory, "TORCH_XPU_ARCH_LIST=%s", targets)
                    : "TORCH_XPU_ARCH_LIST is not set, so the default targets are on.",
            one->ocloc_off_path
                ? fix_prepend(j, "PATH", one->ocloc_off_path)
                : arena_printf(
                      j->memory, "Install ocloc (%s), or compile the kernels at run time instead:\n%s",
                      j->s->windows ? "part of Intel Deep Learning Essentials" : "the package intel-ocloc",
                      fix_set(j, "TORCH_XPU_ARCH_LIST", "none")));
    }
}

typedef struct {
    slice version;
    const char *where;
} sighting;

/* Each component numbers its versions in its own way, so it is compared only with itself. */
static bool find_mixed(judge *j, const char *component, sighting seen[2])
{
    const snapshot *s = j->s;
    const char *folder = arena_printf(j->memory, "oneapi/%s", component);
    size_t count = 0;
    for (slice names =
             slice_of(s->windows ? "SYCL_ROOT CMPLR_ROOT PATH" : "SYCL_ROOT CMPLR_ROOT PATH LD_LIBRARY_PATH");
         names.size;) {
        const char *name = arena_copy(j->memory, slice_word(&names));
        for (const char *const *dir = snapshot_folders(s, name, j->memory); *dir && count < 2; dir++) {
            slice version = slice_of("");
            if (!path_passes(slice_of(*dir), folder, &version) && slice_is(slice_of(component), "compiler")) {
                path_passes(slice_of(*dir), "oneapi", &version);
            }
            if (version_in(version).size &&
                (count == 0 || versions_compare(version, seen[0].version, 2) != 0)) {
                seen[count++] = (sighting){version, arena_printf(j->memory, "%s has %s", name, *dir)};
            }
        }
    }
    return count == 2;
}

static void judge_mixing(judge *j)
{
    static const char *const components[] = {"compiler", "mkl", "ocloc"};
    const oneapi_facts *one = &j->s->oneapi;
    sighting seen[2] = {{slice_of(one->icx.version), one->icx.path},
                        {slice_of(one->icx_on_path_version), one->icx_on_path}};
    bool is_mixed = seen[0].version.size && seen[1].version.size &&
                    versions_compare(seen[0].version, seen[1].version, 2) != 0;
    for (size_t i = 0; i < COUNT_OF(components) && !is_mixed; i++) {
        is_mixed = find_mixed(j, components[i], seen);
    }
    if (is_mixed) {
        add(j, "oneapi-versions", LEVEL_WARNING,
            arena_printf(j->memory, "oneAPI versions are mixed: %.*s and %.*s", (int)seen[0].version.size,
                         seen[0].version.data, (int)seen[1].version.size, seen[1].version.data),
            arena_printf(j->memory, "%s\n%s", seen[0].where, seen[1].where),
            "Open a new shell and activate one version only. Take the other out of PATH and of any startup "
            "file.");
    }
}

/* Triton takes SYCL from beside icpx, else from ONEAPI_ROOT, else from the intel-sycl-rt wheel. */
static void judge_triton_sycl(judge *j)
{
    const snapshot *s = j->s;
    const oneapi_facts *one = &s->oneapi;
    const char *root = snapshot_variable(s, "ONEAPI_ROOT");
    const char *wheel = variables_get(&s->python.packages, "intel-sycl-rt");
    if (one->has_icpx_on_path == FACT_YES && one->has_headers != FACT_NO) {
        add(j, "sycl", LEVEL_OK,
            arena_printf(j->memory, "SYCL from icpx %s", slice_of(one->icx_on_path_version).data),
            one->icx_on_path, NULL);
    } else if (one->has_icpx_on_path != FACT_NO || one->has_latest == FACT_UNKNOWN) {
        return;
    } else if (root && one->has_latest == FACT_NO) {
        add(j, "sycl", wheel ? LEVEL_WARNING : LEVEL_ERROR,
            "ONEAPI_ROOT has no compiler, and Triton takes SYCL's headers from there",
            arena_printf(j->memory, "ONEAPI_ROOT=%s has no compiler/latest/include/sycl.", root),
            wheel ? fix_set(j, "ONEAPI_ROOT", NULL) : fix_oneapi(j));
    } else if (root || wheel) {
        add(j, "sycl", LEVEL_OK,
            root ? "SYCL from ONEAPI_ROOT" : arena_printf(j->memory, "SYCL from intel-sycl-rt %s", wheel),
            root, NULL);
    } else if (s->python.has_packages == FACT_YES) {
        add(j, "sycl", LEVEL_WARNING, "Triton will find no SYCL headers",
            "No icpx is on PATH, ONEAPI_ROOT is not set, and this Python lacks the intel-sycl-rt package.",
            one->setvars ? fix_oneapi(j) : fix_install(j, "intel-sycl-rt"));
    }
}

static void judge_xpu_kept(judge *j)
{
    const snapshot *s = j->s;
    const compiler_facts *host = snapshot_compiler(s, LANGUAGE_CXX);
    const char *fix = s->oneapi.icx_on_path ? NULL : fix_oneapi(j);
    if (s->cache.path) {
        fix = arena_printf(j->memory, "%s%s%s", slice_of(fix).data, fix ? "\n" : "", fix_discard_cache(j));
    }
    if (s->xpu_off) {
        judge_add(
            j, (finding){"xpu-disabled", LEVEL_ERROR,
                         "XPU was asked for, but configure says \"Not compiling with XPU\"", s->xpu_off,
                         fix ? fix : "Mend what that line names, delete CMakeCache.txt, and configure again.",
                         false});
    } else if (setting_is_off(variables_get(&s->cache.entries, "USE_XPU"))) {
        /* oneAPI may be active for MKL's sake, in a tree that is meant to be without XPU. */
        const bool is_asked = s->given_profile || snapshot_setting(s, "USE_XPU");
        judge_add(
            j, (finding){
                   "xpu-disabled", is_asked ? LEVEL_ERROR : LEVEL_WARNING,
                   is_asked ? "XPU was asked for, but the build folder is configured without it"
                            : "The shell is set up for XPU, but the build folder is configured without it",
                   arena_printf(j->memory, "%s has USE_XPU off.", s->cache.path), fix, !j->cache_is_settled});
    }
    if ((s->project.is_pytorch || s->project.is_xpu_ops) &&
        (host->family == FAMILY_CLANG || host->family == FAMILY_INTEL)) {
        const char *unset = arena_printf(j->memory, "%s\n%s", fix_set(j, "CC", s->windows ? "cl" : "gcc"),
                                         fix_set(j, "CXX", s->windows ? "cl" : "g++"));
        judge_add(
            j,
            (finding){"xpu-host-compiler", LEVEL_ERROR,
                      arena_printf(j->memory, "XPU needs GCC or MSVC as the host compiler, not %s",
                                   judge_compiler_name(j, host)),
                      "With any other, torch-xpu-ops builds nothing. It calls icx for the kernels by itself.",
                      s->cache.path ? arena_printf(j->memory, "%s\n%s", unset, fix_discard_cache(j)) : unset,
                      j->compilers_may_change});
    }
}

void judge_oneapi(judge *j)
{
    const snapshot *s = j->s;
    if (s->profile == PROFILE_TRITON) {
        judge_triton_sycl(j);
    } else {
        judge_xpu_kept(j);
        if (s->cut) {
            judge_saved_activation(j);
        } else if (judge_activation(j)) {
            judge_sycl(j);
            judge_ocloc(j);
        }
    }
    judge_mixing(j);
}
