/* run.json holds the build's command and that of --notify without their secrets. If one has any, the helper
 * that runs it gets the real one in a file of its own, which it removes as it starts. */
#ifndef CORE_RUN_HANDOVER_H
#define CORE_RUN_HANDOVER_H

#include "core/run/meta.h"

/* As meta_save, with the secrets kept apart. It stores their fingerprints, and those of our variables. */
bool handover_save(const run_meta *meta, const char *dir, buf *error);
/* For the keeper: puts the real command in `meta`. False if that is lost, and the stored one must not run. */
bool handover_take_command(run_meta *meta, const char *dir, arena *memory);
/* For the inspector: returns the real --notify command, or NULL if run.json has it or it is lost. */
const char *handover_take_notify(const char *dir, arena *memory);
/* Removes what an inspector that never started has left. */
void handover_discard_notify(const char *dir);

#endif
