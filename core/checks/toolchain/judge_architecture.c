/* x86 against x64 and ARM64: every party that has a say, and whether they agree. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

#include <string.h>

typedef enum { ROLE_MACHINE, ROLE_SHELL, ROLE_COMPILER, ROLE_CACHED, ROLE_PYTHON, ROLE_WHEEL } party_role;

typedef struct {
    party_role role;
    const compiler_facts *compiler; /* or NULL */
} party_source;

typedef struct {
    judge *j;
    const snapshot *s;
    VEC(party_source) sources; /* one for each of the report's parties */
    const char *cross;
    machine host;
    machine target;   /* of the compiler, else of the shell */
    machine expected; /* whoever differs from this is odd */
    machine tag;
    const char *tag_name;
} panel;

static void seat(panel *p, party_source source, toolchain_party party)
{
    party.name = arena_copy(p->j->memory, slice_of(party.name));
    party.detail = arena_copy(p->j->memory, slice_of(party.detail));
    VEC_PUSH(&p->j->report->parties, party);
    VEC_PUSH(&p->sources, source);
}

static machine machine_of_libraries(const char *folder)
{
    const slice path = slice_of(folder);
    const bool is_microsofts = path_passes(path, "MSVC", NULL) || path_passes(path, "VC", NULL) ||
                               path_passes(path, "Windows Kits", NULL) || path_passes(path, "ucrt", NULL) ||
                               path_passes(path, "um", NULL);
    return is_microsofts ? machine_named(path_base(path)) : MACHINE_UNKNOWN;
}

static void seat_shell(panel *p, bool counts)
{
    const party_source source = {ROLE_SHELL, NULL};
    const char *stated = snapshot_variable(p->s, "VSCMD_ARG_TGT_ARCH");
    if (stated) {
        seat(p, source,
             (toolchain_party){"shell", arena_printf(p->j->memory, "VSCMD_ARG_TGT_ARCH=%s", stated),
                               machine_named(slice_trim(slice_of(stated))), counts, false});
    }
    /* The linker takes the first library of a name, and a second vcvars only prepends. */
    for (const char *const *folder = snapshot_folders(p->s, "LIB", p->j->memory); *folder; folder++) {
        if (machine_of_libraries(*folder)) {
            seat(p, source, (toolchain_party){"LIB", *folder, machine_of_libraries(*folder), counts, false});
            break;
        }
    }
}

static void seat_path(panel *p, bool counts)
{
    const snapshot *s = p->s;
    const compiler_facts *c = &s->compilers[LANGUAGE_C];
    for (int32_t kind = ON_PATH_CL; kind <= ON_PATH_LINK; kind++) {
        size_t number = 0;
        for (size_t i = 0; i < s->on_path.count; i++) {
            const path_tool *tool = &s->on_path.items[i];
            if ((tool->kind == ON_PATH_GNU_LINK ? ON_PATH_LINK : (int32_t)tool->kind) != kind) {
                continue;
            }
            const bool is_chosen = kind == ON_PATH_CL && slice_is(slice_of(c->tool.path), tool->path);
            const char *name =
                arena_printf(p->j->memory, "%s #%zu", kind == ON_PATH_CL ? "cl.exe" : "link.exe", ++number);
            /* Any link.exe links for any target. */
            seat(p, (party_source){ROLE_COMPILER, is_chosen ? c : NULL},
                 (toolchain_party){name, tool->path, is_chosen ? c->target : tool->target,
                                   counts && is_chosen && !c->origin, false});
        }
    }
}

static void seat_compiler(panel *p, const compiler_facts *c, party_role role, const char *name, bool counts)
{
    const char *flag = c->flag && c->flag_origin != c->origin
                           ? arena_printf(p->j->memory, " with %s from %s", c->flag, c->flag_origin)
                       : c->flag ? arena_printf(p->j->memory, " %s", c->flag)
                                 : "";
    const char *proof = c->probe.object ? " (proved by compiling)" : "";
    seat(p, (party_source){role, c},
         (toolchain_party){
             name,
             arena_printf(p->j->memory, "%s%s%s", c->tool.path ? c->tool.path : c->program, flag, proof),
             c->target, counts, false});
}

