#include "core/checks/forecast/forecast.h"

#include "core/checks/forecast/batch.h"
#include "core/graph/build_log.h"
#include "core/tools/invocation.h"

#include <inttypes.h>

#define USUAL_MANIFEST "build.ninja"

/* Ninja's log may be megabytes, and grows with every step. */
enum { LOG_REREAD_MS = 3000 };
enum { SERVER_2016_BUILD = 14393, MOST_LISTED = 10 };

typedef struct {
    const invocation *call; /* of the ninja that builds there; NULL if none is known */
    bool provisional;       /* the manifest may still be regenerated */
    shell_kind shell;
} forecast_setting;

typedef VEC(excess) ranking;

static const struct {
    const char *id;
    const char *subject;
    const char *limited_by;
    int32_t limit;
} kinds[EXCESS_KINDS] = {
    [EXCESS_COMMAND] = {"command-length", "A command", "Windows", PROCESS_COMMAND_LIMIT},
    [EXCESS_CMD] = {"cmd-length", "A command", "cmd.exe", BATCH_LINE_LIMIT},
    [EXCESS_BATCH] = {"batch-line", "A batch line", "cmd.exe", BATCH_LINE_LIMIT},
    [EXCESS_PATH] = {"path-length", "A path", "Windows", PATH_LIMIT},
};

static bool has_succeeded(const manifest *m, const build_log *log, uint32_t edge)
{
    const build_log_entry *entry = build_log_find(log, manifest_output(m, edge, 0));
    return entry &&
           (entry->command == m->edges.items[edge].murmur || entry->command == m->edges.items[edge].rapid);
}

/* By edge: whether the targets depend on it. The caller frees it. */
static bool *find_needed(const manifest *m, const invocation *call)
{
    bool *needed = mem_alloc(m->edges.count, sizeof *needed);
    const size_t targets = call ? call->targets.count : 0;
    index_list pending = {0};
    for (size_t i = 0; i < targets; i++) {
        VEC_PUSH(&pending, manifest_find_output(m, slice_of(call->targets.items[i])));
    }
    for (size_t i = 0; targets == 0 && i < m->defaults.count; i++) {
        VEC_PUSH(&pending, m->nodes.items[m->defaults.items[i]].maker);
    }
    for (size_t edge = 0; edge < m->edges.count; edge++) {
        needed[edge] = pending.count == 0;
    }

    while (pending.count) {
        const uint32_t edge = pending.items[--pending.count];
        if (edge != NO_INDEX && !needed[edge]) {
            const node_span inputs = graph_span(m, edge, PART_INPUTS, PART_VALIDATIONS);
            needed[edge] = true;
            for (size_t i = 0; i < inputs.count; i++) {
                VEC_PUSH(&pending, m->nodes.items[inputs.items[i]].maker);
            }
        }
    }
    VEC_FREE(&pending);
    return needed;
}

static int worst_first(const void *a, const void *b)
{
    const excess *left = a;
    const excess *right = b;
    if (left->is_needed != right->is_needed) {
        return left->is_needed ? -1 : 1;
    }
    if (left->length != right->length) {
        return left->length > right->length ? -1 : 1;
    }
    return left->edge < right->edge ? -1 : 1;
}

static const char *summary_of(arena *memory, const survey *s, const ranking *list)
{
    const excess *e = &list->items[0];
    const char *zero = e->length == (size_t)kinds[e->kind].limit ? " (with the zero that ends it)" : "";
    const char *more = list->count > 1 ? arena_printf(memory, " and %zu more", list->count - 1) : "";
    return arena_printf(memory, "%s of %zu characters exceeds %s's limit of %" PRId32 "%s, in step %s%s",
                        kinds[e->kind].subject, e->length, kinds[e->kind].limited_by, kinds[e->kind].limit,
                        zero, manifest_output(s->manifest, e->edge, 0), more);
}

static void add_evidence(buf *out, const survey *s, const ranking *list)
{
    for (size_t i = 0; i < MIN_OF(list->count, MOST_LISTED); i++) {
        const excess *e = &list->items[i];
        buf_printf(out, "%s: %zu characters", manifest_output(s->manifest, e->edge, 0), e->length);
        if (e->kind == EXCESS_BATCH) {
            buf_printf(out, " in line %" PRId64 " of %s", e->line, e->path);
        } else if (e->kind == EXCESS_PATH) {
            buf_printf(out, " in %s", e->path);
        }
        buf_puts(out, e->is_needed ? "\n" : " (not among the targets)\n");
    }
    if (list->count > MOST_LISTED) {
        buf_printf(out, "and %zu more\n", list->count - MOST_LISTED);
    }

    const uint32_t build = s->origin.windows_build;
    if (list->items[0].kind == EXCESS_BATCH) {
        buf_printf(out, "cmd.exe may drop a character from such a line, as seen on Server 2016 (build %d). ",
                   SERVER_2016_BUILD);
        buf_printf(out,
                   build ? "This is Windows build %" PRIu32 ".\n" : "The Windows version is not known.\n",
                   build);
    }
    buf_set_size(out, out->size - 1);
}

