/* A build folder keeps its settings, and ignores much of what a later shell says. So what would configure it
 * again is worked out from the folder itself, and stored with the run. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/build_folder.h"
#include "core/formats/meson_folder.h"
#include "core/report/steps/assignments.h"
#include "core/report/steps/needed_files.h"
#include "core/report/steps/private_values.h"
#include "core/report/writer.h"
#include "core/run/environment.h"
#include "core/tools/command_line.h"
#include "core/tools/shell_line.h"
#include "core/tools/tool.h"

void configuration_add(configuration *c, word_list *words, const char *format, ...)
{
    buf word = {0};
    BUF_PRINTF_REST(&word, format);
    VEC_PUSH(words, arena_copy(&c->memory, buf_slice(&word)));
    buf_free(&word);
}

slice configuration_read_source(configuration *c, const char *name)
{
    buf text = {0};
    build_folder_read(c->source, name, &text);
    return slice_of(arena_take_buf(&c->memory, &text));
}

static bool is_older(const run *r, const os_file_info *info)
{
    /* A file's time comes from a coarser clock than the run's. */
    enum { CLOCK_SLACK_MS = 10 };
    return info->mtime_ns / 1000000 + CLOCK_SLACK_MS < r->meta.started_wall_ms;
}

bool configuration_has_older(const configuration *c, const char *name)
{
    arena memory = {0};
    bool has_older = false;
    os_file_info info;
    for (const char *const *path = disk_glob(&memory, c->dir, name); *path; path++) {
        has_older |= os_stat(*path, &info) && is_older(c->run, &info);
    }
    arena_free(&memory);
    return has_older;
}

bool configuration_is_typed(const configuration *c, const char *word)
{
    for (size_t i = 0; i < c->typed.count; i++) {
        if (strcmp(c->typed.items[i], word) == 0) {
            return true;
        }
    }
    return false;
}

/* As in -DNAME:TYPE=value, --NAME=value, cmake.define.NAME=value and setup-args=-DNAME=value. */
bool word_gives_choice(slice word, const choice *one)
{
    const size_t at = slice_find(word, slice_of(one->name));
    const slice before = slice_head(word, at);
    if (at == SLICE_NOT_FOUND ||
        !(slice_ends(before, "-D") || slice_is(before, "--") || slice_ends(before, "define."))) {
        return false;
    }

    slice value = slice_from(word, at + strlen(one->name));
    const slice type = slice_split(&value, '=');
    return (!type.size || slice_starts(type, ":")) && slice_is(value, one->value);
}

bool configuration_repeats(const configuration *c, const choice *one)
{
    bool repeats = one->is_in_shell;
    for (size_t i = 0; i < c->typed.count; i++) {
        repeats |= word_gives_choice(slice_of(c->typed.items[i]), one);
    }
    return repeats;
}

bool configuration_repeats_all(const configuration *c)
{
    for (size_t i = 0; i < c->choices.count; i++) {
        if (!configuration_repeats(c, &c->choices.items[i])) {
            return false;
        }
    }
    return true;
}

const char *configuration_passed_name(configuration *c, const char *variable)
{
    return c->builds_package && c->shell.ignores_case ? environment_in_capitals(&c->memory, variable)
                                                      : variable;
}

void configuration_set(configuration *c, const char *variable, const char *value)
{
    variables_set(&c->changed, slice_of(variable), slice_of(value));
}

void configuration_overrule(configuration *c, const char *variable, const char *value)
{
    /* An assignment inside the command cannot be left out, so it gets the right value. */
    if (variables_get(&c->shell, variable)) {
        configuration_set(c, variable, variables_get(&c->assigned, variable) ? value : NULL);
    }
}

bool configuration_is_compiler(configuration *c, const char *variable, const char *path, slice arguments)
{
    slice rest = slice_of(variables_get(&c->shell, variable));
    if (paths_are_equal(rest, slice_of(path), os_is_windows())) {
        return !arguments.size;
    }

    const slice program = text_without("\"", command_next_word(&rest), "\"");
    const bool is_same = path_folder(program).size
                             ? paths_are_equal(program, slice_of(path), os_is_windows())
                             : slice_equal(path_program(program), path_program(slice_of(path)));
    return is_same && slice_equal(slice_trim(rest), arguments);
}

const char *choice_option(configuration *c, const choice *one)
{
    if (one->type) {
        return arena_printf(&c->memory, "-D%s:%s=%s", one->name, one->type, one->value);
    }
    return arena_printf(&c->memory, "-D%s=%s", one->name, one->value);
}

