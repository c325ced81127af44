#include "core/timing/durations.h"

#include "core/base/chars.h"
#include "core/base/path.h"

#include <string.h>

/* An average of fewer steps is no guide, unless they took a while. */
enum { FEWEST_SAMPLES = 3, SHORTEST_SAMPLE_MS = 5000, SHORTEST_LEFT_MS = 20 };

/* What each source's times are multiplied by for the ends of the range. */
static const double spreads[FROM_COUNT][CASE_COUNT] = {
    [FROM_HISTORY] = {1, 0.85, 1.25},
    [FROM_LOG] = {1, 0.8, 1.35},
    [FROM_SIMILAR] = {1, 0.6, 2},
    [FROM_UNLIKE] = {1, 0.3, 8},
};

/* "so" for libz.so.1.3. */
static slice extension_of(slice base)
{
    slice found = {0};
    for (slice_split(&base, '.'); base.size;) {
        const slice part = slice_split(&base, '.');
        if (part.size && !ascii_is_digit(part.data[0])) {
            found = part;
        }
    }
    return found;
}

static uint32_t intern(durations *d, uint64_t key, uint32_t wider)
{
    uint32_t kind = map_get(&d->kind_of_key, key);
    if (kind == NO_INDEX) {
        kind = (uint32_t)d->kinds.count;
        VEC_PUSH(&d->kinds, ((step_kind){.wider = wider}));
        map_put(&d->kind_of_key, key, kind);
    }
    return kind;
}

static uint32_t kind_of(durations *d, const run_edge *edge)
{
    const slice base = path_base(slice_of(edge->name));
    const slice extension = extension_of(base);
    const uint32_t wide = intern(d, slice_hash(extension), 0);
    const uint64_t key =
        slice_hash(extension.size ? extension : slice_head(base, strcspn(base.data, "0123456789")));
    return intern(d, key * 31 + edge->group + 1, wide);
}

/* Two times that are close differ by chance. Otherwise something has changed, and the later one holds. */
static double typical_ms(known_time time)
{
    const double last = time.ms;
    const double before = time.other_ms;
    return last < before * 1.5 && before < last * 1.5 ? (last + before) / 2 : last;
}

static void add_sample(durations *d, uint32_t edge, double ms, const known_time *usual)
{
    for (uint32_t at = d->kind_of_edge.items[edge]; at != NO_INDEX; at = d->kinds.items[at].wider) {
        step_kind *kind = &d->kinds.items[at];
        kind->count++;
        kind->total_ms += ms;
        kind->longest_ms = MAX_OF(kind->longest_ms, ms);
        if (usual) {
            kind->took_ms += ms;
            kind->usual_ms += typical_ms(*usual);
        }
    }
}

void durations_learn(durations *d, const past_times *known, const run_model *model, int64_t now_ms)
{
    if (d->kinds.count == 0) {
        VEC_PUSH(&d->kinds, ((step_kind){.wider = NO_INDEX}));
    }
    while (d->kind_of_edge.count < known->edges.count) {
        const run_edge *edge = &model->edges.items[d->kind_of_edge.count];
        const uint32_t kind = edge->phony ? 0 : kind_of(d, edge);
        VEC_PUSH(&d->kind_of_edge, kind);
    }

    for (size_t i = 0; i < d->kinds.count; i++) {
        d->kinds.items[i] = (step_kind){.wider = d->kinds.items[i].wider};
    }
    for (uint32_t i = 0; i < known->edges.count; i++) {
        const run_edge *edge = &model->edges.items[i];
        const known_time *usual = known->edges.items[i].source <= FROM_LOG ? &known->edges.items[i] : NULL;
        if (edge->state == STEP_SUCCEEDED && edge->step != NO_INDEX) {
            const run_step *step = &model->steps.items[edge->step];
            add_sample(d, i, (double)MAX_OF(step->end_ms - step->start_ms, 0), usual);
        } else if (usual) {
            add_sample(d, i, usual->ms, NULL);
        }
    }

    /* The first steps to end are the short ones, so running steps that are already longer count too. */
    for (size_t i = 0; i < model->running.count; i++) {
        const run_step *step = &model->steps.items[model->running.items[i]];
        if (step->edge < known->edges.count && known->edges.items[step->edge].source > FROM_LOG) {
            const step_kind *kind = &d->kinds.items[d->kind_of_edge.items[step->edge]];
            const double so_far = (double)(now_ms - step->start_ms);
            if (kind->count > 0 && so_far * kind->count > kind->total_ms) {
                add_sample(d, step->edge, so_far, NULL);
            }
        }
    }
}

