/* The Intel compiler, SYCL and Level Zero, and whether configure has kept XPU on. */
#include "core/checks/toolchain/judge.h"

/* For a saved environment, whose files cannot be seen. */
static bool seems_active(const judge *j)
{
    bool is_active = j->s->oneapi.root_origin || snapshot_main_compiler(j->s)->family == FAMILY_INTEL;
    for (const char *const *dir = snapshot_folders(j->s, "PATH", j->memory); *dir; dir++) {
        /* The installer puts the run-time libraries on PATH permanently. */
        is_active |= path_passes(slice_of(*dir), "oneapi/compiler", NULL) &&
                     !path_passes(slice_of(*dir), "redist", NULL);
    }
    return is_active;
}

void check_oneapi(judge *j, const snapshot *s)
{
    const oneapi_facts *one = &s->oneapi;
    const char *setting = judge_join(j, one->root_origin, "=", one->root);
    const char *inactive = with_powershell_note(
        j, "Neither CMPLR_ROOT nor SYCL_ROOT is set, and no icx is on PATH.", "setvars.bat");

    if (s->is_saved && seems_active(j)) {
        judge_note(j, LEVEL_INFO, "oneAPI is active; its files are on another machine", setting);
    } else if (!one->root) {
        /* The installer sets ONEAPI_ROOT permanently, and PyTorch falls back on the default folder. */
        const bool may_be_installed = s->is_saved && variables_get(s->env, "ONEAPI_ROOT");
        judge_problem(j, may_be_installed ? LEVEL_WARNING : LEVEL_ERROR,
                      "The oneAPI environment is not active", inactive, fix_oneapi(j));
    } else if (one->icx.found == FACT_NO) {
        const char *subject = one->root_origin ? one->root_origin : "the default folder";
        const char *fault = one->root_exists == FACT_NO ? "points to a folder that does not exist"
                                                        : "has no icx in its bin folder";
        const char *better = parent_path(j->memory, parent_path(j->memory, one->on_path.path));
        judge_problem(j, LEVEL_ERROR, judge_text(j, "oneAPI: %s %s", subject, fault), setting,
                      one->root_origin && better ? fix_set(j, one->root_origin, better) : fix_oneapi(j));
    } else if (judge_probe(j, &one->icx.asked, "icx", LEVEL_ERROR, "oneAPI's compiler does not run",
                           fix_oneapi(j))) {
        return;
    } else if (one->icx.found == FACT_UNKNOWN) {
        judge_note(j, LEVEL_INFO, "oneAPI is on a network drive, so it was not checked", setting);
    } else if (!one->root_origin && !one->on_path.path) {
        judge_problem(j, LEVEL_WARNING, "oneAPI is installed, but its environment is not active",
                      judge_text(j, "%s\nThere is a compiler in %s", inactive, one->root), fix_oneapi(j));
    } else if (!one->root_origin && s->project.is_pytorch && !one->setvars) {
        judge_problem(j, LEVEL_WARNING,
                      "icx is on PATH, but PyTorch looks for it through CMPLR_ROOT, which is not set",
                      one->on_path.path, fix_set(j, "CMPLR_ROOT", one->root));
    } else {
        judge_note(j, LEVEL_OK, judge_join(j, "icx", " ", one->icx.version), one->icx.path);
    }
}

void check_sycl(judge *j, const snapshot *s)
{
    const oneapi_facts *one = &s->oneapi;
    const char *repair = "Repair the oneAPI installation, and include the DPC++/C++ Compiler.";
    const char *where = judge_text(j, "looked in %s", one->root);
    if (one->has_headers == FACT_NO) {
        judge_problem(j, LEVEL_ERROR, "The oneAPI compiler does not have the SYCL headers (include/sycl)",
                      where, repair);
    } else if (one->has_sycl_library == FACT_NO) {
        judge_problem(j, LEVEL_ERROR, "The oneAPI compiler does not have the SYCL library", where, repair);
    } else if (one->has_opencl_library == FACT_NO && s->project.is_pytorch) {
        judge_problem(
            j, LEVEL_WARNING,
            "The oneAPI compiler does not have the OpenCL library, which PyTorch looks for next to SYCL's",
            where, repair);
    } else if (!judge_probe(j, &one->probe, "icx -fsycl", LEVEL_ERROR,
                            "icx cannot compile a tiny file with -fsycl", repair)) {
        const char *proof = one->probe.outcome == PROBE_PASSED ? "-fsycl compiles" : NULL;
        judge_note(j, LEVEL_OK, "SYCL", judge_join(j, "headers and library found", "; ", proof));
    }
}

