/* x86, x64 or ARM64: the architecture of the machine, the shell, the compilers and Python, and whether they
 * agree. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

#include <string.h>

/* find_party takes a range of these. */
typedef enum { ROLE_MACHINE, ROLE_SHELL, ROLE_COMPILER, ROLE_CACHED, ROLE_PYTHON, ROLE_WHEEL } party_role;

typedef struct {
    party_role role;
    const char *name;
    const char *detail;
    machine arch;
    bool counts; /* false if this build does not use it */
    bool odd;
    const char *phrase;             /* what precedes its architecture in a sentence: "the shell targets" */
    const compiler_facts *compiler; /* or NULL */
} party;

typedef struct {
    judge *j;
    const snapshot *s;
    VEC(party) parties;
    const char *cross;
    machine host;
    machine target;   /* of the compiler, else of the shell */
    machine expected; /* a party that differs from this is odd */
    const char *tag;  /* of a wheel; NULL unless the shell decides it */
} arch_table;

static void add_shell(arch_table *t, bool counts)
{
    const char *stated = snapshot_variable(t->s, "VSCMD_ARG_TGT_ARCH");
    if (stated) {
        VEC_PUSH(&t->parties, ((party){ROLE_SHELL, "shell", judge_text(t->j, "VSCMD_ARG_TGT_ARCH=%s", stated),
                                       machine_named(slice_trim(slice_of(stated))), counts,
                                       .phrase = "the shell targets"}));
    }

    /* The linker takes the first library of a name, and a second vcvars only prepends. */
    for (const char *const *folder = snapshot_folders(t->s, "LIB", t->j->memory); *folder; folder++) {
        const machine arch = machine_named(path_base(slice_of(*folder)));
        if (arch && path_passes(slice_of(*folder), "MSVC|VC|Windows Kits|ucrt|um", NULL)) {
            VEC_PUSH(&t->parties,
                     ((party){ROLE_SHELL, "LIB", *folder, arch, counts, .phrase = "LIB is for"}));
            break;
        }
    }
}

static void add_path_tools(arch_table *t, bool counts)
{
    const compiler_facts *c = &t->s->compilers[LANGUAGE_C];
    const path_tool *tools = t->s->on_path.items;
    for (size_t i = 0, number = 0; i < t->s->on_path.count; i++) {
        if (tools[i].kind != ON_PATH_CL) {
            continue;
        }
        party cl = {ROLE_COMPILER, judge_text(t->j, "cl.exe #%zu", ++number), tools[i].path, tools[i].target,
                    .phrase = "cl.exe targets"};
        if (slice_is(slice_of(c->tool.path), tools[i].path)) {
            cl.arch = c->target;
            cl.counts = counts && !c->origin;
            cl.compiler = c;
        }
        VEC_PUSH(&t->parties, cl);
    }

    /* Any link.exe links for any target, so none counts. */
    for (size_t i = 0, number = 0; i < t->s->on_path.count; i++) {
        if (tools[i].kind == ON_PATH_LINK || tools[i].kind == ON_PATH_GNU_LINK) {
            const char *name = judge_text(t->j, "link.exe #%zu", ++number);
            VEC_PUSH(&t->parties, ((party){ROLE_COMPILER, name, tools[i].path, .arch = tools[i].target}));
        }
    }
}

static void add_compiler(arch_table *t, const compiler_facts *c, party_role role, const char *name,
                         bool counts)
{
    const char *flag = c->flag;
    if (flag && c->flag_origin != c->origin) {
        flag = judge_text(t->j, "with %s from %s", flag, c->flag_origin);
    }

    const char *command = judge_join(t->j, compiler_location(c), " ", flag);
    const char *detail = judge_join(t->j, command, " ", c->probe.object ? "(proved by compiling)" : NULL);
    const char *phrase =
        judge_text(t->j, role == ROLE_CACHED ? "the %s compiler targets" : "%s targets", name);
    VEC_PUSH(&t->parties, ((party){role, name, detail, c->target, counts, .phrase = phrase, .compiler = c}));
}

