#include "core/report/leaks.h"

#include "core/base/path.h"
#include "core/run/environment.h"
#include "core/run/export.h"
#include "core/run/fingerprints.h"
#include "core/run/tapped.h"
#include "core/source/pin.h"
#include "core/text/text.h"

enum { BLOCK = 256 * 1024, OVERLAP = 4096, MOST_BUILD_DIRS = 16 };

/* The text of a place's block, which may be in either of the two rooms. */
static slice read_block(const run *r, const leak *place, buf rooms[2])
{
    if (place->store >= STORE_COUNT) {
        buf_clear(&rooms[0]);
        pin_add_patch(r, &rooms[0]);
        return slice_head(slice_from(buf_slice(&rooms[0]), (size_t)place->offset), place->size);
    }

    log_source source = {.file = r->stores[place->store], .size = place->offset + place->size};
    source.charset = place->store == STORE_OUTPUT ? r->log_charset : r->name_charset;
    if (place->step < r->model.steps.count) {
        source = run_step_output(r, place->step);
    }
    return text_strip(source_read(&source, place->offset, place->size, &rooms[0]), source.charset, &rooms[1]);
}

/* Searches the block after `searched`, of a text that runs from `block.offset` to `end`. Returns how far that
 * is searched now. */
static uint64_t search_block(leak_search *search, const run *r, leak block, uint64_t searched, uint64_t end,
                             bool may_grow)
{
    const bool follows = searched > block.offset + OVERLAP;
    if (follows) {
        block.offset = searched - OVERLAP;
    }
    block.size = (size_t)MIN_OF(end - MIN_OF(block.offset, end), BLOCK);
    const bool goes_on = may_grow || block.offset + block.size < end;

    buf rooms[2] = {0};
    span_list found = {0};
    const slice text = read_block(r, &block, rooms);
    collector_find(&search->secrets, text, &found);
    for (size_t i = 0; i < found.count; i++) {
        block.value = found.items[i];
        /* Blocks overlap, so a value that is cut at an edge is whole in the neighbouring block. */
        const bool is_cut =
            (follows && block.value.start == 0) ||
            (goes_on && block.value.end == text.size && text.size - block.value.start < OVERLAP / 2);
        if (!is_cut && collector_add_value(&search->secrets, span_text(block.value, text))) {
            VEC_PUSH(&search->places, block);
        }
    }

    search->searched_bytes += block.size;
    VEC_FREE(&found);
    buf_free(&rooms[0]);
    buf_free(&rooms[1]);
    return MAX_OF(block.offset + block.size, searched);
}

static void search_command(leak_search *search, const run *r, const run_step *step)
{
    const leak start = {step->command_store, NO_INDEX, .offset = step->command_offset};
    const uint64_t end =
        MIN_OF(step->command_offset + step->command_size, os_file_size(r->stores[start.store]));
    for (uint64_t at = start.offset; start.store != STORE_OUTPUT && at < end;) {
        at = search_block(search, r, start, at, end, false);
    }
}

/* The spool is searched step by step, since a secret may be split between two of its frames. */
static bool search_steps(leak_search *search, const run *r)
{
    for (size_t i = search->open_steps.count; i-- > 0;) {
        open_step *open = &search->open_steps.items[i];
        const run_step *step = &r->model.steps.items[open->step];
        const uint64_t end = step->output_store == STORE_OUTPUT ? 0 : step_output_size(step);
        if (open->searched < end) {
            const leak start = {step->output_store, .step = open->step};
            open->searched = search_block(search, r, start, open->searched, end, step->state == STEP_RUNNING);
            return true;
        }
        if (step->state != STEP_RUNNING) {
            search_command(search, r, step);
            *open = search->open_steps.items[--search->open_steps.count];
            return true;
        }
    }

    if (search->next_step >= r->model.steps.count) {
        return false;
    }
    VEC_PUSH(&search->open_steps, ((open_step){search->next_step++, 0}));
    return true;
}

bool leaks_search(leak_search *search, const run *r)
{
    leaks_open(search, r);
    if (search->searched_output >= r->output_size) {
        return search_steps(search, r);
    }
    search->searched_output = search_block(search, r, (leak){STORE_OUTPUT, .step = NO_INDEX},
                                           search->searched_output, r->output_size, r->state == RUN_RUNNING);
    return true;
}

static uint64_t count_in(const cJSON *object, const char *key, uint64_t absent)
{
    return json_count(object, key) < 0 ? absent : (uint64_t)json_count(object, key);
}

