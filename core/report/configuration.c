/* `ninja -C build` alone reproduces nothing in a fresh clone, so the command that would configure the folder
 * again is worked out from CMake's cache or Meson's record, and stored with the run. */
#include "core/report/writer.h"

#include "core/base/map.h"
#include "core/base/path.h"
#include "core/secrets/command.h"
#include "core/tools/cmake_cache.h"

enum { FILE_LIMIT = 16 * 1024 * 1024, MOST_WORDS = 400 };

static void add_word(cJSON *words, const char *prefix, slice name, const char *joint, slice value)
{
    buf word = {0};
    buf_puts(&word, prefix);
    buf_add(&word, name);
    buf_puts(&word, joint);
    buf_add(&word, value);
    if (cJSON_GetArraySize(words) < MOST_WORDS) {
        json_add_text(words, NULL, buf_text(&word));
    }
    buf_free(&word);
}

static void add_plain(cJSON *words, slice word)
{
    add_word(words, "", word, "", slice_of(NULL));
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

static void add_cmake(cJSON *words, const char *dir, slice cache)
{
    static const char *const options[][2] = {{"CMAKE_HOME_DIRECTORY", "-S"},
                                             {"CMAKE_GENERATOR", "-G"},
                                             {"CMAKE_GENERATOR_PLATFORM", "-A"},
                                             {"CMAKE_GENERATOR_TOOLSET", "-T"}};
    const slice suffix = slice_of("-ADVANCED");
    map advanced = {0};
    slice values[COUNT_OF(options)] = {{0}};
    cache_entry entry;
    for (slice rest = cache; cmake_cache_next(&rest, &entry);) {
        if (slice_ends(entry.name, suffix.data)) {
            map_put(&advanced, slice_hash(slice_head(entry.name, entry.name.size - suffix.size)), 0);
        }
        for (size_t i = 0; i < COUNT_OF(options); i++) {
            values[i] = slice_is(entry.name, options[i][0]) ? entry.value : values[i];
        }
    }
    add_plain(words, slice_of("cmake"));
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (values[i].size) {
            add_plain(words, slice_of(options[i][1]));
            add_plain(words, values[i]);
        }
        if (i == 0) {
            add_plain(words, slice_of("-B"));
            add_plain(words, slice_of(dir));
        }
    }
    for (slice rest = cache; cmake_cache_next(&rest, &entry);) {
        if (is_choice(&entry, &advanced)) {
            add_word(words, "-D", entry.name, "=", entry.value);
        }
    }
    map_free(&advanced);
}

static void add_meson(cJSON *words, const char *dir, slice record)
{
    char *path = path_join(dir, "meson-info/meson-info.json");
    cJSON *info = json_load(path);
    const char *source = json_text(json_get(info, "directories"), "source");
    bool in_options = false;
    add_plain(words, slice_of("meson"));
    add_plain(words, slice_of("setup"));
    add_plain(words, slice_of(dir));
    add_plain(words, slice_of(source ? source : "."));
    while (record.size) {
        slice line = slice_trim(slice_split(&record, '\n'));
        if (slice_starts(line, "[")) {
            in_options = slice_is(line, "[options]");
        } else if (in_options && slice_has(line, "=")) {
            const slice name = slice_trim(slice_split(&line, '='));
            add_word(words, "-D", name, "=", slice_trim(line));
        }
    }
    cJSON_Delete(info);
    free(path);
}

static void add_without_secrets(cJSON *out, const cJSON *words, const secret_context *secrets)
{
    arena memory = {0};
    const char **argv = arena_alloc(&memory, MOST_WORDS + 1, sizeof *argv);
    size_t count = 0;
    for (const cJSON *word = words->child; word; word = word->next) {
        argv[count++] = word->valuestring;
    }
    for (const char *const *safe = command_redact(argv, secrets, &memory); *safe; safe++) {
        json_add_text(out, NULL, *safe);
    }
    arena_free(&memory);
}

void configuration_to_json(const run *r, const secret_context *secrets, cJSON *document_json)
{
    const char *dir = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
    buf content = {0};
    cJSON *words = cJSON_CreateArray();
    json_add_text(document_json, "build_dir", dir);
    if (os_read_file_in(dir, "CMakeCache.txt", FILE_LIMIT, &content)) {
        add_cmake(words, dir, buf_slice(&content));
    } else if (os_read_file_in(dir, "meson-private/cmd_line.txt", FILE_LIMIT, &content)) {
        add_meson(words, dir, buf_slice(&content));
    }
    if (words->child) {
        add_without_secrets(cJSON_AddArrayToObject(document_json, "configure"), words, secrets);
    }
    cJSON_Delete(words);
    buf_free(&content);
}
