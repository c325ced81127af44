/* Whether the compilers exist and work, and whether the cache still names today's. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

static const char *const ids[LANGUAGE_COUNT] = {"compiler", "compiler-cxx"};

static void judge_missing(judge *j, const compiler_facts *c, language_id language)
{
    const snapshot *s = j->s;
    const bool is_set = snapshot_variable(s, c->origin) && !variables_get(&s->command.settings, c->origin);
    const bool is_bare = path_base(slice_of(c->program)).data == c->program;
    if (is_bare && c->family == FAMILY_MSVC && judge_pytorch_finds_msvc(j)) {
        return;
    }
    const char *fix = c->family == FAMILY_INTEL && is_bare                ? fix_oneapi(j)
                      : c->family == FAMILY_MSVC && s->windows && is_bare ? fix_msvc_shell(j, s->machine)
                      : is_set                                            ? fix_set(j, c->origin, NULL)
                               : "Install it, or name another compiler.";
    judge_add(j, (finding){ids[language], LEVEL_ERROR,
                           arena_printf(j->memory, "%s names %s, which %s", c->origin, c->program,
                                        is_bare ? "is not on PATH" : "does not exist"),
                           arena_printf(j->memory, "%s=%s", c->origin,
                                        slice_of(snapshot_setting(s, c->origin)).data),
                           fix, j->compilers_may_change});
}

static void judge_one(judge *j, language_id language)
{
    const snapshot *s = j->s;
    const compiler_facts *c = snapshot_compiler(s, language);
    const compiler_facts *today = &s->compilers[language];
    const bool is_cached = c != today;
    const bool is_todays =
        !is_cached ||
        (today->tool.path && paths_are_equal(slice_of(today->tool.path), slice_of(c->tool.path), s->windows));
    if (!c->program || (is_cached && c->tool.found == FACT_NO)) {
        return;
    }
    if (c->tool.found == FACT_NO && c->origin) {
        judge_missing(j, c, language);
        return;
    }
    const char *name = judge_compiler_name(j, c);
    /* CMake has proved a cached compiler with the flags that it will really get. */
    const bool matters =
        snapshot_needs_compiler(s) && (is_cached ? is_todays && !today->flag : !judge_cross(j) || c->origin);
    const finding failed = {
        ids[language],
        language == LANGUAGE_C || c->origin || s->profile != PROFILE_NATIVE ? LEVEL_ERROR : LEVEL_WARNING,
        arena_printf(j->memory, "%s cannot compile a tiny file", name),
        NULL,
        c->family == FAMILY_MSVC && s->windows ? fix_msvc_shell(j, s->machine)
                                               : "Repair or reinstall it, or name another in CC and CXX.",
        j->compilers_may_change};
    const bool is_used = c->family != FAMILY_MSVC || judge_uses_msvc_shell(j);
    if (matters && is_used &&
        judge_probe(j, failed,
                    today->tool.asked.outcome == PROBE_TIMED_OUT ? &today->tool.asked : &today->probe,
                    name)) {
        return;
    }
    if (c->tool.found == FACT_YES && c == snapshot_main_compiler(s) &&
        (snapshot_needs_compiler(s) || c->tool.version)) {
        const bool is_proved = is_todays && today->probe.object;
        judge_add(j, (finding){ids[language], LEVEL_OK, name,
                               arena_printf(j->memory, "%s%s%s", c->tool.path,
                                            is_proved ? " compiled an object for " : "",
                                            is_proved ? machine_name(today->probe.object) : ""),
                               NULL, false});
    }
}

static void judge_absence(judge *j)
{
    const snapshot *s = j->s;
    if (!s->windows && !s->cache.path && !snapshot_main_compiler(s)->program && snapshot_needs_compiler(s) &&
        !judge_cross(j)) {
        judge_add(
            j, (finding){"compiler",
                         s->profile == PROFILE_NATIVE && !s->project.is_native ? LEVEL_WARNING : LEVEL_ERROR,
                         "No C or C++ compiler is on PATH",
                         "cc, gcc and clang were looked for, and CC is not set.",
                         "Install gcc and g++ (build-essential on Debian and Ubuntu), or name a compiler in "
                         "CC and CXX.",
                         j->compilers_may_change});
    }
}

/* cc and gcc are one compiler, and so are a program and a link to it. */
static bool is_another(const snapshot *s, const compiler_facts *cached, const compiler_facts *today)
{
    if (today->target && cached->target && today->target != cached->target) {
        return true;
    }
    if (!today->tool.path ||
        paths_are_equal(slice_of(today->tool.path), slice_of(cached->tool.path), s->windows)) {
        return false;
    }
    slice toolset;
    slice cached_toolset;
    if (path_passes(slice_of(today->tool.path), "Tools/MSVC", &toolset) &&
        path_passes(slice_of(cached->tool.path), "Tools/MSVC", &cached_toolset)) {
        return !slice_equal(toolset, cached_toolset);
    }
    return (today->family && cached->family && today->family != cached->family) ||
           (today->tool.version && cached->tool.version &&
            versions_compare(slice_of(today->tool.version), slice_of(cached->tool.version), 2) != 0);
}

static bool judge_cached(judge *j, language_id language)
{
    const snapshot *s = j->s;
    const compiler_facts *cached = &s->cache.compilers[language];
    const compiler_facts *today = &s->compilers[language];
    if (cached->program && cached->tool.found == FACT_NO && path_is_absolute(slice_of(cached->program))) {
        judge_add(j, (finding){"cache-compiler", LEVEL_ERROR, "The CMake cache names a compiler that is gone",
                               arena_printf(j->memory, "%s has %s=%s", s->cache.path, cached->origin,
                                            cached->program),
                               fix_discard_cache(j), !j->cache_is_settled});
        return true;
    }
    /* A default compiler is no choice, but for cl.exe, whose headers and libraries come from the shell. */
    const bool is_chosen = today->origin || (today->family == FAMILY_MSVC && cached->family == FAMILY_MSVC &&
                                             judge_uses_msvc_shell(j));
    if (!cached->program || !today->program || !is_chosen || s->cache.is_new || judge_cross(j) ||
        !is_another(s, cached, today)) {
        return false;
    }
    judge_add(
        j, (finding){
               "cache-compiler", LEVEL_WARNING, "The CMake cache was made with another compiler than today's",
               arena_printf(
                   j->memory, "the cache has %s (%s)\n%s gives %s%s%s (%s)\nCMake keeps the cached one.",
                   cached->tool.path, machine_name(cached->target), today->origin ? today->origin : "PATH",
                   today->tool.path ? today->tool.path : today->program, today->flag ? " " : "",
                   slice_of(today->flag).data, machine_name(today->target)),
               fix_discard_cache(j), j->compilers_may_change});
    return true;
}

void judge_compilers(judge *j)
{
    const snapshot *s = j->s;
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        judge_one(j, language);
    }
    judge_absence(j);
    if (s->cache.path && !s->cache.is_foreign && !judge_cached(j, LANGUAGE_C)) {
        judge_cached(j, LANGUAGE_CXX);
    }
}