void check_ocloc(judge *j, const snapshot *s)
{
    const oneapi_facts *one = &s->oneapi;
    const char *targets = snapshot_setting(s, "TORCH_XPU_ARCH_LIST");
    if (one->ocloc.found == FACT_UNKNOWN || words_include("none", slice_trim(slice_of(targets)))) {
        return;
    }
    if (one->ocloc.found == FACT_YES) {
        judge_note(j, LEVEL_OK, judge_join(j, "ocloc", " ", one->ocloc.version), one->ocloc.path);
        return;
    }

    const char *evidence = targets ? judge_text(j, "TORCH_XPU_ARCH_LIST=%s", targets)
                                   : "TORCH_XPU_ARCH_LIST is not set, so the default targets are on.";
    const char *package = s->windows ? "part of Intel Deep Learning Essentials" : "the package intel-ocloc";
    const char *install = judge_text(j, "Install ocloc (%s), or compile the kernels at run time instead:\n%s",
                                     package, fix_set(j, "TORCH_XPU_ARCH_LIST", "none"));
    judge_problem(j, LEVEL_ERROR,
                  "ocloc is not on PATH, and ahead-of-time targets need it at the device link", evidence,
                  one->ocloc_off_path ? fix_prepend(j, "PATH", one->ocloc_off_path) : install);
}

typedef struct {
    const char *version;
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
            const char *number = arena_copy(j->memory, version);
            if (version_in(version).size &&
                (count == 0 || versions_compare(number, seen[0].version, 2) != 0)) {
                seen[count++] = (found_version){number, judge_text(j, "%s has %s", *name, *dir)};
            }
        }
    }
    return count == 2;
}

void check_oneapi_versions(judge *j, const snapshot *s)
{
    static const char *const components[] = {"compiler", "mkl", "ocloc"};
    const oneapi_facts *one = &s->oneapi;
    found_version seen[2] = {{one->icx.version, one->icx.path}, {one->on_path.version, one->on_path.path}};
    bool is_mixed =
        seen[0].version && seen[1].version && versions_compare(seen[0].version, seen[1].version, 2) != 0;
    for (size_t i = 0; i < COUNT_OF(components) && !is_mixed; i++) {
        is_mixed = find_mixed(j, components[i], seen);
    }

    if (is_mixed) {
        judge_problem(
            j, LEVEL_WARNING,
            judge_text(j, "oneAPI versions are mixed: %s and %s", seen[0].version, seen[1].version),
            judge_text(j, "%s\n%s", seen[0].where, seen[1].where),
            "Open a new shell and activate only one version. Remove the other from PATH and startup files.");
    }
}

/* Triton takes SYCL from beside icpx, else from ONEAPI_ROOT, else from the intel-sycl-rt wheel. */
void check_triton_sycl(judge *j, const snapshot *s)
{
    const oneapi_facts *one = &s->oneapi;
    const char *root = snapshot_variable(s, "ONEAPI_ROOT");
    const char *wheel = variables_get(&s->python.packages, "intel-sycl-rt");
    if (one->on_path.found == FACT_YES && one->has_headers != FACT_NO) {
        judge_note(j, LEVEL_OK, judge_join(j, "SYCL from icpx", " ", one->on_path.version),
                   one->on_path.path);
    } else if (one->on_path.found != FACT_NO || one->has_latest == FACT_UNKNOWN) {
        return;
    } else if (root && one->has_latest == FACT_NO) {
        const char *fix = wheel ? fix_set(j, "ONEAPI_ROOT", NULL) : fix_oneapi(j);
        judge_problem(j, wheel ? LEVEL_WARNING : LEVEL_ERROR,
                      "ONEAPI_ROOT has no compiler, and Triton takes SYCL's headers from there",
                      judge_text(j, "ONEAPI_ROOT=%s has no compiler/latest/include/sycl.", root), fix);
    } else if (root) {
        judge_note(j, LEVEL_OK, "SYCL from ONEAPI_ROOT", root);
    } else if (wheel) {
        judge_note(j, LEVEL_OK, judge_text(j, "SYCL from intel-sycl-rt %s", wheel), NULL);
    } else if (s->python.has_packages == FACT_YES) {
        judge_problem(j, LEVEL_WARNING, "Triton will find no SYCL headers",
                      "No icpx is on PATH, ONEAPI_ROOT is not set, and this Python does not have the "
                      "intel-sycl-rt package.",
                      one->setvars ? fix_oneapi(j) : fix_install(j, "intel-sycl-rt"));
    }
}

