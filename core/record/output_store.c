#include "core/record/output_store.h"

#include "core/base/budget.h"
#include "core/base/path.h"
#include "core/parse/prefilter.h"
#include "core/run/run.h"

enum { MOST_HELD_BYTES = 2 * 1024 * 1024, MOST_AROUND_FAILURE = 64 * 1024, RESERVE_BYTES = 64 * 1024 };

output_store output_store_open(const char *dir, keeper_state *state)
{
    output_store store = {dir, state, run_open_file(dir, RUN_FILE_OUTPUT, OS_UPDATE, NULL), .held = {0}};
    if (state->budget_bytes == 0) {
        const uint64_t free_bytes = os_free_space(dir);
        state->budget_bytes = budget_for_free(free_bytes);
        slice setting = slice_of(os_env("BUILDSITTER_MIN_FREE_MB"));
        int64_t floor_mib = 0;
        slice_take_number(&setting, &floor_mib);
        state->floor_bytes = (uint64_t)MIN_OF(floor_mib, INT64_C(1) << 40) << 20;

        /* A build that fills the disk says so in its last lines, and they need room too. */
        char *zeros = mem_alloc(RESERVE_BYTES, 1);
        const os_file reserve = run_open_file(dir, RUN_FILE_RESERVE, OS_UPDATE, NULL);
        os_write_at(reserve, 0, (slice){zeros, MIN_OF(RESERVE_BYTES, free_bytes / BUDGET_PART_OF_FREE / 8)});
        os_close(reserve);
        free(zeros);
    }

    store.held.capacity = MIN_OF(budget_of(state, SHARE_OUTPUT_END), MOST_HELD_BYTES);
    store.held.data = mem_alloc(store.held.capacity, 1);
    output_store_refresh(&store);
    return store;
}

static void count_dropped(output_store *store, uint64_t size)
{
    keeper_state *state = store->state;
    state->held_bytes = store->held.size;
    if (size) {
        state->dropped_bytes += size;
        state->last_gap_offset = state->stored_bytes;
        store->is_in_gap = true;
    }
}

static void hold(output_store *store, slice bytes)
{
    store->state->has_held_output |= bytes.size > 0;
    count_dropped(store, tail_add(&store->held, bytes));
}

/* Returns what the disk did not take. */
static slice append(output_store *store, slice bytes)
{
    keeper_state *state = store->state;
    size_t written = bytes.size;
    if (!os_write_at(store->file, state->stored_bytes, bytes)) {
        const uint64_t size = MAX_OF(os_file_size(store->file), state->stored_bytes);
        written = MIN_OF(size - state->stored_bytes, bytes.size);
        state->text_limit_bytes = 0;
        store->passing_bytes = 0;
    }

    if (written) {
        state->stored_bytes += written;
        store->is_in_gap = false;
        store->is_in_line = bytes.data[written - 1] != '\n';
    }
    return slice_from(bytes, written);
}

/* Stores the last `most` bytes of those that are held. */
static void release(output_store *store, uint64_t most)
{
    count_dropped(store, tail_keep(&store->held, MIN_OF(most, store->held.size)));
    if (store->is_in_gap) {
        count_dropped(store, tail_start_at_line(&store->held, store->is_in_line));
    }
    tail_keep(&store->held, append(store, tail_slice(&store->held)).size);
    store->state->held_bytes = store->held.size;
}

/* Nothing may overtake the bytes that are held. */
static void write_through(output_store *store, slice bytes)
{
    hold(store, store->held.size ? bytes : append(store, bytes));
}

static uint64_t room_for_text(const output_store *store)
{
    const keeper_state *state = store->state;
    return state->text_limit_bytes - MIN_OF(state->text_limit_bytes, state->stored_bytes);
}

