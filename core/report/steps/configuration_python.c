/* A Python package's build runs CMake or Meson with settings of its own, such as the paths of this Python.
 * So the folder's choices are handed to that build, in the way that it takes them. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/build_folder.h"
#include "core/text/comments.h"
#include "core/tools/cmake_cache.h"
#include "core/tools/command_line.h"
#include "core/tools/pytorch.h"
#include "core/tools/tool.h"

static bool has_text(configuration *c, slice text, const char *before, const char *name, const char *after)
{
    return slice_has(text, arena_printf(&c->memory, "%s%s%s", before, name, after));
}

/* The option with which the command passes a setting to the package's build. NULL if it cannot be added. */
static const char *setting_option(const configuration *c)
{
    const char *const *argv = c->run->meta.argv;
    const bool is_module = tool_is(slice_of(argv[0]), TOOL_PYTHON) && slice_is(slice_of(argv[1]), "-m");
    const slice program = slice_of(argv[is_module ? 2 : 0]);
    if (tool_is(program, TOOL_PIP)) {
        return "--config-settings";
    }
    const bool is_uv = tool_is(program, TOOL_UV) && !configuration_is_typed(c, "run");
    return is_uv || (is_module && slice_is(program, "build")) ? "--config-setting" : NULL;
}

static bool is_in_cmake_args(configuration *c, const choice *one)
{
    bool is_there = false;
    const slice all = slice_of(variables_get(&c->shell, "CMAKE_ARGS"));
    for (const char *const *word = command_split(&c->memory, all); *word; word++) {
        is_there |= word_gives_choice(slice_of(*word), one);
    }
    return is_there;
}

/* ---- scikit-build and scikit-build-core */

static bool is_from_scikit_build(configuration *c, slice initial, const char *name)
{
    return has_text(c, initial, "set(", name, " ") || has_text(c, initial, "set([===[", name, "]") ||
           text_starts_with_any(slice_of(name), "SKBUILD|Python_|Python3_|PYTHON_|_Python") ||
           words_include("CMAKE_INSTALL_PREFIX CMAKE_MAKE_PROGRAM CMAKE_MODULE_PATH CMAKE_BUILD_TYPE",
                         slice_of(name));
}

bool configuration_of_scikit_build(configuration *c, slice cache)
{
    const slice version = cmake_cache_value(cache, "SKBUILD");
    if (!version.size) {
        return false;
    }

    const char *option = slice_is(version, "2") ? setting_option(c) : NULL;
    buf initial = {0};
    buf arguments = {0};
    build_folder_read(c->dir, "CMakeInit.txt", &initial);
    for (size_t i = 0; i < c->choices.count; i++) {
        const choice *one = &c->choices.items[i];
        if (is_from_scikit_build(c, buf_slice(&initial), one->name) || configuration_repeats(c, one) ||
            is_in_cmake_args(c, one)) {
            continue;
        }

        if (one->variable) {
            configuration_set(c, one->variable, one->variable_value);
        } else if (option) {
            configuration_add(c, &c->appended, "%s=cmake.define.%s=%s", option, one->name, one->value);
        } else {
            buf_putc(&arguments, ' ');
            path_add_quoted(&arguments, slice_of(choice_option(c, one)));
        }
    }

    if (arguments.size) {
        const slice given = slice_of(variables_get(&c->shell, "CMAKE_ARGS"));
        const char *all = arena_printf(&c->memory, "%s%s", given.data, buf_text(&arguments));
        configuration_set(c, "CMAKE_ARGS", all + !given.size);
    }
    buf_free(&arguments);
    buf_free(&initial);
    return true;
}

/* ---- meson-python */

/* Meson refuses an option that comes both as --name and as -Dname. */
static bool is_given_anew(configuration *c, slice project, const char *name)
{
    buf dashed = {0};
    buf_puts(&dashed, "--");
    for (const char *at = name; *at; at++) {
        buf_putc(&dashed, (char)(*at == '_' ? '-' : *at));
    }

    const char *const forms[] = {arena_take_buf(&c->memory, &dashed), arena_printf(&c->memory, "-D%s", name)};
    bool is_given = words_include("buildtype b_ndebug b_vscrt", slice_of(name));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        is_given |= has_text(c, project, "", forms[i], "=") || has_text(c, project, "", forms[i], "\"") ||
                    has_text(c, project, "", forms[i], "'");
        for (size_t j = 0; j < c->typed.count; j++) {
            const slice word = slice_of(c->typed.items[j]);
            is_given |= has_text(c, word, "args=", forms[i], "=") ||
                        (slice_has(word, "args=") && slice_ends(word, forms[i]));
        }
    }
    return is_given;
}

