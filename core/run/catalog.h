/* The folder that holds all of a user's runs: making a run there, and finding one. */
#ifndef CORE_RUN_CATALOG_H
#define CORE_RUN_CATALOG_H

#include "core/run/project.h"

#define CATALOG_RUNS_FOLDER "runs"

/* Makes the folder and first files of a run, named by its id. `meta` needs no id or start time.
 * Returns the folder, for the caller to free, or NULL. */
char *catalog_create(const run_meta *meta, buf *error);

/* A path inside BUILDSITTER_HOME, for the caller to free. NULL for a user with no home. */
char *catalog_home_path(const char *name);
/* The paths of all that is in such a folder, sorted. */
os_name_list catalog_home_list(const char *name);

typedef struct {
    const char *dir;
    run_meta times; /* holds nothing else */
    run_project project;
} catalog_entry;

typedef struct {
    VEC(catalog_entry) entries; /* newest first */
    arena memory;
} catalog;

catalog catalog_read(void);
void catalog_free(catalog *runs);
/* The folders of all runs, newest first. */
os_name_list catalog_list(void);
/* Whether the run's keeper is alive. */
bool catalog_is_live(const char *dir);
/* The folders of such runs, in no order. */
os_name_list catalog_list_live(void);

typedef enum {
    RUN_TO_READ,
    RUN_TO_ACT_ON, /* a wrong choice would do harm, so a doubtful one is refused */
} run_purpose;

/* The folder of the latest run of the project that holds the current folder, else of the latest run. The
 * caller frees it. NULL with an error if there is none. */
char *default_run_find(run_purpose purpose, buf *error);
/* Opens the run that `name` gives: an id, a unique start or end of one, its folder or its export. NULL means
 * the default run. */
run *catalog_open(const char *name, run_purpose purpose, buf *error);
/* Opens the run that was at work in that build folder at that time, with its documents. NULL if there is
 * none. */
run *catalog_open_at(const char *build_dir, int64_t wall_ms);

#endif