/* How much slower than usual such steps are today. This has little effect on a step that is longer than all
 * the timed ones together: cache hits on compiles say nothing about a link. */
static double pace_for(const step_kind *kind, double usual_ms)
{
    return (kind->took_ms + usual_ms + 1) / (kind->usual_ms + usual_ms + 1);
}

/* An overdue step is expected to go on for a part of the time by which it is late. */
static double left_after(double whole_ms, double so_far_ms, time_source source, time_case which)
{
    static const double overrun[CASE_COUNT] = {0.5, 0.05, 2};
    const double least = MAX_OF(so_far_ms / 100, SHORTEST_LEFT_MS);
    const double due_ms = source <= FROM_LOG ? whole_ms : whole_ms / 2;
    const double beyond = (so_far_ms - due_ms) * overrun[which];
    return MAX_OF(MAX_OF(whole_ms - so_far_ms, beyond), least);
}

bool durations_left(const durations *d, const past_times *known, const run_model *model, uint32_t edge,
                    int64_t now_ms, time_range *left)
{
    const known_time time = known->edges.items[edge];
    const step_kind *all = &d->kinds.items[0];
    const step_kind *narrow = &d->kinds.items[d->kind_of_edge.items[edge]];
    const step_kind *wide = narrow->wider == NO_INDEX ? all : &d->kinds.items[narrow->wider];

    double ms[CASE_COUNT];
    left->source = (time_source)time.source;
    if (time.source <= FROM_LOG) {
        /* Steps of other kinds may show a busier or idler machine, which explains only so much. */
        const double overall = MIN_OF(MAX_OF(pace_for(all, time.ms), 0.5), 2);
        ms[CASE_LIKELY] = typical_ms(time) * pace_for(wide, time.ms);
        ms[CASE_LEAST] = MIN_OF(ms[CASE_LIKELY], MIN_OF(time.ms * overall, time.other_ms));
        ms[CASE_MOST] = MAX_OF(ms[CASE_LIKELY], MAX_OF(time.ms * overall, time.other_ms));
    } else if (all->count >= FEWEST_SAMPLES || all->total_ms >= SHORTEST_SAMPLE_MS) {
        /* Go by the narrowest kind that has a timed step. */
        const step_kind *like = narrow;
        while (like->count == 0 && like != all) {
            like = &d->kinds.items[like->wider];
        }
        ms[CASE_LIKELY] = ms[CASE_LEAST] = like->total_ms / like->count;
        ms[CASE_MOST] = like == narrow ? ms[CASE_LIKELY] : (ms[CASE_LIKELY] + like->longest_ms) / 2;
        left->source = like == all ? FROM_UNLIKE : FROM_SIMILAR;
    } else {
        return false;
    }

    const uint32_t step = model->edges.items[edge].step;
    for (time_case which = 0; which < CASE_COUNT; which++) {
        double value = ms[which] * spreads[left->source][which];
        if (step != NO_INDEX) {
            value =
                left_after(value, (double)(now_ms - model->steps.items[step].start_ms), left->source, which);
        }
        left->ms[which] = (int64_t)MIN_OF(value + 0.5, INT32_MAX);
    }
    return true;
}

void durations_free(durations *d)
{
    map_free(&d->kind_of_key);
    VEC_FREE(&d->kinds);
    VEC_FREE(&d->kind_of_edge);
}
