/* The programs that the build's remaining steps need. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"

#include <inttypes.h>
#include <string.h>

const char *judge_step_that_needs(const judge *j, const char *step, uint32_t steps_before)
{
    if (steps_before == 0) {
        return judge_text(j, "step %s", step);
    }
    return judge_text(j, "step %s (after %" PRIu32 " of the %" PRIu32 " steps to run)", step, steps_before,
                      j->s->programs->needed.steps_to_run);
}

static const char *fault_of(const missing_program *one)
{
    if (one->fault == FAULT_NOT_EXECUTABLE) {
        return "is not executable";
    }
    if (path_folder(slice_of(one->name)).size) {
        return "does not exist";
    }
    return one->needed->use.search ? "is not on the PATH that its command sets" : "is not on PATH";
}

/* A find_program that fails leaves NAME-NOTFOUND, which a careless project then runs. Empty for any other. */
static slice failed_search(const missing_program *one)
{
    const slice name = slice_of(one->name);
    return slice_head(name, slice_ends(name, "-NOTFOUND") ? name.size - strlen("-NOTFOUND") : 0);
}

static const char *sentence_of(const judge *j, const missing_program *one)
{
    const slice entry = failed_search(one);
    if (entry.size) {
        return judge_text(j, "CMake found no program for %.*s, and %s needs it", (int)entry.size, entry.data,
                          judge_step_that_needs(j, one->needed->step, one->steps_before));
    }
    return judge_text(j, "%s %s, and %s %s it", one->name, fault_of(one),
                      judge_step_that_needs(j, one->needed->step, one->steps_before),
                      one->is_guess ? "probably needs" : "needs");
}

/* NULL if the sentence says it all. */
static const char *reason_of(const judge *j, const missing_program *one)
{
    const program_use *use = &one->needed->use;
    if (one->probe.outcome == PROBE_FAILED) {
        return judge_text(j, "%s\n%s", one->probe.command, one->probe.output);
    }
    if (one->script) {
        return judge_text(j, "The first line of %s names it.", one->script);
    }
    if (use->compiler) {
        return judge_text(j, "%s starts it for %s.", use->compiler, use->option);
    }
    if (use->need == NEED_RUNS) {
        return "The step's command goes on without it, so its output may be wrong.";
    }
    return one->setting ? judge_text(j, "The CMake cache names it in %s.", one->setting) : NULL;
}

static const char *fix_of(const judge *j, const missing_program *one)
{
    const snapshot *s = j->s;
    const char *found = one->elsewhere.path;
    const slice name = path_program(slice_of(one->name));
    if (one->fault == FAULT_NOT_EXECUTABLE) {
        return judge_text(j, "chmod +x %s", fix_word(j, one->name));
    }
    if (failed_search(one).size) {
        return judge_text(j, "Install it, and let CMake look for it again:\ncmake %s",
                          fix_word(j, s->programs->needed.dir));
    }
    if (judge_is_fixed_tool(one->setting) && snapshot_has_own_cache(s)) {
        return fix_configure(j);
    }
    if (one->setting && found) {
        const char *option = judge_text(j, "-D%s=%s", one->setting, found);
        return fix_with_msvc(
            j, judge_text(j, "cmake %s %s", fix_word(j, option), fix_word(j, s->programs->needed.dir)));
    }
    if (one->setting) {
        const char *command =
            judge_text(j, "cmake -U %s %s", fix_word(j, one->setting), fix_word(j, s->programs->needed.dir));
        return judge_text(j, "Install %.*s, and let CMake look for it again:\n%s", (int)name.size, name.data,
                          fix_with_msvc(j, command));
    }
    if (path_folder(slice_of(one->name)).size) {
        return found ? judge_text(j, "Put it back, or make the build use %s.", found)
                     : "Put it back, or correct the path and configure again.";
    }

    if (words_include("icx icpx icx-cl ifx", name)) {
        return fix_oneapi(j);
    }
    if (is_program_of_msvc(s, one->name)) {
        return fix_msvc_shell(j, s->machine);
    }
    if (found && !one->needed->use.search) {
        return fix_prepend(j, "PATH", parent_path(j->memory, found));
    }
    const bool is_linker = words_include("ld.lld ld.mold", name);
    return judge_text(j, "Install %s, or put its folder on PATH.",
                      one->name + (is_linker ? strlen("ld.") : 0));
}

void check_cargo(judge *j, const snapshot *s)
{
    const char *fix = "Install Rust, with rustup or your system's packages.";
    if (s->used.cargo_off_path) {
        fix = fix_prepend(j, "PATH", s->used.cargo_off_path);
    }
    judge_problem(j, LEVEL_WARNING, "This package has a Rust extension, and cargo is not on PATH",
                  "setuptools-rust runs cargo and rustc, after the C extensions are built.", fix);
}

static bool is_certain(const missing_program *one)
{
    return !one->is_guess && one->needed->use.need == NEED_REQUIRED;
}

void check_missing_programs(judge *j, const snapshot *s)
{
    const missing_program *all = s->used.missing.items;
    const size_t count = s->used.missing.count;
    const missing_program *worst = &all[0];
    for (size_t i = 1; i < count && !is_certain(worst); i++) {
        worst = is_certain(&all[i]) ? &all[i] : worst;
    }

    const char *others = NULL;
    const char *evidence = reason_of(j, worst);
    const char *fix = fix_of(j, worst);
    for (size_t i = 0; i < count; i++) {
        if (&all[i] == worst) {
            continue;
        }
        others = judge_join(j, others, ", ", path_base(slice_of(all[i].name)).data);
        evidence = judge_join(j, evidence, "\n", judge_text(j, "%s.", sentence_of(j, &all[i])));
        evidence = judge_join(j, evidence, "\n", reason_of(j, &all[i]));
        if (!slice_has(slice_of(fix), fix_of(j, &all[i]))) {
            fix = judge_join(j, fix, "\n", fix_of(j, &all[i]));
        }
    }
    judge_problem(j, is_certain(worst) ? LEVEL_ERROR : LEVEL_WARNING,
                  judge_join(j, sentence_of(j, worst), ". Also missing: ", others), evidence, fix);
}
