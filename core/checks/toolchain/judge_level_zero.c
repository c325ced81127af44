/* Whether Triton will find Level Zero's header and loader when it compiles its helpers. */
#include "core/checks/toolchain/judge.h"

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

static const char *install(const judge *j)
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

static void add_problem(judge *j, bool is_certain, const char *summary, const char *evidence, const char *fix)
{
    const bool is_triton = j->s->profile == PROFILE_TRITON;
    if (!is_triton) {
        evidence =
            judge_join(j, evidence, "\n", "The build does not need it, but torch.compile will at run time.");
    }
    judge_problem(j, is_triton && is_certain ? LEVEL_ERROR : LEVEL_WARNING,
                  judge_text(j, "Level Zero: %s", summary), evidence, fix, j->sdks_may_change);
}

static void report_bad_value(judge *j, const sdk_variable *used)
{
    const level_zero_facts *ze = &j->s->level_zero;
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
    add_problem(j, used->state != SDK_SEEMS_TOO_DEEP, summary, evidence,
                better || is_unneeded ? fix_set(j, used->name, better) : install(j));
}

static void report_unset(judge *j)
{
    const char *found = j->s->level_zero.found_root;
    const char *evidence = "level_zero/ze_api.h is not in /usr/include or /usr/local/include either.";
    if (j->s->windows) {
        evidence = "Triton then looks in /usr/local, even on Windows. Its compiler fails, and Triton shows "
                   "only exit status 2.";
    }
    add_problem(j, true, "neither LEVEL_ZERO_V1_SDK_PATH nor ZE_PATH is set",
                judge_join(j, evidence, "\nThere is an SDK in ", found),
                found ? fix_set(j, "LEVEL_ZERO_V1_SDK_PATH", found) : install(j));
}

static void report_no_loader(judge *j)
{
    const char *summary = "the linker will not find libze_loader.so";
    const char *dir = j->s->level_zero.loader_dir;
    if (dir) {
        add_problem(
            j, j->s->level_zero.probe.outcome == PROBE_FAILED, summary,
            judge_text(j, "It is in %s, but on Linux Triton adds only the SDK's include folder.", dir),
            fix_prepend(j, "LIBRARY_PATH", dir));
    } else {
        add_problem(j, true, summary, "It is neither in the system's library folders nor on LIBRARY_PATH.",
                    install(j));
    }
}

static void report_unseen(judge *j, const sdk_variable *used)
{
    const char *second = j->s->level_zero.variables[1].value;
    const char *evidence = judge_text(j, "%s=%s", used->name, used->value);
    if (second && !paths_are_equal(slice_of(second), slice_of(used->value), j->s->windows)) {
        evidence = judge_text(j, "%s\nIt hides ZE_PATH=%s, even if its own folder no longer exists.",
                              evidence, second);
    }
    judge_note(j, LEVEL_INFO,
               judge_text(j, "Level Zero: %s is set; its files are on another machine", used->name),
               evidence);
}

void check_level_zero(judge *j)
{
    const snapshot *s = j->s;
    const level_zero_facts *ze = &s->level_zero;
    const sdk_variable *used = level_zero_variable(ze);
    const bool is_unset = used->state == SDK_UNSET;
    const bool is_proved = ze->probe.outcome == PROBE_PASSED;
    const finding failure = {.level = s->profile == PROFILE_TRITON ? LEVEL_ERROR : LEVEL_WARNING,
                             .summary = "Level Zero: a tiny program that uses it does not build",
                             .fix = install(j),
                             .provisional = j->sdks_may_change};

    if (used->state >= SDK_EMPTY) {
        report_bad_value(j, used);
    } else if (is_unset && !is_proved && (s->windows || ze->system_has_header == FACT_NO)) {
        report_unset(j);
    } else if (is_unset && s->is_saved) {
        judge_note(j, LEVEL_INFO,
                   "Level Zero: no variable is set, which is fine if that machine has the SDK in /usr", NULL);
    } else if (used->state == SDK_UNSEEN) {
        report_unseen(j, used);
    } else if (!s->windows && !is_proved && ze->system_has_loader == FACT_NO) {
        report_no_loader(j);
    } else if (!judge_probe(j, &ze->probe, "The Level Zero probe", failure)) {
        const char *where = is_unset ? "the system's SDK" : judge_text(j, "%s=%s", used->name, used->value);
        judge_note(j, LEVEL_OK, judge_join(j, "Level Zero", " ", ze->version),
                   judge_join(j, where, "; ", is_proved ? "a tiny program compiled and linked" : NULL));
    }
}