static void add_compilers(arch_table *t)
{
    static const char *const plain[] = {"C compiler", "C++ compiler"};
    static const char *const cached[] = {"cached C", "cached C++"};
    const snapshot *s = t->s;
    const bool uses_shell = judge_uses_msvc_shell(t->j) && !s->cache.is_foreign;
    if (s->windows) {
        add_shell(t, uses_shell);
        add_path_tools(t, uses_shell && !s->cache.path);
    }

    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        const compiler_facts *c =
            snapshot_has_own_cache(s) ? &s->compilers[language] : snapshot_compiler(s, language);
        const bool is_listed = !c->origin && c->family == FAMILY_MSVC;
        if (c->program && !is_listed && (c->origin || c->target || language == LANGUAGE_C)) {
            /* Nobody compiles with a default if a variable names the other language's compiler. */
            const bool counts = !s->cache.path &&
                                (c->origin || c->flag || !snapshot_compiler(s, !language)->origin) &&
                                (c->family != FAMILY_MSVC || uses_shell || !s->windows);
            const bool has_short_origin = words_include("CC CXX", slice_of(c->origin));
            add_compiler(t, c, ROLE_COMPILER, has_short_origin ? c->origin : plain[language], counts);
        }
    }

    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        if (s->cache.compilers[language].program) {
            add_compiler(t, &s->cache.compilers[language], ROLE_CACHED, cached[language], true);
        }
    }
}

static void add_python(arch_table *t)
{
    static const char *const windows_tags[] = {NULL, "win32", "win_amd64", "win_arm32", "win_arm64", NULL};
    static const char *const linux_tags[] = {NULL,           "linux_i686",    "linux_x86_64",
                                             "linux_armv7l", "linux_aarch64", NULL};
    const snapshot *s = t->s;
    const python_facts *python = &s->python;
    const bool counts = snapshot_needs_python(s) && !s->cache.is_foreign;
    if (python->tool.path && (counts || (python->arch && !s->argv))) {
        VEC_PUSH(&t->parties, ((party){ROLE_PYTHON, "Python", python->tool.path, python->arch, counts,
                                       .phrase = "Python is"}));
    }

    /* setuptools and scikit-build-core take a wheel's tag from the shell first, and then from Python. */
    const variables *env = s->command.packages && s->command.kind == COMMAND_PYTHON ? s->launched : s->env;
    const machine by_shell = machine_named(slice_trim(slice_of(variables_get(env, "VSCMD_ARG_TGT_ARCH"))));
    const char *by_python = s->windows ? windows_tags[python->arch] : linux_tags[python->arch];
    if (s->windows && windows_tags[by_shell]) {
        t->tag = windows_tags[by_shell];
        const char *detail = judge_text(t->j, "%s, from VSCMD_ARG_TGT_ARCH", t->tag);
        VEC_PUSH(&t->parties, ((party){ROLE_WHEEL, "wheel tag", detail, .arch = by_shell}));
    } else if (by_python && (counts || !s->argv)) {
        const char *detail = judge_text(t->j, "%s, from Python", by_python);
        VEC_PUSH(&t->parties, ((party){ROLE_WHEEL, "wheel tag", detail, .arch = python->arch}));
    }
}

/* The first party that counts, has a role in the range, and differs from `other`; else NULL. */
static const party *find_party(const arch_table *t, party_role first, party_role last, machine other)
{
    for (size_t i = 0; i < t->parties.count; i++) {
        const party *one = &t->parties.items[i];
        if (one->counts && one->arch && one->arch != other && one->role >= first && one->role <= last) {
            return one;
        }
    }
    return NULL;
}

static const char *without_flag(const judge *j, const char *value, const char *flag)
{
    buf rest = {0};
    for (slice text = slice_of(value); text.size;) {
        const slice before = slice_head(text, slice_find(text, slice_of(flag)));
        buf_puts(&rest, rest.size ? " " : "");
        buf_add(&rest, slice_trim(before));
        text = slice_trim(slice_from(text, before.size + strlen(flag)));
    }
    return arena_take_buf(j->memory, &rest);
}

static const char *fix_compiler(const arch_table *t, const compiler_facts *c)
{
    const snapshot *s = t->s;
    const char *variable = c->flag ? c->flag_origin : c->origin;
    if (variable && variables_get(&s->command.settings, variable)) {
        return judge_text(t->j, "Take %s out of the command's %s.", c->flag ? c->flag : c->program, variable);
    }

    const char *value = variable ? snapshot_variable(s, variable) : NULL;
    if (value && !compiler_is_bare_cl(c)) {
        return fix_set(t->j, variable, c->flag ? without_flag(t->j, value, c->flag) : NULL);
    }
    if (c->family == FAMILY_MSVC && s->windows) {
        return fix_msvc_shell(t->j, t->expected);
    }
    return judge_text(t->j, "Put an %s compiler first on PATH, or name one in CC and CXX.",
                      machine_name(t->expected));
}

/* NULL if it needs no fix of its own. */
static const char *fix_party(const arch_table *t, const party *one, bool is_first)
{
    switch (one->role) {
    case ROLE_SHELL:
        return fix_msvc_shell(t->j, t->expected);
    case ROLE_COMPILER:
        return fix_compiler(t, one->compiler);
    case ROLE_CACHED:
        return fix_discard_cache(t->j, NULL);
    default:
        return one->role == ROLE_PYTHON && is_first
                   ? judge_text(t->j, "Build with an %s Python: install one, and put it first on PATH.",
                                machine_name(t->expected))
                   : NULL;
    }
}

