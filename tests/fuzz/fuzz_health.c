/* The caches' statistics, a failed step's last words, and a stored health document. */
#include "tests/fuzz/fuzz.h"

#include "core/health/caches.h"
#include "core/health/health.h"
#include "core/health/shortage.h"
#include "core/inspect/inspector.h"

static void read_document(slice text, buf *out)
{
    run r = {.keeper = {.stage = KEEPER_ENDED, .end_ms = 5000}, .inspection = INSPECTION_GOING};
    int64_t columns[30];
    cJSON *status = cJSON_CreateObject();
    r.documents[DOCUMENT_HEALTH].json = cJSON_ParseWithLength(text.data, text.size);
    health_add_json(&r, status);
    health_add_cache_summary(&r, out);
    health_plot_memory(&r, columns, COUNT_OF(columns));
    json_print(status, out);
    cJSON_Delete(r.documents[DOCUMENT_HEALTH].json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const slice text = {(const char *)data, size};
    buf out = {0};
    for (cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        cache_counts counts;
        if (cache_parse(kind, text, &counts) && (counts.hits < 0 || counts.misses < 0)) {
            abort();
        }
        cache_is_named(kind, text);
    }
    oom_symptom_of(1, text);
    notify_add_value(&out, text, true);
    if (slice_has(buf_slice(&out), "&") || slice_has(buf_slice(&out), "\n")) {
        abort();
    }
    read_document(text, &out);
    buf_free(&out);
    return 0;
}
