#include "core/tools/cmake_defaults.h"

#include "core/base/path.h"
#include "core/tools/cmake_language.h"

const cmake_first_value cmake_first_values[] = {
    {"CMAKE_C_FLAGS", "CFLAGS"},
    {"CMAKE_CXX_FLAGS", "CXXFLAGS"},
    {"CMAKE_Fortran_FLAGS", "FFLAGS"},
    {"CMAKE_CUDA_FLAGS", "CUDAFLAGS"},
    {"CMAKE_HIP_FLAGS", "HIPFLAGS"},
    {"CMAKE_ASM_FLAGS", "ASMFLAGS"},
    {"CMAKE_EXE_LINKER_FLAGS", "LDFLAGS"},
    {"CMAKE_C_COMPILER", "CC"},
    {"CMAKE_CXX_COMPILER", "CXX"},
    {"CMAKE_Fortran_COMPILER", "FC"},
    {"CMAKE_CUDA_COMPILER", "CUDACXX"},
    {"CMAKE_HIP_COMPILER", "HIPCXX"},
    {"CMAKE_CUDA_ARCHITECTURES", "CUDAARCHS"},
    {NULL, NULL},
};

cached_settings cached_settings_read(slice cache)
{
    const slice suffix = slice_of("-ADVANCED");
    cached_settings settings = {0};
    for (cache_entry entry; cmake_cache_next(&cache, &entry);) {
        /* CMake writes the marks after all the entries that they are about. */
        cached_setting *marked =
            slice_ends(entry.name, suffix.data)
                ? cached_settings_find(&settings, slice_head(entry.name, entry.name.size - suffix.size))
                : NULL;
        if (marked) {
            marked->is_advanced = slice_is(entry.value, "1");
        } else {
            map_put(&settings.index, slice_hash(entry.name), (uint32_t)settings.list.count);
            VEC_PUSH(&settings.list, (cached_setting){.entry = entry});
        }
    }
    return settings;
}

cached_setting *cached_settings_find(const cached_settings *settings, slice name)
{
    const uint32_t index = map_get(&settings->index, slice_hash(name));
    return index == NO_INDEX ? NULL : &settings->list.items[index];
}

void cached_settings_free(cached_settings *settings)
{
    VEC_FREE(&settings->list);
    map_free(&settings->index);
}

bool cache_entry_has_value(const cache_entry *entry, slice value)
{
    return slice_equal(entry->value, value) ||
           (slice_is(entry->type, "BOOL") && cmake_switches_agree(entry->value, value));
}

bool cache_entry_is_given(const cache_entry *entry)
{
    return slice_is(entry->type, "UNINITIALIZED") || slice_has(entry->help, "specified on the command line");
}

bool cache_entry_is_result(const cache_entry *entry)
{
    return words_include("INTERNAL STATIC", entry->type) || slice_ends(entry->value, "NOTFOUND") ||
           slice_ends(entry->name, "_FOUND");
}

static uint32_t compare_value(const cache_entry *entry, slice value)
{
    if (slice_has(value, "$") || slice_has(value, "\\")) {
        return DEFAULT_COMPUTED;
    }
    return cache_entry_has_value(entry, value) ? DEFAULT_SAME : DEFAULT_OTHER;
}

/* option(NAME HELP [VALUE]) */
static uint32_t compare_option(const cache_entry *entry, slice arguments)
{
    slice help;
    slice value;
    const bool has_value = cmake_next_argument(&arguments, &help) && cmake_next_argument(&arguments, &value);
    return compare_value(entry, has_value ? value : slice_of("OFF"));
}

/* set(NAME VALUE... CACHE TYPE HELP) */
static uint32_t compare_set(const cache_entry *entry, slice arguments)
{
    slice value = slice_of(NULL);
    size_t count = 0;
    for (slice word; cmake_next_argument(&arguments, &word); count++) {
        if (slice_is(word, "CACHE")) {
            return count > 1 ? DEFAULT_COMPUTED : compare_value(entry, value);
        }
        value = word;
    }
    return 0;
}

/* find_program(NAME [NAMES] NAME...) cannot have found a file of another name. */
static uint32_t compare_search(const cache_entry *entry, slice arguments, bool is_program)
{
    const slice found = path_program(entry->value);
    for (slice name; cmake_next_argument(&arguments, &name);) {
        if (words_include("HINTS PATHS PATH_SUFFIXES DOC", name)) {
            break;
        }
        const bool is_same = is_program ? slice_equal_folded(found, path_program(name))
                                        : slice_find_folded(found, name) != SLICE_NOT_FOUND;
        if (is_same || slice_has(name, "$")) {
            return DEFAULT_SAME;
        }
    }
    return DEFAULT_OTHER;
}

void cached_settings_compare(cached_settings *settings, slice script, bool is_of_cmake)
{
    slice_take(&script, "\xef\xbb\xbf");
    for (slice command, arguments, name; cmake_next_command(&script, &command, &arguments);) {
        cached_setting *one =
            cmake_next_argument(&arguments, &name) ? cached_settings_find(settings, name) : NULL;
        uint32_t kind = 0;
        if (one && words_include("option cmake_dependent_option", command)) {
            kind = compare_option(&one->entry, arguments);
        } else if (one && words_include("set", command)) {
            kind = compare_set(&one->entry, arguments);
        } else if (one && words_include("find_program find_library", command)) {
            one->searches |= compare_search(&one->entry, arguments, words_include("find_program", command));
        }

        if (kind && !(is_of_cmake && kind == DEFAULT_COMPUTED)) {
            one->defaults |= kind;
        }
    }
}
