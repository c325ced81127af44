/* One folder can have several paths: through a symlink, a junction or a `subst` drive. The run stores the
 * real path of its tree and build folder, while its commands may use any. The steps must use only one. */
#ifndef CORE_REPORT_STEPS_LINKS_H
#define CORE_REPORT_STEPS_LINKS_H

#include "core/run/run.h"

/* Adds "links" to the report's document: those that the run's folders, command, variables and the texts in
 * that document go through, as this machine has them now. */
void links_to_json(const run *r, cJSON *document_json);
/* `text` starts with a path. Gives it with the one path that the steps use. `links` may be NULL. */
slice links_resolve(const cJSON *links, arena *memory, slice text);

#endif
