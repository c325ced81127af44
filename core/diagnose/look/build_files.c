#include "core/diagnose/look/build_files.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/tools/invocation.h"
#include "core/tools/tool.h"

enum { LARGEST_MANIFEST = 48 * 1024 * 1024, OUTPUT_BEFORE = 256 * 1024, OUTPUT_AFTER = 4096 };

/* That of the failed step, or else the last one that was started. NULL if its folder is not known. */
static const run_job *job_of(const look *l)
{
    const run_model *model = &l->run->model;
    const size_t index =
        l->cause->step != NO_INDEX ? model->steps.items[l->cause->step].job : model->jobs.count - 1;
    const run_job *job = index < model->jobs.count ? &model->jobs.items[index] : NULL;
    return job && slice_of(job->dir).size ? job : NULL;
}

static slice dir_in_line(slice line)
{
    slice dir = slice_from(line, slice_find(line, slice_of(" directory ")) + strlen(" directory '"));
    dir.size -= slice_ends(dir, "'");
    return dir;
}

/* The error may also be stored before the line that enters its folder. Empty if there is no such line. */
static slice dir_entered_later(const look *l, slice make_and_level, buf *room)
{
    const log_source output = run_output(l->run);
    slice rest = source_read(&output, (uint64_t)MAX_OF(l->cause->offset, 0), OUTPUT_AFTER, room);
    while (rest.size && slice_ends(make_and_level, "]:")) {
        const slice line = slice_trim(slice_split(&rest, '\n'));
        slice words = line;
        if (slice_equal(slice_word(&words), make_and_level) && slice_has(words, "Entering directory ")) {
            return dir_in_line(line);
        }
    }
    return slice_of(NULL);
}

/* The innermost folder that make had entered, and not left, when the error came. NULL if there is none.
 * The error goes to stderr, so the record may have it after the line that leaves its folder. */
static const char *entered_dir(const look *l)
{
    static const char entering[] = ": Entering directory ";
    const log_source output = run_output(l->run);
    const uint64_t end = (uint64_t)MAX_OF(l->cause->offset, 0);
    const size_t size = (size_t)MIN_OF(end, OUTPUT_BEFORE);
    buf room = {0};
    VEC(slice) dirs = {0};
    slice error = slice_of(l->cause->evidence);
    const slice make_and_level = slice_word(&error);
    slice left = slice_of(NULL);
    for (slice rest = source_read(&output, end - size, size, &room); rest.size;) {
        const slice line = slice_trim(slice_split(&rest, '\n'));
        const bool enters = slice_has(line, entering);
        if (!(enters || slice_has(line, ": Leaving directory ")) || slice_starts(line, "ninja")) {
            continue;
        }

        const slice dir = dir_in_line(line);
        if (enters) {
            VEC_PUSH(&dirs, dir);
            left.size = 0;
        } else if (slice_equal(slice_head(line, make_and_level.size), make_and_level)) {
            left = dir;
        }
        /* A parallel make leaves its folders in any order. */
        for (size_t i = dirs.count; !enters && i-- > 0;) {
            if (slice_equal(dirs.items[i], dir)) {
                dirs.count--;
                memmove(&dirs.items[i], &dirs.items[i + 1], (dirs.count - i) * sizeof dir);
                break;
            }
        }
    }

    slice last = dirs.count && !left.size ? dirs.items[dirs.count - 1] : left;
    if (!last.size) {
        last = dir_entered_later(l, make_and_level, &room);
    }
    const char *dir = path_is_absolute(last) ? arena_copy(l->memory, last) : NULL;
    VEC_FREE(&dirs);
    buf_free(&room);
    return dir;
}

/* A command that fails early may not have said which folder it works in. NULL if it names none. */
static const char *named_dir(const look *l)
{
    const char *const *argv = l->run->meta.argv;
    const variables none = {0};
    snapshot s = {.env = &none, .launched = &none, .argv = argv, .cwd = l->run->meta.cwd};
    gather_command(&s);
    const char *dir = arena_strdup(l->memory, s.command.build_dir);
    snapshot_free(&s);
    return dir;
}

const char *build_files_dir(const look *l)
{
    const run_job *job = job_of(l);

    /* A make that fails before its first step may end too soon to be seen as a job. */
    const bool is_in_step =
        l->cause->step != NO_INDEX && !slice_is(slice_of(l->cause->missing_kind), "target");
    const char *dir = job && (is_in_step || model_job_has_manifest(job)) ? job->dir : entered_dir(l);
    if (!dir && job) {
        dir = job->dir;
    }
    if (!dir) {
        dir = l->cause->command_dir ? l->cause->command_dir : run_build_dir(l->run);
    }
    if (!dir && !l->run->keeper.start_error[0]) {
        dir = named_dir(l);
    }
    return dir ? dir : l->dir;
}

bool build_files_are_of_unknown_make(const look *l)
{
    return slice_has(slice_of(l->cause->evidence), "]: *** ") && !entered_dir(l);
}

manifest *build_files_read_manifest(const look *l)
{
    const run_job *job = job_of(l);
    const char *dir = build_files_dir(l);
    invocation call = invocation_parse(job ? job->arguments : slice_of(NULL));
    char *path = path_join(dir, call.file);

    os_file_info info;
    buf ignored = {0};
    manifest *m = NULL;
    if (!look_is_late(l) && !os_is_remote(path) && os_stat(path, &info) && info.size <= LARGEST_MANIFEST) {
        m = manifest_load(dir, call.file, &ignored);
    }

    buf_free(&ignored);
    free(path);
    invocation_free(&call);
    return m;
}

void build_files_read_makefile(const look *l, makefile *m)
{
    static const char *const no_options[] = {NULL};
    const char *const *argv = l->run->meta.argv;
    const char *dir = build_files_dir(l);
    const bool is_users_make =
        tool_is(slice_of(argv[0]), TOOL_MAKE) && slice_is(slice_of(dir), run_build_dir(l->run));
    makefile_read_for_command(m, dir, is_users_make ? argv : no_options);
}
