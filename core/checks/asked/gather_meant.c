/* A variable from the shell's profile is in every build, also of a folder that was made to differ from it. A
 * cache does not say what a -D chose, so other evidence must. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/run/catalog.h"
#include "core/run/environment.h"

#include <string.h>

typedef struct {
    snapshot *s;
    bool has_searched;
    run *first; /* the stored run that first configured the folder, or NULL */
} evidence;

/* Nobody calls a folder "build-debug" or "asan" by accident. */
static bool is_named_for(const snapshot *s, const char *configured, const char *asked)
{
    /* Words in the folder's name, and in the value. */
    static const named_value kinds[] = {{"debug|dbg", "debug"},
                                        {"release|-rel|_rel", "release"},
                                        {"relwithdeb", "relwithdeb"},
                                        {"minsize", "minsize"},
                                        {"asan", "=address|,address"},
                                        {"tsan", "=thread"},
                                        {"ubsan", "=undefined|,undefined"},
                                        {"msan", "=memory"},
                                        {"sanitiz", "sanitize"},
                                        {"cov", "coverage"},
                                        {"ninja", "ninja"},
                                        {"-make|_make", "makefiles"},
                                        {"clang|llvm", "clang"},
                                        {"gcc|gnu", "gcc"},
                                        {"msvc", "msvc"},
                                        {"icx|intel|oneapi|sycl", "intel"}};
    const char *name = path_base(slice_of(s->tree.build_dir ? s->tree.build_dir : s->cache.dir)).data;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (text_mentions(name, kinds[i].name) && text_mentions(configured, kinds[i].value) &&
            !text_mentions(asked, kinds[i].value)) {
            return true;
        }
    }
    return false;
}

/* The first configure had the variable as it is now, and its command gave the value that the folder has. */
static bool was_overruled_at_first(evidence *e, const char *name, const char *configured)
{
    const snapshot *s = e->s;
    if (!e->has_searched && s->cache.chosen_wall_ms && !s->cache.is_new) {
        e->first = catalog_open_at(s->cache.dir, s->cache.chosen_wall_ms);
    }
    e->has_searched = true;

    variables then = {.ignores_case = s->windows};
    const bool was_there = e->first && environment_of_run(e->first, &then) && variables_get(&then, name) &&
                           slice_is(slice_of(snapshot_variable(s, name)), variables_get(&then, name));
    variables_free(&then);
    for (size_t i = 0; was_there && configured[0] && e->first->meta.argv[i]; i++) {
        if (slice_has(slice_of(e->first->meta.argv[i]), configured)) {
            return true;
        }
    }
    return false;
}

/* conda sets its flags together with its compilers. So if the folder has the compiler, a -D took the flags'
 * place. */
static bool replaces_flags_of_conda(const snapshot *s, const asked_setting *one)
{
    const char *prefix = snapshot_variable(s, "CONDA_PREFIX");
    const compiler_facts *c =
        &s->cache.compilers[s->cache.compilers[LANGUAGE_C].program ? LANGUAGE_C : LANGUAGE_CXX];
    return prefix && one->kind == SETTING_FLAGS && slice_has(slice_of(one->value), prefix) &&
           !slice_has(slice_of(one->configured), prefix) && slice_starts(slice_of(c->program), prefix);
}

/* What the command itself assigns is asked of this very folder. */
static bool is_from_shell(const snapshot *s, const char *name)
{
    return name && !variables_get(&s->request.assigned, name) && !variables_get(&s->command.settings, name);
}

static bool is_compiler_meant(const snapshot *s, language_id language)
{
    static const char *const families[] = {
        [FAMILY_GCC] = "gcc", [FAMILY_CLANG] = "clang", [FAMILY_MSVC] = "msvc", [FAMILY_INTEL] = "intel"};
    const compiler_facts *cached = &s->cache.compilers[language];
    const compiler_facts *asked = &s->compilers[language];
    if (!cached->program || !words_include("CC CXX", slice_of(asked->origin)) ||
        !is_from_shell(s, asked->origin)) {
        return false;
    }

    /* CMake gives the entry another type, or no help, if it came from -D. */
    const char *name = language == LANGUAGE_C ? "CMAKE_C_COMPILER" : "CMAKE_CXX_COMPILER";
    const cached_setting *one = cached_settings_find(&s->cache.settings, slice_of(name));
    if (one && (!slice_is(one->entry.type, "FILEPATH") || slice_has(one->entry.help, "command line"))) {
        return true;
    }
    return asked->family && is_named_for(s, families[cached->family], families[asked->family]);
}

void gather_meant(snapshot *s)
{
    evidence e = {.s = s};
    for (size_t i = 0; i < s->asked.settings.count; i++) {
        asked_setting *one = &s->asked.settings.items[i];
        if (one->origin == FROM_VARIABLE && is_from_shell(s, one->variable) &&
            strcmp(one->value, one->configured) != 0) {
            one->is_meant = is_named_for(s, one->configured, one->value) || replaces_flags_of_conda(s, one) ||
                            was_overruled_at_first(&e, one->variable, one->configured);
        }
    }

    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        s->asked.compiler_is_meant[language] = is_compiler_meant(s, language);
    }
    run_close(e.first);
}
