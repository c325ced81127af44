#include "core/checks/variables/search.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/checks/variables/files.h"
#include "core/graph/makefile.h"
#include "core/platform/work_clock.h"
#include "core/run/environment.h"

enum { MOST_BYTES = 32 * 1024 * 1024, LARGEST_FILE = 4 * 1024 * 1024, LONGEST_UPDATE_MS = 1000 };

/* The variables of a makefile and of those that it includes are one set, so they are read as one text. */
static void add_included_makefiles(variable_search *s, const build_file *file, buf *text)
{
    const char *const argv[] = {"-f", file->path, NULL};
    makefile m = {0};
    makefile_read_for_command(&m, parent_path(&s->memory, file->path), argv);
    for (size_t i = 1; i < m.files.count; i++) {
        /* Compilers write these, and they are many. */
        const slice path = slice_of(m.files.items[i]);
        if (!slice_ends(path, ".d") && !slice_has(path, ".deps/")) {
            files_is_new(s, slice_of(files_path(s, "", path)), FOR_FILE);
            buf_putc(text, '\n');
            disk_add_text(path.data, LARGEST_FILE, text);
        }
    }
    makefile_free(&m);
}

static void read_file(variable_search *s, build_file file)
{
    buf text = {0};
    buf code = {0};
    disk_add_text(file.path, LARGEST_FILE, &text);
    if (file.syntax == SYNTAX_MAKE && slice_has(buf_slice(&text), "include ")) {
        add_included_makefiles(s, &file, &text);
    }
    s->bytes_read += text.size;
    uses_add_code(&code, file.syntax, buf_slice(&text));

    slice label = slice_of(file.path);
    const bool is_inside = slice_take(&label, file.top) && slice_take(&label, "/");
    uses_find(&s->uses, file.syntax, buf_slice(&code), is_inside ? label.data : path_base(label).data);
    /* CMake's own modules name nothing of the project. */
    if (is_inside || file.syntax != SYNTAX_CMAKE || file.depth) {
        references_follow(s, &file, buf_slice(&code));
    }
    buf_free(&text);
    buf_free(&code);
}

static void read_command(variable_search *s, const char *const *argv)
{
    buf line = {0};
    for (const char *const *word = argv; *word; word++) {
        buf_printf(&line, "%s ", *word);
    }
    uses_find(&s->uses, SYNTAX_COMMAND, buf_slice(&line), "the command");
    references_follow_command(s, argv, buf_slice(&line));
    buf_free(&line);
}

static void add_folders_of_run(variable_search *s, const run *r)
{
    const build_file from = {.syntax = SYNTAX_COMMAND};
    const char *const dirs[] = {run_build_dir(r), r->model.source_dir};
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        if (slice_of(dirs[i]).size) {
            const bool configures = i > 0 && r->model.phase_ms[PHASE_CONFIGURE] != UNKNOWN;
            files_add_folder(s, files_path(s, s->cwd, slice_of(dirs[i])),
                             configures ? WITH_CMAKE : WITH_FOLDER, &from);
        }
    }

    for (size_t i = 0; i < r->model.jobs.count; i++) {
        const run_job *job = &r->model.jobs.items[i];
        const uint32_t systems = WITH_FOLDER | (model_job_has_manifest(job) ? WITH_NINJA : WITH_MAKE);
        if (slice_of(job->dir).size && files_is_new(s, slice_of(job->dir), FOR_SYSTEMS + systems)) {
            files_add_folder(s, files_path(s, s->cwd, slice_of(job->dir)), systems, &from);
        }
    }
}

bool variable_search_update(variable_search *s, const run *r, const variables *launched)
{
    const int64_t deadline_ms = work_clock_ms() + LONGEST_UPDATE_MS;
    const size_t known = s->uses.read.list.count;
    if (!s->cwd) {
        s->cwd = files_path(s, r->meta.cwd, slice_of(""));
        s->uses.set = &s->set;
        s->set.ignores_case = launched->ignores_case;
        for (size_t i = 0; i < launched->list.count; i++) {
            if (!environment_is_everyday(launched->list.items[i].name)) {
                variables_set(&s->set, slice_of(launched->list.items[i].name), slice_of(""));
            }
        }
        read_command(s, r->meta.argv);
    }

    add_folders_of_run(s, r);
    while (s->files_read < s->files.count && s->bytes_read < MOST_BYTES && work_clock_ms() < deadline_ms) {
        read_file(s, s->files.items[s->files_read++]);
    }
    uses_conclude(&s->uses);
    return s->uses.read.list.count > known;
}

void variable_search_to_json(const variable_search *s, cJSON *document)
{
    cJSON *stored = cJSON_AddObjectToObject(document, ENVIRONMENT_READ_KEY);
    /* On Windows a file may spell the name in another case. */
    for (size_t i = 0; i < s->set.list.count; i++) {
        const char *name = s->set.list.items[i].name;
        if (variables_get(&s->uses.read, name)) {
            json_add_text(stored, name, variables_get(&s->uses.read, name));
        }
    }
}

void variable_search_free(variable_search *s)
{
    uses_free(&s->uses);
    variables_free(&s->set);
    VEC_FREE(&s->files);
    VEC_FREE(&s->module_dirs);
    map_free(&s->tried);
    map_free(&s->entries);
    arena_free(&s->memory);
}
