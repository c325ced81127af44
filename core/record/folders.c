#include "core/record/folders.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"

void folders_note(event_writer *w, const char *build_dir)
{
    char *full = os_full_path(build_dir);
    const bool is_new = !slice_is(slice_of(w->model->build_dir), full);
    buf source = {0};
    if (is_new || !w->model->source_dir) {
        build_folder_source(full, &source);
    }

    if (is_new || source.size) {
        record(w, (event){.type = EVENT_FOLDERS, .dir = slice_of(full), .source_dir = buf_slice(&source)});
    }
    buf_free(&source);
    free(full);
}

void folders_note_in(event_writer *w, const char *cwd, const char *dir)
{
    char *path = path_join(cwd, dir ? dir : ".");
    folders_note(w, path);
    free(path);
}

void folders_note_named(event_writer *w, slice name)
{
    const char *cwd = w->run->meta.cwd;
    char *relative = slice_copy(name);
    char *dir = path_join(cwd, relative);

    /* A log's text is no reason to open a network path, but the build may itself be on a mapped drive. */
    const bool is_own_drive =
        dir[0] && dir[1] == ':' && slice_equal_folded((slice){dir, 2}, slice_head(slice_of(cwd), 2));
    /* A script may have changed folder, and then a relative name does not exist. */
    os_file_info info;
    if (w->run->dir && (is_own_drive || !os_is_remote(dir)) && os_stat(dir, &info)) {
        folders_note(w, dir);
    }

    free(dir);
    free(relative);
}