static void seat_compilers(panel *p)
{
    static const char *const plain[] = {"C compiler", "C++ compiler"};
    static const char *const cached[] = {"cached C", "cached C++"};
    const snapshot *s = p->s;
    const bool cache_decides = s->cache.path != NULL;
    const bool uses_shell = judge_uses_msvc_shell(p->j) && !s->cache.is_foreign;
    if (s->windows) {
        seat_shell(p, uses_shell);
        seat_path(p, uses_shell && !cache_decides);
    }
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        const compiler_facts *c = &s->compilers[language];
        const bool is_listed = !c->origin && c->family == FAMILY_MSVC;
        if (c->program && !is_listed && (c->origin || c->target || language == LANGUAGE_C)) {
            /* Nobody compiles with a default that another variable has overruled for the other language. */
            const bool counts = !cache_decides && (c->origin || c->flag || !s->compilers[!language].origin) &&
                                (c->family != FAMILY_MSVC || uses_shell || !s->windows);
            seat_compiler(p, c, ROLE_COMPILER,
                          c->origin && strlen(c->origin) <= 3 ? c->origin : plain[language], counts);
        }
    }
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        if (s->cache.compilers[language].program) {
            seat_compiler(p, &s->cache.compilers[language], ROLE_CACHED, cached[language], true);
        }
    }
}

/* setuptools and scikit-build-core believe the shell before the interpreter. */
static void seat_python(panel *p)
{
    static const char *const windows_tags[] = {NULL, "win32", "win_amd64", "win_arm32", "win_arm64", NULL};
    static const char *const linux_tags[] = {NULL,           "linux_i686",    "linux_x86_64",
                                             "linux_armv7l", "linux_aarch64", NULL};
    const snapshot *s = p->s;
    const python_facts *python = &s->python;
    const bool counts = snapshot_needs_python(s) && !s->cache.is_foreign;
    if (python->tool.path && (counts || python->arch) && (counts || !s->argv)) {
        seat(p, (party_source){ROLE_PYTHON, NULL},
             (toolchain_party){"Python", python->tool.path, python->arch, counts, false});
    }
    const variables *env = s->command.packages && s->command.kind == COMMAND_PYTHON ? s->launched : s->env;
    const char *stated = s->windows ? variables_get(env, "VSCMD_ARG_TGT_ARCH") : NULL;
    const machine by_shell = machine_named(slice_trim(slice_of(stated)));
    p->tag = by_shell ? by_shell : python->arch;
    p->tag_name = (s->windows ? windows_tags : linux_tags)[p->tag];
    if (p->tag_name && (counts || by_shell || !s->argv)) {
        seat(p, (party_source){ROLE_WHEEL, NULL},
             (toolchain_party){"wheel tag",
                               arena_printf(p->j->memory, "%s, from %s", p->tag_name,
                                            by_shell ? "VSCMD_ARG_TGT_ARCH" : "Python"),
                               p->tag, false, false});
    }
}

/* The first party that counts, has a role in the range, and differs from `other`; else NO_INDEX. */
static size_t find_party(const panel *p, party_role first, party_role last, machine other)
{
    for (size_t i = 0; i < p->sources.count; i++) {
        const toolchain_party *party = &p->j->report->parties.items[i];
        const party_role role = p->sources.items[i].role;
        if (party->counts && party->arch && party->arch != other && role >= first && role <= last) {
            return i;
        }
    }
    return NO_INDEX;
}

static const char *without_flag(const panel *p, const char *value, const char *flag)
{
    buf rest = {0};
    for (slice text = slice_of(value); text.size;) {
        const size_t at = slice_find(text, slice_of(flag));
        buf_puts(&rest, rest.size ? " " : "");
        buf_add(&rest, slice_trim(slice_head(text, at)));
        text = at == SLICE_NOT_FOUND ? slice_of("") : slice_trim(slice_from(text, at + strlen(flag)));
    }
    return arena_take_buf(p->j->memory, &rest);
}

