/* What a preset in CMakePresets.json or CMakeUserPresets.json asks for. Text that it does not give, or that
 * has a macro whose value only CMake knows, is NULL. */
#ifndef CORE_FORMATS_CMAKE_PRESETS_H
#define CORE_FORMATS_CMAKE_PRESETS_H

#include "core/base/variables.h"

#define CMAKE_PRESETS_FILE "CMakePresets.json"
#define CMAKE_USER_PRESETS_FILE "CMakeUserPresets.json"

typedef struct {
    const char *name; /* of the configure preset */
    const char *build_dir;
    const char *generator;
    const char *configuration; /* of a build preset, as --config takes it */
    bool sets_variables;       /* of the environment */
} cmake_preset;

/* `name` is a build preset if `builds`, else a configure preset. Adds its cache variables to `options`. */
cmake_preset cmake_preset_read(arena *memory, const char *source_dir, const char *name, bool builds,
                               variables *options);
/* Appends the presets file `text` with only the presets whose names are in `used`, and those that they need.
 * It has no descriptions and no settings of editors. Nothing for a damaged file. */
void cmake_presets_add_used(slice text, variables *used, buf *out);

typedef void preset_visitor(void *context, cmake_preset preset, const variables *options);
/* Each configure preset that is not hidden. */
void cmake_presets_visit(arena *memory, const char *source_dir, preset_visitor *visit, void *context);

#endif
