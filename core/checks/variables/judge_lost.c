/* A variable that the recent runs all had is missing: the user is probably in a new terminal. */
#include "core/checks/toolchain/judge.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/variables/lost.h"
#include "core/tools/cmake_cache.h"
#include "core/tools/cmake_language.h"
#include "core/tools/tool.h"

enum { FEWEST_RUNS_TO_WARN = 3, MOST_NAMES = 3 };

#define IF_MEANT "One successful build in a shell like this ends this finding."

/* ---- Variables that one script sets ---- */

typedef enum { SET_UP_STUDIO, SET_UP_ONEAPI, SET_UP_CONDA, SET_UP_VENV, SET_UP_COUNT } set_up_id;

static const struct {
    const char *title;
    const char *sign;    /* the variable that shows it to be active */
    const char *starts;  /* of its other names; so is any variable whose value is in its folder */
    const char *scripts; /* parts of the commands that set it up */
    const char *check;   /* that gives the same fix */
} set_ups[SET_UP_COUNT] = {
    {"Visual Studio's environment", "VSCMD_ARG_TGT_ARCH",
     "VSCMD_|VSINSTALL|VCTools|VCINSTALL|VisualStudio|WindowsSDK|UCRT|UniversalCRT",
     "vcvars|VsDevCmd|VsDevShell|setvars.bat|oneapi-vars.bat", "msvc-environment"},
    {"oneAPI", "ONEAPI_ROOT", "ONEAPI_ROOT|CMPLR_|MKLROOT|CCL_|SETVARS_|I_MPI_|USE_INTEL_LLVM",
     "vars.sh|vars.bat", "oneapi"},
    {"The conda environment", "CONDA_PREFIX", "CONDA_|_CONDA_", "activate|conda run|mamba run|pixi run", ""},
    {"The virtual environment", "VIRTUAL_ENV", "VIRTUAL_ENV", "activate|uv run|poetry run|pdm run", ""},
};

static const lost_variable *lost_named(const snapshot *s, const char *name)
{
    for (size_t i = 0; i < s->lost->list.count; i++) {
        if (slice_equal_folded(slice_of(s->lost->list.items[i].name), slice_of(name))) {
            return &s->lost->list.items[i];
        }
    }
    return NULL;
}

static bool is_part_of(const snapshot *s, set_up_id id, const lost_variable *sign, const lost_variable *one)
{
    const slice name = slice_of(one->name);
    const char *folder = id == SET_UP_STUDIO ? variables_get(&s->lost->earlier, "VSINSTALLDIR") : sign->value;
    /* Windows' installer sets this for good, so there the sign is only the compiler's folder. */
    if (id == SET_UP_ONEAPI && variables_get(&s->lost->earlier, "ONEAPI_ROOT")) {
        folder = variables_get(&s->lost->earlier, "ONEAPI_ROOT");
    }
    return text_starts_with_any(name, set_ups[id].starts) ||
           (id == SET_UP_STUDIO && words_include("INCLUDE LIB LIBPATH Platform", name)) ||
           (id == SET_UP_CONDA && text_mentions(one->value, "-conda-")) ||
           (slice_of(folder).size > 1 && slice_has(slice_of(one->value), folder));
}

/* Whether the build gets it, or something in its place, without the shell's help. */
static bool does_without(const judge *j, set_up_id id, const char *folder)
{
    const snapshot *s = j->s;
    const finding *same = findings_get(&j->report->found, set_ups[id].check);
    const char *sign = set_ups[id].sign;
    const bool build_sets_it =
        !slice_equal(slice_of(variables_get(s->env, sign)), slice_of(variables_get(s->launched, sign)));
    if (build_sets_it || text_mentions(s->instead.command, set_ups[id].scripts) ||
        (same && same->level >= LEVEL_WARNING)) {
        return true;
    }

    if (id == SET_UP_STUDIO) {
        return snapshot_uses_msbuild(s) || judge_pytorch_finds_msvc(j);
    }
    if (id == SET_UP_ONEAPI) {
        return snapshot_variable(s, "CMPLR_ROOT") != NULL;
    }
    const char *other = id == SET_UP_VENV ? "CONDA_PREFIX" : "VIRTUAL_ENV";
    const bool has_switched = snapshot_variable(s, other) && !variables_get(&s->lost->earlier, other);
    const slice program = slice_of(s->command.program);
    const bool runs_from_it = slice_has(program, folder) ||
                              path_passes(path_folder(program), path_base(slice_of(folder)).data, NULL) ||
                              slice_has(slice_of(snapshot_variable(s, "PATH")),
                                        join_path(j->memory, folder, s->windows ? "Scripts" : "bin"));
    return has_switched || runs_from_it ||
           (id == SET_UP_VENV && tool_is(slice_of(s->command.program), TOOL_UV));
}