static const char *fix_compiler(const panel *p, const compiler_facts *c)
{
    const snapshot *s = p->s;
    const char *variable = c->flag ? c->flag_origin : c->origin;
    if (variable && !variables_get(&s->command.settings, variable) && snapshot_variable(s, variable)) {
        const bool is_bare_cl = c->family == FAMILY_MSVC && words_include("cl cl.exe", slice_of(c->program));
        if (!is_bare_cl) {
            return fix_set(p->j, variable,
                           c->flag ? without_flag(p, snapshot_variable(s, variable), c->flag) : NULL);
        }
    } else if (variable && variables_get(&s->command.settings, variable)) {
        return arena_printf(p->j->memory, "Take %s out of the command's %s.", c->flag ? c->flag : c->program,
                            variable);
    }
    return c->family == FAMILY_MSVC && s->windows
               ? fix_msvc_shell(p->j, p->expected)
               : arena_printf(p->j->memory, "Put an %s compiler first on PATH, or name one in CC and CXX.",
                              machine_name(p->expected));
}

static void add_once(buf *lines, const char *line)
{
    if (!slice_has(buf_slice(lines), line)) {
        buf_printf(lines, "%s%s", lines->size ? "\n" : "", line);
    }
}

static const char *fix_odd_ones(const panel *p)
{
    const toolchain_report *report = p->j->report;
    buf lines = {0};
    for (size_t i = 0; i < p->sources.count; i++) {
        const toolchain_party *party = &report->parties.items[i];
        const party_source *source = &p->sources.items[i];
        if (!party->odd) {
            continue;
        }
        if (source->role == ROLE_SHELL) {
            add_once(&lines, fix_msvc_shell(p->j, p->expected));
        } else if (source->role == ROLE_COMPILER) {
            add_once(&lines, fix_compiler(p, source->compiler));
        } else if (source->role == ROLE_CACHED) {
            add_once(&lines, fix_discard_cache(p->j));
        } else if (source->role == ROLE_PYTHON && lines.size == 0) {
            add_once(&lines, arena_printf(p->j->memory,
                                          "Build with an %s Python: install one, and put it first on PATH.",
                                          machine_name(p->expected)));
        }
    }
    return arena_take_buf(p->j->memory, &lines);
}

static const char *evidence_of(const panel *p)
{
    const toolchain_report *report = p->j->report;
    buf lines = {0};
    bool blames_shell = false;
    for (size_t i = 0; i < p->sources.count; i++) {
        const toolchain_party *party = &report->parties.items[i];
        if (party->odd) {
            buf_printf(&lines, "%s%s is %s: %s", lines.size ? "\n" : "", party->name,
                       machine_name(party->arch), party->detail);
            blames_shell |= p->sources.items[i].role == ROLE_SHELL;
        }
    }
    if (blames_shell) {
        buf_puts(
            &lines,
            p->expected == MACHINE_X64
                ? "\nThe Developer Command Prompt and Developer PowerShell target x86 unless told otherwise."
                : "");
        buf_puts(&lines, "\nReordering PATH does not change the shell's target.");
        buf_puts(&lines, fix_powershell_trap(p->j, "vcvars64.bat"));
    } else if (!p->cross && find_party(p, ROLE_COMPILER, ROLE_CACHED, p->expected) != NO_INDEX) {
        buf_puts(&lines, "\nIf that is meant, declare the cross-build, as with CMAKE_TOOLCHAIN_FILE.");
    }
    return arena_take_buf(p->j->memory, &lines);
}

static void report_odd(panel *p, finding_level level, const char *summary)
{
    toolchain_report *report = p->j->report;
    const bool cache_is_odd = find_party(p, ROLE_CACHED, ROLE_CACHED, p->expected) != NO_INDEX;
    for (size_t i = 0; i < p->sources.count; i++) {
        toolchain_party *party = &report->parties.items[i];
        const party_role role = p->sources.items[i].role;
        /* A cache that is wrong is made anew, so what would make it wrong again must go too. */
        const bool would_return = cache_is_odd && !p->s->cache.is_foreign && p->sources.items[i].compiler;
        party->odd = (party->counts || would_return || role == ROLE_WHEEL) && role != ROLE_MACHINE &&
                     party->arch && party->arch != p->expected && !(p->cross && role >= ROLE_PYTHON);
    }
    const bool is_proved = p->j->cache_is_settled && cache_is_odd;
    judge_add(p->j, (finding){"architecture", level, summary, evidence_of(p), fix_odd_ones(p),
                              p->j->compilers_may_change && !is_proved});
}

