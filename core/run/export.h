/* A run as one zip file, which opens on another machine and on the other OS. */
#ifndef CORE_RUN_EXPORT_H
#define CORE_RUN_EXPORT_H

#include "core/run/run.h"

typedef struct {
    const char *id;
    const char *made_dir; /* all of its files go in */
    const char *run_dir;  /* gives the files that the first lacks, or NULL */
    bool leaves_out_patch;
} export_plan;

/* The zip holds one folder. Of a live run it is a snapshot. A failure leaves `path` as it was. */
bool export_write(const export_plan *plan, const char *path, buf *error);
/* Whether a name with "/" between its parts stays inside a folder, and means the same on every OS. */
bool export_is_safe_name(slice name);

/* unpack.c */
/* Whether the path is a zip with a run in it. It does not say that the run can be opened. */
bool export_holds_run(const char *path);
/* Unpacks an export under BUILDSITTER_HOME, unless it is there already, and removes the copies that were
 * used longest ago. Returns the run's folder, for the caller to free, or NULL. */
char *export_unpack(const char *path, buf *error);
/* The folder of an unpacked run with this id, or NULL. */
char *export_find_unpacked(const char *id);
/* Whether the folder came out of an export, so that its processes and paths are not this machine's. */
bool export_is_unpacked(const char *dir);
/* Removes the copies that have not been opened for a week. */
void export_remove_old_copies(void);

#endif
