#include "core/run/project.h"

#include "core/base/path.h"
#include "core/formats/json.h"

void project_save(const run *r)
{
    char *path = path_join(r->dir, RUN_FILE_PROJECT);
    cJSON *root = cJSON_CreateObject();
    json_add_text(root, "source_dir", r->model.source_dir);
    json_add_text(root, "build_dir", r->model.build_dir);
    cJSON_AddBoolToObject(root, "has_built", r->model.phase >= PHASE_BUILD);
    json_save(path, root);
    free(path);
}

static const char *folder_of(const char *given, const cJSON *root, const char *key, arena *memory)
{
    const char *dir = given ? given : json_text(root, key);
    return dir && dir[0] ? arena_strdup(memory, dir) : NULL;
}

run_project project_load(const char *run_dir, const run_meta *meta, arena *memory)
{
    char *path = path_join(run_dir, RUN_FILE_PROJECT);
    cJSON *root = json_load(path);
    const run_project project = {
        .cwd = arena_strdup(memory, meta->cwd),
        .source_dir = folder_of(meta->source_dir, root, "source_dir", memory),
        .build_dir = folder_of(meta->build_dir, root, "build_dir", memory),
        .has_built = json_flag(root, "has_built"),
    };

    cJSON_Delete(root);
    free(path);
    return project;
}

const char *project_folder(const run_project *project)
{
    if (project->source_dir) {
        return project->source_dir;
    }
    return project->build_dir ? project->build_dir : project->cwd;
}