static const char *with_advice(const arch_table *t, const char *lines)
{
    const judge *j = t->j;
    if (find_party(t, ROLE_SHELL, ROLE_SHELL, t->expected)) {
        if (t->expected == MACHINE_X64) {
            lines =
                judge_join(j, lines, "\n",
                           "The Developer Command Prompt and Developer PowerShell target x86 by default.");
        }
        lines = judge_join(j, lines, "\n", "Reordering PATH does not change the shell's target.");
        return with_powershell_note(j, lines, "vcvars64.bat");
    }
    if (!t->cross && find_party(t, ROLE_COMPILER, ROLE_CACHED, t->expected)) {
        return judge_join(j, lines, "\n",
                          "If you want a cross-build, declare it, for example with CMAKE_TOOLCHAIN_FILE.");
    }
    return lines;
}

static void report_odd(arch_table *t, finding_level level, const char *summary)
{
    judge *j = t->j;
    const bool cache_is_odd = find_party(t, ROLE_CACHED, ROLE_CACHED, t->expected) != NULL;
    const char *evidence = NULL;
    const char *fixes = NULL;
    for (size_t i = 0; i < t->parties.count; i++) {
        party *one = &t->parties.items[i];
        /* A wrong cache is made again, so a compiler that would make it wrong again is odd too. */
        const bool would_return = cache_is_odd && !t->s->cache.is_foreign && one->compiler;
        const bool may_differ = one->role == ROLE_MACHINE || (t->cross && one->role >= ROLE_PYTHON);
        one->odd = (one->counts || would_return || one->role == ROLE_WHEEL) && !may_differ && one->arch &&
                   one->arch != t->expected;
        if (one->odd) {
            const char *line = judge_text(j, "%s is %s: %s", one->name, machine_name(one->arch), one->detail);
            const char *fix = fix_party(t, one, !fixes);
            evidence = judge_join(j, evidence, "\n", line);
            fixes = judge_join(j, fixes, "\n", fix && !slice_has(slice_of(fixes), fix) ? fix : NULL);
        }
    }

    j->provisional &= !(j->cache_is_final && cache_is_odd);
    judge_problem(j, level, summary, with_advice(t, evidence), fixes);
}

/* All agree, but not with the machine. */
static void report_foreign_target(arch_table *t, const compiler_facts *c)
{
    const snapshot *s = t->s;
    const bool is_emulated = t->host == MACHINE_ARM64 && t->target == MACHINE_X64 && s->windows;
    bool may_be_meant = is_emulated || (c && c->is_for_other_os && !c->flag);
    if (snapshot_needs_python(s) && s->python.arch) {
        may_be_meant = s->python.arch == t->target;
    }

    report_odd(t, may_be_meant && s->profile == PROFILE_NATIVE ? LEVEL_WARNING : LEVEL_ERROR,
               judge_text(t->j, "The compiler targets %s on an %s machine", machine_name(t->target),
                          machine_name(t->host)));
}

/* People get x86 by accident, because it runs. Nobody picks a compiler for another processor by accident. */
static bool implies_cross(const arch_table *t, const compiler_facts *c)
{
    const snapshot *s = t->s;
    const bool is_typed =
        c && c->origin && c->is_for_other_os && variables_get(&s->command.settings, c->origin);
    const bool runs_here = t->target == MACHINE_X86 || (s->windows && t->target == MACHINE_X64);
    return t->host && t->target && t->target != t->host && s->profile == PROFILE_NATIVE &&
           (!runs_here || is_typed);
}

