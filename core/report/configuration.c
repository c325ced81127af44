/* `ninja -C build` alone reproduces nothing in a fresh clone, so the command that would configure the folder
 * again is worked out from CMake's cache or Meson's record, and stored with the run. */
#include "core/report/writer.h"

#include "core/base/map.h"
#include "core/formats/build_folder.h"
#include "core/secrets/redact.h"
#include "core/tools/cmake_cache.h"

enum { MOST_WORDS = 400 };

typedef struct {
    arena memory;
    const char *words[MOST_WORDS + 1]; /* ends in NULL */
    size_t count;
} configure_command;

static void add_word(configure_command *command, slice word)
{
    if (command->count < MOST_WORDS) {
        command->words[command->count++] = arena_copy(&command->memory, word);
    }
}

static void add_definition(configure_command *command, slice name, slice value)
{
    add_word(command, slice_of(arena_printf(&command->memory, "-D%.*s=%.*s", (int)name.size, name.data,
                                            (int)value.size, value.data)));
}

/* The cache does not say which values were given and which are defaults. These are the ones that people give.
 */
static bool is_choice(const cache_entry *entry, const map *advanced)
{
    static const char *const usual[] = {"CMAKE_BUILD_TYPE",          "CMAKE_TOOLCHAIN_FILE",
                                        "CMAKE_PREFIX_PATH",         "CMAKE_EXE_LINKER_FLAGS",
                                        "CMAKE_SHARED_LINKER_FLAGS", "CMAKE_SYSROOT"};
    static const char *const system_compilers[] = {"/usr/bin/cc", "/usr/bin/c++"};
    const slice name = entry->name;
    if (slice_is(entry->type, "INTERNAL") || slice_is(entry->type, "STATIC")) {
        return false;
    }
    if (slice_is(entry->type, "UNINITIALIZED") || slice_has(entry->help, "specified on the command line")) {
        return true;
    }
    if (!entry->value.size || slice_ends(entry->value, "-NOTFOUND")) {
        return false;
    }

    if (slice_starts(name, "CMAKE_")) {
        return slice_is_any(name, usual, COUNT_OF(usual)) ||
               (slice_ends(name, "_FLAGS") && !slice_has(name, "_LINKER_") && !slice_has(name, "_RC_")) ||
               (slice_ends(name, "_COMPILER") && !slice_has(name, "_RC_") &&
                !slice_is_any(entry->value, system_compilers, COUNT_OF(system_compilers)));
    }
    return map_get(advanced, slice_hash(name)) == NO_INDEX &&
           (slice_is(entry->type, "BOOL") || slice_is(entry->type, "STRING"));
}

static void add_option(configure_command *command, const char *option, slice value)
{
    if (value.size) {
        add_word(command, slice_of(option));
        add_word(command, value);
    }
}

static void add_cmake(configure_command *command, const char *dir, slice cache)
{
    add_word(command, slice_of("cmake"));
    add_option(command, "-S", cmake_cache_value(cache, "CMAKE_HOME_DIRECTORY"));
    add_option(command, "-B", slice_of(dir));
    add_option(command, "-G", cmake_cache_value(cache, "CMAKE_GENERATOR"));
    add_option(command, "-A", cmake_cache_value(cache, "CMAKE_GENERATOR_PLATFORM"));
    add_option(command, "-T", cmake_cache_value(cache, "CMAKE_GENERATOR_TOOLSET"));

    const slice suffix = slice_of("-ADVANCED");
    map advanced = {0};
    cache_entry entry;
    for (slice rest = cache; cmake_cache_next(&rest, &entry);) {
        if (slice_ends(entry.name, suffix.data)) {
            map_put(&advanced, slice_hash(slice_head(entry.name, entry.name.size - suffix.size)), 0);
        }
    }
    for (slice rest = cache; cmake_cache_next(&rest, &entry);) {
        if (is_choice(&entry, &advanced)) {
            add_definition(command, entry.name, entry.value);
        }
    }
    map_free(&advanced);
}

static void add_meson(configure_command *command, const char *dir, slice record)
{
    buf source = {0};
    build_folder_source(dir, &source);
    add_word(command, slice_of("meson"));
    add_option(command, "setup", slice_of(dir));
    add_word(command, source.size ? buf_slice(&source) : slice_of("."));
    buf_free(&source);

    bool in_options = false;
    while (record.size) {
        slice line = slice_trim(slice_split(&record, '\n'));
        if (slice_starts(line, "[")) {
            in_options = slice_is(line, "[options]");
        } else if (in_options && slice_has(line, "=")) {
            const slice name = slice_trim(slice_split(&line, '='));
            add_definition(command, name, slice_trim(line));
        }
    }
}

void configuration_to_json(const run *r, const secret_context *secrets, cJSON *document_json)
{
    const char *dir = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
    buf content = {0};
    configure_command command = {0};
    if (build_folder_read(dir, CMAKE_CACHE_FILE, &content)) {
        add_cmake(&command, dir, buf_slice(&content));
    } else if (build_folder_read(dir, "meson-private/cmd_line.txt", &content)) {
        add_meson(&command, dir, buf_slice(&content));
    }

    json_add_text(document_json, "build_dir", dir);
    if (command.count) {
        cJSON *words = cJSON_AddArrayToObject(document_json, "configure");
        for (const char *const *word = command_redact(command.words, secrets, &command.memory); *word;
             word++) {
            json_add_text(words, NULL, *word);
        }
    }
    arena_free(&command.memory);
    buf_free(&content);
}
