/* Which project a run belongs to, known without reading its journal. */
#ifndef CORE_RUN_PROJECT_H
#define CORE_RUN_PROJECT_H

#include "core/run/run.h"

typedef struct {
    const char *cwd;
    const char *source_dir; /* these two are NULL until the run has learnt them */
    const char *build_dir;
    bool has_built; /* it went further than configuring */
} run_project;

/* For the recorder, whenever the folders or the phase change. */
void project_save(const run *r);
/* The strings go in `memory`. */
run_project project_load(const char *run_dir, const run_meta *meta, arena *memory);

/* The folder that stands for the project. */
const char *project_folder(const run_project *project);

#endif
