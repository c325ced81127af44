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

/* On Windows, CMake and the shell spell one folder with different slashes and letter cases. */
static bool same_name(slice a, slice b)
{
    return os_is_windows() ? slice_equal_folded(a, b) : slice_equal(a, b);
}

static slice take_name(slice *path)
{
    while (path->size && path_is_slash(path->data[0])) {
        *path = slice_from(*path, 1);
    }

    size_t size = 0;
    while (size < path->size && !path_is_slash(path->data[size])) {
        size++;
    }
    const slice name = slice_head(*path, size);
    *path = slice_from(*path, size);
    return name;
}

static bool is_inside(const char *path, const char *dir)
{
    slice rest = slice_of(path);
    slice wanted = slice_of(dir);
    for (slice name = take_name(&wanted); name.size; name = take_name(&wanted)) {
        if (!same_name(name, take_name(&rest))) {
            return false;
        }
    }
    return path && dir;
}

static bool same_folder(const char *a, const char *b)
{
    return is_inside(a, b) && is_inside(b, a);
}

/* A run that failed early, or has only just started, has not learnt its folders. */
bool project_is_same(const run_project *a, const run_project *b)
{
    if (a->source_dir && b->source_dir) {
        return same_folder(a->source_dir, b->source_dir);
    }
    if (a->build_dir && b->build_dir) {
        return same_folder(a->build_dir, b->build_dir);
    }
    return same_folder(a->cwd, b->cwd) || same_folder(project_folder(a), project_folder(b));
}

bool project_has_folder(const run_project *project, const char *dir)
{
    return same_folder(project->cwd, dir) || same_folder(project->source_dir, dir) ||
           same_folder(project->build_dir, dir);
}

bool project_is_inside(const run_project *project, const char *dir)
{
    return is_inside(project->cwd, dir) || is_inside(project->source_dir, dir);
}