/* False if a place is in a step that has not been read yet. */
static bool load_places(leak_search *search, const run *r, const cJSON *places)
{
    buf rooms[2] = {0};
    leak read = {0};
    slice text = slice_of(NULL);
    bool has_all = true;
    for (const cJSON *item = json_first(places); item; item = item->next) {
        const leak place = {
            .store = (size_t)count_in(item, "store", 0),
            .step = (uint32_t)count_in(item, "step", NO_INDEX),
            .offset = count_in(item, "offset", 0),
            .size = (size_t)MIN_OF(count_in(item, "size", 0), BLOCK),
            .value = {(size_t)count_in(item, "start", 0), (size_t)count_in(item, "end", BLOCK), false}};
        if (place.step != NO_INDEX && place.step >= r->model.steps.count) {
            has_all = false;
            continue;
        }

        if (place.store != read.store || place.step != read.step || place.offset != read.offset ||
            place.size != read.size) {
            text = read_block(r, &place, rooms);
            read = place;
        }
        if (collector_add_value(&search->secrets,
                                slice_from(slice_head(text, place.value.end), place.value.start))) {
            VEC_PUSH(&search->places, place);
        }
    }
    buf_free(&rooms[0]);
    buf_free(&rooms[1]);
    return has_all;
}

void leaks_open(leak_search *search, const run *r)
{
    if (search->is_open) {
        return;
    }
    search->is_open = true;

    secret_collector *secrets = &search->secrets;
    search->has_fingerprints = r->dir && fingerprints_load(r->dir, &secrets->given);
    search->stored_prints = secrets->given.prints.count;
    collector_merge_given(secrets);
    fingerprints_add_public_names(r, r->documents[DOCUMENT_SOURCE].json, &secrets->public_names);

    const cJSON *document = r->documents[DOCUMENT_REPORT].json;
    if (load_places(search, r, json_get(document, "hidden"))) {
        search->next_step = (uint32_t)MIN_OF(count_in(document, "searched_steps", 0), r->model.steps.count);
    }
    search->searched_output = count_in(document, "searched_output", 0);
}

/* When a configure step fails, no build tool has started in its folder, so only the command names that. */
static void read_named_dirs(secret_collector *secrets, const run *r)
{
    for (size_t i = 0, count = 0; r->meta.argv[i] && count < MOST_BUILD_DIRS; i++) {
        /* In place of the program, try the folder that most scripts use. */
        slice word = slice_of(i ? r->meta.argv[i] : "build");
        slice_take(&word, "-B");
        if (word.size && !slice_starts(word, "-")) {
            char *dir = path_join(r->meta.cwd, word.data);
            collector_read_build_dir(secrets, dir);
            free(dir);
            count++;
        }
    }
}

void leaks_load_given(leak_search *search, const run *r)
{
    secret_collector *secrets = &search->secrets;
    leaks_open(search, r);
    buf_clear(&secrets->public_names);
    fingerprints_add_public_names(r, r->documents[DOCUMENT_SOURCE].json, &secrets->public_names);
    if (!r->dir || export_is_unpacked(r->dir)) {
        return;
    }

    fingerprints_load_received(r->dir, &secrets->seen_files, &secrets->given);
    collector_read_build_dir(secrets, r->meta.cwd);
    collector_read_build_dir(secrets, run_build_dir(r));
    read_named_dirs(secrets, r);
    for (size_t i = 0; i < MIN_OF(r->model.jobs.count, MOST_BUILD_DIRS); i++) {
        collector_read_build_dir(secrets, r->model.jobs.items[i].dir);
    }
    collector_merge_given(secrets);
}

static void learn_at_gaps(leak_search *search, const run *r)
{
    enum { REACH = 64 };
    const log_source output = run_output(r);
    buf room = {0};
    for (size_t i = 0; i < r->model.gaps.count; i++) {
        const uint64_t gap = r->model.gaps.items[i].offset;
        const size_t before = (size_t)MIN_OF(gap, REACH);
        collector_add_gap(&search->secrets, source_read(&output, gap - before, before + REACH, &room),
                          before);
    }
    buf_free(&room);
}

static void learn_discarded(leak_search *search, const run *r)
{
    discarded_failures failures = {0};
    buf text = {0};
    buf room = {0};
    tapped_discarded(r, &failures);
    for (size_t i = 0; i < failures.list.count; i++) {
        buf_clear(&text);
        for (const char *const *word = failures.list.items[i].argv; *word; word++) {
            buf_printf(&text, "%s ", *word);
        }
        buf_printf(&text, "\n%s", failures.list.items[i].output);
        collector_add_text(&search->secrets, text_strip(buf_slice(&text), NULL, &room));
    }
    buf_free(&room);
    buf_free(&text);
    tapped_discarded_free(&failures);
}

