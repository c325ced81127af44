#include "core/checks/variables/lost.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/checks/toolchain/gather.h"
#include "core/run/catalog.h"
#include "core/run/environment.h"
#include "core/tools/tool.h"

enum {
    MOST_STORED_RUNS = 300, /* that are looked at, the newest first */
    RECENT_RUNS = 5,
    FEWEST_RUNS = 2,
    /* A run that lacked the variable and did not succeed is no sign that the user meant it. */
    MOST_EXCUSED = 2,
    MOST_KEPT = RECENT_RUNS + MOST_EXCUSED,
};

/* ---- Which runs do the same work ---- */

typedef struct {
    command_kind kind;
    const char *dir;     /* its build folder, or else where it was started */
    const char *subject; /* what else must agree, such as the script */
    const char *words;   /* the whole command, without the number of jobs */
    bool is_aside;       /* it only cleans or tests */
} work;

static const char *full_dir(arena *memory, const char *cwd, const char *dir)
{
    return disk_real_path(memory, dir ? join_path(memory, cwd, dir) : cwd);
}

static bool is_same_dir(const char *a, const char *b)
{
    return a && b && paths_are_equal(slice_of(a), slice_of(b), os_is_windows());
}

static bool is_about_jobs(slice word)
{
    word = text_without("", word, "0123456789=");
    return !word.size || tool_is_jobs_option(word);
}

/* The program, and for one such as sh or python, what it runs. */
static const char *script_of(arena *memory, const char *const *argv)
{
    const char *const *word = argv + 1;
    while (*word && (**word == '-' || words_include("/c /d /s", slice_of(*word)))) {
        word++;
    }
    const bool runs_another = *word && tool_has(slice_of(argv[0]), TRAIT_DRIVER);
    return arena_strdup(memory, path_base(slice_of(runs_another ? *word : argv[0])).data);
}

static work work_of(arena *memory, const run_meta *meta)
{
    const variables none = {0};
    snapshot s = {.env = &none, .launched = &none, .argv = meta->argv, .cwd = meta->cwd};
    gather_command(&s);
    work w = {s.command.kind, full_dir(memory, meta->cwd, s.command.build_dir), .subject = ""};

    buf words = {0};
    for (const char *const *word = meta->argv; *word; word++) {
        if (!is_about_jobs(slice_of(*word))) {
            buf_printf(&words, "%s\n", *word);
        }
    }
    w.words = slice_of(arena_take_buf(memory, &words)).data;
    const slice last = path_base(slice_of(meta->argv[list_length(meta->argv) - 1]));
    w.is_aside = tool_command_of(meta->argv).action == ACTION_TEST ||
                 words_include("clean distclean --clean --version --help", last);

    /* A preset chooses the build folder. */
    if (s.command.uses_presets) {
        w.subject = w.words;
    } else if (s.command.packages) {
        w.subject = "a Python package";
    } else if (w.kind != COMMAND_BUILD && w.kind != COMMAND_CONFIGURE) {
        w.subject = script_of(memory, meta->argv);
    }
    snapshot_free(&s);
    return w;
}

/* A variable that is given only to configure is not missed by the build. */
static bool is_same_work(const work *now, const work *then)
{
    const bool is_same_kind =
        now->kind == then->kind || (now->kind == COMMAND_CONFIGURE && then->kind == COMMAND_BUILD);
    return is_same_kind && is_same_dir(now->dir, then->dir) && strcmp(now->subject, then->subject) == 0;
}

/* ---- Reading them ---- */

typedef struct {
    run *run; /* with only the two documents that tell of its variables */
    variables env;
    bool is_same_command;
} earlier_run;

typedef struct {
    arena memory;
    const run_meta *meta; /* NULL when there is no command to compare with */
    work work;
    const variables *env;
    const char *project_dir;
    VEC(earlier_run) runs; /* newest first */
    size_t same_commands;
} history;

static bool is_of_project(history *h, const char *dir, const run_meta *meta, const work *then)
{
    const run_project project = project_load(dir, meta, &h->memory);
    if (h->work.dir) {
        return is_same_dir(h->work.dir, then->dir) || is_same_dir(h->work.dir, project.build_dir);
    }
    return is_same_dir(h->project_dir, project_folder(&project)) || is_same_dir(h->project_dir, then->dir) ||
           (!project.source_dir && is_same_dir(h->project_dir, full_dir(&h->memory, meta->cwd, NULL)));
}

static void keep_run(history *h, const char *dir, bool is_same_command)
{
    static const document_id needed[] = {DOCUMENT_VARIABLES, DOCUMENT_TOOLCHAIN};
    earlier_run one = {run_open(dir, NULL), .is_same_command = is_same_command};
    for (size_t i = 0; one.run && i < COUNT_OF(needed); i++) {
        one.run->documents[needed[i]].json =
            json_load(join_path(&h->memory, dir, run_document_name(needed[i])));
    }

    if (one.run && environment_of_run(one.run, &one.env)) {
        VEC_PUSH(&h->runs, one);
        h->same_commands += is_same_command;
    } else {
        run_close(one.run);
    }
}

typedef struct {
    const char *dir;
    run_meta meta;
} stored_run;

static void consider_run(history *h, const stored_run *one)
{
    const work then = work_of(&h->memory, &one->meta);
    if (then.is_aside ||
        !(h->meta ? is_same_work(&h->work, &then) : is_of_project(h, one->dir, &one->meta, &then))) {
        return;
    }

    const bool is_same_command = !h->meta || strcmp(h->work.words, then.words) == 0;
    if (is_same_command || h->runs.count < MOST_KEPT) {
        keep_run(h, one->dir, is_same_command);
    }
}