static const char *fix_venv(const judge *j, const char *folder)
{
    static const char *const commands[] = {
        [SHELL_POSIX] = "source", [SHELL_CMD] = "call", [SHELL_POWERSHELL] = "&"};
    static const char *const scripts[] = {
        [SHELL_POSIX] = "activate", [SHELL_CMD] = "activate.bat", [SHELL_POWERSHELL] = "Activate.ps1"};
    const char *inside = judge_text(j, "%s/%s", j->s->windows ? "Scripts" : "bin", scripts[j->s->shell]);
    return judge_text(j, "%s %s", commands[j->s->shell], fix_word(j, join_path(j->memory, folder, inside)));
}

/* The very installation that the earlier runs had, which need not be the newest. */
static const char *fix_set_up(const judge *j, set_up_id id, const char *value)
{
    snapshot then = *j->s;
    judge of_then = *j;
    of_then.s = &then;
    if (id == SET_UP_STUDIO) {
        const slice folder =
            without_last_slashes(slice_of(variables_get(&then.lost->earlier, "VSINSTALLDIR")));
        if (folder.size) {
            then.studio_dir = arena_copy(j->memory, folder);
            then.has_studio = FACT_YES;
        }
        return fix_msvc_shell(&of_then, machine_named(slice_of(value)));
    }
    if (id == SET_UP_ONEAPI) {
        then.oneapi.setvars = j->s->instead.oneapi_script;
        return fix_oneapi(&of_then);
    }
    if (id == SET_UP_CONDA) {
        return judge_text(j, "conda activate %s", fix_word(j, value));
    }
    return j->s->instead.has_venv == FACT_NO ? NULL : fix_venv(j, value);
}

static finding_level level_for(size_t runs)
{
    return runs >= FEWEST_RUNS_TO_WARN ? LEVEL_WARNING : LEVEL_INFO;
}

static void check_set_up(judge *j, set_up_id id, const lost_variable *sign)
{
    const snapshot *s = j->s;
    if (!sign->value || does_without(j, id, sign->value)) {
        return;
    }

    const bool uses_python = s->command.kind == COMMAND_PYTHON || s->command.kind == COMMAND_SCRIPT ||
                             s->project.is_python || s->instead.venv_has_tools;
    const bool is_gone = id == SET_UP_VENV && s->instead.has_venv == FACT_NO;
    const bool may_not_matter = is_gone || (id == SET_UP_VENV && !uses_python);
    judge_problem(
        j, may_not_matter ? LEVEL_INFO : level_for(sign->runs),
        judge_text(j, "%s is not active, but was in the last %zu runs", set_ups[id].title, sign->runs),
        judge_text(j, "%s was %s%s\n" IF_MEANT, sign->name, sign->value, is_gone ? ", which is gone" : ""),
        fix_set_up(j, id, sign->value));
}

/* ---- Single variables ---- */

static bool is_name_byte(slice text)
{
    return text.size && ascii_is_word(text.data[0]);
}

/* Whether its first mention is NAME=, -DNAME:BOOL= or $env:NAME =, with a value that does not come from
 * itself. */
static bool is_set_in(slice text, const char *name)
{
    for (slice rest = text; slice_has(rest, name);) {
        const slice before =
            slice_head(text, (size_t)(rest.data - text.data) + slice_find(rest, slice_of(name)));
        rest = slice_from(text, before.size + strlen(name));
        if (slice_ends(before, " -D") && text_starts_with_any(rest, "=|:")) {
            return true;
        }
        if (!is_name_byte(slice_from(before, before.size - 1)) && !is_name_byte(rest)) {
            const slice line = slice_split(&rest, '\n');
            const bool is_tested = slice_ends(before, "$") || slice_ends(before, "{");
            return !is_tested && text_starts_with_any(line, "=| =") && !slice_has(line, name);
        }
    }
    return false;
}

static bool is_given(const judge *j, const lost_variable *one)
{
    static const named_value options[] = {{"CC", "CMAKE_C_COMPILER"},   {"CXX", "CMAKE_CXX_COMPILER"},
                                          {"CFLAGS", "CMAKE_C_FLAGS"},  {"CXXFLAGS", "CMAKE_CXX_FLAGS"},
                                          {"CFLAGS", "c_args"},         {"CXXFLAGS", "cpp_args"},
                                          {"DEBUG", "CMAKE_BUILD_TYPE"}};
    const snapshot *s = j->s;
    const char *name = one->name;
    /* What the build tool received may be only a script's default. */
    const char *received = variables_get(s->env, name);
    const bool is_default =
        slice_has(slice_of(s->instead.command), name) && !slice_is(slice_of(received), one->value);
    bool given =
        (received && !is_default) || variables_get(&s->command.settings, name) ||
        is_set_in(slice_of(s->instead.command), name) ||
        (s->command.jobs > 0 && words_include("MAX_JOBS CMAKE_BUILD_PARALLEL_LEVEL", slice_of(name)));
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        given |= strcmp(options[i].name, name) == 0 && snapshot_setting(s, options[i].value);
    }
    return given;
}