static const char *subject_of(const panel *p, size_t index)
{
    const toolchain_party *party = &p->j->report->parties.items[index];
    const party_role role = p->sources.items[index].role;
    const char *name = strcmp(party->name, "shell") == 0 ? "the shell"
                       : role == ROLE_CACHED ? arena_printf(p->j->memory, "the %s compiler", party->name)
                       : slice_starts(slice_of(party->name), "cl.exe") ? "cl.exe"
                                                                       : party->name;
    return arena_printf(p->j->memory, "%s %s %s", name,
                        role == ROLE_PYTHON               ? "is"
                        : strcmp(party->name, "LIB") == 0 ? "is for"
                                                          : "targets",
                        machine_name(party->arch));
}

/* All agree, but not with the machine. */
static void judge_foreign_target(panel *p, const compiler_facts *c)
{
    const snapshot *s = p->s;
    const bool suits_python = s->python.arch == p->target;
    const bool is_emulated = p->host == MACHINE_ARM64 && p->target == MACHINE_X64 && s->windows;
    const bool is_named_cross = c && c->is_for_other_os && !c->flag;
    const char *summary = arena_printf(p->j->memory, "The compiler targets %s on an %s machine",
                                       machine_name(p->target), machine_name(p->host));
    const bool may_be_meant =
        s->profile == PROFILE_NATIVE &&
        (snapshot_needs_python(s) && s->python.arch ? suits_python : is_named_cross || is_emulated);
    report_odd(p, may_be_meant ? LEVEL_WARNING : LEVEL_ERROR, summary);
}

/* x86 comes about by accident, since it runs; nobody picks a compiler for another processor unawares. */
static const char *implied_cross(const panel *p, const compiler_facts *c)
{
    const snapshot *s = p->s;
    const bool is_typed =
        c && c->origin && c->is_for_other_os && variables_get(&s->command.settings, c->origin);
    const bool runs_here = p->target == MACHINE_X86 || (s->windows && p->target == MACHINE_X64);
    return p->host && p->target && p->target != p->host && s->profile == PROFILE_NATIVE &&
                   (!runs_here || is_typed)
               ? "the choice of compiler"
               : NULL;
}

static void judge_parties(panel *p)
{
    const toolchain_report *report = p->j->report;
    size_t lead = find_party(p, ROLE_COMPILER, ROLE_CACHED, MACHINE_UNKNOWN);
    lead = lead == NO_INDEX ? find_party(p, ROLE_SHELL, ROLE_SHELL, MACHINE_UNKNOWN) : lead;
    const compiler_facts *c = lead == NO_INDEX ? NULL : p->sources.items[lead].compiler;
    p->target = lead == NO_INDEX ? MACHINE_UNKNOWN : report->parties.items[lead].arch;
    /* Nobody asks for -m32 on a 32-bit machine. */
    p->host =
        !p->host && p->target == MACHINE_X86 && (!p->s->windows || (c && c->flag)) ? MACHINE_X64 : p->host;
    /* Until configure has read a toolchain file, any compiler may come of it. */
    const bool is_open = p->cross && !p->s->cache.path;
    p->cross = p->cross ? p->cross : implied_cross(p, c);
    const size_t rival = find_party(p, ROLE_SHELL, p->cross ? ROLE_CACHED : ROLE_PYTHON, p->target);
    p->expected = p->cross || !p->host ? p->target : p->host;
    /* A Python that suits the machine adds nothing to a compiler that does not. */
    const bool is_conflict = rival != NO_INDEX && !(p->sources.items[rival].role == ROLE_PYTHON &&
                                                    report->parties.items[rival].arch == p->host);
    if (lead != NO_INDEX && is_conflict && !is_open) {
        const bool lead_is_odd = p->target != p->expected;
        report_odd(p, LEVEL_ERROR,
                   arena_printf(p->j->memory, "Architectures differ: %s, but %s",
                                subject_of(p, lead_is_odd ? lead : rival),
                                subject_of(p, lead_is_odd ? rival : lead)));
    } else if (p->cross && (is_open || p->target != p->host)) {
        const bool is_known = p->target && p->target != p->host;
        judge_add(p->j, (finding){"architecture", LEVEL_INFO,
                                  arena_printf(p->j->memory, "A cross-build%s%s", is_known ? " for " : "",
                                               is_known ? machine_name(p->target) : ""),
                                  arena_printf(p->j->memory, "declared by %s", p->cross), NULL, false});
    } else if (p->target && p->host && p->target != p->host) {
        judge_foreign_target(p, c);
    } else if (p->target) {
        const finding_level level = p->host ? LEVEL_OK : LEVEL_INFO;
        judge_add(p->j,
                  (finding){"architecture", level,
                            arena_printf(p->j->memory,
                                         p->host ? "builds %s"
                                                 : "builds %s; the machine's architecture is not stated",
                                         machine_name(p->target)),
                            NULL, NULL, false});
    } else if (!p->s->argv) {
        judge_add(p->j,
                  (finding){"architecture", LEVEL_INFO, "No compiler's target is known", NULL, NULL, false});
    }
}