bool configuration_of_meson_python(configuration *c, const word_list *file_options)
{
    const char *option = setting_option(c);
    buf project = {0};
    comments_remove(configuration_read_source(c, "pyproject.toml"), COMMENTS_OF_SCRIPT, &project);
    slice own = buf_slice(&project);
    own = slice_from(own, slice_find(own, slice_of("[tool.meson-python.args]")));
    own = slice_head(own, slice_find(own, slice_of("\n[")));

    for (size_t i = 0; i < c->choices.count && option; i++) {
        const choice *one = &c->choices.items[i];
        if (!is_given_anew(c, own, one->name)) {
            configuration_add(c, &c->appended, "%s=setup-args=%s", option, choice_option(c, one));
        }
    }
    buf_free(&project);

    for (size_t i = 0; i < file_options->count && option; i++) {
        const slice name = path_base(slice_of(file_options->items[i]));
        bool is_typed = false;
        for (size_t j = 0; j < c->typed.count; j++) {
            is_typed |= slice_ends_folded(slice_of(c->typed.items[j]), name);
        }
        if (!is_typed) {
            configuration_add(c, &c->appended, "%s=setup-args=%s", option, file_options->items[i]);
        }
    }
    return option != NULL;
}

/* ---- PyTorch's setup.py, which turns variables into options once, and then ignores them */

typedef struct {
    configuration *c;
    slice cache;
    slice script; /* the one that runs CMake */
    slice code;   /* of that one, and of those that lead to it */
} pytorch;

static bool is_passed_on(const pytorch *p, const char *name)
{
    return pytorch_passes_by_prefix(name) || has_text(p->c, p->script, "  \"", name, "\",");
}

static bool is_read_by_setup(const pytorch *p, const char *name)
{
    return has_text(p->c, p->code, "(\"", name, "\"") || has_text(p->c, p->code, "('", name, "'");
}

static void give_build_type(const pytorch *p)
{
    const char *type = arena_copy(&p->c->memory, cmake_cache_value(p->cache, "CMAKE_BUILD_TYPE"));
    bool is_given = !*type || strcmp(type, "Release") == 0;
    for (size_t i = 0; i < COUNT_OF(pytorch_build_types); i++) {
        const bool is_on = setting_is_on(variables_get(&p->c->shell, pytorch_build_types[i].name));
        const bool is_wanted = strcmp(type, pytorch_build_types[i].value) == 0;
        if (is_wanted && !is_on) {
            configuration_set(p->c, pytorch_build_types[i].name, "1");
        } else if (is_on && !is_wanted) {
            configuration_overrule(p->c, pytorch_build_types[i].name, "0");
        }
        is_given |= is_wanted;
    }

    if (!is_given) {
        configuration_set(p->c, "CMAKE_BUILD_TYPE", type);
    }
}

/* setup.py puts Python's own folder before the user's. */
static void give_prefixes(const pytorch *p, slice value)
{
    slice rest = value;
    const bool has_own = slice_ends(slice_split(&rest, ';'), "-packages");
    const char *wanted = arena_copy(&p->c->memory, has_own ? rest : value);
    if (!slice_is(slice_of(variables_get(&p->c->shell, "CMAKE_PREFIX_PATH")), wanted) && *wanted) {
        configuration_set(p->c, "CMAKE_PREFIX_PATH", wanted);
    }
}

/* False if no variable can give it. */
static bool give_choice(const pytorch *p, const choice *one)
{
    configuration *c = p->c;
    const slice name = slice_of(one->name);
    /* A value of the shell is overruled by now, unless it is the folder's. */
    const bool is_in_shell = variables_get(&c->shell, one->name) && !variables_get(&c->changed, one->name);
    if (one->variable) {
        if (!one->is_in_shell) {
            configuration_set(c, one->variable, one->variable_value);
        }
    } else if (slice_is(name, "CMAKE_PREFIX_PATH")) {
        give_prefixes(p, slice_of(one->value));
    } else if (words_include("CMAKE_INSTALL_PREFIX CMAKE_BUILD_TYPE BUILD_PYTHON", name)) {
        /* setup.py gives these itself. */
    } else if (is_passed_on(p, one->name)) {
        configuration_set(c, one->name, is_in_shell ? variables_get(&c->shell, one->name) : one->value);
    } else {
        return !one->is_certain || slice_has(p->script, one->name) ||
               text_starts_with_any(name, "PYTHON_|Python_|TORCH_BUILD_VERSION");
    }
    return true;
}

