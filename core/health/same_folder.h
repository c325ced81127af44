/* Finds another live run in this run's build folder, where the two would overwrite each other's files. */
#ifndef CORE_HEALTH_SAME_FOLDER_H
#define CORE_HEALTH_SAME_FOLDER_H

#include "core/run/run.h"

/* Starts zeroed. Its owner frees `other_id`. */
typedef struct {
    bool is_checked;
    char *other_id; /* NULL if there is no such run */
} same_folder_watch;

/* Whether it has just found one. */
bool same_folder_follow(same_folder_watch *watch, const run *r);
void same_folder_describe(const same_folder_watch *watch, const run *r, findings *found);

#endif
