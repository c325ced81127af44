/* The Intel compiler and SYCL, and whether configure has kept XPU on. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

static void add_problem(judge *j, finding_level level, const char *summary, const char *evidence,
                        const char *fix)
{
    judge_problem(j, level, summary, evidence, fix, j->sdks_may_change);
}

static const char *why_inactive(const judge *j)
{
    return with_powershell_note(j, "Neither CMPLR_ROOT nor SYCL_ROOT is set, and no icx is on PATH.",
                                "setvars.bat");
}

static void check_saved_oneapi(judge *j)
{
    const snapshot *s = j->s;
    const oneapi_facts *one = &s->oneapi;
    bool is_on_path = snapshot_main_compiler(s)->family == FAMILY_INTEL;
    for (const char *const *dir = snapshot_folders(s, "PATH", j->memory); *dir; dir++) {
        /* The installer puts the run-time libraries on PATH permanently. */
        is_on_path |= path_passes(slice_of(*dir), "oneapi/compiler", NULL) &&
                      !path_passes(slice_of(*dir), "redist", NULL);
    }

    if (one->root_origin || is_on_path) {
        judge_note(j, LEVEL_INFO, "oneAPI is active; its files are on another machine",
                   one->root_origin ? judge_text(j, "%s=%s", one->root_origin, one->root) : NULL);
    } else {
        /* The installer sets ONEAPI_ROOT permanently, and PyTorch falls back on the default folder. */
        add_problem(j, variables_get(s->env, "ONEAPI_ROOT") ? LEVEL_WARNING : LEVEL_ERROR,
                    "The oneAPI environment is not active", why_inactive(j), fix_oneapi(j));
    }
}

static void report_no_icx(judge *j, const char *setting)
{
    const oneapi_facts *one = &j->s->oneapi;
    const char *subject = one->root_origin ? one->root_origin : "the default folder";
    const char *fault = one->root_exists == FACT_NO ? "points to a folder that does not exist"
                                                    : "has no icx in its bin folder";
    const char *better = snapshot_parent(j->memory, snapshot_parent(j->memory, one->icx_on_path));
    add_problem(j, LEVEL_ERROR, judge_text(j, "oneAPI: %s %s", subject, fault), setting,
                one->root_origin && better ? fix_set(j, one->root_origin, better) : fix_oneapi(j));
}

void check_oneapi(judge *j)
{
    const snapshot *s = j->s;
    const oneapi_facts *one = &s->oneapi;
    const char *setting = judge_join(j, one->root_origin, "=", one->root);
    const finding failure = {.level = LEVEL_ERROR,
                             .summary = "oneAPI's compiler does not run",
                             .fix = fix_oneapi(j),
                             .provisional = j->sdks_may_change};

    if (s->is_saved) {
        check_saved_oneapi(j);
    } else if (!one->root) {
        add_problem(j, LEVEL_ERROR, "The oneAPI environment is not active", why_inactive(j), fix_oneapi(j));
    } else if (one->icx.found == FACT_NO) {
        report_no_icx(j, setting);
    } else if (judge_probe(j, &one->icx.asked, "icx", failure)) {
        return;
    } else if (one->icx.found == FACT_UNKNOWN) {
        judge_note(j, LEVEL_INFO, "oneAPI is on a network drive, so it was not checked", setting);
    } else if (!one->root_origin && !one->icx_on_path) {
        add_problem(j, LEVEL_WARNING, "oneAPI is installed, but its environment is not active",
                    judge_text(j, "%s\nThere is a compiler in %s", why_inactive(j), one->root),
                    fix_oneapi(j));
    } else if (!one->root_origin && s->project.is_pytorch && !one->setvars) {
        add_problem(j, LEVEL_WARNING,
                    "icx is on PATH, but PyTorch looks for it through CMPLR_ROOT, which is not set",
                    one->icx_on_path, fix_set(j, "CMPLR_ROOT", one->root));
    } else {
        judge_note(j, LEVEL_OK, judge_join(j, "icx", " ", one->icx.version), one->icx.path);
    }
}

static bool has_working_icx(const oneapi_facts *one)
{
    return one->icx.found == FACT_YES && one->icx.asked.outcome != PROBE_FAILED &&
           one->icx.asked.outcome != PROBE_TIMED_OUT;
}

