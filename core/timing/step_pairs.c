#include "core/timing/step_pairs.h"

#include "core/base/map.h"
#include "core/base/path.h"
#include "core/secrets/redact.h"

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
    return index_compare(&first->steps[side], &second->steps[side]);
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

/* Without the tap, a step's command is only the part of its recipe that a sample happened to see. */
static bool read_command(const run *r, uint32_t index, buf *command)
{
    const run_step *step = index == NO_INDEX ? NULL : &r->model.steps.items[index];
    return step && !(r->model.jobs.items[step->job].flags & EVENT_APPROXIMATE) &&
           run_step_command(r, index, step->command_size, command).size > 0;
}

command_change command_change_of(run *const runs[2], const step_pair *pair)
{
    buf before = {0};
    buf after = {0};
    command_change found = STEP_COMMAND_UNKNOWN;
    if (read_command(runs[0], pair->steps[0], &before) && read_command(runs[1], pair->steps[1], &after)) {
        found = slice_equal(buf_slice(&before), buf_slice(&after)) ? STEP_COMMAND_SAME : STEP_COMMAND_CHANGED;
    }
    buf_free(&before);
    buf_free(&after);
    return found;
}

/* Whole commands are redacted, since the word that marks a secret may be one that both have. */
static void add_own_words(buf words[2], run *const runs[2], const step_pair *pair)
{
    buf safe[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        read_command(runs[side], pair->steps[side], &words[side]);
        redact_secrets(&safe[side], buf_slice(&words[side]));
        buf_clear(&words[side]);
    }

    for (size_t side = 0; side < 2; side++) {
        map shared = {0};
        for (slice rest = buf_slice(&safe[1 - side]); rest.size;) {
            map_put(&shared, slice_hash(slice_word(&rest)), 0);
        }
        for (slice rest = buf_slice(&safe[side]); rest.size;) {
            const slice word = slice_word(&rest);
            if (word.size && map_get(&shared, slice_hash(word)) == NO_INDEX) {
                buf_puts(&words[side], words[side].size ? " " : "");
                buf_add(&words[side], word);
            }
        }
        map_free(&shared);
    }
    buf_free(&safe[0]);
    buf_free(&safe[1]);
}

command_changes command_changes_find(run *const runs[2], const step_pairs *pairs)
{
    command_changes found = {0};
    for (size_t i = 0; i < pairs->count; i++) {
        const command_change one = command_change_of(runs, &pairs->items[i]);
        found.known += one != STEP_COMMAND_UNKNOWN;
        if (one == STEP_COMMAND_CHANGED && found.changed++ == 0) {
            found.example = pairs->items[i].name;
            add_own_words(found.words, runs, &pairs->items[i]);
        }
    }
    return found;
}

void command_changes_free(command_changes *found)
{
    buf_free(&found->words[0]);
    buf_free(&found->words[1]);
}
