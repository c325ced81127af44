/* Whether the compilers exist and work, and whether the cache names the current ones. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

static void report_missing(judge *j, const compiler_facts *c)
{
    const snapshot *s = j->s;
    const bool is_bare = path_folder(slice_of(c->program)).size == 0;
    if (is_bare && c->family == FAMILY_MSVC && judge_pytorch_finds_msvc(j)) {
        return;
    }

    const char *fix = "Install it, or name another compiler.";
    if (is_bare && c->family == FAMILY_INTEL) {
        fix = fix_oneapi(j);
    } else if (is_bare && c->family == FAMILY_MSVC && s->windows) {
        fix = fix_msvc_shell(j, s->machine);
    } else if (snapshot_variable(s, c->origin) && !variables_get(&s->command.settings, c->origin)) {
        fix = fix_set(j, c->origin, NULL);
    }

    const char *fault = is_bare ? "is not on PATH" : "does not exist";
    const char *evidence = judge_text(j, "%s=%s", c->origin, slice_of(snapshot_setting(s, c->origin)).data);
    /* Triton passes over a compiler that is missing. */
    const bool has_another =
        s->profile == PROFILE_TRITON && s->triton.compiler.program && !s->project.is_native;
    judge_problem(j, has_another ? LEVEL_WARNING : LEVEL_ERROR,
                  judge_text(j, "%s names %s, which %s", c->origin, c->program, fault), evidence, fix);
}

/* A compiler that only the steps name may have had a probe of its own. */
static const compiler_facts *probed_compiler(const snapshot *s, const compiler_facts *c, language_id language)
{
    return c->probe.outcome != PROBE_NOT_RUN ? c : &s->compilers[language];
}

static bool report_failed_probe(judge *j, const compiler_facts *c, language_id language)
{
    const snapshot *s = j->s;
    const compiler_facts *current = probed_compiler(s, c, language);
    const char *name = judge_compiler_name(j, c);
    const bool is_needed = language == LANGUAGE_C || c->origin || s->profile != PROFILE_NATIVE;
    const char *fix = "Repair or reinstall it, or name another in CC and CXX.";
    if (c->family == FAMILY_MSVC && s->windows) {
        fix = fix_msvc_shell(j, s->machine);
    } else if (current->origin && list_length(current->options)) {
        fix = judge_text(j, "Check the options in %s. If they are right, repair or reinstall it.",
                         current->origin);
    }
    const probe_result *probe =
        current->tool.asked.outcome == PROBE_TIMED_OUT ? &current->tool.asked : &current->probe;
    return judge_probe(j, probe, name, is_needed ? LEVEL_ERROR : LEVEL_WARNING,
                       judge_text(j, "%s cannot compile a tiny file", name), fix);
}

static bool is_same_program(const snapshot *s, const compiler_facts *cached, const compiler_facts *current)
{
    return current->tool.path &&
           paths_are_equal(slice_of(current->tool.path), slice_of(cached->tool.path), s->windows);
}

static void check_compiler(judge *j, const snapshot *s, language_id language)
{
    const compiler_facts *c = snapshot_compiler(s, language);
    const compiler_facts *current = probed_compiler(s, c, language);
    const bool is_cached = c != current;
    if (!c->program || (is_cached && c->tool.found == FACT_NO)) {
        return;
    }
    if (c->tool.found == FACT_NO && c->origin) {
        report_missing(j, c);
        return;
    }

    /* CMake has tested a cached compiler with the flags that it will really get. */
    const bool was_probed = !is_cached || is_same_program(s, c, current);
    const bool probe_counts = is_cached ? was_probed && !current->flag : !judge_cross(j) || c->origin;
    const bool is_used = snapshot_needs_compiler(s) && (c->family != FAMILY_MSVC || judge_uses_msvc_shell(j));
    if (probe_counts && is_used && report_failed_probe(j, c, language)) {
        return;
    }

    if (c->tool.found == FACT_YES && c == snapshot_main_compiler(s) && judge_compiles(j)) {
        const char *proved = was_probed && current->probe.object ? machine_name(current->probe.object) : NULL;
        judge_note(j, LEVEL_OK, judge_compiler_name(j, c),
                   judge_join(j, c->tool.path, " compiled an object for ", proved));
    }
}

void check_c_compiler(judge *j, const snapshot *s)
{
    check_compiler(j, s, LANGUAGE_C);
}

void check_cxx_compiler(judge *j, const snapshot *s)
{
    check_compiler(j, s, LANGUAGE_CXX);
}

void check_any_compiler(judge *j, const snapshot *s)
{
    const bool is_needed = s->profile != PROFILE_NATIVE || s->project.is_native;
    if (!s->cache.path && !snapshot_main_compiler(s)->program && snapshot_needs_compiler(s) &&
        !judge_cross(j)) {
        judge_problem(
            j, is_needed ? LEVEL_ERROR : LEVEL_WARNING, "No C or C++ compiler is on PATH",
            "None of cc, gcc and clang was found, and CC is not set.",
            "Install gcc and g++ (build-essential on Debian and Ubuntu), or name a compiler in CC and CXX.");
    }
}