static void compare_parties(arch_table *t)
{
    judge *j = t->j;
    const party *lead = find_party(t, ROLE_COMPILER, ROLE_CACHED, MACHINE_UNKNOWN);
    if (!lead) {
        lead = find_party(t, ROLE_SHELL, ROLE_SHELL, MACHINE_UNKNOWN);
    }
    const compiler_facts *c = lead ? lead->compiler : NULL;
    t->target = lead ? lead->arch : MACHINE_UNKNOWN;

    /* Nobody asks for -m32 on a 32-bit machine. */
    if (!t->host && t->target == MACHINE_X86 && (!t->s->windows || (c && c->flag))) {
        t->host = MACHINE_X64;
    }
    /* Until configure has read a toolchain file, it may choose any compiler. */
    const bool is_undecided = t->cross && !t->s->cache.path;
    if (!t->cross && implies_cross(t, c)) {
        t->cross = "the choice of compiler";
    }
    t->expected = t->cross || !t->host ? t->target : t->host;

    /* If only the compiler differs from the machine, Python need not be named. */
    const party *other = find_party(t, ROLE_SHELL, t->cross ? ROLE_CACHED : ROLE_PYTHON, t->target);
    const bool is_conflict =
        lead && other && !is_undecided && !(other->role == ROLE_PYTHON && other->arch == t->host);
    const char *target = machine_name(t->target);
    const bool is_foreign = t->target && t->target != t->host;
    if (is_conflict) {
        const party *odd = t->target != t->expected ? lead : other;
        const party *right = odd == lead ? other : lead;
        report_odd(t, LEVEL_ERROR,
                   judge_text(j, "Architectures differ: %s %s, but %s %s", odd->phrase,
                              machine_name(odd->arch), right->phrase, machine_name(right->arch)));
    } else if (t->cross && (is_undecided || t->target != t->host)) {
        judge_note(j, LEVEL_INFO, judge_join(j, "A cross-build", " for ", is_foreign ? target : NULL),
                   judge_text(j, "declared by %s", t->cross));
    } else if (is_foreign && t->host) {
        report_foreign_target(t, c);
    } else if (is_foreign) {
        judge_note(j, LEVEL_INFO,
                   judge_text(j, "builds %s; the machine's architecture is not stated", target), NULL);
    } else if (t->target) {
        judge_note(j, LEVEL_OK, judge_text(j, "builds %s", target), NULL);
    } else if (!t->s->argv) {
        judge_note(j, LEVEL_INFO, "No compiler's target is known", NULL);
    }
}

/* The compiler may be right and the tag wrong: MSBuild and PyTorch ignore the shell's target, and pip does
 * not. */
static void check_wheel_tag(arch_table *t, party *wheel)
{
    judge *j = t->j;
    const snapshot *s = t->s;
    /* The command itself makes the wheel, in this shell. PyTorch may still set up another. */
    const bool is_certain = s->command.kind == COMMAND_PYTHON && s->command.packages &&
                            s->command.makes_wheel && s->project.is_python && s->project.is_native &&
                            s->python.arch && !judge_pytorch_finds_msvc(j);
    machine built = s->python.arch ? s->python.arch : t->host;
    if (t->target && !is_certain) {
        built = t->target;
    }

    const findings *earlier = &j->report->found;
    const bool is_reported = is_certain ? findings_certain_error(earlier) != NULL
                                        : findings_count(earlier, LEVEL_ERROR) || wheel->odd;
    const bool may_package = snapshot_needs_python(s) || snapshot_is_wrapped(s) || !s->argv;
    if (is_reported || !may_package || !built || wheel->arch == built) {
        return;
    }

    const char *summary =
        judge_text(j,
                   is_certain ? "The wheel will be tagged %s, but Python is %s: the shell targets %s"
                              : "A wheel would be tagged %s but hold %s code: the shell targets %s",
                   t->tag, machine_name(built), machine_name(wheel->arch));
    const char *evidence =
        "setuptools and scikit-build-core take the tag from VSCMD_ARG_TGT_ARCH, whichever compiler runs.";
    wheel->odd = true;
    j->id = "wheel-platform";
    j->provisional = s->argv && !is_certain;
    judge_problem(j, snapshot_needs_python(s) ? LEVEL_ERROR : LEVEL_WARNING, summary,
                  with_powershell_note(j, evidence, "vcvars64.bat"), fix_msvc_shell(j, built));
}

void check_architecture(judge *j, const snapshot *s)
{
    arch_table t = {.j = j, .s = s, .cross = judge_cross(j), .host = s->machine};
    const char *detail = s->machine_detail;
    if (s->cache.is_foreign && s->cache.host) {
        t.host = s->cache.host;
        detail = "the one that made the build folder";
    }
    VEC_PUSH(&t.parties, ((party){ROLE_MACHINE, "machine", detail, t.host, .counts = true}));
    add_compilers(&t);
    add_python(&t);

    compare_parties(&t);
    if (t.tag && !t.cross) {
        check_wheel_tag(&t, &t.parties.items[t.parties.count - 1]);
    }

    cJSON *rows = cJSON_AddArrayToObject(j->report->facts, "architectures");
    for (size_t i = 0; i < t.parties.count; i++) {
        const party *one = &t.parties.items[i];
        cJSON *row = cJSON_CreateObject();
        json_add_text(row, "party", one->name);
        json_add_text(row, "architecture", one->arch ? machine_name(one->arch) : NULL);
        json_add_text(row, "detail", slice_of(one->detail).data);
        cJSON_AddBoolToObject(row, "counts", one->counts);
        cJSON_AddBoolToObject(row, "odd", one->odd);
        cJSON_AddItemToArray(rows, row);
    }
    VEC_FREE(&t.parties);
}
