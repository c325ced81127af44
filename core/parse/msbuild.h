#ifndef CORE_PARSE_MSBUILD_H
#define CORE_PARSE_MSBUILD_H

#include "core/base/slice.h"

/* A trimmed line without what MSBuild adds: "3>" before it, and " [a.vcxproj]" after it. */
slice msbuild_strip(slice line);

#endif
