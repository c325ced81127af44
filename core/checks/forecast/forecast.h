/* Finds in a build folder what Windows will refuse: overlong commands, batch lines and paths. */
#ifndef CORE_CHECKS_FORECAST_FORECAST_H
#define CORE_CHECKS_FORECAST_FORECAST_H

#include "core/run/watcher.h"
#include "core/text/shell.h"

extern const watcher forecast_watcher;

/* For `doctor --build-dir`. A folder with no ninja manifest gives nothing. False if the manifest cannot be
 * read. */
bool forecast_folder(const char *build_dir, shell_kind shell, findings *found, buf *error);

#endif
