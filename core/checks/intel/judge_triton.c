/* Whether Triton will find SYCL and Level Zero when it compiles its helpers. */
#include "core/checks/toolchain/judge.h"

/* Building PyTorch, or Triton itself, compiles none. */
static bool compiles_helpers(const snapshot *s)
{
    const bool builds_triton =
        s->project.is_triton && !s->given_profile && !s->saw_triton &&
        (s->command.packages || s->command.kind == COMMAND_CONFIGURE || s->command.kind == COMMAND_BUILD);
    return s->profile == PROFILE_TRITON && !builds_triton;
}

static void report_need(judge *j, bool is_certain, const char *summary, const char *evidence, const char *fix)
{
    const bool is_needed = compiles_helpers(j->s);
    if (!is_needed) {
        evidence =
            judge_join(j, evidence, "\n", "The build does not need it, but torch.compile will at run time.");
    }
    j->provisional |= j->s->triton.awaits_probe;
    judge_problem(j, is_needed && is_certain ? LEVEL_ERROR : LEVEL_WARNING, summary, evidence, fix);
}

static const char *with_probe(const judge *j, const char *evidence, const probe_result *probe)
{
    if (probe->outcome != PROBE_FAILED) {
        return evidence;
    }
    return judge_join(j, evidence, "\n", judge_text(j, "%s\n%s", probe->command, probe->output));
}

/* It need not be the one that a configure would take, so no other check may have tried it. */
void check_triton_compiler(judge *j, const snapshot *s)
{
    const triton_facts *triton = &s->triton;
    if (triton->control.outcome != PROBE_FAILED || findings_count(&j->report->found, LEVEL_ERROR)) {
        return;
    }

    const char *name = judge_compiler_name(j, &triton->compiler);
    report_need(j, true, judge_text(j, "Triton compiles with %s, which cannot build a tiny library", name),
                with_probe(j, NULL, &triton->control),
                triton->system_compiler ? fix_set(j, "CXX", triton->system_compiler)
                                        : "Repair or reinstall it, or name another in CXX.");
}

static void report_empty_root(judge *j, const snapshot *s)
{
    const probe_result *probe = &s->triton.sycl_probe;
    const char *evidence = judge_text(j, "ONEAPI_ROOT=%s has no compiler/latest/include/sycl.",
                                      snapshot_variable(s, "ONEAPI_ROOT"));
    if (probe->outcome == PROBE_PASSED) {
        judge_note(j, LEVEL_OK, "SYCL from the compiler's own search paths", evidence);
        return;
    }

    const bool has_wheel = variables_get(&s->python.packages, "intel-sycl-rt") != NULL;
    report_need(j, probe->outcome == PROBE_FAILED,
                "ONEAPI_ROOT has no compiler, and Triton takes SYCL's headers from there",
                with_probe(j, evidence, probe), has_wheel ? fix_set(j, "ONEAPI_ROOT", NULL) : fix_oneapi(j));
}

void check_triton_sycl(judge *j, const snapshot *s)
{
    const triton_facts *triton = &s->triton;
    const char *wheel = variables_get(&s->python.packages, "intel-sycl-rt");
    if (triton->sycl == SYCL_FROM_DPCLANG) {
        judge_dpclang(j, compiles_helpers(s) ? LEVEL_ERROR : LEVEL_WARNING);
    } else if (triton->sycl == SYCL_FROM_ICPX && triton->has_sycl_headers != FACT_NO) {
        judge_note(j, LEVEL_OK, judge_join(j, "SYCL from icpx", " ", s->oneapi.on_path.version),
                   s->oneapi.on_path.path);
    } else if (s->oneapi.on_path.found != FACT_NO || triton->has_sycl_headers == FACT_UNKNOWN) {
        return;
    } else if (triton->sycl == SYCL_FROM_ONEAPI_ROOT && triton->has_sycl_headers == FACT_NO) {
        report_empty_root(j, s);
    } else if (triton->sycl == SYCL_FROM_ONEAPI_ROOT) {
        judge_note(j, LEVEL_OK, "SYCL from ONEAPI_ROOT", snapshot_variable(s, "ONEAPI_ROOT"));
    } else if (triton->sycl == SYCL_FROM_WHEEL) {
        judge_note(j, LEVEL_OK, judge_join(j, "SYCL from intel-sycl-rt", " ", wheel), triton->sycl_root);
    } else if (s->python.has_packages == FACT_YES) {
        report_need(j, false, "Triton will find no SYCL headers",
                    "Neither icpx nor dpclang++ is on PATH, ONEAPI_ROOT is not set, and this Python does not "
                    "have the intel-sycl-rt package.",
                    s->oneapi.setvars ? fix_oneapi(j) : fix_install(j, "intel-sycl-rt"));
    }
}

