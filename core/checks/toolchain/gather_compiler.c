/* Which compilers a fresh configure would take, and what they build for. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/text/text.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

#include <string.h>

machine machine_of_triple(slice triple)
{
    const slice name = slice_split(&triple, '-');
    if (machine_named(name) || triple.size == 0) {
        return machine_named(name);
    }

    if (text_starts_with_any(name, "riscv|powerpc|ppc|mips|s390|loongarch|sparc|wasm|xtensa")) {
        return MACHINE_OTHER;
    }
    return text_starts_with_any(name, "armv|thumb") ? MACHINE_ARM : MACHINE_UNKNOWN;
}

/* The last folder is the target. The one before it is only what the compiler itself runs as. */
bool msvc_folder_machines(slice folder, machine *host, machine *target)
{
    slice last = path_base(without_last_slashes(folder));
    const slice above = path_base(folder_above(folder));
    if (words_include("Host", slice_head(above, 4)) && machine_named(slice_from(above, 4)) &&
        machine_named(last)) {
        *host = machine_named(slice_from(above, 4));
        *target = machine_named(last);
        return true;
    }

    /* Up to Visual Studio 2015: VC\bin, VC\bin\amd64, VC\bin\x86_amd64. */
    slice pair;
    if (!path_passes(folder, "VC/bin", &pair) || (pair.size && pair.data != last.data)) {
        return false;
    }
    *host = pair.size ? machine_named(slice_split(&last, '_')) : MACHINE_X86;
    *target = pair.size && last.size ? machine_named(last) : *host;
    return *host && *target;
}

static void take_triple(const snapshot *s, compiler_facts *c, slice triple)
{
    if (machine_of_triple(triple)) {
        const bool is_for_windows = text_has_any(triple, "mingw|windows|msys|cygwin");
        c->target = machine_of_triple(triple);
        c->is_for_other_os =
            s->windows ? !is_for_windows : !slice_has(triple, "linux") || slice_has(triple, "android");
    }
}

static void take_flags(snapshot *s, compiler_facts *c, const char *origin, const char *const *words)
{
    for (size_t i = 0; words[i] && c->family != FAMILY_MSVC; i++) {
        slice word = slice_of(words[i]);
        const char *flag = words[i];
        if (words_include("-m32 -m64 /Qm32 /Qm64 -Qm32 -Qm64", word)) {
            c->target = slice_ends(word, "32") ? MACHINE_X86 : MACHINE_X64;
        } else if (slice_take(&word, "--target=") && machine_of_triple(word)) {
            c->target = machine_of_triple(word);
        } else if (slice_is(word, "-target") && machine_of_triple(slice_of(words[i + 1]))) {
            c->target = machine_of_triple(slice_of(words[i + 1]));
            flag = arena_printf(&s->memory, "-target %s", words[i + 1]);
        } else {
            continue;
        }
        c->flag = flag;
        c->flag_origin = origin;
    }
}

void compiler_add_flags(snapshot *s, compiler_facts *c, const char *origin, const char *flags)
{
    take_flags(s, c, origin, command_split(&s->memory, slice_of(flags)));
}

static compiler_family family_of(const char *text)
{
    if (text_mentions(text, "Intel(R)|icx|icpx")) {
        return FAMILY_INTEL;
    }
    if (text_mentions(text, "clang")) {
        return FAMILY_CLANG;
    }
    return text_mentions(text, "gcc|g++|Free Software") ? FAMILY_GCC : FAMILY_OTHER;
}

/* A path with spaces is usually not quoted in a variable. */
static const char *const *split_command(snapshot *s, const char *text)
{
    const slice whole = slice_trim(slice_of(text));
    const size_t ending = slice_find_folded(whole, slice_of(".exe"));
    size_t size = 0;
    if (path_starts_with_drive(whole) && ending != SLICE_NOT_FOUND) {
        size = ending + strlen(".exe");
    } else if (path_is_absolute(whole) && disk_has(s, arena_copy(&s->memory, whole), "") == FACT_YES) {
        size = whole.size;
    }

    if (size) {
        text = arena_printf(&s->memory, "\"%.*s\"%s", (int)size, whole.data, whole.data + size);
    }
    return command_split(&s->memory, slice_of(text));
}