/* One that setup.py would have passed on, and that the cache lacks, was not there at the first build. */
static void overrule_later_variables(const pytorch *p)
{
    configuration *c = p->c;
    for (size_t i = 0; i < c->shell.list.count; i++) {
        const char *name = configuration_passed_name(c, c->shell.list.items[i].name);
        const bool is_read_anew =
            is_read_by_setup(p, name) ||
            words_include("CMAKE_BUILD_PARALLEL_LEVEL CMAKE_PREFIX_PATH", slice_of(name));
        if (is_passed_on(p, name) && !is_read_anew && !has_text(c, p->cache, "\n", name, ":")) {
            configuration_overrule(c, name, NULL);
        }
    }
}

/* For these setup.py has a default of its own, and CMake's says nothing: BUILD_TEST is on, and not off. */
static void give_switches_of_setup(const pytorch *p)
{
    slice rest = p->cache;
    for (cache_entry entry; cmake_cache_next(&rest, &entry);) {
        const char *name = arena_copy(&p->c->memory, entry.name);
        if (slice_is(entry.type, "BOOL") && pytorch_passes_by_prefix(name) && is_read_by_setup(p, name)) {
            give_choice(p, &(choice){.name = name, .value = arena_copy(&p->c->memory, entry.value)});
        }
    }
}

static slice read_setup_code(configuration *c)
{
    static const char *const scripts[] = {"setup.py", "tools/build_pytorch_libs.py",
                                          "tools/setup_helpers/cmake.py", "tools/setup_helpers/env.py",
                                          "tools/setup_helpers/numpy_.py"};
    buf code = {0};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        buf_add(&code, configuration_read_source(c, scripts[i]));
    }
    return slice_of(arena_take_buf(&c->memory, &code));
}

/* For what was changed with CMake itself, PyTorch's README has this way. */
static void change_with_cmake(configuration *c, const choice *one)
{
    if (!c->configure.count) {
        const char *program = c->run->meta.argv[0];
        VEC_PUSH(&c->prepare, tool_is(slice_of(program), TOOL_PYTHON) ? program : "python");
        VEC_PUSH(&c->prepare, "setup.py");
        VEC_PUSH(&c->prepare, "build");
        VEC_PUSH(&c->prepare, "--cmake-only");
        VEC_PUSH(&c->configure, "cmake");
        VEC_PUSH(&c->configure, c->dir);
    }
    VEC_PUSH(&c->configure, choice_option(c, one));
}

bool configuration_is_pytorch(const configuration *c)
{
    os_file_info info;
    return os_stat_in(c->source, "tools/build_pytorch_libs.py", &info);
}

bool configuration_of_pytorch(configuration *c, slice cache)
{
    if (!configuration_is_pytorch(c)) {
        return false;
    }

    const pytorch p = {c, cache, configuration_read_source(c, "tools/setup_helpers/cmake.py"),
                       read_setup_code(c)};
    overrule_later_variables(&p);
    give_switches_of_setup(&p);
    give_build_type(&p);
    for (size_t i = 0; i < c->choices.count; i++) {
        if (!give_choice(&p, &c->choices.items[i])) {
            change_with_cmake(c, &c->choices.items[i]);
        }
    }
    return true;
}

/* ---- Any other setup.py */

bool configuration_is_all_from_setup(configuration *c)
{
    const slice script = configuration_read_source(c, "setup.py");
    for (size_t i = 0; i < c->choices.count; i++) {
        const choice *one = &c->choices.items[i];
        /* A path that the script passes is one of this machine, and it works that out anew. */
        const bool is_own = path_is_absolute(slice_of(one->value)) ? has_text(c, script, "-D", one->name, "")
                                                                   : slice_has(script, choice_option(c, one));
        if (!is_own && !configuration_repeats(c, one) && !is_in_cmake_args(c, one)) {
            return false;
        }
    }
    return script.size && !c->changed.list.count;
}