/* ---- Level Zero ---- */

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

/* NULL if no better SDK is known. */
static const char *fix_root(const judge *j, const level_zero_facts *ze, const char *variable)
{
    if (!ze->better_root) {
        return NULL;
    }
    const bool needs_loader =
        ze->loader_dir && ze->loader.state == SEARCH_MISSING && ze->probe.outcome != PROBE_PASSED;
    return judge_join(j, fix_set(j, variable, ze->better_root), "\n",
                      needs_loader ? fix_prepend(j, "LIBRARY_PATH", ze->loader_dir) : NULL);
}

/* A NULL fix is the SDK's installation. */
typedef struct {
    const char *summary;
    const char *evidence;
    const char *fix;
} level_zero_fault;

static level_zero_fault describe_bad_value(const judge *j, const level_zero_facts *ze,
                                           const sdk_variable *used)
{
    const sdk_variable *second = &ze->variables[1];
    const char *summary = judge_text(j, "%s %s", used->name, faults[used->state]);
    const char *evidence = judge_text(j, "%s=%s", used->name, used->value);
    if (used != second && (second->state == SDK_GOOD || second->state == SDK_UNSEEN)) {
        summary =
            judge_join(j, summary, ", and hides ", second->state == SDK_GOOD ? "a good ZE_PATH" : "ZE_PATH");
        evidence =
            judge_text(j, "%s\nZE_PATH=%s\nTriton takes the first of the two that is set, whatever it holds.",
                       evidence, second->value);
    } else if (!used->corrected) {
        evidence = judge_join(j, evidence, "\nThere is an SDK in ", ze->better_root);
    }
    return (level_zero_fault){summary, evidence, fix_root(j, ze, used->name)};
}

static level_zero_fault describe_unset(const judge *j, const level_zero_facts *ze)
{
    const char *evidence = "Triton then looks in /usr/local, even on Windows, and the SDK is not on INCLUDE. "
                           "Its compiler fails, and Triton before 3.7 shows only exit status 2.";
    if (!j->s->windows) {
        evidence = "level_zero/ze_api.h is not on CPATH or in the compiler's own folders either.";
    } else if (ze->header.state == SEARCH_UNSEEN) {
        evidence = judge_join(j,
                              "Triton's compile fails, unless the SDK is on INCLUDE and LIB, and not all of "
                              "their folders could be checked",
                              ", such as ", ze->header.dir);
    }
    return (level_zero_fault){"neither LEVEL_ZERO_V1_SDK_PATH nor ZE_PATH is set",
                              judge_join(j, evidence, "\nThere is an SDK in ", ze->better_root),
                              fix_root(j, ze, "LEVEL_ZERO_V1_SDK_PATH")};
}

static level_zero_fault describe_no_loader(const judge *j, const level_zero_facts *ze)
{
    if (j->s->windows) {
        const char *root = ze->better_root ? ze->better_root : parent_path(j->memory, ze->header.dir);
        const bool may_have_it = ze->better_root || (root && ze->header.state == SEARCH_NAMED);
        return (level_zero_fault){
            "the linker will not find ze_loader.lib",
            judge_join(j, "It is not on LIB", ", though the header is in ", ze->header.dir),
            may_have_it ? fix_set(j, "LEVEL_ZERO_V1_SDK_PATH", root) : NULL};
    }

    const char *summary = "the linker will not find libze_loader.so";
    if (!ze->loader_dir) {
        return (level_zero_fault){summary, "It is neither in the linker's own folders nor on LIBRARY_PATH.",
                                  NULL};
    }
    return (level_zero_fault){
        summary,
        judge_text(j, "It is in %s, but on Linux Triton adds only the SDK's include folder.", ze->loader_dir),
        fix_prepend(j, "LIBRARY_PATH", ze->loader_dir)};
}

static level_zero_fault describe_hidden(const judge *j, const triton_facts *triton)
{
    return (level_zero_fault){
        judge_text(j, "the system has it, but %s does not look there",
                   judge_compiler_name(j, &triton->compiler)),
        "Triton compiles with it. A compiler with a sysroot of its own, such as conda's, searches only that.",
        triton->system_compiler
            ? fix_set(j, "CXX", triton->system_compiler)
            : "Install Level Zero's development package where that compiler is installed."};
}

