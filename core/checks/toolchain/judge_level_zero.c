/* Whether Triton will find Level Zero's header and loader when it compiles its helpers. */
#include "core/checks/toolchain/judge.h"

static const char *complaint_of(sdk_state state)
{
    static const char *const complaints[] = {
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
    return complaints[state];
}

static const char *install(const judge *j)
{
    if (!j->s->windows) {
        return "Install Level Zero's development package: libze-dev on Debian and Ubuntu, level-zero-devel "
               "elsewhere.";
    }
    /* Where the disk is not seen, the SDK may well be there already. */
    return arena_printf(
        j->memory,
        "Install the Level Zero SDK, which comes with Intel's full graphics driver, then name the folder "
        "that holds include\\level_zero\\ze_api.h:\n%s",
        fix_set(j, "LEVEL_ZERO_V1_SDK_PATH", "C:\\Program Files\\LevelZeroSDK\\VERSION"));
}

static bool system_has_it(const level_zero_facts *ze)
{
    return ze->system_has_header == FACT_YES && ze->system_has_loader == FACT_YES;
}

static void add_problem(judge *j, bool is_certain, const char *summary, const char *evidence, const char *fix)
{
    const bool is_triton = j->s->profile == PROFILE_TRITON;
    judge_add(
        j,
        (finding){"level-zero", is_triton && is_certain ? LEVEL_ERROR : LEVEL_WARNING,
                  arena_printf(j->memory, "Level Zero: %s", summary),
                  arena_printf(
                      j->memory, "%s%s", evidence,
                      is_triton ? "" : "\nThe build does not need it, but torch.compile will at run time."),
                  fix, j->sdks_may_change});
}

static void judge_faulty(judge *j, const sdk_variable *used)
{
    const level_zero_facts *ze = &j->s->level_zero;
    const sdk_variable *second = &ze->variables[1];
    const bool hides = used != second && (second->state == SDK_GOOD || second->state == SDK_UNSEEN);
    const char *better = used->meant ? used->meant : hides ? second->value : ze->found_root;
    const char *summary = arena_printf(j->memory, "%s %s%s", used->name, complaint_of(used->state),
                                       !hides                      ? ""
                                       : second->state == SDK_GOOD ? ", and hides a good ZE_PATH"
                                                                   : ", and hides ZE_PATH");
    buf evidence = {0};
    buf_printf(&evidence, "%s=%s", used->name, used->value);
    if (hides) {
        buf_printf(&evidence,
                   "\nZE_PATH=%s\nTriton takes the first of the two that is set, whatever it holds.",
                   second->value);
    } else if (better && !used->meant) {
        buf_printf(&evidence, "\nThere is an SDK in %s", better);
    }
    const bool is_needless = !better && system_has_it(ze);
    buf_puts(&evidence, is_needless ? "\nThe system has an SDK of its own, which needs no variable." : "");
    add_problem(j, used->state != SDK_SEEMS_TOO_DEEP, summary, arena_take_buf(j->memory, &evidence),
                better || is_needless ? fix_set(j, used->name, better) : install(j));
}

static void judge_unset(judge *j)
{
    const level_zero_facts *ze = &j->s->level_zero;
    const char *evidence = j->s->windows
                               ? "Triton then looks in /usr/local, even on Windows, and its compiler fails "
                                 "unseen with exit status 2."
                               : "level_zero/ze_api.h is not in /usr/include or /usr/local/include either.";
    add_problem(j, true, "neither LEVEL_ZERO_V1_SDK_PATH nor ZE_PATH is set",
                ze->found_root
                    ? arena_printf(j->memory, "%s\nThere is an SDK in %s", evidence, ze->found_root)
                    : evidence,
                ze->found_root ? fix_set(j, "LEVEL_ZERO_V1_SDK_PATH", ze->found_root) : install(j));
}

static void judge_loader(judge *j)
{
    const level_zero_facts *ze = &j->s->level_zero;
    add_problem(
        j, !ze->loader_dir || ze->probe.outcome == PROBE_FAILED, "the linker will not find libze_loader.so",
        ze->loader_dir
            ? arena_printf(j->memory, "It is in %s, but on Linux Triton adds only the SDK's include folder.",
                           ze->loader_dir)
            : "It is neither in the system's library folders nor on LIBRARY_PATH.",
        ze->loader_dir ? fix_prepend(j, "LIBRARY_PATH", ze->loader_dir) : install(j));
}

static const char *ignored_second(const judge *j, const sdk_variable *used)
{
    const char *second = j->s->level_zero.variables[1].value;
    return second && !paths_are_equal(slice_of(second), slice_of(used->value), j->s->windows)
               ? arena_printf(j->memory, "\nIt hides ZE_PATH=%s, even if its own folder is gone.", second)
               : "";
}

void judge_level_zero(judge *j)
{
    const snapshot *s = j->s;
    const level_zero_facts *ze = &s->level_zero;
    const sdk_variable *used = &ze->variables[ze->variables[0].state == SDK_UNSET];
    const bool is_unset = used->state == SDK_UNSET;
    const bool is_proved = ze->probe.outcome == PROBE_PASSED;
    const char *where =
        is_unset ? "the system's SDK" : arena_printf(j->memory, "%s=%s", used->name, used->value);
    const finding failed = {"level-zero",
                            s->profile == PROFILE_TRITON ? LEVEL_ERROR : LEVEL_WARNING,
                            "Level Zero: a tiny program that uses it does not build",
                            NULL,
                            install(j),
                            j->sdks_may_change};
    if (used->state >= SDK_EMPTY) {
        judge_faulty(j, used);
    } else if (is_unset && !is_proved && (s->windows || ze->system_has_header == FACT_NO)) {
        judge_unset(j);
    } else if (used->state == SDK_UNSEEN || (is_unset && s->cut)) {
        judge_add(
            j,
            (finding){
                "level-zero", LEVEL_INFO,
                is_unset ? "Level Zero: no variable is set, which is fine if that machine has the SDK in /usr"
                         : arena_printf(j->memory, "Level Zero: %s is set; its files are on another machine",
                                        used->name),
                is_unset ? NULL : arena_printf(j->memory, "%s%s", where, ignored_second(j, used)), NULL,
                false});
    } else if (!s->windows && !is_proved && ze->system_has_loader == FACT_NO) {
        judge_loader(j);
    } else if (!judge_probe(j, failed, &ze->probe, "The Level Zero probe")) {
        judge_add(j, (finding){"level-zero", LEVEL_OK,
                               arena_printf(j->memory, "Level Zero%s%s", ze->version ? " " : "",
                                            slice_of(ze->version).data),
                               arena_printf(j->memory, "%s%s", where,
                                            is_proved ? "; a tiny program compiled and linked" : ""),
                               NULL, false});
    }
}
