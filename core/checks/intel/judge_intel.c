/* The Intel compiler or dpclang, their SYCL, and whether configure has kept XPU on. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"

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

/* A variable that is left over in the shell does not make XPU a need, and a configured tree has its compiler.
 */
static finding_level level_of_need(const snapshot *s)
{
    const bool is_asked = s->given_profile || setting_is_on(snapshot_cached_or_set(s, "USE_XPU")) ||
                          setting_is_on(snapshot_setting(s, "USE_XPU")) || s->project.is_xpu_ops ||
                          (s->project.names_torch && snapshot_setting(s, "TORCH_XPU_ARCH_LIST"));
    const bool only_builds = s->command.kind == COMMAND_BUILD && s->cache.path;
    return is_asked && !only_builds ? LEVEL_ERROR : LEVEL_WARNING;
}

void judge_dpclang(judge *j, finding_level level)
{
    const dpclang_facts *dp = &j->s->dpclang;
    const char *install = "Install dpclang with its development files, and put its bin folder on PATH.";
    if (dp->tool.found == FACT_NO) {
        judge_problem(j, level, "dpclang is chosen as the SYCL compiler, and dpclang++ is not on PATH", NULL,
                      install);
    } else if (dp->tool.found == FACT_UNKNOWN) {
        judge_note(j, LEVEL_INFO, "dpclang is the SYCL compiler; its files are on another machine", NULL);
    } else if (dp->has_package == FACT_NO) {
        judge_problem(
            j, LEVEL_WARNING, judge_text(j, "pkg-config does not find %s, the SYCL of dpclang", dp->package),
            dp->tool.path, dp->package_dir ? fix_prepend(j, "PKG_CONFIG_PATH", dp->package_dir) : install);
    } else if (!judge_probe(j, &dp->tool.asked, "dpclang++", level, "dpclang++ does not run", install)) {
        judge_note(j, LEVEL_OK, judge_join(j, "SYCL from dpclang", " ", dp->tool.version), dp->tool.path);
    }
}

static void report_inactive(judge *j, const snapshot *s, const char *evidence)
{
    /* PyTorch falls back on the default folder. If that has it, Windows' installer has set ONEAPI_ROOT. */
    const bool may_be_installed = s->is_saved && (!s->windows || variables_get(s->env, "ONEAPI_ROOT"));
    const bool has_dpclang = s->dpclang.tool.path && s->project.knows_dpclang != FACT_NO;
    if (has_dpclang) {
        evidence =
            judge_text(j, "%s\nPyTorch takes %s only if it is told to.", evidence, s->dpclang.tool.path);
    }
    judge_problem(j, may_be_installed ? LEVEL_WARNING : level_of_need(s),
                  "The oneAPI environment is not active", evidence,
                  has_dpclang ? fix_set(j, "XPU_SYCL_COMPILER", "dpclang") : fix_oneapi(j));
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
        report_inactive(j, s, inactive);
    } else if (one->icx.found == FACT_NO) {
        const char *subject = one->root_origin ? one->root_origin : "the default folder";
        const char *fault = one->root_exists == FACT_NO ? "points to a folder that does not exist"
                                                        : "has no icx in its bin folder";
        const char *better = parent_path(j->memory, parent_path(j->memory, one->on_path.path));
        judge_problem(j, level_of_need(s), judge_text(j, "oneAPI: %s %s", subject, fault), setting,
                      one->root_origin && better ? fix_set(j, one->root_origin, better) : fix_oneapi(j));
    } else if (judge_probe(j, &one->icx.asked, "icx", level_of_need(s), "oneAPI's compiler does not run",
                           fix_oneapi(j))) {
        return;
    } else if (one->icx.found == FACT_UNKNOWN) {
        judge_note(j, LEVEL_INFO, "oneAPI is on a network drive, so it was not checked", setting);
    } else if (!one->root_origin && !one->on_path.path) {
        judge_problem(j, LEVEL_WARNING, "oneAPI is installed, but its environment is not active",
                      judge_text(j, "%s\nThere is a compiler in %s", inactive, one->root), fix_oneapi(j));
    } else if (!one->root_origin && (s->project.is_pytorch || s->project.is_xpu_ops) && !one->setvars &&
               one->has_headers != FACT_NO) {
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
    const finding_level level = level_of_need(s);
    /* The icx on PATH may be a link or a wrapper, far from its files. */
    const bool is_root_a_guess = !one->root_origin && one->on_path.path;
    if (s->dpclang.is_chosen) {
        judge_dpclang(j, level);
    } else if (is_root_a_guess && one->has_headers == FACT_NO && one->probe.outcome != PROBE_FAILED) {
        judge_note(j, LEVEL_INFO, "SYCL's files are not beside the icx on PATH, so they were not checked",
                   where);
    } else if (one->has_headers == FACT_NO) {
        judge_problem(j, level, "The oneAPI compiler does not have the SYCL headers (include/sycl)", where,
                      repair);
    } else if (one->has_sycl_library == FACT_NO) {
        judge_problem(j, level, "The oneAPI compiler does not have the SYCL library", where, repair);
    } else if (one->has_opencl_library == FACT_NO && s->project.needs_opencl == FACT_YES) {
        judge_problem(
            j, LEVEL_WARNING,
            "The oneAPI compiler does not have the OpenCL library, which PyTorch looks for next to SYCL's",
            where, repair);
    } else if (!judge_probe(j, &one->probe, "icx -fsycl", level, "icx cannot compile a tiny file with -fsycl",
                            repair)) {
        const char *proof = one->probe.outcome == PROBE_PASSED ? "-fsycl compiles" : NULL;
        judge_note(j, LEVEL_OK, "SYCL", judge_join(j, "headers and library found", "; ", proof));
    }
}

