#include "core/formats/meson_folder.h"

#include "core/formats/build_folder.h"
#include "core/formats/json.h"
#include "core/tools/command_line.h"

#include <ctype.h>

static cJSON *load(const char *dir, const char *name)
{
    buf text = {0};
    build_folder_read(dir, name, &text);
    cJSON *value = cJSON_ParseWithLength(buf_text(&text), text.size);
    buf_free(&text);
    return value;
}

static const char *copy_text(meson_folder *folder, const cJSON *object, const char *key)
{
    return arena_strdup(&folder->memory, json_text(object, key));
}

/* Meson splits the options of a compiler as a shell does, and other lists at commas. */
static void add_list(buf *out, slice name, const cJSON *list)
{
    const bool is_flags = slice_ends(name, "_args");
    for (const cJSON *item = list->child; item; item = item->next) {
        const slice text = slice_of(cJSON_GetStringValue(item));
        if (item != list->child) {
            buf_putc(out, is_flags ? ' ' : ',');
        }
        buf_printf(out, is_flags && slice_has(text, " ") ? "\"%s\"" : "%s", text.data);
    }
}

static void read_option(meson_folder *folder, const cJSON *option)
{
    const slice name = slice_of(json_text(option, "name"));
    const cJSON *value = json_get(option, "value");
    buf text = {0};
    if (cJSON_IsArray(value)) {
        add_list(&text, name, value);
    } else if (cJSON_IsBool(value)) {
        buf_puts(&text, cJSON_IsTrue(value) ? "true" : "false");
    } else if (cJSON_IsNumber(value)) {
        buf_printf(&text, "%.0f", cJSON_GetNumberValue(value));
    } else {
        buf_puts(&text, cJSON_GetStringValue(value));
    }

    if (name.size) {
        variables_set(&folder->options, name, buf_slice(&text));
    }
    buf_free(&text);
}

/* Takes the next string off a list as Python prints it. NULL at the end. */
static const char *take_python_string(arena *memory, slice *list)
{
    size_t at = 0;
    while (at < list->size && list->data[at] != '\'' && list->data[at] != '"') {
        at++;
    }

    buf text = {0};
    for (const size_t start = at++; at < list->size && list->data[at] != list->data[start]; at++) {
        if (list->data[at] == '\\' && at + 1 < list->size) {
            at++;
        }
        buf_putc(&text, list->data[at]);
    }
    *list = slice_from(*list, at + 1);
    return arena_take_buf(memory, &text);
}

static void read_property(meson_folder *folder, slice name, slice value)
{
    for (const char *file; (file = take_python_string(&folder->memory, &value));) {
        if (slice_is(name, "cross_file")) {
            VEC_PUSH(&folder->cross_files, file);
        } else if (slice_is(name, "native_file")) {
            VEC_PUSH(&folder->native_files, file);
        }
    }
}

static void read_command(meson_folder *folder, const char *dir)
{
    buf content = {0};
    build_folder_read(dir, MESON_COMMAND_FILE, &content);
    bool in_options = false;
    for (slice text = buf_slice(&content); text.size;) {
        slice line = slice_trim(slice_split(&text, '\n'));
        if (!slice_has(line, "=")) {
            in_options = line.size ? slice_ends(line, "[options]") : in_options;
            continue;
        }

        const slice name = slice_trim(slice_split(&line, '='));
        if (in_options && name.size) {
            variables_set(&folder->given, name, slice_trim(line));
        } else {
            read_property(folder, name, line);
        }
    }
    buf_free(&content);
}

static void add_compiler(meson_folder *folder, meson_compiler compiler)
{
    if (compiler.command[0] && !meson_folder_compiler(folder, compiler.language)) {
        VEC_PUSH(&folder->compilers, compiler);
    }
}

static const char *const *copy_words(meson_folder *folder, const cJSON *list)
{
    const char **words = arena_alloc(&folder->memory, (size_t)cJSON_GetArraySize(list) + 1, sizeof *words);
    size_t count = 0;
    for (const cJSON *word = json_first(list); word && cJSON_IsString(word); word = word->next) {
        words[count++] = arena_strdup(&folder->memory, word->valuestring);
    }
    return words;
}

