/* Toolchain files, machine files and presets: a configure command reads them, and a clone may lack them. */
#ifndef CORE_REPORT_STEPS_NEEDED_FILES_H
#define CORE_REPORT_STEPS_NEEDED_FILES_H

#include "core/report/steps/configuration.h"
#include "core/report/steps/script.h"

/* Whether a clone of the run's source has the file. True if there is no repository to tell. */
bool clone_has_file(const run *r, const char *path);
/* Stores those of its `files` that a clone lacks, with their text if that is fit to show. */
void needed_files_to_json(configuration *c, const secret_context *secrets, cJSON *document_json);

/* Adds the commands that write them. A file from outside the tree goes in the reader's empty folder. */
void needed_files_add(script *s, const cJSON *document_json);
void needed_files_write_caveats(document *d, const cJSON *document_json);

#endif
