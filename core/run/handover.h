/* run.json holds the build's command and that of --notify without their secrets. If one has any, the helper
 * that runs it gets the real one in a file of its own, which it removes as it starts. */
#ifndef CORE_RUN_HANDOVER_H
#define CORE_RUN_HANDOVER_H

#include "core/run/meta.h"

/* As meta_save, with the secrets kept apart. */
bool handover_save(const run_meta *meta, const char *dir, buf *error);
/* For the keeper: puts the real command in `meta`. False if that is lost, and the stored one must not run. */
bool handover_take_command(run_meta *meta, const char *dir, arena *memory);
/* For the inspector: puts the real --notify command in `meta`, or NULL if that is lost. */
void handover_take_notify(run_meta *meta, const char *dir, arena *memory);
/* For the inspector, before it starts a thread: the command's secrets become its own, to be hidden anywhere.
 */
void handover_take_secrets(const char *dir);

#endif