static bool is_kept_by_folder(const judge *j, const lost_variable *one)
{
    const slice configured = slice_of(j->s->instead.configured);
    const char *cached = arena_copy(j->memory, cmake_cache_value(configured, one->name));
    if (!one->value || !configured.size) {
        return *cached;
    }
    if (strcmp(cached, one->value) == 0 || cmake_switches_agree(slice_of(cached), slice_of(one->value))) {
        return true;
    }

    /* Configure stores these under other names. */
    bool is_kept =
        words_include("CC CXX FC AR LD CUDACXX CUDAHOSTCXX CFLAGS CXXFLAGS CPPFLAGS FFLAGS LDFLAGS "
                      "CUDAFLAGS",
                      slice_of(one->name));
    for (slice rest = slice_of(one->value); rest.size && is_kept;) {
        is_kept = slice_find(configured, path_base(slice_word(&rest))) != SLICE_NOT_FOUND;
    }
    return is_kept;
}

/* What these led to is stored, so they are missed only when something new must be found. */
static bool served_configure(const snapshot *s, const lost_variable *one)
{
    const bool only_builds = s->command.kind == COMMAND_BUILD || s->command.kind == COMMAND_NONE;
    return s->instead.configured && only_builds &&
           words_include("CMAKE_PREFIX_PATH PKG_CONFIG_PATH", slice_of(one->name));
}

static bool is_missed(const judge *j, const lost_variable *one,
                      const lost_variable *const signs[SET_UP_COUNT])
{
    for (set_up_id id = 0; id < SET_UP_COUNT; id++) {
        if (signs[id] && is_part_of(j->s, id, signs[id], one)) {
            return false;
        }
    }
    return !is_given(j, one) && !is_kept_by_folder(j, one) && !served_configure(j->s, one);
}

static const char *names_in_words(const judge *j, const lost_variable *const *missed, size_t count)
{
    const size_t shown = count > MOST_NAMES ? MOST_NAMES - 1 : count - 1;
    const char *names = NULL;
    for (size_t i = 0; i < shown; i++) {
        names = judge_join(j, names, ", ", missed[i]->name);
    }
    return judge_join(j, names, " and ",
                      count > MOST_NAMES ? judge_text(j, "%zu more", count - shown) : missed[shown]->name);
}

static void tell_of_missed(judge *j, const lost_variable *const *missed, size_t count)
{
    buf evidence = {0};
    buf fix = {0};
    size_t runs = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const lost_variable *one = missed[i];
        const char *value = one->value ? one->value : "a secret, which is not stored";
        buf_printf(&evidence, "%s was %s\n", one->name,
                   judge_join(j, value, "; it is read by ", one->reader));
        if (one->value) {
            buf_printf(&fix, "%s%s", fix.size ? "\n" : "", fix_set(j, one->name, one->value));
        }
        runs = MIN_OF(runs, one->runs);
    }
    buf_puts(&evidence, IF_MEANT);

    const char *summary =
        judge_text(j, "%s %s not set, but the last %zu runs had %s", names_in_words(j, missed, count),
                   count > 1 ? "are" : "is", runs, count > 1 ? "them" : "it");
    judge_problem(j, level_for(runs), summary, arena_take_buf(j->memory, &evidence),
                  arena_take_buf(j->memory, &fix));
}

void check_lost_variables(judge *j, const snapshot *s)
{
    const lost_variable *signs[SET_UP_COUNT];
    for (set_up_id id = 0; id < SET_UP_COUNT; id++) {
        signs[id] = lost_named(s, set_ups[id].sign);
        /* The compiler has a script of its own. */
        if (!signs[id] && id == SET_UP_ONEAPI) {
            signs[id] = lost_named(s, "CMPLR_ROOT");
        }
        if (signs[id]) {
            check_set_up(j, id, signs[id]);
        }
    }

    VEC(const lost_variable *) missed = {0};
    for (size_t i = 0; i < s->lost->list.count; i++) {
        if (is_missed(j, &s->lost->list.items[i], signs)) {
            VEC_PUSH(&missed, &s->lost->list.items[i]);
        }
    }
    if (missed.count) {
        tell_of_missed(j, missed.items, missed.count);
    }
    VEC_FREE(&missed);
}
