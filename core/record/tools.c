/* Learns the phase, the build folder and the source folder from the build tools that run. */
#include "core/record/internal.h"

#include "core/base/path.h"
#include "core/tools/cmake_cache.h"
#include "core/tools/drivers.h"

#include <cJSON.h>
#include <string.h>

enum { FILE_LIMIT = 64 * 1024 * 1024 };

typedef VEC(const char *) argument_list;

/* Ends in NULL. Meson is a script, so its interpreter is left out. */
static argument_list split_arguments(slice arguments)
{
    argument_list argv = {0};
    while (arguments.size) {
        const slice argument = slice_split(&arguments, '\0');
        if (argv.count == 1 && slice_starts(path_program(slice_of(argv.items[0])), "python") &&
            slice_is(path_program(argument), "meson")) {
            argv.count = 0;
        }
        VEC_PUSH(&argv, argument.data);
    }
    VEC_PUSH(&argv, NULL);
    return argv;
}

static bool runs(const char *const *argv, const char *program, const char *mode)
{
    return argv[0] && slice_is(path_program(slice_of(argv[0])), program) &&
           (!mode || slice_is(slice_of(argv[1]), mode));
}

static bool configures(const char *const *argv)
{
    return driver_configures(slice_of(argv[0]), argv) || runs(argv, "meson", "setup");
}

bool tools_configures(slice arguments)
{
    argument_list argv = split_arguments(arguments);
    const bool result = configures(argv.items);
    VEC_FREE(&argv);
    return result;
}

/* The value of an option given as "-C dir" or "-Cdir". */
static const char *option_value(const char *const *argv, const char *option)
{
    for (size_t i = 1; argv[i]; i++) {
        if (slice_starts(slice_of(argv[i]), option)) {
            return argv[i][strlen(option)] ? argv[i] + strlen(option) : argv[i + 1];
        }
    }
    return NULL;
}

static void find_source_dir(const char *build_dir, buf *source)
{
    buf content = {0};
    if (os_read_file_in(build_dir, "CMakeCache.txt", FILE_LIMIT, &content)) {
        buf_add(source, cmake_cache_value(buf_slice(&content), "CMAKE_HOME_DIRECTORY"));
    } else if (os_read_file_in(build_dir, "meson-info/meson-info.json", FILE_LIMIT, &content)) {
        cJSON *info = cJSON_ParseWithLength(buf_text(&content), content.size);
        buf_puts(source, cJSON_GetStringValue(
                             cJSON_GetObjectItem(cJSON_GetObjectItem(info, "directories"), "source")));
        cJSON_Delete(info);
    }
    buf_free(&content);
}

/* If it has a manifest, the next untapped ninja is taken to run there. */
static void expect_ninja(recorder *rec, const char *dir)
{
    invocation call = invocation_parse(buf_slice(&rec->guess.ninja_arguments));
    char *path = path_join(dir, call.file);
    os_file_info info;
    if (os_stat(path, &info)) {
        buf_clear(&rec->guess.ninja_dir);
        buf_puts(&rec->guess.ninja_dir, dir);
    }
    free(path);
    invocation_free(&call);
}

void tools_note_build_dir(recorder *rec, const char *dir)
{
    char *full = os_full_path(dir);
    expect_ninja(rec, full);
    if (!slice_is(slice_of(rec->model->build_dir), full) || !rec->model->source_dir) {
        buf source = {0};
        find_source_dir(full, &source);
        if (source.size || !slice_is(slice_of(rec->model->build_dir), full)) {
            record(rec, (event){.type = EVENT_FOLDERS, .dir = slice_of(full), .text = buf_slice(&source)});
        }
        buf_free(&source);
    }
    free(full);
}

void tools_note_named_dir(recorder *rec, const char *dir)
{
    /* No network path is touched on a log's word, but the build may itself be on a mapped drive. */
    const char *cwd = rec->run->meta.cwd;
    const bool is_own_drive =
        dir[0] && dir[1] == ':' && slice_equal_folded((slice){dir, 2}, slice_head(slice_of(cwd), 2));
    os_file_info info;
    /* A script may have changed folder, and then a relative name names nothing. */
    if (rec->run->dir && (is_own_drive || !os_is_remote(dir)) && os_stat(dir, &info)) {
        tools_note_build_dir(rec, dir);
    }
}

static void note_dir(recorder *rec, const char *cwd, const char *dir)
{
    char *path = path_join(cwd, dir ? dir : ".");
    tools_note_build_dir(rec, path);
    free(path);
}

void tools_note(recorder *rec, slice arguments, const char *cwd)
{
    argument_list list = split_arguments(arguments);
    const char *const *argv = list.items;
    /* A running process has already obeyed -C, whereas the run's own command is as it was typed. */
    const bool as_typed = cwd == rec->run->meta.cwd;
    if (configures(argv)) {
        record_phase(rec, PHASE_CONFIGURE, rec->now_ms);
    } else if (runs(argv, "cpack", NULL)) {
        record_phase(rec, PHASE_PACKAGE, rec->now_ms);
    } else if (runs(argv, "cmake", "--install")) {
        record_phase(rec, PHASE_INSTALL, rec->now_ms);
    } else if (runs(argv, "cmake", "--build") && argv[2] && argv[2][0] != '-' && as_typed) {
        note_dir(rec, cwd, argv[2]);
    } else if (argv[0] && driver_is_make(slice_of(argv[0])) && !rec->model->build_dir) {
        note_dir(rec, cwd, as_typed ? option_value(argv, "-C") : NULL);
    } else if (argv[0] && driver_is_ninja(slice_of(argv[0]))) {
        invocation call = invocation_parse(arguments);
        if (call.builds) {

            buf_clear(&rec->guess.ninja_arguments);
            buf_add(&rec->guess.ninja_arguments, arguments);
            note_dir(rec, cwd, as_typed ? call.dir : NULL);
        }
        invocation_free(&call);
    }
    VEC_FREE(&list);
}

void tools_note_process(recorder *rec, os_pid pid, slice arguments)
{
    buf dir = {0};
    os_process_dir(pid, &dir);
    if (dir.size) {
        tools_note(rec, arguments, buf_text(&dir));
    }
    buf_free(&dir);
}

void tools_look_for_ninja(recorder *rec)
{
    os_process_list processes = {0};
    buf arguments = {0};
    os_process_tree(rec->run->state == RUN_RUNNING ? rec->run->keeper.keeper_pid : 0, &processes);
    for (size_t i = 0; i < processes.count && arguments.size == 0; i++) {
        if (driver_is_ninja(slice_of(processes.items[i].name))) {
            os_process_arguments(processes.items[i].pid, &arguments);
            tools_note_process(rec, processes.items[i].pid, buf_slice(&arguments));
        }
    }
    /* It may have come and gone already. */
    if (rec->run->dir && rec->guess.ninja_dir.size == 0) {
        expect_ninja(rec, rec->run->meta.cwd);
    }
    buf_free(&arguments);
    VEC_FREE(&processes);
}