static level_zero_fault describe_fault(const judge *j, const level_zero_facts *ze, const sdk_variable *used)
{
    const bool has_header = ze->header.state >= SEARCH_NAMED;
    if (used->state >= SDK_EMPTY) {
        level_zero_fault fault = describe_bad_value(j, ze, used);
        if (ze->is_hidden && !fault.fix) {
            const level_zero_fault hidden = describe_hidden(j, &j->s->triton);
            fault.evidence = judge_text(j, "%s\nBesides, %s.", fault.evidence, hidden.summary);
            fault.fix = hidden.fix;
        }
        return fault;
    }
    if (ze->is_hidden && (!has_header || (ze->loader.state == SEARCH_MISSING && !ze->loader_dir))) {
        return describe_hidden(j, &j->s->triton);
    }
    if (!has_header) {
        return describe_unset(j, ze);
    }
    if (ze->loader.state < SEARCH_NAMED) {
        return describe_no_loader(j, ze);
    }
    return (level_zero_fault){.summary = "a tiny library that uses it does not build"};
}

static void report_usable(judge *j, const level_zero_facts *ze, const sdk_variable *used)
{
    const bool is_proved = ze->probe.outcome == PROBE_PASSED;
    const char *proof = is_proved ? "a tiny library compiled and linked" : NULL;
    const char *place = ze->header.dir ? judge_text(j, "its header is in %s", ze->header.dir) : NULL;
    const char *setting = judge_join(j, used->value ? used->name : NULL, "=", used->value);

    if (used->state >= SDK_EMPTY) {
        const level_zero_fault fault = describe_bad_value(j, ze, used);
        judge_problem(j, LEVEL_INFO, judge_text(j, "Level Zero is found, though %s", fault.summary),
                      judge_join(j, fault.evidence, "\n", judge_join(j, place, "; ", proof)),
                      fault.fix ? fault.fix : fix_set(j, used->name, NULL));
    } else if (used->state == SDK_UNSEEN && !is_proved) {
        const char *second = ze->variables[1].value;
        if (second && !paths_are_equal(slice_of(second), slice_of(used->value), j->s->windows)) {
            setting = judge_text(j, "%s\nIt hides ZE_PATH=%s, even if its own folder no longer exists.",
                                 setting, second);
        }
        judge_note(j, LEVEL_INFO,
                   judge_text(j, "Level Zero: %s is set; its files are on another machine", used->name),
                   setting);
    } else if (ze->header.state == SEARCH_NAMED && !is_proved) {
        judge_note(j, LEVEL_INFO,
                   "Level Zero is on the compiler's search path; its files are on another machine",
                   ze->header.dir);
    } else if (!judge_probe(j, &ze->probe, "The Level Zero probe", LEVEL_INFO, NULL, NULL)) {
        judge_note(j, LEVEL_OK, judge_join(j, "Level Zero", " ", ze->version),
                   judge_join(j, setting ? setting : place, "; ", proof));
    }
}

void check_level_zero(judge *j, const snapshot *s)
{
    const level_zero_facts *ze = &s->level_zero;
    const sdk_variable *used = level_zero_variable(ze);
    const bool has_failed = ze->probe.outcome == PROBE_FAILED;
    const bool is_in_sight = ze->header.state >= SEARCH_NAMED && ze->loader.state >= SEARCH_UNSEEN;
    const bool is_missing = ze->header.state == SEARCH_MISSING || ze->loader.state == SEARCH_MISSING;
    if (ze->probe.outcome == PROBE_PASSED || (is_in_sight && !has_failed)) {
        report_usable(j, ze, used);
        return;
    }
    if (!s->windows && !has_failed && !is_missing && used->state == SDK_UNSET) {
        judge_note(j, LEVEL_INFO,
                   "Level Zero: no variable is set, which is fine if that machine has the SDK in /usr", NULL);
        return;
    }

    const level_zero_fault fault = describe_fault(j, ze, used);
    const char *summary = judge_text(j, "Level Zero: %s", fault.summary);
    if (ze->is_hidden && !compiles_helpers(s)) {
        /* The compilers of a build need not be those of its later use. */
        judge_note(j, LEVEL_INFO, summary,
                   "The build does not need it. torch.compile would, in this same shell.");
        return;
    }

    /* cl.exe searches only the folders that it is given. Any other compiler may have more of its own. */
    report_need(j, has_failed || (s->windows && is_missing), summary,
                with_probe(j, fault.evidence, &ze->probe), fault.fix ? fault.fix : fix_level_zero(j));
}
