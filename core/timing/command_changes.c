#include "core/timing/command_changes.h"

#include "core/base/map.h"
#include "core/secrets/redact.h"

/* Without the tap, a step's command is only the part of its recipe that a sample happened to see. */
static bool read_command(const run *r, uint32_t index, buf *command)
{
    const run_step *step = index == NO_INDEX ? NULL : &r->model.steps.items[index];
    return step && !(r->model.jobs.items[step->job].flags & EVENT_APPROXIMATE) &&
           run_step_command(r, index, step->command_size, command).size > 0;
}

static command_change compare(run *const runs[2], const step_pair *pair, buf commands[2])
{
    if (!read_command(runs[0], pair->steps[0], &commands[0]) ||
        !read_command(runs[1], pair->steps[1], &commands[1])) {
        return STEP_COMMAND_UNKNOWN;
    }
    return slice_equal(buf_slice(&commands[0]), buf_slice(&commands[1])) ? STEP_COMMAND_SAME
                                                                         : STEP_COMMAND_CHANGED;
}

command_change command_change_of(run *const runs[2], const step_pair *pair)
{
    buf commands[2] = {0};
    const command_change found = compare(runs, pair, commands);
    buf_free(&commands[0]);
    buf_free(&commands[1]);
    return found;
}

/* Whole commands are redacted, since the word that marks a secret may be one that both have. */
static void add_own_words(buf words[2], const buf commands[2])
{
    buf safe[2] = {0};
    redact_secrets(&safe[0], buf_slice(&commands[0]));
    redact_secrets(&safe[1], buf_slice(&commands[1]));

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
    buf commands[2] = {0};
    for (size_t i = 0; i < pairs->count; i++) {
        const command_change one = compare(runs, &pairs->items[i], commands);
        found.known += one != STEP_COMMAND_UNKNOWN;
        if (one == STEP_COMMAND_CHANGED && found.changed++ == 0) {
            found.example = pairs->items[i].name;
            add_own_words(found.words, commands);
        }
    }
    buf_free(&commands[0]);
    buf_free(&commands[1]);
    return found;
}

void command_changes_free(command_changes *found)
{
    buf_free(&found->words[0]);
    buf_free(&found->words[1]);
}