static void add_fix(buf *out, const survey *s, const excess *e, shell_kind shell)
{
    const slice rule = slice_of(s->manifest->edges.items[e->edge].rule);
    const bool is_cmakes = slice_has(rule, "_COMPILER__") || slice_has(rule, "_LINKER__");
    if (e->kind == EXCESS_BATCH) {
        buf_puts(out,
                 "Pass that line's arguments in a response file (@FILE). If the step fails, `buildsitter "
                 "explain` writes one, with a batch file that uses it.\n"
                 "A shorter folder helps only if it brings the line under the limit.");
    } else if (e->kind == EXCESS_PATH) {
        buf_printf(
            out,
            "Move the source and build folders to a path at least %zu characters shorter, such as C:\\b "
            "or a `subst` drive, and configure again.\n"
            "LongPathsEnabled helps only the tools that were built for it.",
            e->length + 1 - PATH_LIMIT);
    } else if (is_cmakes) {
        buf_puts(out, "cmake -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON ");
        shell_add_word(out, shell,
                       s->origin.dir.size ? buf_slice(&s->origin.dir) : slice_of(s->manifest->dir));
    } else {
        buf_puts(out, "Pass the arguments in a response file (@FILE; in a ninja rule, rspfile and "
                      "rspfile_content), or split the command.");
    }
}

static finding_level level_of(const survey *s, const forecast_setting *setting, const excess *worst)
{
    if ((!worst->is_needed && setting->call) ||
        (worst->kind == EXCESS_BATCH && s->origin.windows_build > SERVER_2016_BUILD)) {
        return LEVEL_INFO;
    }
    return worst->is_needed && worst->kind <= EXCESS_CMD ? LEVEL_ERROR : LEVEL_WARNING;
}

/* Adds one finding for each kind of excess, naming the worst step. Steps that have succeeded are left out. */
static void add_findings(const survey *s, const forecast_setting *setting, findings *found)
{
    build_log log = build_log_load(s->manifest);
    bool *needed = find_needed(s->manifest, setting->call);
    for (excess_kind kind = 0; kind < EXCESS_KINDS; kind++) {
        ranking list = {0};
        for (size_t i = 0; i < s->excesses.count; i++) {
            excess e = s->excesses.items[i];
            e.is_needed = needed[e.edge] || manifest_is_regeneration(s->manifest, e.edge);
            if (e.kind == kind && !has_succeeded(s->manifest, &log, e.edge)) {
                VEC_PUSH(&list, e);
            }
        }
        if (list.count == 0) {
            continue;
        }

        qsort(list.items, list.count, sizeof *list.items, worst_first);
        const finding_level level = level_of(s, setting, &list.items[0]);
        buf evidence = {0};
        buf fix = {0};
        add_evidence(&evidence, s, &list);
        add_fix(&fix, s, &list.items[0], setting->shell);
        findings_add(found, (finding){kinds[kind].id, level, summary_of(&found->memory, s, &list),
                                      buf_text(&evidence), buf_text(&fix),
                                      setting->provisional && level == LEVEL_ERROR});
        buf_free(&fix);
        buf_free(&evidence);
        VEC_FREE(&list);
    }
    free(needed);
    build_log_free(&log);
}

static void forecast_judge(const survey *s, const forecast_setting *setting, findings *found)
{
    const size_t before = found->list.count;
    if (s->manifest && s->excesses.count) {
        add_findings(s, setting, found);
    }

    if (s->is_windows && found->list.count == before) {
        const char *summary = "No remaining step is too long for Windows";
        if (s->unread_scripts) {
            summary = arena_printf(&found->memory, "%s, but %zu batch file%s could not be read", summary,
                                   s->unread_scripts, s->unread_scripts == 1 ? "" : "s");
        }
        findings_add(found, (finding){"forecast", LEVEL_OK, .summary = summary});
    }
}

bool forecast_folder(const check_request *request, toolchain_report *report, buf *error)
{
    const char *build_dir = request->build_dir;
    os_file_info info;
    survey s = {0};
    if (!build_dir || !os_stat_in(build_dir, USUAL_MANIFEST, &info)) {
        return true;
    }
    if (info.is_stream) {
        buf_printf(error, "%s: " USUAL_MANIFEST " is not a regular file", build_dir);
        return false;
    }

    const bool is_read = survey_folder(&s, build_dir, USUAL_MANIFEST, error);
    forecast_judge(&s, &(forecast_setting){.shell = request->shell}, &report->found);
    survey_free(&s);
    return is_read;
}

