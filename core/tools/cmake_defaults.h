/* What a project's CMake files say about the default of each entry in a cache. */
#ifndef CORE_TOOLS_CMAKE_DEFAULTS_H
#define CORE_TOOLS_CMAKE_DEFAULTS_H

#include "core/base/map.h"
#include "core/tools/cmake_cache.h"

/* Which of its declarations an entry got is not known, so it may have several of these. */
typedef enum {
    DEFAULT_SAME = 1 << 0,
    DEFAULT_OTHER = 1 << 1,
    DEFAULT_COMPUTED = 1 << 2, /* by the project; CMake's own modules compute only what they detect */
} default_kind;

typedef struct {
    cache_entry entry;
    uint32_t defaults; /* by option() and set() */
    uint32_t searches; /* by the names that find_program() and find_library() look for */
    bool is_advanced;
} cached_setting;

typedef struct {
    VEC(cached_setting) list;
    map index;
} cached_settings;

/* The result points into `cache`. */
cached_settings cached_settings_read(slice cache);
/* NULL if there is none. */
cached_setting *cached_settings_find(const cached_settings *settings, slice name);
/* Compares them with the declarations in one file. */
void cached_settings_compare(cached_settings *settings, slice script, bool is_of_cmake);
void cached_settings_free(cached_settings *settings);

/* Whether two values mean the same for the entry: 0 and OFF do for a BOOL. */
bool cache_entry_has_value(const cache_entry *entry, slice value);
/* Whether it shows that a -D option made it. Most entries that an option gave do not. */
bool cache_entry_is_given(const cache_entry *entry);
/* Whether it is CMake's own note or the outcome of a search, and so nothing to give to another configure. */
bool cache_entry_is_result(const cache_entry *entry);

/* A variable that CMake reads, into an entry of another name, only when it first configures a folder. */
typedef struct {
    const char *entry;
    const char *variable;
} cmake_first_value;

/* It ends in a row of NULLs. */
extern const cmake_first_value cmake_first_values[];

#endif