void check_sycl(judge *j)
{
    const oneapi_facts *one = &j->s->oneapi;
    if (!has_working_icx(one)) {
        return;
    }

    const char *repair = "Repair the oneAPI installation, and include the DPC++/C++ Compiler.";
    const char *where = judge_text(j, "looked in %s", one->root);
    const finding failure = {.level = LEVEL_ERROR,
                             .summary = "icx cannot compile a tiny file with -fsycl",
                             .fix = repair,
                             .provisional = j->sdks_may_change};
    if (one->has_headers == FACT_NO) {
        add_problem(j, LEVEL_ERROR, "The oneAPI compiler lacks the SYCL headers (include/sycl)", where,
                    repair);
    } else if (one->has_sycl_library == FACT_NO) {
        add_problem(j, LEVEL_ERROR, "The oneAPI compiler lacks the SYCL library", where, repair);
    } else if (one->has_opencl_library == FACT_NO && j->s->project.is_pytorch) {
        add_problem(j, LEVEL_WARNING,
                    "The oneAPI compiler lacks the OpenCL library, which PyTorch looks for next to SYCL's",
                    where, repair);
    } else if (!judge_probe(j, &one->probe, "icx -fsycl", failure)) {
        const char *proof = one->probe.outcome == PROBE_PASSED ? "-fsycl compiles" : NULL;
        judge_note(j, LEVEL_OK, "SYCL", judge_join(j, "headers and library found", "; ", proof));
    }
}

void check_ocloc(judge *j)
{
    const oneapi_facts *one = &j->s->oneapi;
    const char *targets = snapshot_setting(j->s, "TORCH_XPU_ARCH_LIST");
    if (!has_working_icx(one) || one->ocloc.found == FACT_UNKNOWN ||
        words_include("none", slice_trim(slice_of(targets)))) {
        return;
    }
    if (one->ocloc.found == FACT_YES) {
        judge_note(j, LEVEL_OK, judge_join(j, "ocloc", " ", one->ocloc.version), one->ocloc.path);
        return;
    }

    const char *evidence = targets ? judge_text(j, "TORCH_XPU_ARCH_LIST=%s", targets)
                                   : "TORCH_XPU_ARCH_LIST is not set, so the default targets are on.";
    const char *package =
        j->s->windows ? "part of Intel Deep Learning Essentials" : "the package intel-ocloc";
    const char *install = judge_text(j, "Install ocloc (%s), or compile the kernels at run time instead:\n%s",
                                     package, fix_set(j, "TORCH_XPU_ARCH_LIST", "none"));
    add_problem(j, LEVEL_ERROR, "ocloc is not on PATH, and ahead-of-time targets need it at the device link",
                evidence, one->ocloc_off_path ? fix_prepend(j, "PATH", one->ocloc_off_path) : install);
}

typedef struct {
    slice version;
    const char *where;
} found_version;

/* Each component numbers its versions in its own way, so it is compared only with itself. */
static bool find_mixed(judge *j, const char *component, found_version seen[2])
{
    const snapshot *s = j->s;
    const char *folder = judge_text(j, "oneapi/%s", component);
    const char *const names[] = {"SYCL_ROOT", "CMPLR_ROOT", "PATH", s->windows ? NULL : "LD_LIBRARY_PATH",
                                 NULL};
    size_t count = 0;
    for (const char *const *name = names; *name; name++) {
        for (const char *const *dir = snapshot_folders(s, *name, j->memory); *dir && count < 2; dir++) {
            slice version = slice_of("");
            if (!path_passes(slice_of(*dir), folder, &version) && slice_is(slice_of(component), "compiler")) {
                path_passes(slice_of(*dir), "oneapi", &version);
            }
            if (version_in(version).size &&
                (count == 0 || versions_compare(version, seen[0].version, 2) != 0)) {
                seen[count++] = (found_version){version, judge_text(j, "%s has %s", *name, *dir)};
            }
        }
    }
    return count == 2;
}

void check_oneapi_versions(judge *j)
{
    static const char *const components[] = {"compiler", "mkl", "ocloc"};
    const oneapi_facts *one = &j->s->oneapi;
    found_version seen[2] = {{slice_of(one->icx.version), one->icx.path},
                             {slice_of(one->icx_on_path_version), one->icx_on_path}};
    bool is_mixed = seen[0].version.size && seen[1].version.size &&
                    versions_compare(seen[0].version, seen[1].version, 2) != 0;
    for (size_t i = 0; i < COUNT_OF(components) && !is_mixed; i++) {
        is_mixed = find_mixed(j, components[i], seen);
    }

    if (is_mixed) {
        add_problem(
            j, LEVEL_WARNING,
            judge_text(j, "oneAPI versions are mixed: %.*s and %.*s", (int)seen[0].version.size,
                       seen[0].version.data, (int)seen[1].version.size, seen[1].version.data),
            judge_text(j, "%s\n%s", seen[0].where, seen[1].where),
            "Open a new shell and activate only one version. Remove the other from PATH and startup files.");
    }
}

