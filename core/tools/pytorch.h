/* How PyTorch's build turns variables into CMake's options. */
#ifndef CORE_TOOLS_PYTORCH_H
#define CORE_TOOLS_PYTORCH_H

#include "core/base/variables.h"

/* Each switch with the build type that it gives. The first that is on counts; with none it is Release. */
static const named_value pytorch_build_types[] = {{"DEBUG", "Debug"},
                                                  {"REL_WITH_DEB_INFO", "RelWithDebInfo"}};

/* Whether every version passes it on. The others are listed in the tree's own files. */
static inline bool pytorch_passes_by_prefix(const char *variable)
{
    const slice name = slice_of(variable);
    return slice_starts(name, "BUILD_") || slice_starts(name, "USE_") || slice_starts(name, "CMAKE_");
}

#endif