bool command_only_builds(const char *const *argv)
{
    const tool_command command = tool_command_of(argv);
    if (command.tool->id == TOOL_CMAKE) {
        return command.action == ACTION_BUILD;
    }
    if (command.tool->id == TOOL_MESON) {
        return command.action != ACTION_CONFIGURE && command.action != ACTION_OTHER;
    }
    return command.tool->traits & TRAIT_NEEDS_CONFIGURE;
}

static void add_typed(configuration *c, const char *word)
{
    const char *last = c->typed.count ? c->typed.items[c->typed.count - 1] : "";
    const slice text = slice_of(word);
    c->builds_package |= slice_is(path_base(text), "setup.py") || tool_has(text, TRAIT_BUILDS_PACKAGES) ||
                         tool_is(text, TOOL_UV) || (strcmp(last, "-m") == 0 && slice_is(text, "build"));

    /* An option and its value count as one word, however they were typed. */
    const bool is_value = strlen(last) == 2 && last[0] == '-' && strchr("DGB", last[1]);
    c->typed.count -= is_value;
    configuration_add(c, &c->typed, "%s%s", is_value ? last : "", word);
}

static void add_typed_words(configuration *c, const char *const *argv)
{
    const char *const *const *commands = NULL;
    for (; *argv && !commands; argv++) {
        add_typed(c, *argv);
        commands = shell_inline_commands(&c->memory, argv);
    }
    for (; commands && *commands; commands++) {
        add_typed_words(c, *commands);
    }
}

static void read_command(configuration *c)
{
    const char *const *argv = c->run->meta.argv;
    add_typed_words(c, argv);

    environment_of_run(c->run, &c->shell);
    c->assigned.ignores_case = c->changed.ignores_case = c->shell.ignores_case;
    assignments_read(argv, &c->assigned);
    for (size_t i = 0; i < c->assigned.list.count; i++) {
        const named_value *one = &c->assigned.list.items[i];
        variables_set(&c->shell, slice_of(one->name), slice_of(one->value));
    }
}

static bool is_configured(const char *dir)
{
    os_file_info info;
    return dir && (os_stat_in(dir, CMAKE_CACHE_FILE, &info) || os_stat_in(dir, MESON_COMMAND_FILE, &info) ||
                   os_stat_in(dir, "config.status", &info));
}

/* A configure that fails does not say where it worked. NULL unless just one folder shows its work. */
static const char *find_touched_dir(configuration *c)
{
    static const char *const places[] = {"", "*/", "build/*/", "out/build/*/"};
    static const char *const signs[] = {CMAKE_CHECK_FILE, "meson-logs/meson-log.txt"};
    const char *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(places) * COUNT_OF(signs); i++) {
        const char *name =
            arena_printf(&c->memory, "%s%s", places[i / COUNT_OF(signs)], signs[i % COUNT_OF(signs)]);
        os_file_info info;
        for (const char *const *path = disk_glob(&c->memory, c->run->meta.cwd, name); *path; path++) {
            if (os_stat(*path, &info) && !is_older(c->run, &info)) {
                found = parent_path(&c->memory, parent_path(&c->memory, *path));
                count++;
            }
        }
    }
    return count == 1 ? found : NULL;
}

static const char *find_named_dir(configuration *c)
{
    for (size_t i = 0; i < c->typed.count; i++) {
        slice word = slice_of(c->typed.items[i]);
        const bool follows_option = i && words_include("-C --build setup", slice_of(c->typed.items[i - 1]));
        if (follows_option || slice_take(&word, "-B")) {
            char *joined = path_join(c->run->meta.cwd, word.data);
            char *full = os_full_path(joined);
            const char *dir = arena_strdup(&c->memory, full);
            free(full);
            free(joined);
            if (is_configured(dir)) {
                return dir;
            }
        }
    }
    return NULL;
}