compiler_facts compiler_named(snapshot *s, const char *origin, const char *text)
{
    const char *const *words = split_command(s, text);
    /* Launchers, `env` and its assignments come before the compiler. */
    for (; words[0] && words[1] && words[1][0] != '-'; words++) {
        const slice word = slice_of(words[0]);
        const bool is_assignment = slice_has(word, "=") && !path_is_absolute(word);
        if (!tool_has(word, TRAIT_LAUNCHER) && !tool_is(word, TOOL_ENV) && !is_assignment) {
            break;
        }
    }

    compiler_facts c = {.program = words[0], .origin = origin, .options = words + (words[0] != NULL)};
    const slice name = path_program(slice_of(c.program));
    c.family = tool_is(name, TOOL_CL) ? FAMILY_MSVC : family_of(arena_copy(&s->memory, name));
    if (c.family == FAMILY_MSVC) {
        msvc_folder_machines(folder_above(slice_of(c.program)), &c.host, &c.target);
    } else if (path_passes(slice_of(c.program), "mingw32/bin", NULL)) {
        c.target = MACHINE_X86;
    }
    take_triple(s, &c, name);
    take_flags(s, &c, origin, c.options);
    return c;
}

/* These builds ignore the gcc that Strawberry Perl or an old MinGW has left on PATH. */
static bool requires_msvc(const snapshot *s)
{
    const bool uses_setuptools = s->project.is_python && snapshot_needs_python(s) && !snapshot_generator(s) &&
                                 !s->project.wants_ninja && !snapshot_variable(s, "MSYSTEM");
    return s->windows && (snapshot_has_msvc_shell(s) || snapshot_uses_msbuild(s) || s->project.is_pytorch ||
                          s->profile != PROFILE_NATIVE || uses_setuptools);
}

static compiler_facts default_compiler(snapshot *s, language_id language)
{
    static const char *const names[LANGUAGE_COUNT][3] = {{"cc", "gcc", "clang"}, {"c++", "g++", "clang++"}};
    const path_tool *cl = snapshot_first_on_path(s, ON_PATH_CL);
    const path_tool *gcc = snapshot_first_on_path(s, ON_PATH_GCC);
    if (cl || (gcc && s->is_saved && !requires_msvc(s))) {
        return compiler_named(s, NULL, arena_printf(&s->memory, "\"%s\"", (cl ? cl : gcc)->path));
    }
    if (requires_msvc(s)) {
        return s->is_saved && snapshot_has_msvc_shell(s) ? compiler_named(s, NULL, "cl")
                                                         : (compiler_facts){0};
    }

    /* An MSYS2 shell names its compiler. So does Git Bash, which has none, and which alone sets EXEPATH. */
    if (s->is_saved && snapshot_variable(s, "MINGW_CHOST") && !snapshot_variable(s, "EXEPATH")) {
        return compiler_named(s, NULL,
                              arena_printf(&s->memory, "%s-%s", snapshot_variable(s, "MINGW_CHOST"),
                                           language == LANGUAGE_C ? "gcc" : "g++"));
    }

    for (size_t i = 0; i < COUNT_OF(names[language]); i++) {
        const char *name = names[language][i];
        const fact found = disk_find_program(s, name).found;
        if (found == FACT_YES || (found == FACT_UNKNOWN && !s->windows)) {
            return compiler_named(s, NULL, name);
        }
    }
    return (compiler_facts){0};
}

static compiler_facts choose(snapshot *s, language_id language)
{
    static const struct {
        const char *setting, *variable, *flags_setting, *flags;
    } names[LANGUAGE_COUNT] = {{"CMAKE_C_COMPILER", "CC", "CMAKE_C_FLAGS", "CFLAGS"},
                               {"CMAKE_CXX_COMPILER", "CXX", "CMAKE_CXX_FLAGS", "CXXFLAGS"}};
    const char *set = variables_get(&s->command.settings, names[language].setting);
    const char *named = snapshot_uses_msbuild(s) ? NULL : snapshot_setting(s, names[language].variable);
    const char *origin = names[language].variable;
    if (set && !strchr(set, ';')) {
        origin = names[language].setting;
        named = set;
    }
    compiler_facts c = named ? compiler_named(s, origin, named) : default_compiler(s, language);
    if (!c.program) {
        return c;
    }

    const char *flags = variables_get(&s->command.settings, names[language].flags_setting)
                            ? names[language].flags_setting
                            : names[language].flags;
    compiler_add_flags(s, &c, flags, snapshot_setting(s, flags));

    c.tool = disk_find_program(s, c.program);
    if (c.tool.found == FACT_UNKNOWN && path_is_absolute(slice_of(c.program))) {
        c.tool.path = c.program;
    }
    const path_tool *cl = snapshot_first_on_path(s, ON_PATH_CL);
    if (cl && compiler_is_bare_cl(&c)) {
        c.tool.path = cl->path;
        c.host = cl->host;
        c.target = cl->target;
    }
    return c;
}

/* Its full path, its options and the flag that sets its target, then `more`. Both lists end in NULL. */
static const char *const *compiler_command(snapshot *s, const compiler_facts *c, const char *const *more)
{
    const char *const *flag =
        command_split(&s->memory, slice_of(c->flag_origin == c->origin ? NULL : c->flag));
    const char *const *const parts[] = {c->options, flag, more};
    const char **argv = arena_alloc(
        &s->memory, list_length(c->options) + list_length(flag) + list_length(more) + 2, sizeof *argv);

    size_t count = 0;
    argv[count++] = c->tool.path;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (size_t i = 0; parts[part][i]; i++) {
            argv[count++] = parts[part][i];
        }
    }
    return argv;
}

