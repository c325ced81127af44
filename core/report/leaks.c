#include "core/report/leaks.h"

#include "core/report/redact.h"
#include "core/source/pin.h"

enum { BLOCK = 1024 * 1024, LONGEST_SECRET = 16 * 1024 };

static slice secret_at(size_t index)
{
    return slice_head(slice_of(redact_own_secrets()->list.items[index].value), LONGEST_SECRET);
}

static void search_text(leak_search *search, size_t store, uint64_t offset, slice text)
{
    const size_t count = redact_own_secrets()->list.count;
    for (size_t secret = 0; secret < count; secret++) {
        bool is_known = false;
        for (size_t i = 0; i < search->found.count; i++) {
            is_known |= search->found.items[i].secret == secret;
        }
        const size_t at = is_known ? SLICE_NOT_FOUND : slice_find(text, secret_at(secret));
        if (at != SLICE_NOT_FOUND) {
            VEC_PUSH(&search->found, ((leak){secret, store, offset + at}));
        }
    }
}

bool leaks_search(leak_search *search, const run *r)
{
    bool has_more = false;
    buf room = {0};
    for (size_t store = 0; store < STORE_COUNT && search->found.count < redact_own_secrets()->list.count;
         store++) {
        const log_source source = {.file = r->stores[store], .size = os_file_size(r->stores[store])};
        if (source.size > search->searched[store]) {
            const uint64_t from = search->searched[store] - MIN_OF(search->searched[store], LONGEST_SECRET);
            search_text(search, store, from, source_read(&source, from, BLOCK, &room));
            search->searched[store] = MIN_OF(from + BLOCK, source.size);
            has_more |= search->searched[store] < source.size;
        }
    }
    buf_free(&room);
    return has_more;
}

void leaks_search_patch(leak_search *search, const run *r)
{
    if (search->found.count < redact_own_secrets()->list.count) {
        buf patch = {0};
        pin_add_patch(r, &patch);
        search_text(search, STORE_COUNT, 0, buf_slice(&patch));
        buf_free(&patch);
    }
}

void leaks_to_json(const leak_search *search, cJSON *document)
{
    cJSON *places = cJSON_AddArrayToObject(document, "hidden");
    for (size_t i = 0; i < search->found.count; i++) {
        const leak *one = &search->found.items[i];
        cJSON *place = cJSON_CreateObject();
        json_add_count(place, "store", (int64_t)one->store);
        json_add_count(place, "offset", (int64_t)one->offset);
        json_add_count(place, "size", (int64_t)secret_at(one->secret).size);
        cJSON_AddItemToArray(places, place);
    }
}

void leaks_free(leak_search *search)
{
    VEC_FREE(&search->found);
}

void leaks_load(const run *r, variables *secrets)
{
    enum { MOST_PLACES = 500, SHORTEST_LINE = 6 };
    const cJSON *places = json_get(r->documents[DOCUMENT_REPORT].json, "hidden");
    buf room = {0};
    for (const cJSON *place = places ? places->child : NULL; place && secrets->list.count < MOST_PLACES;
         place = place->next) {
        const int64_t store = json_count(place, "store");
        const uint64_t offset = (uint64_t)MAX_OF(json_count(place, "offset"), 0);
        const size_t size = (size_t)MIN_OF(MAX_OF(json_count(place, "size"), 0), LONGEST_SECRET);
        slice value = {0};
        if (store >= 0 && store < STORE_COUNT) {
            value = source_read(&(log_source){.file = r->stores[store], .size = offset + size}, offset, size,
                                &room);
        } else {
            buf_clear(&room);
            pin_add_patch(r, &room);
            value = slice_head(slice_from(buf_slice(&room), (size_t)offset), size);
        }
        /* An excerpt may hold only some lines of a value. */
        while (value.size) {
            const slice line = slice_trim(slice_split(&value, '\n'));
            if (line.size >= SHORTEST_LINE) {
                variables_set(secrets, line, line);
            }
        }
    }
    buf_free(&room);
}