/* cc and gcc are one compiler, and so are a program and a link to it. */
static bool is_another(const snapshot *s, const compiler_facts *cached, const compiler_facts *current)
{
    if (current->target && cached->target && current->target != cached->target) {
        return true;
    }
    if (!current->tool.path || is_same_program(s, cached, current)) {
        return false;
    }

    slice toolset;
    slice cached_toolset;
    if (path_passes(slice_of(current->tool.path), "Tools/MSVC", &toolset) &&
        path_passes(slice_of(cached->tool.path), "Tools/MSVC", &cached_toolset)) {
        return !slice_equal(toolset, cached_toolset);
    }
    return (current->family && cached->family && current->family != cached->family) ||
           (current->tool.version && cached->tool.version &&
            versions_compare(current->tool.version, cached->tool.version, 2) != 0);
}

bool judge_compiler_differs(const judge *j, language_id language)
{
    const snapshot *s = j->s;
    const compiler_facts *cached = &s->cache.compilers[language];
    const compiler_facts *current = &s->compilers[language];
    /* A default compiler was not chosen. The exception is cl.exe, whose headers come from the shell. */
    const bool is_chosen =
        (current->origin && !s->asked.compiler_is_outranked[language]) ||
        (current->family == FAMILY_MSVC && cached->family == FAMILY_MSVC && judge_uses_msvc_shell(j));
    /* The vcvarsall that setup.py calls keeps the shell's toolset, but not its target. */
    compiler_facts used = *current;
    if (judge_pytorch_finds_msvc(j) && (!current->origin || compiler_is_bare_cl(current))) {
        used.target = cached->target;
    }
    return cached->program && current->program && is_chosen && !s->cache.is_new && !judge_cross(j) &&
           !s->request.builds_nothing && is_another(s, cached, &used);
}

bool judge_compilers_are_meant(const judge *j)
{
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        if (judge_compiler_differs(j, language) && !j->s->asked.compiler_is_meant[language]) {
            return false;
        }
    }
    return true;
}

static const char *described(const judge *j, const compiler_facts *c, bool with_target)
{
    const char *text = judge_join(j, judge_join(j, compiler_location(c), " ", c->flag), " ", c->tool.version);
    return judge_join(j, text, " for ", with_target ? machine_name(c->target) : NULL);
}

static const char *summary_of_other(const judge *j, const char *origin, const compiler_facts *asked,
                                    const compiler_facts *cached)
{
    const char *name = judge_compiler_name(j, asked);
    const char *kept = judge_compiler_name(j, cached);
    if (slice_starts(slice_of(kept), name)) {
        return judge_text(j, "%s asks for another %s than the build folder uses", origin, name);
    }
    return judge_text(j, "%s asks for %s, but the build folder uses %s", origin, name, kept);
}

static void report_other_compilers(judge *j, const snapshot *s)
{
    static const char *const names[LANGUAGE_COUNT] = {"C compiler", "C++ compiler"};
    comparison_row rows[LANGUAGE_COUNT];
    size_t count = 0;
    const char *summary = NULL;
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        const compiler_facts *cached = &s->cache.compilers[language];
        const compiler_facts *current = &s->compilers[language];
        if (!judge_compiler_differs(j, language)) {
            continue;
        }

        /* CMake takes the first word of CC="ccache gcc" for the compiler. */
        if (tool_has(slice_of(cached->program), TRAIT_LAUNCHER)) {
            cached = snapshot_compiler(s, language);
        }

        const char *origin = current->origin ? current->origin : "PATH";
        const bool with_target = cached->target && current->target && cached->target != current->target;
        rows[count][0] = names[language];
        rows[count][1] = judge_text(j, "%s (%s)", described(j, current, with_target), origin);
        rows[count++][2] = described(j, cached, with_target);
        summary = summary ? summary : summary_of_other(j, origin, current, cached);
    }

    const char *reason = judge_text(j, "%s chooses the compilers only when it first configures a folder.",
                                    s->cache.is_meson ? "Meson" : "CMake");
    if (count && judge_compilers_are_meant(j)) {
        judge_difference(j, LEVEL_INFO, summary, rows, count,
                         "The folder seems to have been configured so on purpose.");
    } else if (count) {
        judge_difference(j, LEVEL_WARNING, summary, rows, count, reason);
    }
}

void check_cached_compilers(judge *j, const snapshot *s)
{
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        const compiler_facts *cached = &s->cache.compilers[language];
        if (compiler_is_gone(cached)) {
            j->provisional = !j->cache_is_final;
            judge_problem(j, LEVEL_ERROR,
                          judge_text(j, "The %s names a compiler that no longer exists",
                                     s->cache.is_meson ? "build folder" : "CMake cache"),
                          judge_text(j, "%s has %s=%s", s->cache.is_meson ? s->cache.dir : s->cache.path,
                                     cached->origin, cached->program),
                          fix_configure(j));
            return;
        }
    }
    report_other_compilers(j, s);
}
