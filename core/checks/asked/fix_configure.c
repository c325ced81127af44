/* The cheapest commands that make the build folder do all that was asked. Every such finding has the same
 * ones, so that pasting one never undoes another. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"
#include "core/secrets/redact.h"

#include <string.h>

typedef struct {
    const judge *j;
    const snapshot *s;
    variables options; /* for -D */
    const char *lines; /* that come first */
    const char *dir;
    const char *source;
    bool starts_afresh;
    bool changes_compiler;
    bool uses_preset;
} plan;

bool judge_is_secret(const char *name, const char *value)
{
    buf text = {0};
    buf safe = {0};
    buf_printf(&text, "%s=%s", name, value);
    redact_secrets(&safe, buf_slice(&text));
    const bool is_secret = !slice_equal(buf_slice(&text), buf_slice(&safe));
    buf_free(&text);
    buf_free(&safe);
    return is_secret;
}

static void set(plan *p, const char *name, const char *value)
{
    variables_set(&p->options, slice_of(name), slice_of(value));
}

static void add_line(plan *p, const char *line)
{
    p->lines = judge_join(p->j, p->lines, "\n", line);
}

static const char *configured(const plan *p, const char *name)
{
    return snapshot_configured(p->s, name, p->j->memory);
}

static void plan_cmake_flags(plan *p, const asked_setting *one)
{
    /* CMake has put the flags that MSVC or a toolchain file needs in the same entry. */
    const bool has_needed = snapshot_main_compiler(p->s)->family == FAMILY_MSVC ||
                            text_mentions(one->configured, "/DWIN32|/machine:") ||
                            slice_of(p->s->cache.toolchain_file).size;
    const bool adds = one->origin == FROM_VARIABLE && has_needed && one->configured[0];
    const char *value = judge_join(p->j, adds ? one->configured : NULL, " ", one->value);
    set(p, one->name, value);
    if (slice_is(slice_of(one->variable), "LDFLAGS")) {
        set(p, "CMAKE_SHARED_LINKER_FLAGS", value);
        set(p, "CMAKE_MODULE_LINKER_FLAGS", value);
    }
}

/* Meson gives the variable's flags to the linker too, which a sanitizer needs. */
static void plan_meson_flags(plan *p, const asked_setting *one)
{
    const bool is_for_c = slice_starts(slice_of(one->name), "c_");
    const char *link = is_for_c ? "c_link_args" : "cpp_link_args";
    if (strcmp(one->name, link) != 0) {
        set(p, one->name, one->value);
    }

    const char *own = snapshot_variable(p->s, "LDFLAGS");
    if (!own) {
        const slice old = slice_of(configured(p, link));
        const slice shared = slice_of(configured(p, is_for_c ? "c_args" : "cpp_args"));
        const slice rest = slice_trim(slice_head(old, shared.size ? slice_find(old, shared) : old.size));
        own = rest.size ? arena_copy(p->j->memory, rest) : NULL;
    }
    const char *value = judge_join(p->j, own, " ", snapshot_variable(p->s, is_for_c ? "CFLAGS" : "CXXFLAGS"));
    if (value) {
        set(p, link, value);
    }
}

static void plan_setting(plan *p, const asked_setting *one)
{
    p->starts_afresh |= one->kind == SETTING_GENERATOR || one->kind == SETTING_FIRST_ONLY;
    p->changes_compiler |= one->kind == SETTING_FIRST_ONLY;
    if (one->origin == FROM_PRESET) {
        p->uses_preset = true;
    } else if (one->kind != SETTING_FLAGS) {
        set(p, one->name, one->value);
    } else if (p->s->cache.is_meson) {
        plan_meson_flags(p, one);
    } else {
        plan_cmake_flags(p, one);
    }

    const bool may_wake = one->origin == FROM_FORWARDED && setting_is_on(one->value);
    for (size_t i = 0; may_wake && i < p->s->asked.dormant.count; i++) {
        set(p, p->s->asked.dormant.items[i].name, p->s->asked.dormant.items[i].value);
    }
    /* PyTorch's CMake files read these from the environment. */
    if (one->origin == FROM_FORWARDED && slice_ends(slice_of(one->name), "_ARCH_LIST")) {
        add_line(p, fix_set(p->j, one->name, one->value));
    }
}