/* The build may also have worked in a folder below the configured one, or have begun above it. */
static const char *find_dir(configuration *c)
{
    enum { MOST_LEVELS = 6 };
    const run *r = c->run;
    const char *last = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
    for (size_t i = 0; i < r->model.build_dirs.count && !r->meta.build_dir; i++) {
        const char *dir = r->model.build_dirs.items[i];
        if (privacy_match_folder(slice_of(last), slice_of(dir)) && is_configured(dir)) {
            return dir;
        }
    }
    if (is_configured(last)) {
        return last;
    }

    const char *found = find_named_dir(c);
    if (!found && r->state == RUN_FAILED) {
        found = find_touched_dir(c);
    }
    /* PyTorch's setup.py may fail before it runs any build tool. */
    const char *usual = join_path(&c->memory, c->source, "build");
    if (!found && c->builds_package && configuration_is_pytorch(c) && is_configured(usual)) {
        found = usual;
    }

    os_file_info info;
    for (size_t i = 0; !found && i < MOST_LEVELS && run_build_dir(r) && os_stat_in(last, "Makefile", &info);
         i++) {
        last = parent_path(&c->memory, last);
        found = is_configured(last) ? last : NULL;
    }
    return found;
}

static void add_words(configuration *c, cJSON *json, const char *key, word_list *words,
                      const secret_context *secrets)
{
    if (words->count) {
        cJSON *array = cJSON_AddArrayToObject(json, key);
        VEC_PUSH(words, NULL);
        for (const char *const *word = command_redact(words->items, secrets, &c->memory); *word; word++) {
            /* An ignored option is found in the command by its spelling. */
            const bool is_typed = words == &c->ignored;
            json_add_text(array, NULL,
                          is_typed ? *word : without_private_values(&c->memory, slice_of(*word)));
        }
    }
}

static void add_values(configuration *c, cJSON *json, const char *key, const variables *values,
                       const secret_context *secrets)
{
    cJSON *object = values->list.count ? cJSON_AddObjectToObject(json, key) : NULL;
    for (size_t i = 0; i < values->list.count; i++) {
        const named_value *one = &values->list.items[i];
        /* PyTorch copies each BUILD_* variable to its cache, also those of a CI service. */
        if (environment_is_everyday(one->name)) {
            continue;
        }

        const char *const entry[] = {arena_printf(&c->memory, "%s=%s", one->name, one->value), NULL};
        slice value = slice_of(command_redact(entry, secrets, &c->memory)[0]);
        value = slice_of(without_private_values(&c->memory, value));
        if (!slice_is(slice_split(&value, '='), one->name)) {
            value = slice_of(SECRET_MARK);
        }
        json_add_text(object, one->name, *one->value ? value.data : NULL);
    }
}

static void add_folder(configuration *c, cJSON *folder, const secret_context *secrets)
{
    os_file_info stamp;
    add_values(c, folder, "options", &c->options, secrets);
    add_words(c, folder, "given", &c->given, secrets);
    if (os_stat_in(c->dir, CMAKE_CHECK_FILE, &stamp)) {
        json_add_count(folder, "configured_wall_ms", stamp.mtime_ns / 1000000);
    }
}

void configuration_free(configuration *c)
{
    variables_free(&c->options);
    VEC_FREE(&c->given);
    variables_free(&c->shell);
    variables_free(&c->assigned);
    variables_free(&c->changed);
    VEC_FREE(&c->typed);
    VEC_FREE(&c->choices);
    VEC_FREE(&c->prepare);
    VEC_FREE(&c->configure);
    VEC_FREE(&c->appended);
    VEC_FREE(&c->ignored);
    VEC_FREE(&c->files);
    arena_free(&c->memory);
}

void configuration_to_json(const run *r, const secret_context *secrets, cJSON *document_json)
{
    configuration c = {.run = r, .source = run_source_dir(r), .is_kept = command_only_builds(r->meta.argv)};
    read_command(&c);
    c.dir = find_dir(&c);
    if (c.dir &&
        (configuration_of_cmake(&c) || configuration_of_meson(&c) || configuration_of_autoconf(&c))) {
        json_add_text(document_json, "build_dir", c.dir);
        cJSON_AddBoolToObject(document_json, "was_configured", c.is_kept);
        cJSON_AddBoolToObject(document_json, "configures_in_build_dir", c.runs_in_dir);
        add_words(&c, document_json, "prepare", &c.prepare, secrets);
        add_words(&c, document_json, "configure", &c.configure, secrets);
        add_words(&c, document_json, "arguments", &c.appended, secrets);
        add_words(&c, document_json, "ignored_arguments", &c.ignored, secrets);
        add_values(&c, document_json, "variables", &c.changed, secrets);
        add_folder(&c, cJSON_AddObjectToObject(document_json, REPORT_FOLDER_KEY), secrets);
        needed_files_to_json(&c, secrets, document_json);
    }
    configuration_free(&c);
}
