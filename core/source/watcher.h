/* Pins the source as a build starts, and watches it until the build ends. */
#ifndef CORE_SOURCE_WATCHER_H
#define CORE_SOURCE_WATCHER_H

#include "core/run/watcher.h"

extern const watcher source_watcher;
/* Called before its first poll, when the build may not have started yet. */
void source_watcher_begin(void *context, run *r);

#endif