/* One that was chosen on purpose is changed only by the fix of its own note. */
static bool replaces_compiler(const plan *p, language_id language)
{
    return judge_compiler_differs(p->j, language) &&
           (!judge_compilers_are_meant(p->j) || strcmp(p->j->id, "cache-compiler") == 0);
}

static void plan_compiler(plan *p, language_id language)
{
    static const char *const names[LANGUAGE_COUNT] = {"CC", "CXX"};
    const snapshot *s = p->s;
    const char *named = snapshot_setting(s, names[language]);
    if (replaces_compiler(p, language) || compiler_is_gone(&s->cache.compilers[language])) {
        p->starts_afresh = p->changes_compiler = true;
        /* The variable may have been set for one command only. */
        add_line(p, named && !s->asked.is_for_python ? fix_set(p->j, names[language], named) : NULL);
    }
}

bool judge_is_fixed_tool(const char *entry)
{
    return words_include(
        "CMAKE_AR CMAKE_RANLIB CMAKE_LINKER CMAKE_MT CMAKE_C_COMPILER_AR CMAKE_CXX_COMPILER_AR "
        "CMAKE_C_COMPILER_RANLIB CMAKE_CXX_COMPILER_RANLIB",
        slice_of(entry));
}

static bool names_missing_program(const snapshot *s, slice value)
{
    for (size_t i = 0; i < s->used.missing.count; i++) {
        if (s->used.missing.items[i].setting &&
            paths_are_equal(value, slice_of(s->used.missing.items[i].name), s->windows)) {
            return true;
        }
    }
    return false;
}

/* ---- What a fresh configure would lose. A cache does not say which values were given. ---- */

static bool is_compiler_kept(const plan *p, language_id language)
{
    const compiler_facts *cached = &p->s->cache.compilers[language];
    return cached->program && !compiler_is_gone(cached) && !replaces_compiler(p, language) &&
           cached->family != FAMILY_MSVC && !variables_get(&p->options, "CMAKE_TOOLCHAIN_FILE") &&
           !tool_has(slice_of(cached->program), TRAIT_LAUNCHER) &&
           !slice_is(slice_of(cached->tool.path), p->s->compilers[language].tool.path);
}

static bool is_own_entry_kept(const plan *p, const cache_entry *entry)
{
    const slice name = entry->name;
    const compiler_facts *c = snapshot_main_compiler(p->s);
    if (words_include("CMAKE_C_COMPILER CMAKE_CXX_COMPILER", name)) {
        return is_compiler_kept(p, slice_has(name, "CXX") ? LANGUAGE_CXX : LANGUAGE_C);
    }
    if (slice_ends(name, "_FLAGS")) {
        return !p->changes_compiler || (c->family != FAMILY_MSVC && !c->flag && !p->s->windows);
    }
    if (slice_is(name, "CMAKE_INSTALL_PREFIX")) {
        return !slice_is(entry->value, "/usr/local") && !slice_has(entry->value, "/Program Files");
    }
    return !slice_is(name, "CMAKE_MAKE_PROGRAM") &&
           (cache_entry_is_given(entry) || slice_ends(name, "_LAUNCHER") ||
            (slice_is(entry->type, "BOOL") && slice_has(name, "EXPORT")) ||
            words_include("CMAKE_BUILD_TYPE CMAKE_TOOLCHAIN_FILE CMAKE_PREFIX_PATH CMAKE_CXX_STANDARD "
                          "CMAKE_CUDA_COMPILER CMAKE_CUDA_ARCHITECTURES CMAKE_Fortran_COMPILER",
                          name));
}

static bool is_kept(const plan *p, const cached_setting *one)
{
    const cache_entry *entry = &one->entry;
    if (cache_entry_is_result(entry) || !entry->value.size) {
        return false;
    }
    if (slice_starts(entry->name, "CMAKE_")) {
        return is_own_entry_kept(p, entry);
    }
    if (cache_entry_is_given(entry) || (one->defaults & DEFAULT_OTHER)) {
        return true;
    }

    const bool is_found =
        slice_starts(entry->value, "/usr/") || slice_starts(entry->value, slice_of(p->s->cache.made_in).data);
    return !one->is_advanced && one->defaults != DEFAULT_SAME && !is_found &&
           !(slice_starts(entry->name, "FETCHCONTENT_") && slice_is(entry->type, "BOOL"));
}

