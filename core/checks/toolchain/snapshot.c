#include "core/checks/toolchain/snapshot.h"

#include "core/base/path.h"
#include "core/tools/tool.h"

#include <string.h>

const char *const profile_names[PROFILE_COUNT] = {"native", "xpu", "triton"};

void snapshot_free(snapshot *s)
{
    variables_free(&s->command.settings);
    variables_free(&s->cache.entries);
    cached_settings_free(&s->cache.settings);
    meson_folder_free(&s->cache.meson);
    variables_free(&s->request.options);
    variables_free(&s->request.assigned);
    variables_free(&s->request.preset_options);
    VEC_FREE(&s->asked.settings);
    VEC_FREE(&s->asked.dormant);
    variables_free(&s->python.packages);
    variables_free(&s->python.details);
    variables_free(&s->about);
    VEC_FREE(&s->used.other_compilers);
    VEC_FREE(&s->used.missing);
    VEC_FREE(&s->on_path);
    arena_free(&s->memory);
}

/* A saved environment without a PATH is an excerpt. */
bool snapshot_is_cut(const snapshot *s, const char *name)
{
    return s->cut &&
           (variables_get(s->cut, name) || (strcmp(name, "PATH") == 0 && !variables_get(s->env, name)));
}

const char *snapshot_variable(const snapshot *s, const char *name)
{
    const char *value = variables_get(s->env, name);
    return slice_trim(slice_of(value)).size && !snapshot_is_cut(s, name) ? value : NULL;
}

const char *snapshot_setting(const snapshot *s, const char *name)
{
    const char *value = variables_get(&s->command.settings, name);
    if (!value) {
        return snapshot_variable(s, name);
    }
    return value[0] ? value : NULL;
}

const char *const *snapshot_folders(const snapshot *s, const char *name, arena *memory)
{
    slice rest = slice_of(variables_get(s->env, name));
    /* Git Bash writes a Windows PATH in its own way. */
    const char separator = s->windows && (slice_has(rest, ";") || !slice_starts(rest, "/")) ? ';' : ':';
    while (snapshot_is_cut(s, name) && rest.size && rest.data[rest.size - 1] != separator) {
        rest.size--;
    }

    const char **folders = arena_alloc(memory, rest.size / 2 + 2, sizeof *folders);
    for (size_t count = 0; rest.size;) {
        slice folder = slice_trim(slice_split(&rest, separator));
        if (s->windows && slice_take(&folder, "\"")) {
            folder = slice_split(&folder, '"');
        }
        if (folder.size) {
            folders[count++] = arena_copy(memory, without_last_slashes(folder));
        }
    }
    return folders;
}

const char *compiler_location(const compiler_facts *c)
{
    return c->tool.path ? c->tool.path : c->program;
}

bool compiler_is_gone(const compiler_facts *c)
{
    return c->program && c->tool.found == FACT_NO && path_is_absolute(slice_of(c->program));
}

bool compiler_is_bare_cl(const compiler_facts *c)
{
    return words_include("cl cl.exe", slice_of(c->program));
}

const sdk_variable *level_zero_variable(const level_zero_facts *ze)
{
    return ze->variables[0].state != SDK_UNSET ? &ze->variables[0] : &ze->variables[1];
}

bool snapshot_is_wrapped(const snapshot *s)
{
    return s->command.kind == COMMAND_PYTHON || s->command.kind == COMMAND_SCRIPT;
}

bool snapshot_has_own_cache(const snapshot *s)
{
    return s->cache.path && !s->cache.is_foreign;
}

const char *snapshot_configured(const snapshot *s, const char *name, arena *memory)
{
    const cached_setting *one = cached_settings_find(&s->cache.settings, slice_of(name));
    return one ? arena_copy(memory, one->entry.value) : variables_get(&s->cache.meson.options, name);
}

bool snapshot_is_multi_config(const snapshot *s)
{
    return text_mentions(variables_get(&s->cache.entries, "CMAKE_GENERATOR"),
                         "Visual Studio|Xcode|Multi-Config");
}

const compiler_facts *snapshot_compiler(const snapshot *s, language_id language)
{
    static const compiler_facts none;
    if (s->used_compilers[language]) {
        return s->used_compilers[language];
    }
    if (snapshot_has_own_cache(s)) {
        return &s->cache.compilers[language];
    }

    /* Without a manifest, steps in this language may still come. */
    const bool is_unused = s->used_compilers[!language] && (s->has_steps || !s->compilers[language].origin);
    return is_unused ? &none : &s->compilers[language];
}

const compiler_facts *snapshot_main_compiler(const snapshot *s)
{
    const compiler_facts *c = snapshot_compiler(s, LANGUAGE_C);
    const compiler_facts *cxx = snapshot_compiler(s, LANGUAGE_CXX);
    return c->program && (c->origin || !cxx->origin) ? c : cxx;
}

const path_tool *snapshot_first_on_path(const snapshot *s, path_tool_kind kind)
{
    for (size_t i = 0; i < s->on_path.count; i++) {
        if (s->on_path.items[i].kind == kind) {
            return &s->on_path.items[i];
        }
    }
    return NULL;
}

const char *snapshot_cached_or_set(const snapshot *s, const char *name)
{
    const char *cached = variables_get(&s->cache.entries, name);
    return cached ? cached : snapshot_setting(s, name);
}

const char *snapshot_generator(const snapshot *s)
{
    return snapshot_cached_or_set(s, "CMAKE_GENERATOR");
}

bool snapshot_has_msvc_shell(const snapshot *s)
{
    return s->windows &&
           (variables_get(s->env, "VSCMD_ARG_TGT_ARCH") || variables_get(s->env, "VCINSTALLDIR") ||
            (snapshot_first_on_path(s, ON_PATH_CL) && variables_get(s->env, "INCLUDE")));
}

bool snapshot_uses_msbuild(const snapshot *s)
{
    return s->windows && s->profile != PROFILE_TRITON &&
           (slice_starts(slice_of(snapshot_generator(s)), "Visual Studio") ||
            tool_is(slice_of(s->command.program), TOOL_MSBUILD));
}

bool snapshot_needs_python(const snapshot *s)
{
    const bool is_direct = s->command.kind != COMMAND_NONE && !snapshot_is_wrapped(s);
    return s->profile != PROFILE_NATIVE || s->command.packages || (s->project.is_python && !is_direct);
}

bool snapshot_needs_compiler(const snapshot *s)
{
    if (snapshot_has_own_cache(s) || s->used_compilers[LANGUAGE_C] || s->used_compilers[LANGUAGE_CXX]) {
        return snapshot_main_compiler(s)->program != NULL;
    }
    return s->profile != PROFILE_NATIVE || s->command.kind == COMMAND_NONE ||
           snapshot_main_compiler(s)->origin || (s->project.is_native && s->command.kind != COMMAND_INERT);
}