/* The manifest has the targets that were configured, whatever the shell says now. */
static void report_ocloc_of_step(judge *j, const needed_program *needed, const char *package)
{
    const snapshot *s = j->s;
    const char *step =
        judge_step_that_needs(j, needed->step, needed_steps_before(&s->programs->needed, needed));
    const char *fix = judge_text(j, "Install ocloc (%s), or configure without ahead-of-time targets%s.",
                                 package, s->project.names_torch ? " (TORCH_XPU_ARCH_LIST=none)" : "");
    judge_problem(j, needed->use.need == NEED_REQUIRED ? LEVEL_ERROR : LEVEL_WARNING,
                  judge_text(j, "ocloc is not on PATH, and %s needs it", step),
                  judge_text(j, "%s starts it to compile device code ahead of time, for %s.",
                             path_base(slice_of(needed->use.compiler)).data, needed->use.option),
                  s->oneapi.ocloc_off_path ? fix_prepend(j, "PATH", s->oneapi.ocloc_off_path) : fix);
}

void check_ocloc(judge *j, const snapshot *s)
{
    const oneapi_facts *one = &s->oneapi;
    const char *targets = snapshot_setting(s, "TORCH_XPU_ARCH_LIST");
    const needed_program *needed = s->used.ocloc_use;
    if (one->ocloc.found == FACT_UNKNOWN ||
        (!needed && words_include("none", slice_trim(slice_of(targets))))) {
        return;
    }
    if (one->ocloc.found == FACT_YES) {
        judge_note(j, LEVEL_OK, judge_join(j, "ocloc", " ", one->ocloc.version), one->ocloc.path);
        return;
    }

    const char *package = s->windows ? "part of Intel Deep Learning Essentials" : "the package intel-ocloc";
    if (needed) {
        report_ocloc_of_step(j, needed, package);
        return;
    }

    const char *evidence = targets ? judge_text(j, "TORCH_XPU_ARCH_LIST=%s", targets)
                                   : "TORCH_XPU_ARCH_LIST is not set, so the default targets are on.";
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
            if (version_in(version).size && !path_passes(slice_of(*dir), "redist", NULL) &&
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

void check_xpu_enabled(judge *j, const snapshot *s)
{
    const char *fix =
        fix_discard_cache(j, s->oneapi.on_path.path || s->dpclang.is_chosen ? NULL : fix_oneapi(j));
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
    const bool is_clang = c->family == FAMILY_CLANG;
    const fact accepted = is_clang && !s->windows ? s->project.accepts_clang : FACT_NO;
    if (!(s->project.is_pytorch || s->project.is_xpu_ops) || !(is_clang || c->family == FAMILY_INTEL) ||
        accepted == FACT_YES) {
        return;
    }

    const char *name = judge_compiler_name(j, c);
    const char *fix =
        fix_discard_cache(j, s->windows ? fix_compilers(j, "cl", "cl") : fix_compilers(j, "gcc", "g++"));
    if (accepted == FACT_UNKNOWN) {
        judge_problem(
            j, LEVEL_WARNING, judge_text(j, "XPU may need GCC as the host compiler, not %s", name),
            "Most versions of torch-xpu-ops build nothing with Clang. Configure has not fetched this "
            "tree's version yet.",
            fix);
    } else {
        judge_problem(
            j, level_of_need(s), judge_text(j, "XPU needs GCC or MSVC as the host compiler, not %s", name),
            "With any other, torch-xpu-ops builds nothing. It calls icx for the kernels by itself.", fix);
    }
}
