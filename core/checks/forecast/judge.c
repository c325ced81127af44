#include "core/checks/forecast/survey.h"

#include "core/checks/forecast/batch.h"
#include "core/graph/build_log.h"

#include <inttypes.h>

enum { SERVER_2016_BUILD = 14393, MOST_LISTED = 10 };

typedef struct {
    const excess *what;
    bool is_needed;
} ranked;
typedef VEC(ranked) ranking;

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
    const ranked *left = a;
    const ranked *right = b;
    if (left->is_needed != right->is_needed) {
        return left->is_needed ? -1 : 1;
    }
    if (left->what->length != right->what->length) {
        return left->what->length > right->what->length ? -1 : 1;
    }
    return left->what->edge < right->what->edge ? -1 : 1;
}

static void add_summary(buf *out, const survey *s, const ranking *list)
{
    const excess *e = list->items[0].what;
    buf_printf(out, "%s of %zu characters exceeds %s's limit of %" PRId32, kinds[e->kind].subject, e->length,
               kinds[e->kind].limited_by, kinds[e->kind].limit);
    if (e->length == (size_t)kinds[e->kind].limit) {
        buf_puts(out, " (with the zero that ends it)");
    }
    buf_printf(out, ", in step %s", manifest_output(s->manifest, e->edge, 0));
    if (list->count > 1) {
        buf_printf(out, " and %zu more", list->count - 1);
    }
}

static void add_evidence(buf *out, const survey *s, const ranking *list)
{
    for (size_t i = 0; i < MIN_OF(list->count, MOST_LISTED); i++) {
        const excess *e = list->items[i].what;
        buf_printf(out, "%s: %zu characters", manifest_output(s->manifest, e->edge, 0), e->length);
        if (e->kind == EXCESS_BATCH) {
            buf_printf(out, " in line %" PRId64 " of %s", e->line, e->path);
        } else if (e->kind == EXCESS_PATH) {
            buf_printf(out, " in %s", e->path);
        }
        buf_puts(out, list->items[i].is_needed ? "\n" : " (not among the targets)\n");
    }
    if (list->count > MOST_LISTED) {
        buf_printf(out, "and %zu more\n", list->count - MOST_LISTED);
    }

    const uint32_t build = s->origin.windows_build;
    if (list->items[0].what->kind == EXCESS_BATCH) {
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

static finding_level level_of(const survey *s, const forecast_setting *setting, ranked worst)
{
    const excess_kind kind = worst.what->kind;
    if ((!worst.is_needed && setting->call) ||
        (kind == EXCESS_BATCH && s->origin.windows_build > SERVER_2016_BUILD)) {
        return LEVEL_INFO;
    }
    return worst.is_needed && (kind == EXCESS_COMMAND || kind == EXCESS_CMD) ? LEVEL_ERROR : LEVEL_WARNING;
}

static void add_finding(const survey *s, const forecast_setting *setting, ranking *list, findings *found)
{

    buf summary = {0};
    buf evidence = {0};
    buf fix = {0};
    qsort(list->items, list->count, sizeof *list->items, worst_first);
    const excess *worst = list->items[0].what;
    const finding_level level = level_of(s, setting, list->items[0]);

    add_summary(&summary, s, list);
    add_evidence(&evidence, s, list);
    add_fix(&fix, s, worst, setting->shell);
    findings_add(found, (finding){kinds[worst->kind].id, level, buf_text(&summary), buf_text(&evidence),
                                  buf_text(&fix), setting->provisional && level == LEVEL_ERROR});
    buf_free(&fix);
    buf_free(&evidence);
    buf_free(&summary);
}

void forecast_judge(const survey *s, const forecast_setting *setting, findings *found)
{
    const size_t before = found->list.count;
    if (s->excesses.count) {
        build_log log = build_log_load(s->manifest);
        bool *needed = find_needed(s->manifest, setting->call);
        for (excess_kind kind = 0; kind < EXCESS_KINDS; kind++) {
            ranking list = {0};
            for (size_t i = 0; i < s->excesses.count; i++) {
                const excess *e = &s->excesses.items[i];
                if (e->kind == kind && !has_succeeded(s->manifest, &log, e->edge)) {
                    const bool is_needed = needed[e->edge] || manifest_is_regeneration(s->manifest, e->edge);
                    VEC_PUSH(&list, ((ranked){e, is_needed}));
                }
            }
            if (list.count) {
                add_finding(s, setting, &list, found);
            }
            VEC_FREE(&list);
        }
        free(needed);
        build_log_free(&log);
    }

    if (s->is_windows && found->list.count == before) {
        buf summary = {0};
        buf_puts(&summary, "No remaining step is too long for Windows");
        if (s->unread_scripts) {
            buf_printf(&summary, ", but %zu batch file%s could not be read", s->unread_scripts,
                       s->unread_scripts == 1 ? "" : "s");
        }
        findings_add(found, (finding){"forecast", LEVEL_OK, .summary = buf_text(&summary)});
        buf_free(&summary);
    }
}