/* The compiler may be right and the tag wrong: MSBuild and PyTorch ignore the shell's target, and pip does
 * not. */
static void judge_wheel_tag(panel *p)
{
    const snapshot *s = p->s;
    toolchain_report *report = p->j->report;
    toolchain_party *party = &report->parties.items[report->parties.count - 1];
    /* Nothing stands between this shell and the tag, though PyTorch gets to show what it sets up. */
    const bool is_certain = s->command.kind == COMMAND_PYTHON && s->command.packages &&
                            s->command.makes_wheel && s->project.is_python && s->project.is_native &&
                            s->python.arch && !judge_pytorch_finds_msvc(p->j);
    const machine built = p->target && !is_certain ? p->target : s->python.arch ? s->python.arch : p->host;
    const bool is_told = is_certain ? findings_certain_error(&report->found) != NULL
                                    : findings_count(&report->found, LEVEL_ERROR) || party->odd;
    const bool may_package = snapshot_needs_python(s) || s->command.kind == COMMAND_SCRIPT ||
                             s->command.kind == COMMAND_PYTHON || !s->argv;
    if (!s->windows || p->cross || p->sources.items[p->sources.count - 1].role != ROLE_WHEEL || is_told ||
        !may_package || !built || p->tag == built || !slice_has(slice_of(party->detail), "VSCMD")) {
        return;
    }
    party->odd = true;
    judge_add(p->j,
              (finding){"wheel-platform", snapshot_needs_python(s) ? LEVEL_ERROR : LEVEL_WARNING,
                        arena_printf(
                            p->j->memory,
                            is_certain ? "The wheel will be tagged %s, but Python is %s: the shell targets %s"
                                       : "A wheel would be tagged %s around %s code: the shell targets %s",
                            p->tag_name, machine_name(built), machine_name(p->tag)),
                        arena_printf(p->j->memory,
                                     "setuptools and scikit-build-core take the tag from "
                                     "VSCMD_ARG_TGT_ARCH, whichever compiler runs.%s",
                                     fix_powershell_trap(p->j, "vcvars64.bat")),
                        fix_msvc_shell(p->j, built), s->argv && !is_certain});
}

void judge_architecture(judge *j)
{
    const snapshot *s = j->s;
    /* A build folder from another OS is held against the machine that made it. */
    const bool is_foreign = s->cache.is_foreign && s->cache.host;
    panel p = {.j = j, .s = s, .cross = judge_cross(j), .host = is_foreign ? s->cache.host : s->machine};
    seat(&p, (party_source){ROLE_MACHINE, NULL},
         (toolchain_party){"machine", is_foreign ? "the one that made the build folder" : s->machine_detail,
                           p.host, true, false});
    seat_compilers(&p);
    seat_python(&p);
    judge_parties(&p);
    judge_wheel_tag(&p);
    VEC_FREE(&p.sources);
}