static probe_result ask(snapshot *s, prober *p, const compiler_facts *c, const char *question)
{
    const char *const more[] = {question, NULL};
    return probe_run(p, s->env, (probe_request){.argv = compiler_command(s, c, more)});
}

/* cl.exe's banner is translated, except for its version and its target. */
static void read_banner(snapshot *s, compiler_facts *c)
{
    buf output = {0};
    text_add_with_plain_spaces(&output, slice_of(c->tool.asked.output));
    slice banner = slice_of("");
    for (slice rest = slice_of(arena_take_buf(&s->memory, &output)); !version_in(banner).size;) {
        if (rest.size == 0) {
            return;
        }
        banner = slice_split(&rest, '\n');
    }

    const compiler_family family = family_of(arena_copy(&s->memory, banner));
    /* nvcc says "release 13.0, V13.0.88". */
    const slice full = slice_from(banner, slice_find(banner, slice_of(", V")));
    c->tool.version =
        arena_copy(&s->memory, version_in(full.size ? slice_from(full, strlen(", V")) : banner));
    while (c->family == FAMILY_MSVC && banner.size) {
        const machine named = machine_named(slice_word(&banner));
        if (named) {
            c->target = named;
        }
    }
    if (c->family == FAMILY_OTHER) {
        c->family = family ? family : family_of(c->tool.asked.output);
    }
}

static slice ask_triple(snapshot *s, prober *p, const compiler_facts *c)
{
    slice text = slice_of(strstr(probe_answer(c->tool.asked).data, "\nTarget: "));
    if (!slice_take(&text, "\nTarget: ") && c->family == FAMILY_GCC) {
        text = slice_of(ask(s, p, c, "-dumpmachine").output);
    }
    return slice_word(&text);
}

/* A probe runs in a folder of its own, where an option such as --specs=board.specs would fail. */
static bool needs_current_folder(snapshot *s, const compiler_facts *c)
{
    for (const char *const *option = c->options; *option; option++) {
        const char *equals = strrchr(*option, '=');
        slice file = slice_of(equals ? equals + 1 : *option);
        slice_take(&file, "@");
        slice_take(&file, "-B");
        if (file.size && !path_is_absolute(file) && disk_is_here(s->cwd, file.data)) {
            return true;
        }
    }
    return false;
}

void compiler_ask(snapshot *s, prober *p, compiler_facts *c)
{
    c->tool.asked = ask(s, p, c, c->family == FAMILY_MSVC ? NULL : "--version");
    if (c->tool.asked.outcome == PROBE_PASSED ||
        (c->tool.asked.outcome == PROBE_FAILED && c->family == FAMILY_MSVC)) {
        read_banner(s, c);
    }
    if (c->tool.asked.outcome == PROBE_PASSED && !c->flag && c->family != FAMILY_MSVC) {
        take_triple(s, c, ask_triple(s, p, c));
    }
}

void compiler_examine(snapshot *s, prober *p, compiler_facts *c, language_id language)
{
    compiler_ask(s, p, c);
    if (c->tool.asked.outcome != PROBE_TIMED_OUT && !needs_current_folder(s, c)) {
        /* Only MSVC finds its own headers through the environment. */
        const bool includes = c->family == FAMILY_MSVC && snapshot_variable(s, "INCLUDE");
        const char *const more[] = {"-c", language == LANGUAGE_C ? "probe.c" : "probe.cpp", NULL};
        const char *source = includes ? "#include <stdio.h>\nint probe(void);\n" : "int probe(void);\n";
        c->probe = probe_run(p, s->env, (probe_request){compiler_command(s, c, more), source, more[1], NULL});
        if (c->probe.object) {
            c->target = c->probe.object;
        }
    }
}

void gather_compilers(snapshot *s, prober *p)
{
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        compiler_facts *c = &s->compilers[language];
        *c = choose(s, language);

        const compiler_facts *first = &s->compilers[LANGUAGE_C];
        /* A default C++ compiler comes with the C one, so a build spends no time on it. */
        const bool matters = language == LANGUAGE_C || c->origin || s->profile != PROFILE_NATIVE || !s->argv;
        const bool hangs = language != LANGUAGE_C && first->tool.asked.outcome == PROBE_TIMED_OUT &&
                           slice_equal(slice_of(first->tool.path), slice_of(c->tool.path));
        if (c->tool.found == FACT_YES && matters && !hangs) {
            compiler_examine(s, p, c, language);
        }
    }
}