typedef struct {
    survey survey;
    uint64_t manifest_stamp; /* these two stand for all that the survey, and the findings, were made from */
    uint64_t setting_stamp;
    uint64_t log_stamp;
    int64_t judged_ms;
    bool has_published;
} forecaster;

static uint64_t stamp_of(const char *dir, const char *name)
{
    os_file_info info;
    if (!os_stat_in(dir, name, &info) || info.is_stream) {
        return 0;
    }
    return (slice_hash(slice_of(dir)) ^ info.identity) + info.size * UINT64_C(1000003) +
           (uint64_t)info.mtime_ns;
}

/* A link or a `subst` drive gives a folder a second name. */
static bool is_same_folder(const char *a, const char *b)
{
    os_file_info first;
    os_file_info second;
    return slice_is(slice_of(a), b) || (os_identify(a, &first) && os_identify(b, &second) && first.identity &&
                                        first.identity == second.identity);
}

/* The latest of the outermost build tools, if it runs in this folder; else NO_INDEX. */
static uint32_t find_job(const run *r, const char *dir)
{
    for (size_t i = r->model.jobs.count; i > 0; i--) {
        const run_job *job = &r->model.jobs.items[i - 1];
        if (job->parent == NO_INDEX && job->dir[0]) {
            return is_same_folder(job->dir, dir) ? (uint32_t)(i - 1) : NO_INDEX;
        }
    }
    return NO_INDEX;
}

/* The recorder notes a job's graph once ninja has stopped regenerating it. */
static bool has_graph(const run *r, uint32_t job)
{
    for (size_t i = r->model.groups.count; i > 0; i--) {
        if (r->model.groups.items[i - 1].job == job) {
            return true;
        }
    }
    return false;
}

/* On other systems, a large manifest is read again only if there is a reason. */
static bool may_be_windows(const run *r, const char *dir)
{
    if (os_is_windows() || r->meta.build_dir) {
        return true;
    }
    origin from = origin_read(dir);
    buf_free(&from.dir);
    return from.os == ORIGIN_WINDOWS;
}

static void publish(forecaster *f, run *r, forecast_setting setting)
{
    toolchain_report report = {0};
    setting.shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX;
    shell_named(r->meta.shell, &setting.shell);
    forecast_judge(&f->survey, &setting, &report.found);
    f->has_published |= report.found.list.count > 0;
    if (f->has_published) {
        run_publish(r, DOCUMENT_FORECAST, toolchain_report_to_json(&report));
    }
    f->judged_ms = os_now_ms();
    toolchain_report_free(&report);
}

static void update(void *state, run *r)
{
    forecaster *f = state;
    const char *dir = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
    if (os_is_remote(dir) && !os_is_remote(r->meta.cwd) && !r->meta.build_dir) {
        return;
    }

    const uint32_t job = find_job(r, dir);
    const slice arguments = job != NO_INDEX ? r->model.jobs.items[job].arguments : slice_of(NULL);
    invocation call = invocation_parse(arguments);
    const uint64_t manifest_stamp = stamp_of(dir, call.file);
    if (manifest_stamp != f->manifest_stamp) {
        /* One that is half written, or that ninja will refuse too, gives no forecast. */
        buf error = {0};
        survey_free(&f->survey);
        if (manifest_stamp && may_be_windows(r, dir)) {
            survey_folder(&f->survey, dir, call.file, &error);
        }
        buf_free(&error);
        f->manifest_stamp = manifest_stamp;
    }

    const forecast_setting setting = {arguments.size ? &call : NULL,
                                      .provisional = !arguments.size || !has_graph(r, job)};
    const uint64_t setting_stamp = manifest_stamp + slice_hash(arguments) + setting.provisional;
    const uint64_t log_stamp = f->survey.manifest ? stamp_of(f->survey.manifest->log_dir, ".ninja_log") : 0;
    const bool is_due = r->state != RUN_RUNNING || os_now_ms() - f->judged_ms >= LOG_REREAD_MS;
    if (setting_stamp != f->setting_stamp || (log_stamp != f->log_stamp && is_due)) {
        f->setting_stamp = setting_stamp;
        f->log_stamp = log_stamp;
        publish(f, r, setting);
    }
    invocation_free(&call);
}

static void finish(void *state, run *r)
{
    update(state, r);
    survey_free(&((forecaster *)state)->survey);
}

const watcher forecast_watcher = {sizeof(forecaster), update, finish};