static int newest_first(const void *a, const void *b)
{
    const run_meta *first = &((const stored_run *)a)->meta;
    const run_meta *second = &((const stored_run *)b)->meta;
    return meta_precedes(first, second) - meta_precedes(second, first);
}

/* Ids begin with the time, so the newest runs are known without reading the whole catalogue. */
static void read_history(history *h)
{
    os_name_list dirs = catalog_home_list(CATALOG_RUNS_FOLDER);
    stored_run *runs = arena_alloc(&h->memory, MOST_STORED_RUNS, sizeof *runs);
    size_t count = 0;
    for (size_t i = dirs.count - MIN_OF(dirs.count, MOST_STORED_RUNS); i < dirs.count; i++) {
        stored_run *one = &runs[count];
        one->dir = dirs.items[i];
        count += meta_load(&one->meta, one->dir, &h->memory, NULL) && one->meta.argv[0] &&
                 (!h->meta || meta_precedes(&one->meta, h->meta));
    }

    qsort(runs, count, sizeof *runs, newest_first);
    for (size_t i = 0; i < count && h->same_commands < MOST_KEPT; i++) {
        consider_run(h, &runs[i]);
    }
    os_name_list_free(&dirs);
}

/* ---- What they all had ---- */

/* Fills in the variable's values, the newest first. Zero if a run did without it. The very same command says
 * most, so other commands count only while it has few runs. */
static size_t values_of(const history *h, const char *name, const char *values[RECENT_RUNS])
{
    size_t count = 0;
    size_t excused = 0;
    for (size_t i = 0; i < h->runs.count; i++) {
        const earlier_run *one = &h->runs.items[i];
        const char *value = variables_get(&one->env, name);
        if (slice_of(value).size && slice_is(slice_of(value), variables_get(h->env, name))) {
            value = NULL;
        }
        if (!one->is_same_command && h->same_commands > FEWEST_RUNS) {
            continue;
        }

        if (count == RECENT_RUNS) {
            if (!value && one->is_same_command && h->same_commands <= FEWEST_RUNS) {
                return 0;
            }
        } else if (value && *value) {
            values[count++] = value;
        } else if (count || value || one->run->state == RUN_SUCCEEDED || ++excused > MOST_EXCUSED) {
            return 0;
        }
    }
    return count;
}

/* The latest that two runs share. One that is new in each run belongs to a session, and has none. */
static const char *usual_value(const char *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t other = i + 1; other < count; other++) {
            if (strcmp(values[i], values[other]) == 0) {
                return values[i];
            }
        }
    }
    return NULL;
}

/* A secret counts too, because only its name is told. */
static bool is_worth_telling(const run *r, const char *name)
{
    return (environment_concerns(r, name) || environment_reader(r, name)) && !environment_is_idle(name);
}

static void add_lost_of(lost_variables *lost, const history *h, const earlier_run *one, variables *judged)
{
    for (size_t i = 0; i < one->env.list.count; i++) {
        const char *name = one->env.list.items[i].name;
        if (variables_get(judged, name) || !is_worth_telling(one->run, name)) {
            continue;
        }

        variables_set(judged, slice_of(name), slice_of(""));
        const char *values[RECENT_RUNS];
        const size_t count = values_of(h, name, values);
        const slice value = slice_of(usual_value(values, count));
        if (value.size) {
            const bool is_secret = slice_has(value, SECRET_MARK) || secret_is_token(value);
            const lost_variable added = {
                arena_strdup(&lost->memory, name), is_secret ? NULL : arena_copy(&lost->memory, value),
                arena_strdup(&lost->memory, environment_reader(one->run, name)), count};
            VEC_PUSH(&lost->list, added);
        }
    }

    if (lost->list.count && !lost->earlier.list.count) {
        environment_of_run(one->run, &lost->earlier);
    }
}

static void find(lost_variables *lost, history *h, const variables *env)
{
    variables judged = {.ignores_case = env->ignores_case};
    /* A new terminal starts in conda's base environment, so that one counts as none. */
    const bool is_in_base = slice_is(slice_of(variables_get(env, "CONDA_DEFAULT_ENV")), "base");
    for (size_t i = 0; i < env->list.count; i++) {
        const slice name = slice_of(env->list.items[i].name);
        if (!(is_in_base && slice_is(name, "CONDA_PREFIX"))) {
            variables_set(&judged, name, slice_of(""));
        }
    }

    h->env = env;
    read_history(h);
    for (size_t i = 0; i < h->runs.count; i++) {
        add_lost_of(lost, h, &h->runs.items[i], &judged);
    }

    for (size_t i = 0; i < h->runs.count; i++) {
        run_close(h->runs.items[i].run);
        variables_free(&h->runs.items[i].env);
    }
    VEC_FREE(&h->runs);
    variables_free(&judged);
}

void lost_find_for_run(lost_variables *lost, const run_meta *meta, const variables *env)
{
    history h = {.meta = meta};
    h.work = work_of(&h.memory, meta);
    if (!h.work.is_aside) {
        find(lost, &h, env);
    }
    arena_free(&h.memory);
}

void lost_find_for_project(lost_variables *lost, const char *dir, const char *build_dir, const variables *env)
{
    history h = {0};
    h.project_dir = full_dir(&h.memory, dir, NULL);
    h.work.dir = build_dir ? full_dir(&h.memory, build_dir, NULL) : NULL;
    find(lost, &h, env);
    arena_free(&h.memory);
}

void lost_free(lost_variables *lost)
{
    VEC_FREE(&lost->list);
    variables_free(&lost->earlier);
    arena_free(&lost->memory);
}
