/* Records the build folder, and the source folder that it was configured for. */
#ifndef CORE_RECORD_FOLDERS_H
#define CORE_RECORD_FOLDERS_H

#include "core/record/event_writer.h"

void folders_note(event_writer *w, const char *build_dir);
/* `dir` is relative to `cwd`. NULL stands for `cwd` itself. */
void folders_note_in(event_writer *w, const char *cwd, const char *dir);
/* For a folder that only the output names. It is relative to the run's own. */
void folders_note_named(event_writer *w, slice name);

#endif
