/* The compiler and the SYCL that Triton's XPU backend takes at run time, and probes that compile as it does.
 */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

/* As Triton reads it, a name with options or a launcher is no program, and is passed over. */
static void choose_compiler(snapshot *s)
{
    triton_facts *triton = &s->triton;
    const char *const names[] = {snapshot_variable(s, "CXX"),
                                 snapshot_variable(s, "TRITON_INTEL_SYCL_COMPILER"),
                                 "icpx",
                                 "dpclang++",
                                 s->windows ? "cl" : "clang++",
                                 s->windows ? NULL : "g++"};
    tool_facts tool = {0};
    for (size_t i = 0; i < COUNT_OF(names) && !tool.path; i++) {
        tool = names[i] ? disk_find_program(s, names[i]) : tool;
    }
    if (!tool.path) {
        return;
    }

    triton->compiler = compiler_named(s, NULL, arena_printf(&s->memory, "\"%s\"", tool.path));
    triton->compiler.tool = tool;
    const bool is_configured_by_conda =
        triton->compiler.family == FAMILY_INTEL && text_mentions(snapshot_variable(s, "ICPXCFG"), "-conda-");
    triton->has_sysroot = is_configured_by_conda || slice_has(path_base(slice_of(tool.path)), "-conda-");

    const char *system = s->windows ? NULL : disk_find_program(s, "/usr/bin/g++").path;
    triton->system_compiler = slice_is(slice_of(system), tool.path) ? NULL : system;
}

/* pip puts the files of intel-sycl-rt at the top of the environment, or of the user's own folder. */
static const char *wheel_root(snapshot *s)
{
    const char *dir = parent_path(&s->memory, s->python.tool.path);
    const char *prefix = parent_path(&s->memory, dir);
    const char *const on_windows[] = {join_path(&s->memory, dir, "Library"),
                                      join_path(&s->memory, prefix, "Library"), NULL};
    const char *const elsewhere[] = {prefix, join_path(&s->memory, prefix, "local"),
                                     below_variable(s, "HOME", ".local")};
    const char *const *roots = s->windows ? on_windows : elsewhere;
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++) {
        if (disk_has(s, roots[i], "include/sycl") == FACT_YES) {
            return roots[i];
        }
    }
    return NULL;
}

static void find_sycl(snapshot *s, prober *p)
{
    triton_facts *triton = &s->triton;
    const char *chosen = snapshot_variable(s, "TRITON_INTEL_SYCL_COMPILER");
    const bool wants_dpclang = slice_starts(slice_of(chosen), "dpclang");
    const char *icpx = disk_find_program(s, "icpx").path;
    /* Until Python has listed its packages, the wheel's files speak for it. */
    const bool has_wheel = s->python.has_packages == FACT_YES
                               ? variables_get(&s->python.packages, "intel-sycl-rt") != NULL
                               : wheel_root(s) != NULL;

    if (!wants_dpclang && icpx) {
        triton->sycl = SYCL_FROM_ICPX;
        triton->sycl_root = parent_path(&s->memory, parent_path(&s->memory, icpx));
    } else if (!wants_dpclang && snapshot_variable(s, "ONEAPI_ROOT")) {
        triton->sycl = SYCL_FROM_ONEAPI_ROOT;
        triton->sycl_root = below_variable(s, "ONEAPI_ROOT", "compiler/latest");
    } else if (!wants_dpclang && has_wheel) {
        triton->sycl = SYCL_FROM_WHEEL;
        triton->sycl_root = wheel_root(s);
    } else {
        if (s->profile == PROFILE_TRITON) {
            gather_dpclang(s, p, wants_dpclang ? chosen : "dpclang++");
        }
        triton->sycl = wants_dpclang || s->dpclang.tool.path ? SYCL_FROM_DPCLANG : SYCL_FROM_NOWHERE;
        triton->sycl_root = parent_path(&s->memory, parent_path(&s->memory, s->dpclang.tool.path));
    }
    triton->has_sycl_headers = disk_has(s, triton->sycl_root, "include/sycl");
}

typedef struct {
    const char *words[16];
    size_t count;
} probe_command;

static void add_word(probe_command *command, const char *word)
{
    command->words[command->count++] = word;
}

static void add_folder(snapshot *s, probe_command *command, const char *option, const char *root,
                       const char *inside)
{
    if (root) {
        add_word(command, arena_printf(&s->memory, "%s%s", option, join_path(&s->memory, root, inside)));
    }
}

static probe_result build_library(snapshot *s, prober *p, const char *root, const char *library,
                                  const char *source)
{
    const compiler_facts *c = &s->triton.compiler;
    const slice name = path_program(slice_of(c->program));
    const bool is_like_cl =
        c->family == FAMILY_MSVC || slice_has(name, "-cl") || (s->windows && words_include("icx", name));
    probe_command command = {{c->tool.path, "probe.cpp"}, 2};
    add_folder(s, &command, "-I", root, "include");
    add_folder(s, &command, "-I", s->triton.sycl_root, "include");
    add_folder(s, &command, "-I", s->triton.sycl_root, "include/sycl");

    if (is_like_cl) {
        add_word(&command, "/nologo");
        add_word(&command, "/LD");
        add_word(&command, "/link");
    } else {
        add_word(&command, "-shared");
        add_word(&command, s->windows ? "-w" : "-fPIC");
        add_word(&command, "-o");
        add_word(&command, "probe.so");
    }

    const char *search = is_like_cl ? "/LIBPATH:" : "-L";
    add_folder(s, &command, search, s->triton.sycl_root, "lib");
    add_folder(s, &command, search, s->windows ? root : NULL, "lib");
    if (library) {
        add_word(&command, arena_printf(&s->memory, is_like_cl ? "%s.lib" : "-l%s", library));
    }
    return probe_run(p, s->env, (probe_request){command.words, source, "probe.cpp", NULL});
}

probe_result triton_probe(snapshot *s, prober *p, const char *root, const char *library, const char *source)
{
    triton_facts *triton = &s->triton;
    const compiler_facts *c = &triton->compiler;
    if (!c->program || (c->target && c->target != s->machine) || c->is_for_other_os) {
        return (probe_result){0};
    }

    const probe_result result = build_library(s, p, root, library, source);
    triton->awaits_probe |= s->argv && result.outcome == PROBE_NOT_RUN && p->left_undone;
    if (result.outcome == PROBE_FAILED) {
        /* A compiler that can build nothing says nothing about an SDK. */
        triton->control = build_library(s, p, NULL, NULL, "int probe() { return 0; }\n");
        return triton->control.outcome == PROBE_PASSED ? result : (probe_result){0};
    }
    return result.outcome == PROBE_PASSED && !result.object ? (probe_result){0} : result;
}

void gather_triton(snapshot *s, prober *p)
{
    triton_facts *triton = &s->triton;
    choose_compiler(s);
    find_sycl(s, p);
    if (s->profile == PROFILE_TRITON && triton->sycl == SYCL_FROM_ONEAPI_ROOT &&
        triton->has_sycl_headers == FACT_NO) {
        triton->sycl_probe = triton_probe(s, p, NULL, "sycl", SYCL_PROBE_SOURCE);
    }
}