static void keep_options(plan *p)
{
    const snapshot *s = p->s;
    for (size_t i = 0; i < s->cache.settings.list.count; i++) {
        const cached_setting *one = &s->cache.settings.list.items[i];
        const char *name = arena_copy(p->j->memory, one->entry.name);
        if (variables_get(&p->options, name) || !is_kept(p, one) ||
            names_missing_program(s, one->entry.value)) {
            continue;
        }

        /* A path in the old source tree is now in the new one. */
        const char *value = arena_copy(p->j->memory, one->entry.value);
        slice rest = slice_of(value);
        if (s->tree.other_source && slice_take(&rest, s->cache.source_dir) && slice_starts(rest, "/")) {
            value = judge_text(p->j, "%s%s", p->source, rest.data);
        }
        set(p, name, value);
    }
}

/* ---- The commands ---- */

static const char *with_options(plan *p, const char *command)
{
    static const named_value own_forms[] = {{"CMAKE_GENERATOR", "-G"},
                                            {"CMAKE_GENERATOR_PLATFORM", "-A"},
                                            {"CMAKE_GENERATOR_TOOLSET", "-T"},
                                            {"cross_file", "--cross-file"},
                                            {"native_file", "--native-file"}};
    const judge *j = p->j;
    buf text = {0};
    buf_puts(&text, command);
    for (size_t i = 0; i < p->options.list.count; i++) {
        const named_value *one = &p->options.list.items[i];
        size_t form = 0;
        while (form < COUNT_OF(own_forms) && strcmp(own_forms[form].name, one->name) != 0) {
            form++;
        }

        if (form < COUNT_OF(own_forms)) {
            buf_printf(&text, " %s %s", own_forms[form].value, fix_word(j, one->value));
        } else {
            const char *value = judge_is_secret(one->name, one->value) ? SECRET_MARK : one->value;
            buf_printf(&text, " %s", fix_word(j, judge_text(j, "-D%s=%s", one->name, value)));
        }
    }
    return arena_take_buf(j->memory, &text);
}

static void remove_file(plan *p, const char *path)
{
    static const char *const forms[] = {
        [SHELL_POSIX] = "rm %s", [SHELL_CMD] = "del %s", [SHELL_POWERSHELL] = "Remove-Item -LiteralPath %s"};
    add_line(p, judge_text(p->j, forms[p->s->shell], fix_path(p->j, path)));
}

/* Each cross or native file as an option. `has_one_inside` tells whether the build folder holds any. */
static const char *machine_file_options(const plan *p, bool *has_one_inside)
{
    const meson_folder *meson = &p->s->cache.meson;
    const char *text = NULL;
    for (size_t i = 0; i < meson->cross_files.count + meson->native_files.count; i++) {
        const bool is_cross = i < meson->cross_files.count;
        const char *file =
            is_cross ? meson->cross_files.items[i] : meson->native_files.items[i - meson->cross_files.count];
        slice rest = slice_of(file);
        *has_one_inside |= meson->build_dir && slice_take(&rest, meson->build_dir) && rest.size &&
                           path_is_slash(rest.data[0]);
        if (!variables_get(&p->options, is_cross ? "cross_file" : "native_file")) {
            const char *option = is_cross ? "--cross-file" : "--native-file";
            text = judge_join(p->j, text, " ", judge_text(p->j, "%s %s", option, fix_word(p->j, file)));
        }
    }
    return text;
}

static void add_first_meson_setup(plan *p, const char *machine_files)
{
    const variables *given = &p->s->cache.meson.given;
    for (size_t i = 0; i < given->list.count; i++) {
        if (!variables_get(&p->options, given->list.items[i].name)) {
            set(p, given->list.items[i].name, given->list.items[i].value);
        }
    }
    const char *setup =
        judge_text(p->j, "meson setup %s %s", fix_word(p->j, p->dir), fix_word(p->j, p->source));
    add_line(p, with_options(p, judge_join(p->j, setup, " ", machine_files)));
}

