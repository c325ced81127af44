#include "core/report/leaks.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/run/export.h"
#include "core/run/fingerprints.h"
#include "core/run/tapped.h"
#include "core/source/pin.h"
#include "core/text/text.h"
#include "core/tools/cmake_cache.h"

enum { BLOCK = 256 * 1024, OVERLAP = 4096, MOST_VALUES = 50 * 1000, LONGEST_VALUE = 16 * 1024 };
enum { MOST_BUILD_DIRS = 16, CACHE_LIMIT = 16 * 1024 * 1024 };

/* False if it is nothing new. */
static bool add_value(leak_search *search, slice value)
{
    const size_t count = search->values.list.count;
    value = slice_head(value, LONGEST_VALUE);
    search->is_complete &= count < MOST_VALUES;
    if (count < MOST_VALUES) {
        variables_set(&search->values, value, slice_of(""));
    }
    if (search->values.list.count > count) {
        redact_learn_value(&search->known, value);
    }
    return search->values.list.count > count;
}

static void find_values(const leak_search *search, slice text, span_list *found)
{
    known_find(&search->sought, text, buf_text(&search->public_names), found);
    redact_find_values(text, found);
}

void leaks_learn(leak_search *search, slice text)
{
    span_list found = {0};
    find_values(search, text, &found);
    for (size_t i = 0; i < found.count; i++) {
        add_value(search, span_text(found.items[i], text));
    }
    VEC_FREE(&found);
}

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
    buf rooms[2] = {0};
    span_list found = {0};
    block.offset = follows ? searched - OVERLAP : block.offset;
    block.size = (size_t)MIN_OF(end - MIN_OF(block.offset, end), BLOCK);
    const bool goes_on = may_grow || block.offset + block.size < end;
    const slice text = read_block(r, &block, rooms);
    find_values(search, text, &found);
    for (size_t i = 0; i < found.count; i++) {
        block.value = found.items[i];
        /* What an edge of the block cuts, its neighbour has whole. */
        const bool is_cut =
            (follows && block.value.start == 0) ||
            (goes_on && block.value.end == text.size && text.size - block.value.start < OVERLAP / 2);
        if (!is_cut && add_value(search, span_text(block.value, text))) {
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

static bool is_same_block(const leak *a, const leak *b)
{
    return a->store == b->store && a->step == b->step && a->offset == b->offset && a->size == b->size;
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
            (size_t)count_in(item, "store", 0), (uint32_t)count_in(item, "step", NO_INDEX),
            count_in(item, "offset", 0), (size_t)MIN_OF(count_in(item, "size", 0), BLOCK),
            .value = {(size_t)count_in(item, "start", 0), (size_t)count_in(item, "end", BLOCK), false}};
        if (place.step != NO_INDEX && place.step >= r->model.steps.count) {
            has_all = false;
            continue;
        }
        text = is_same_block(&place, &read) ? text : read_block(r, &place, rooms);
        read = place;
        if (add_value(search, slice_from(slice_head(text, place.value.end), place.value.start))) {
            VEC_PUSH(&search->places, place);
        }
    }
    buf_free(&rooms[0]);
    buf_free(&rooms[1]);
    return has_all;
}

static void share_prints(leak_search *search, size_t first)
{
    for (size_t i = first; i < search->sought.prints.count; i++) {
        known_add_print(&search->known, search->sought.prints.items[i]);
    }
}

void leaks_open(leak_search *search, const run *r)
{
    if (search->is_open) {
        return;
    }
    const cJSON *document = r->documents[DOCUMENT_REPORT].json;
    search->is_open = true;
    search->is_complete = r->dir && fingerprints_load(r->dir, &search->sought);
    search->stored_prints = search->sought.prints.count;
    share_prints(search, 0);
    fingerprints_add_public_names(r, r->documents[DOCUMENT_SOURCE].json, &search->public_names);
    if (load_places(search, r, json_get(document, "hidden"))) {
        search->next_step = (uint32_t)MIN_OF(count_in(document, "searched_steps", 0), r->model.steps.count);
    }
    search->searched_output = count_in(document, "searched_output", 0);
}

/* CMake's own entries, and paths, have such words in their names only by chance. A project may make a token
 * INTERNAL too, to keep it out of the GUI. */
static void learn_cache(leak_search *search, slice cache)
{
    for (cache_entry entry; cmake_cache_next(&cache, &entry);) {
        const bool is_made_up = secret_is_jumble(entry.value) && secret_is_random(entry.value);
        if ((is_made_up || !words_include("INTERNAL STATIC BOOL PATH FILEPATH", entry.type)) &&
            !slice_ends(entry.value, "-NOTFOUND")) {
            char *name = slice_copy(slice_trim(entry.name));
            char *value = slice_copy(entry.value);
            redact_learn_variable(&search->sought, name, value);
            free(value);
            free(name);
        }
    }
}

static void look_in_build_dir(leak_search *search, const char *dir)
{
    static const char *const caches[] = {"CMakeCache.txt", "meson-private/cmd_line.txt"};
    for (size_t i = 0; dir && *dir && !os_is_remote(dir) && i < COUNT_OF(caches); i++) {
        os_file_info info;
        buf content = {0};
        if (!os_stat_in(dir, caches[i], &info) || info.is_stream) {
            continue;
        }
        const uint64_t stamp = slice_hash(slice_of(dir)) ^ (uint64_t)info.mtime_ns ^ info.size << 32;
        if (map_get(&search->seen_files, stamp) == NO_INDEX &&
            os_read_file_in(dir, caches[i], CACHE_LIMIT, &content)) {
            map_put(&search->seen_files, stamp, 0);
            learn_cache(search, buf_slice(&content));
        }
        buf_free(&content);
    }
}