void check_xpu_enabled(judge *j, const snapshot *s)
{
    const char *fix = fix_discard_cache(j, s->oneapi.on_path.path ? NULL : fix_oneapi(j));
    if (s->xpu_off) {
        judge_problem(
            j, LEVEL_ERROR, "XPU was asked for, but configure says \"Not compiling with XPU\"", s->xpu_off,
            fix ? fix : "Fix the problem on that line, delete CMakeCache.txt, and configure again.");
    } else if (setting_is_off(variables_get(&s->cache.entries, "USE_XPU"))) {
        /* oneAPI may be active only for MKL, in a tree that is meant to be without XPU. */
        const bool is_asked = s->given_profile || snapshot_setting(s, "USE_XPU");
        const char *reason = is_asked ? "XPU was asked for" : "The shell is set up for XPU";
        judge_problem(j, is_asked ? LEVEL_ERROR : LEVEL_WARNING,
                      judge_text(j, "%s, but the build folder is configured without it", reason),
                      judge_text(j, "%s has USE_XPU off.", s->cache.path), fix);
    }
}

void check_xpu_host_compiler(judge *j, const snapshot *s)
{
    const compiler_facts *c = snapshot_compiler(s, LANGUAGE_CXX);
    if ((s->project.is_pytorch || s->project.is_xpu_ops) &&
        (c->family == FAMILY_CLANG || c->family == FAMILY_INTEL)) {
        const char *name = judge_compiler_name(j, c);
        const char *fix = s->windows ? fix_compilers(j, "cl", "cl") : fix_compilers(j, "gcc", "g++");
        judge_problem(j, LEVEL_ERROR,
                      judge_text(j, "XPU needs GCC or MSVC as the host compiler, not %s", name),
                      "With any other, torch-xpu-ops builds nothing. It calls icx for the kernels by itself.",
                      fix_discard_cache(j, fix));
    }
}

/* ---- Whether Triton will find Level Zero's header and loader when it compiles its helpers ---- */

static const char *const faults[] = {
    [SDK_EMPTY] = "is set but empty",
    [SDK_QUOTED] = "has stray quotes in its value",
    [SDK_PADDED] = "has stray spaces around its value",
    [SDK_LIST] = "is written as a list, but must name one folder",
    [SDK_NOWHERE] = "points to a folder that does not exist",
    [SDK_TOO_DEEP] = "points too deep: it must name the folder above include",
    [SDK_SEEMS_TOO_DEEP] = "seems to point too deep: it must name the folder above include",
    [SDK_NO_HEADER] = "points to a folder without include/level_zero/ze_api.h",
    [SDK_NO_LOADER] = "points to an SDK without lib\\ze_loader.lib",
};

static const char *fix_level_zero(const judge *j)
{
    if (!j->s->windows) {
        return "Install Level Zero's development package: libze-dev on Debian and Ubuntu, level-zero-devel "
               "elsewhere.";
    }
    /* On a machine whose disk we cannot see, the SDK may be there already. */
    return judge_text(
        j,
        "Install the Level Zero SDK, which comes with Intel's full graphics driver, then name the folder "
        "that holds include\\level_zero\\ze_api.h:\n%s",
        fix_set(j, "LEVEL_ZERO_V1_SDK_PATH", "C:\\Program Files\\LevelZeroSDK\\VERSION"));
}

static void report_level_zero(judge *j, bool is_certain, const char *summary, const char *evidence,
                              const char *fix)
{
    const bool is_triton = j->s->profile == PROFILE_TRITON;
    if (!is_triton) {
        evidence =
            judge_join(j, evidence, "\n", "The build does not need it, but torch.compile will at run time.");
    }
    judge_problem(j, is_triton && is_certain ? LEVEL_ERROR : LEVEL_WARNING,
                  judge_text(j, "Level Zero: %s", summary), evidence, fix);
}