static void add_meson_commands(plan *p)
{
    const judge *j = p->j;
    const snapshot *s = p->s;
    bool holds_machine_file = false;
    const char *machine_files = machine_file_options(p, &holds_machine_file);
    if (s->tree.own_folder) {
        add_first_meson_setup(p, machine_files);
        return;
    }

    /* meson-python and Conan write theirs there. --wipe would delete it, and then fail for want of it. */
    if (p->starts_afresh && holds_machine_file) {
        remove_file(p, join_path(j->memory, p->dir, "meson-private/coredata.dat"));
        if (!s->asked.is_for_python) {
            add_first_meson_setup(p, machine_files);
        }
        return;
    }

    const char *verb = NULL;
    if (p->starts_afresh) {
        verb = "setup --wipe";
    } else if (s->tree.other_source || s->tree.is_moved) {
        verb = "setup --reconfigure";
    }

    const char *dir = fix_word(j, p->dir);
    add_line(p, with_options(p, verb ? judge_text(j, "meson %s %s %s", verb, dir, fix_word(j, p->source))
                                     : judge_text(j, "meson configure %s", dir)));
}

static void discard_caches(plan *p)
{
    p->lines = fix_discard_cache(p->j, p->lines);
    for (const char *const *path = p->s->cache.nested_caches; path && *path; path++) {
        remove_file(p, *path);
    }
}

static void keep_generator(plan *p)
{
    static const char *const names[] = {"CMAKE_GENERATOR", "CMAKE_GENERATOR_PLATFORM",
                                        "CMAKE_GENERATOR_TOOLSET"};
    const bool is_new = variables_get(&p->options, names[0]) != NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !is_new; i++) {
        if (!variables_get(&p->options, names[i]) && slice_of(configured(p, names[i])).size) {
            set(p, names[i], configured(p, names[i]));
        }
    }
}

static void add_cmake_commands(plan *p)
{
    const judge *j = p->j;
    const snapshot *s = p->s;
    p->starts_afresh |= s->tree.other_source || s->tree.is_moved;
    if (p->starts_afresh && !s->tree.own_folder) {
        discard_caches(p);
    }

    const char *command = NULL;
    if (s->request.preset.name && (p->uses_preset || p->starts_afresh) && !s->tree.own_folder) {
        command = with_options(p, judge_text(j, "cmake --preset %s", fix_word(j, s->request.preset.name)));
    } else if (!p->starts_afresh) {
        command = judge_text(j, "%s %s", with_options(p, "cmake"), fix_word(j, p->dir));
    } else if (p->source && (!s->asked.is_for_python || s->tree.own_folder)) {
        keep_generator(p);
        keep_options(p);
        command =
            with_options(p, judge_text(j, "cmake -S %s -B %s", fix_word(j, p->source), fix_word(j, p->dir)));
    }
    add_line(p, command ? fix_with_msvc(j, command) : NULL);
}

const char *fix_configure(const judge *j)
{
    const snapshot *s = j->s;
    const tree_facts *tree = &s->tree;
    plan p = {j, s, .dir = tree->build_dir ? tree->build_dir : s->cache.dir, .source = tree->other_source};
    if (!p.source && tree->has_source) {
        p.source = s->cache.source_dir;
    }
    if (tree->own_folder) {
        p.dir = tree->own_folder;
    }
    const char *build =
        judge_text(j, s->cache.is_meson ? "meson compile -C %s" : "cmake --build %s", fix_word(j, p.dir));
    if (tree->own_folder_exists) {
        return build;
    }

    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        plan_compiler(&p, language);
    }
    for (size_t i = 0; i < s->asked.settings.count; i++) {
        if (judge_asked(j, &s->asked.settings.items[i]) == ASKED_IS_IGNORED) {
            plan_setting(&p, &s->asked.settings.items[i]);
        }
    }

    for (size_t i = 0; i < s->used.missing.count; i++) {
        p.starts_afresh |= judge_is_fixed_tool(s->used.missing.items[i].setting);
    }

    p.starts_afresh |= !p.source;
    if (!s->cache.is_meson) {
        add_cmake_commands(&p);
    } else if (p.source) {
        add_meson_commands(&p);
    }
    add_line(&p, tree->own_folder ? build : NULL);
    variables_free(&p.options);
    return p.lines;
}