/* No build tool has started in the folder of a configure step that fails, so only the command names it.
 * In place of the program comes the folder that most scripts use. */
static void look_in_named_dirs(leak_search *search, const run *r)
{
    for (size_t i = 0, count = 0; r->meta.argv[i] && count < MOST_BUILD_DIRS; i++) {
        slice word = slice_of(i ? r->meta.argv[i] : "build");
        slice_take(&word, "-B");
        if (word.size && !slice_starts(word, "-")) {
            char *dir = path_is_absolute(word) ? slice_copy(word) : path_join(r->meta.cwd, word.data);
            look_in_build_dir(search, dir);
            free(dir);
            count++;
        }
    }
}

void leaks_look_outside(leak_search *search, const run *r)
{
    leaks_open(search, r);
    const size_t count = search->sought.prints.count;
    buf_clear(&search->public_names);
    fingerprints_add_public_names(r, r->documents[DOCUMENT_SOURCE].json, &search->public_names);
    if (r->dir && !export_is_unpacked(r->dir)) {
        fingerprints_load_received(r->dir, &search->seen_files, &search->sought);
        look_in_build_dir(search, r->meta.cwd);
        look_in_build_dir(search, run_build_dir(r));
        look_in_named_dirs(search, r);
        for (size_t i = 0; i < MIN_OF(r->model.jobs.count, MOST_BUILD_DIRS); i++) {
            look_in_build_dir(search, r->model.jobs.items[i].dir);
        }
    }
    share_prints(search, count);
}

/* A gap in the output may have cut a secret, and then neither half has a name or a fingerprint. */
static void learn_at_gaps(leak_search *search, const run *r)
{
    enum { REACH = 64 };
    const log_source output = run_output(r);
    buf room = {0};
    for (size_t i = 0; i < r->model.gaps.count; i++) {
        const uint64_t gap = r->model.gaps.items[i].offset;
        const size_t before = (size_t)MIN_OF(gap, REACH);
        const slice text = source_read(&output, gap - before, before + REACH, &room);
        size_t start = MIN_OF(before, text.size);
        size_t end = start;
        while (start > 0 && ascii_is_alphanumeric(text.data[start - 1])) {
            start--;
        }
        while (end < text.size && ascii_is_alphanumeric(text.data[end])) {
            end++;
        }
        const slice halves[] = {slice_from(slice_head(text, before), start),
                                slice_from(slice_head(text, end), before)};
        for (size_t side = 0; side < COUNT_OF(halves); side++) {
            if (secret_is_random(halves[side])) {
                add_value(search, halves[side]);
            }
        }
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
        leaks_learn(search, text_strip(buf_slice(&text), NULL, &room));
    }
    buf_free(&room);
    buf_free(&text);
    tapped_discarded_free(&failures);
}

static void learn_json(leak_search *search, const cJSON *json)
{
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        leaks_learn(search, slice_of(cJSON_GetStringValue(item)));
        learn_json(search, item);
    }
}

/* These are small, or are replaced as a whole, so they are searched anew each time. */
static void learn_small_parts(leak_search *search, const run *r)
{
    buf text = {0};
    pin_add_patch(r, &text);
    buf_printf(&text, "\n%s\n", r->meta.cwd);
    for (size_t i = 0; i < r->model.jobs.count; i++) {
        for (slice rest = r->model.jobs.items[i].arguments; rest.size;) {
            buf_add(&text, slice_split(&rest, '\0'));
            buf_putc(&text, rest.size ? ' ' : '\n');
        }
    }
    leaks_learn(search, buf_slice(&text));
    buf_free(&text);
    learn_json(search, r->documents[DOCUMENT_SOURCE].json);
    learn_json(search, r->documents[DOCUMENT_TOOLCHAIN].json);
    learn_discarded(search, r);
    learn_at_gaps(search, r);
}

void leaks_conclude(leak_search *search, const run *r)
{
    leaks_look_outside(search, r);
    while (leaks_search(search, r)) {
    }
    /* Each last line was left for later while it might still grow. */
    search_block(search, r, (leak){STORE_OUTPUT, .step = NO_INDEX}, r->output_size, r->output_size, false);
    for (size_t i = 0; i < search->open_steps.count; i++) {
        search_command(search, r, &r->model.steps.items[search->open_steps.items[i].step]);
    }
    learn_small_parts(search, r);
}

secret_context leaks_context(const leak_search *search)
{
    return (secret_context){&search->known, buf_text(&search->public_names)};
}

void leaks_free(leak_search *search)
{
    known_free(&search->sought);
    known_free(&search->known);
    variables_free(&search->values);
    VEC_FREE(&search->places);
    buf_free(&search->public_names);
    VEC_FREE(&search->open_steps);
    map_free(&search->seen_files);
    *search = (leak_search){0};
}

void leaks_store_prints(leak_search *search, const run *r)
{
    if (search->is_complete && search->sought.prints.count > search->stored_prints &&
        fingerprints_save(r->dir, &search->sought)) {
        search->stored_prints = search->sought.prints.count;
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
    /* A reader has to find out for itself that there are too many. */
    if (search->is_complete) {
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