static void report_bad_value(judge *j, const level_zero_facts *ze, const sdk_variable *used)
{
    const sdk_variable *second = &ze->variables[1];
    const char *summary = judge_text(j, "%s %s", used->name, faults[used->state]);
    const char *evidence = judge_text(j, "%s=%s", used->name, used->value);
    const char *better = used->corrected;
    if (used != second && (second->state == SDK_GOOD || second->state == SDK_UNSEEN)) {
        summary =
            judge_join(j, summary, ", and hides ", second->state == SDK_GOOD ? "a good ZE_PATH" : "ZE_PATH");
        evidence =
            judge_text(j, "%s\nZE_PATH=%s\nTriton takes the first of the two that is set, whatever it holds.",
                       evidence, second->value);
        better = better ? better : second->value;
    } else if (!better) {
        better = ze->found_root;
        evidence = judge_join(j, evidence, "\nThere is an SDK in ", better);
    }

    const bool is_unneeded =
        !better && ze->system_has_header == FACT_YES && ze->system_has_loader == FACT_YES;
    if (is_unneeded) {
        evidence = judge_join(j, evidence, "\n", "The system has its own SDK, which needs no variable.");
    }
    report_level_zero(j, used->state != SDK_SEEMS_TOO_DEEP, summary, evidence,
                      better || is_unneeded ? fix_set(j, used->name, better) : fix_level_zero(j));
}

void check_level_zero(judge *j, const snapshot *s)
{
    const level_zero_facts *ze = &s->level_zero;
    const sdk_variable *used = level_zero_variable(ze);
    const bool is_unset = used->state == SDK_UNSET;
    const bool is_proved = ze->probe.outcome == PROBE_PASSED;
    const bool lacks_loader = !s->windows && !is_proved && ze->system_has_loader == FACT_NO;
    const char *no_loader = "the linker will not find libze_loader.so";
    const char *where = is_unset ? "the system's SDK" : judge_text(j, "%s=%s", used->name, used->value);
    const finding_level level = s->profile == PROFILE_TRITON ? LEVEL_ERROR : LEVEL_WARNING;

    if (used->state >= SDK_EMPTY) {
        report_bad_value(j, ze, used);
    } else if (is_unset && !is_proved && (s->windows || ze->system_has_header == FACT_NO)) {
        const char *evidence =
            s->windows ? "Triton then looks in /usr/local, even on Windows. Its compiler fails, and Triton "
                         "shows only exit status 2."
                       : "level_zero/ze_api.h is not in /usr/include or /usr/local/include either.";
        report_level_zero(j, true, "neither LEVEL_ZERO_V1_SDK_PATH nor ZE_PATH is set",
                          judge_join(j, evidence, "\nThere is an SDK in ", ze->found_root),
                          ze->found_root ? fix_set(j, "LEVEL_ZERO_V1_SDK_PATH", ze->found_root)
                                         : fix_level_zero(j));
    } else if (is_unset && s->is_saved) {
        judge_note(j, LEVEL_INFO,
                   "Level Zero: no variable is set, which is fine if that machine has the SDK in /usr", NULL);
    } else if (used->state == SDK_UNSEEN) {
        const char *second = ze->variables[1].value;
        if (second && !paths_are_equal(slice_of(second), slice_of(used->value), s->windows)) {
            where = judge_text(j, "%s\nIt hides ZE_PATH=%s, even if its own folder no longer exists.", where,
                               second);
        }
        judge_note(j, LEVEL_INFO,
                   judge_text(j, "Level Zero: %s is set; its files are on another machine", used->name),
                   where);
    } else if (lacks_loader && ze->loader_dir) {
        const char *evidence = judge_text(
            j, "It is in %s, but on Linux Triton adds only the SDK's include folder.", ze->loader_dir);
        report_level_zero(j, ze->probe.outcome == PROBE_FAILED, no_loader, evidence,
                          fix_prepend(j, "LIBRARY_PATH", ze->loader_dir));
    } else if (lacks_loader) {
        report_level_zero(j, true, no_loader,
                          "It is neither in the system's library folders nor on LIBRARY_PATH.",
                          fix_level_zero(j));
    } else if (!judge_probe(j, &ze->probe, "The Level Zero probe", level,
                            "Level Zero: a tiny program that uses it does not build", fix_level_zero(j))) {
        judge_note(j, LEVEL_OK, judge_join(j, "Level Zero", " ", ze->version),
                   judge_join(j, where, "; ", is_proved ? "a tiny program compiled and linked" : NULL));
    }
}