/* These are small, or are replaced as a whole, so they are searched anew each time. */
static void learn_small_parts(leak_search *search, const run *r)
{
    buf text = {0};
    pin_add_patch(r, &text);
    pin_add_steps_patch(r, &text);
    buf_printf(&text, "\n%s\n", r->meta.cwd);
    for (size_t i = 0; i < r->model.jobs.count; i++) {
        for (slice rest = r->model.jobs.items[i].arguments; rest.size;) {
            buf_add(&text, slice_split(&rest, '\0'));
            buf_putc(&text, rest.size ? ' ' : '\n');
        }
    }
    collector_add_text(&search->secrets, buf_slice(&text));
    buf_free(&text);

    collector_add_json(&search->secrets, r->documents[DOCUMENT_SOURCE].json);
    collector_add_json(&search->secrets, r->documents[DOCUMENT_TOOLCHAIN].json);
    learn_discarded(search, r);
    learn_at_gaps(search, r);
}

void leaks_conclude(leak_search *search, const run *r)
{
    leaks_load_given(search, r);
    while (leaks_search(search, r)) {
    }

    /* Each last line was left for later while it might still grow. */
    search_block(search, r, (leak){STORE_OUTPUT, .step = NO_INDEX}, r->output_size, r->output_size, false);
    for (size_t i = 0; i < search->open_steps.count; i++) {
        search_command(search, r, &r->model.steps.items[search->open_steps.items[i].step]);
    }
    learn_small_parts(search, r);
}

bool leaks_is_complete(const leak_search *search)
{
    return search->has_fingerprints && !search->secrets.has_overflowed;
}

secret_context leaks_context(const leak_search *search)
{
    return (secret_context){&search->secrets.all, buf_text(&search->secrets.public_names)};
}

void leaks_make_privacy(const leak_search *search, const run *r, slice quoted, privacy *hidden)
{
    hidden->secrets = leaks_context(search);
    if (!r->dir) {
        privacy_learn_log(hidden, run_output(r), quoted);
        return;
    }

    variables env = {0};
    environment_of_run(r, &env);
    privacy_learn_machine(hidden, &env, json_get(r->documents[DOCUMENT_VARIABLES].json, "identity"),
                          r->meta.cwd);
    variables_free(&env);
}

void leaks_free(leak_search *search)
{
    collector_free(&search->secrets);
    VEC_FREE(&search->places);
    VEC_FREE(&search->open_steps);
    *search = (leak_search){0};
}

void leaks_store_prints(leak_search *search, const run *r)
{
    const known_secrets *given = &search->secrets.given;
    if (leaks_is_complete(search) && given->prints.count > search->stored_prints &&
        fingerprints_save(r->dir, given)) {
        search->stored_prints = given->prints.count;
    }
}

void leaks_to_json(const leak_search *search, cJSON *document)
{
    cJSON *places = cJSON_AddArrayToObject(document, "hidden");
    for (size_t i = 0; i < search->places.count; i++) {
        const leak *one = &search->places.items[i];
        cJSON *place = cJSON_CreateObject();
        json_add_count(place, "store", (int64_t)one->store);
        json_add_count(place, "step", one->step == NO_INDEX ? UNKNOWN : (int64_t)one->step);
        json_add_count(place, "offset", (int64_t)one->offset);
        json_add_count(place, "size", (int64_t)one->size);
        json_add_count(place, "start", (int64_t)one->value.start);
        json_add_count(place, "end", (int64_t)one->value.end);
        cJSON_AddItemToArray(places, place);
    }

    uint32_t steps = search->next_step;
    for (size_t i = 0; i < search->open_steps.count; i++) {
        steps = MIN_OF(steps, search->open_steps.items[i].step);
    }
    /* Otherwise a reader starts again, and so finds out that there are too many. */
    if (leaks_is_complete(search)) {
        json_add_count(document, "searched_output", (int64_t)search->searched_output);
        json_add_count(document, "searched_steps", steps);
    }
}

void leaks_remove_from_json(cJSON *document)
{
    cJSON_DeleteItemFromObject(document, "hidden");
    cJSON_DeleteItemFromObject(document, "searched_output");
    cJSON_DeleteItemFromObject(document, "searched_steps");
}
