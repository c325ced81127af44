#include "core/timing/step_pairs.h"

#include "core/base/map.h"
#include "core/base/path.h"

/* Either slash will do, so that a run from Windows matches one from Linux. */
static uint64_t hash_path(const char *path, buf *room)
{
    buf_clear(room);
    path_add_with_slashes(room, slice_of(path));
    return slice_hash(buf_slice(room));
}

/* `seen` counts the steps of each name so far. */
static uint64_t key_of(const run_model *model, uint32_t index, map *seen, buf *room)
{
    const run_step *step = &model->steps.items[index];
    const uint32_t parent = model->jobs.items[step->job].parent;
    const uint64_t name = hash_path(step->name, room);
    const uint64_t key =
        name + (parent == NO_INDEX ? 0 : 31 * hash_path(model->steps.items[parent].name, room));
    const uint32_t earlier = map_get(seen, key) + 1;
    map_put(seen, key, earlier);
    return key + earlier * UINT64_C(0x9e3779b97f4a7c15);
}

static int by_change(const void *a, const void *b)
{
    const step_pair *first = a;
    const step_pair *second = b;
    if (llabs(first->change_ms) != llabs(second->change_ms)) {
        return llabs(first->change_ms) < llabs(second->change_ms) ? 1 : -1;
    }
    const size_t side = first->steps[0] == second->steps[0];
    return (first->steps[side] > second->steps[side]) - (first->steps[side] < second->steps[side]);
}

step_pairs step_pairs_find(const run *before, const run *after)
{
    const run *const runs[2] = {before, after};
    step_pairs pairs = {0};
    map pair_of_key = {0};
    buf room = {0};
    for (size_t side = 0; side < 2; side++) {
        map seen = {0};
        for (uint32_t i = 0; i < runs[side]->model.steps.count; i++) {
            const uint64_t key = key_of(&runs[side]->model, i, &seen, &room);
            uint32_t at = map_get(&pair_of_key, key);
            if (at >= pairs.count) {
                at = (uint32_t)pairs.count;
                VEC_PUSH(&pairs,
                         ((step_pair){runs[side]->model.steps.items[i].name, {NO_INDEX, NO_INDEX}, 0}));
                map_put(&pair_of_key, key, at);
            }
            pairs.items[at].steps[side] = i;
            pairs.items[at].change_ms += run_step_ms(runs[side], i) * (side ? 1 : -1);
        }
        map_free(&seen);
    }

    if (pairs.count) {
        qsort(pairs.items, pairs.count, sizeof *pairs.items, by_change);
    }
    map_free(&pair_of_key);
    buf_free(&room);
    return pairs;
}