void output_store_refresh(output_store *store)
{
    keeper_state *state = store->state;
    const uint64_t free_bytes = os_free_space(store->dir);
    os_file_info journal = {0};
    os_stat_in(store->dir, RUN_FILE_JOURNAL, &journal);

    /* As the build fills the disk, we store less. */
    const keeper_state now = {.budget_bytes =
                                  MAX_OF(MIN_OF(state->budget_bytes, free_bytes / 2), BUDGET_LEAST_BYTES)};
    state->is_below_floor = free_bytes < state->floor_bytes;
    const bool stores_text = !state->is_below_floor && journal.size < budget_of(state, SHARE_JOURNAL_TEXT);
    state->text_limit_bytes = stores_text ? budget_of(&now, SHARE_TEXT) : 0;

    /* With little room, the text would come in many short stretches. */
    if (store->held.size && room_for_text(store) >= store->held.capacity) {
        release(store, UINT64_MAX);
    }
}

/* A build may tolerate any number of errors, so they get only the first half of the room for failures. */
static size_t find_failure_or_error(const output_store *store, slice bytes, uint64_t size)
{
    const keeper_state *state = store->state;
    const uint64_t most = budget_of(state, SHARE_OUTPUT_FAILURES);
    if (state->stored_bytes + size > most) {
        return SLICE_NOT_FOUND;
    }

    const bool starts_line =
        store->held.size ? slice_ends(tail_slice(&store->held), "\n") : !store->is_in_line;
    const bool takes_errors = state->stored_bytes + size <= (budget_of(state, SHARE_TEXT) + most) / 2;
    return prefilter_find_failure(bytes, starts_line, takes_errors);
}

static uint64_t excerpt_side(const keeper_state *state)
{
    return MIN_OF(budget_of(state, SHARE_ONE_FAILURE) / 2, MOST_AROUND_FAILURE);
}

/* make reports a failure after the step's output and ninja before it, so both sides are kept. */
static void keep_failures(output_store *store, slice bytes)
{
    const uint64_t side = excerpt_side(store->state);
    while (bytes.size) {
        const slice passing = slice_head(bytes, store->passing_bytes);
        store->passing_bytes -= passing.size;
        write_through(store, passing);
        bytes = slice_from(bytes, passing.size);

        const size_t at = find_failure_or_error(store, bytes, 2 * side);
        hold(store, slice_head(bytes, at));
        bytes = slice_from(bytes, at);
        if (bytes.size) {
            release(store, side);
            store->passing_bytes = side;
        }
    }
}

void output_store_show_latest(output_store *store)
{
    const uint64_t side = excerpt_side(store->state);
    if (store->state->stored_bytes + side <= budget_of(store->state, SHARE_OUTPUT_FAILURES)) {
        release(store, side);
    }
}

void output_store_add(output_store *store, slice bytes)
{
    if (store->state->is_below_floor) {
        count_dropped(store, tail_keep(&store->held, 0) + bytes.size);
        return;
    }

    slice start = slice_head(bytes, store->held.size ? 0 : room_for_text(store));
    if (start.size < bytes.size) {
        const size_t last_break = slice_find_last(start, '\n');
        start.size = last_break == SLICE_NOT_FOUND ? 0 : last_break + 1;
    }
    write_through(store, start);
    keep_failures(store, slice_from(bytes, start.size));
}

void output_store_take_over(output_store *store)
{
    keeper_state *state = store->state;
    state->stored_bytes = MAX_OF(state->stored_bytes, os_file_size(store->file));
    count_dropped(store, state->held_bytes);
}

void output_store_finish(output_store *store)
{
    char *reserve = path_join(store->dir, RUN_FILE_RESERVE);
    os_remove(reserve);
    free(reserve);

    if (!store->state->is_below_floor) {
        release(store, MAX_OF(os_free_space(store->dir) / 2, RESERVE_BYTES / 4));
    }
    count_dropped(store, tail_keep(&store->held, 0));
}

void output_store_close(output_store *store)
{
    os_close(store->file);
    free(store->held.data);
}