/* Meson writes these two files since 1.2. */
static void read_listed_compilers(meson_folder *folder, const char *dir)
{
    cJSON *compilers = load(dir, "meson-info/intro-compilers.json");
    const cJSON *host = json_get(compilers, "host");
    for (const cJSON *one = cJSON_IsObject(host) ? host->child : NULL; one; one = one->next) {
        add_compiler(folder,
                     (meson_compiler){arena_strdup(&folder->memory, one->string),
                                      copy_words(folder, json_get(one, "exelist")),
                                      copy_text(folder, one, "id"), copy_text(folder, one, "version")});
    }
    cJSON_Delete(compilers);

    cJSON *machines = load(dir, "meson-info/intro-machines.json");
    folder->cpu_family = copy_text(folder, json_get(machines, "host"), "cpu_family");
    cJSON_Delete(machines);
}

static const char *language_named(meson_folder *folder, slice shown)
{
    buf name = {0};
    for (size_t i = 0; i < shown.size; i++) {
        buf_putc(&name, (char)(shown.data[i] == '+' ? 'p' : tolower((unsigned char)shown.data[i])));
    }
    return arena_take_buf(&folder->memory, &name);
}

/* As in: C++ compiler for the host machine: ccache g++ (gcc 12.2.0 "g++ (Debian 12.2.0-14) 12.2.0") */
static void read_logged_compiler(meson_folder *folder, slice line)
{
    const slice language = slice_word(&line);
    if (!language.size || !slice_take(&line, " compiler for the host machine: ")) {
        return;
    }

    slice details = line;
    slice word = command_next_word(&details);
    while (word.size && !slice_starts(word, "(")) {
        word = command_next_word(&details);
    }
    if (word.size) {
        slice version = slice_word(&details);
        const slice command = slice_head(line, (size_t)(word.data - line.data));
        add_compiler(folder, (meson_compiler){language_named(folder, language),
                                              command_split(&folder->memory, command),
                                              arena_copy(&folder->memory, slice_from(word, 1)),
                                              arena_copy(&folder->memory, slice_split(&version, ')'))});
    }
}

static void read_log(meson_folder *folder, const char *dir)
{
    buf content = {0};
    build_folder_read(dir, "meson-logs/meson-log.txt", &content);
    for (slice text = buf_slice(&content); text.size;) {
        slice line = slice_trim(slice_split(&text, '\n'));
        if (slice_take(&line, "Host machine cpu family: ")) {
            folder->cpu_family = arena_copy(&folder->memory, line);
        } else {
            read_logged_compiler(folder, line);
        }
    }
    buf_free(&content);
}

/* Each configure starts a new log, and may fail before it names the compilers. */
static void read_targets(meson_folder *folder, const char *dir)
{
    cJSON *targets = load(dir, "meson-info/intro-targets.json");
    for (const cJSON *target = json_first(targets); target; target = target->next) {
        for (const cJSON *group = json_first(json_get(target, "target_sources")); group;
             group = group->next) {
            const char *language = json_text(group, "language");
            if (language && !slice_is(slice_of(language), "unknown") &&
                !meson_folder_compiler(folder, language)) {
                add_compiler(folder, (meson_compiler){.language = arena_strdup(&folder->memory, language),
                                                      copy_words(folder, json_get(group, "compiler"))});
            }
        }
    }
    cJSON_Delete(targets);
}

bool meson_folder_read(const char *dir, meson_folder *folder)
{
    *folder = (meson_folder){0};
    read_command(folder, dir);

    cJSON *options = load(dir, MESON_OPTIONS_FILE);
    for (const cJSON *option = json_first(options); option; option = option->next) {
        read_option(folder, option);
    }
    cJSON_Delete(options);
    if (!folder->options.list.count) {
        return false;
    }

    cJSON *info = load(dir, MESON_INFO_FILE);
    folder->version = copy_text(folder, json_get(info, "meson_version"), "full");
    folder->source_dir = copy_text(folder, json_get(info, "directories"), "source");
    folder->build_dir = copy_text(folder, json_get(info, "directories"), "build");
    cJSON_Delete(info);

    read_listed_compilers(folder, dir);
    if (!folder->compilers.count) {
        read_log(folder, dir);
    }
    if (!folder->compilers.count && !folder->cross_files.count) {
        read_targets(folder, dir);
    }
    return true;
}

const meson_compiler *meson_folder_compiler(const meson_folder *folder, const char *language)
{
    for (size_t i = 0; i < folder->compilers.count; i++) {
        if (slice_is(slice_of(folder->compilers.items[i].language), language)) {
            return &folder->compilers.items[i];
        }
    }
    return NULL;
}

void meson_folder_free(meson_folder *folder)
{
    variables_free(&folder->options);
    variables_free(&folder->given);
    VEC_FREE(&folder->cross_files);
    VEC_FREE(&folder->native_files);
    VEC_FREE(&folder->compilers);
    arena_free(&folder->memory);
    *folder = (meson_folder){0};
}
