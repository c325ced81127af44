/* The folder that holds all of a user's runs: making a run there, and finding one. */
#ifndef CORE_RUN_CATALOG_H
#define CORE_RUN_CATALOG_H

#include "core/run/run.h"

/* Makes the folder and first files of a run, named by its id. `meta` needs no id or start time.
 * Returns the folder, for the caller to free, or NULL. */
char *catalog_create(const run_meta *meta, buf *error);
/* Removes a run that never started. */
void catalog_discard(const char *dir);

/* A path inside BUILDSITTER_HOME, for the caller to free. NULL for a user with no home. */
char *catalog_home_path(const char *name);
/* The folders of all runs, newest first. */
os_name_list catalog_list(void);
/* The same for those whose keeper is alive. */
os_name_list catalog_list_live(void);
/* Opens the run that `name` gives: an id, a unique start or end of one, its folder or its export. NULL means
 * the latest run started in the current folder, else the latest. */
run *catalog_open(const char *name, buf *error);

#endif