/* Triton takes SYCL from beside icpx, else from ONEAPI_ROOT, else from the intel-sycl-rt wheel. */
void check_triton_sycl(judge *j)
{
    const snapshot *s = j->s;
    const oneapi_facts *one = &s->oneapi;
    const char *root = snapshot_variable(s, "ONEAPI_ROOT");
    const char *wheel = variables_get(&s->python.packages, "intel-sycl-rt");
    if (one->has_icpx_on_path == FACT_YES && one->has_headers != FACT_NO) {
        judge_note(j, LEVEL_OK, judge_join(j, "SYCL from icpx", " ", one->icx_on_path_version),
                   one->icx_on_path);
    } else if (one->has_icpx_on_path != FACT_NO || one->has_latest == FACT_UNKNOWN) {
        return;
    } else if (root && one->has_latest == FACT_NO) {
        const char *fix = wheel ? fix_set(j, "ONEAPI_ROOT", NULL) : fix_oneapi(j);
        add_problem(j, wheel ? LEVEL_WARNING : LEVEL_ERROR,
                    "ONEAPI_ROOT has no compiler, and Triton takes SYCL's headers from there",
                    judge_text(j, "ONEAPI_ROOT=%s has no compiler/latest/include/sycl.", root), fix);
    } else if (root) {
        judge_note(j, LEVEL_OK, "SYCL from ONEAPI_ROOT", root);
    } else if (wheel) {
        judge_note(j, LEVEL_OK, judge_text(j, "SYCL from intel-sycl-rt %s", wheel), NULL);
    } else if (s->python.has_packages == FACT_YES) {
        add_problem(
            j, LEVEL_WARNING, "Triton will find no SYCL headers",
            "No icpx is on PATH, ONEAPI_ROOT is not set, and this Python lacks the intel-sycl-rt package.",
            one->setvars ? fix_oneapi(j) : fix_install(j, "intel-sycl-rt"));
    }
}

void check_xpu_enabled(judge *j)
{
    const snapshot *s = j->s;
    const char *fix = fix_discard_cache(j, s->oneapi.icx_on_path ? NULL : fix_oneapi(j));
    if (s->xpu_off) {
        judge_problem(
            j, LEVEL_ERROR, "XPU was asked for, but configure says \"Not compiling with XPU\"", s->xpu_off,
            fix ? fix : "Fix the problem on that line, delete CMakeCache.txt, and configure again.", false);
    } else if (setting_is_off(variables_get(&s->cache.entries, "USE_XPU"))) {
        /* oneAPI may be active only for MKL, in a tree that is meant to be without XPU. */
        const bool is_asked = s->given_profile || snapshot_setting(s, "USE_XPU");
        const char *reason = is_asked ? "XPU was asked for" : "The shell is set up for XPU";
        judge_problem(j, is_asked ? LEVEL_ERROR : LEVEL_WARNING,
                      judge_text(j, "%s, but the build folder is configured without it", reason),
                      judge_text(j, "%s has USE_XPU off.", s->cache.path), fix, !j->cache_is_final);
    }
}

void check_xpu_host_compiler(judge *j)
{
    const snapshot *s = j->s;
    const compiler_facts *c = snapshot_compiler(s, LANGUAGE_CXX);
    if ((s->project.is_pytorch || s->project.is_xpu_ops) &&
        (c->family == FAMILY_CLANG || c->family == FAMILY_INTEL)) {
        const char *name = judge_compiler_name(j, c);
        const char *fix = s->windows ? fix_compilers(j, "cl", "cl") : fix_compilers(j, "gcc", "g++");
        judge_problem(j, LEVEL_ERROR,
                      judge_text(j, "XPU needs GCC or MSVC as the host compiler, not %s", name),
                      "With any other, torch-xpu-ops builds nothing. It calls icx for the kernels by itself.",
                      fix_discard_cache(j, fix), j->compilers_may_change);
    }
}
