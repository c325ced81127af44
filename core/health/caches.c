#include "core/health/caches.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/formats/env_setting.h"
#include "core/text/pattern.h"

#include <string.h>

enum { START_TIMEOUT_MS = 1000, TIMEOUT_MS = 3000, FIRST_QUERY_MS = 2000, RAREST_QUERY_MS = 20 * 1000 };
enum { SCCACHE_PORT = 4226, COMMAND_HEAD = 512, STEPS_PER_POLL = 64, OUTPUT_HEAD = 64 * 1024 };

static const char *const launcher_variables[] = {"CMAKE_CXX_COMPILER_LAUNCHER",
                                                 "CMAKE_C_COMPILER_LAUNCHER",
                                                 "CMAKE_SYCL_COMPILER_LAUNCHER",
                                                 "RUSTC_WRAPPER",
                                                 "CXX",
                                                 "CC"};

static int64_t add_count(int64_t sum, int64_t count)
{
    return count > 0 && count < INT32_MAX ? sum + count : sum;
}

static bool parse_ccache(slice text, cache_counts *counts)
{
    bool has_misses = false;
    while (text.size) {
        slice line = slice_split(&text, '\n');
        const slice key = slice_word(&line);
        slice value = slice_word(&line);
        int64_t number = 0;
        if (!slice_take_number(&value, &number)) {
            continue;
        }

        if (slice_is(key, "direct_cache_hit") || slice_is(key, "preprocessed_cache_hit")) {
            counts->hits = add_count(counts->hits, number);
        } else if (slice_is(key, "cache_miss")) {
            counts->misses = add_count(0, number);
            has_misses = true;
        } else if (slice_is(key, "stats_zeroed_timestamp")) {
            counts->epoch = number % (INT64_C(1) << 40);
        }
    }
    return has_misses;
}

static int64_t sum_of_languages(const cJSON *counter)
{
    const cJSON *languages = json_get(counter, "counts");
    int64_t sum = 0;
    for (const cJSON *item = languages ? languages->child : NULL; item; item = item->next) {
        sum = add_count(sum, json_count(languages, item->string));
    }
    return sum;
}

/* Its own log lines may come first. */
static bool parse_sccache(slice text, cache_counts *counts)
{
    while (text.size && text.data[0] != '{') {
        slice_split(&text, '\n');
    }

    cJSON *root = cJSON_ParseWithLength(text.data, text.size);
    const cJSON *stats = json_get(root, "stats");
    const bool is_valid = json_get(stats, "cache_hits") != NULL;
    counts->hits = sum_of_languages(json_get(stats, "cache_hits"));
    counts->misses = sum_of_languages(json_get(stats, "cache_misses"));
    cJSON_Delete(root);
    return is_valid;
}

static bool sccache_is_listening(void)
{
    return os_has_listener((int32_t)setting_number("SCCACHE_SERVER_PORT", SCCACHE_PORT),
                           os_env("SCCACHE_SERVER_UDS"));
}

/* How to read each cache's counters. */
static const struct {
    const char *name;
    const char *options[2];
    bool (*parse)(slice text, cache_counts *counts);
    bool (*has_server)(void); /* NULL if it needs none */
} readers[CACHE_COUNT] = {
    [CACHE_CCACHE] = {"ccache", {"--print-stats"}, parse_ccache, NULL},
    [CACHE_SCCACHE] = {"sccache",
                       {"--show-stats", "--stats-format=json"},
                       parse_sccache,
                       sccache_is_listening},
};

bool cache_parse(cache_kind kind, slice text, cache_counts *counts)
{
    *counts = (cache_counts){0};
    return readers[kind].parse(text, counts);
}

void cache_advance(cache_counts *sum, const cache_counts *before, const cache_counts *after)
{
    const bool was_zeroed =
        after->epoch != before->epoch || after->hits < before->hits || after->misses < before->misses;
    sum->hits += after->hits - (was_zeroed ? 0 : before->hits);
    sum->misses += after->misses - (was_zeroed ? 0 : before->misses);
}

bool cache_is_named(cache_kind kind, slice text)
{
    static lazy_pattern words[CACHE_COUNT] = {
        [CACHE_CCACHE] = {.source = "(?i)(?<![a-z_-])ccache(?![a-z_-])"},
        [CACHE_SCCACHE] = {.source = "(?i)(?<![a-z_-])sccache(?![a-z_-])"}};
    return lazy_find(&words[kind], text, NULL);
}

static bool is_local_file(const char *path)
{
    os_file_info info;
    return path_is_absolute(slice_of(path)) && !os_is_remote(path) && os_stat(path, &info) && !info.is_dir;
}

/* Only the user's own variables say which program is run, and never the current folder. */
static const char *find_program(cache_kind kind, arena *memory)
{
    for (size_t i = 0; i < COUNT_OF(launcher_variables); i++) {
        const slice value = slice_of(os_env(launcher_variables[i]));
        if (slice_is(path_program(value), readers[kind].name) && is_local_file(value.data)) {
            return arena_copy(memory, value);
        }
    }

    for (slice rest = slice_of(os_env("PATH")); rest.size;) {
        const char *dir = arena_copy(memory, slice_split(&rest, os_is_windows() ? ';' : ':'));
        const char *path =
            arena_printf(memory, os_is_windows() ? "%s\\%s.exe" : "%s/%s", dir, readers[kind].name);
        if (*dir && is_local_file(path)) {
            return path;
        }
    }
    return NULL;
}

/* Asking a cache whose server is not running would start that server. It has nothing to count then. */
static bool query(cache_kind kind, bool is_before_build, cache_counts *counts)
{
    *counts = (cache_counts){0};
    variables env = {0};
    const char *program = find_program(kind, &env.memory);
    if (!program || (readers[kind].has_server && !readers[kind].has_server())) {
        const bool is_installed = program != NULL;
        variables_free(&env);
        return is_installed;
    }

    /* ccache must not write to its log. If sccache's server has just gone, it cannot start another without a
     * temporary folder. */
    os_environment(&env);
    variables_set(&env, slice_of("CCACHE_LOGFILE"), slice_of(""));
    variables_set(&env, slice_of("TMPDIR"), slice_of("/dev/null"));

    const char *const argv[] = {program, readers[kind].options[0], readers[kind].options[1], NULL};
    const os_command command = {argv, .env = &env,
                                .timeout_ms = is_before_build ? START_TIMEOUT_MS : TIMEOUT_MS};
    buf output = {0};
    const int64_t status =
        is_before_build ? os_run_before_build(&command, &output) : os_run(&command, &output);
    const bool is_known = status == 0 && cache_parse(kind, buf_slice(&output), counts);

    variables_free(&env);
    buf_free(&output);
    return is_known;
}

void caches_note_start(const char *dir)
{
    cJSON *document = cJSON_CreateObject();
    cJSON *start = cJSON_AddObjectToObject(document, "caches_at_start");
    for (cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        cache_counts counts;
        if (query(kind, true, &counts)) {
            cJSON *entry = cJSON_AddObjectToObject(start, readers[kind].name);
            json_add_count(entry, "hits", counts.hits);
            json_add_count(entry, "misses", counts.misses);
            json_add_count(entry, "epoch", counts.epoch);
        }
    }

    run *r = start->child ? run_open(dir, NULL) : NULL;
    if (r) {
        run_publish(r, DOCUMENT_HEALTH, document);
    } else {
        cJSON_Delete(document);
    }
    run_close(r);
}

static void note_use(caches_watch *watch, slice text)
{
    for (cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        cache_watch *cache = &watch->caches[kind];
        if (cache->has_start && !cache->is_used) {
            cache->is_used = cache_is_named(kind, text);
        }
    }
}

static void load_start_counts(caches_watch *watch, const run *r)
{
    const cJSON *start = json_get(r->documents[DOCUMENT_HEALTH].json, "caches_at_start");
    for (cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        const cJSON *entry = json_get(start, readers[kind].name);
        watch->caches[kind].has_start = entry != NULL;
        watch->caches[kind].last = (cache_counts){json_count(entry, "hits"), json_count(entry, "misses"),
                                                  json_count(entry, "epoch")};
    }

    for (size_t i = 0; i < COUNT_OF(launcher_variables); i++) {
        note_use(watch, slice_of(os_env(launcher_variables[i])));
    }
    /* ccache can be on PATH under the compiler's name, in a folder named ccache. */
    watch->caches[CACHE_CCACHE].is_used |=
        watch->caches[CACHE_CCACHE].has_start && cache_is_named(CACHE_CCACHE, slice_of(os_env("PATH")));
    for (const char *const *word = r->meta.argv; *word; word++) {
        note_use(watch, slice_of(*word));
    }
    watch->due_ms = FIRST_QUERY_MS;
}

/* All builds share the counters, so they count only if this build is seen to use the cache. */
static void find_use(caches_watch *watch, const run *r)
{
    const size_t fresh = r->model.steps.count - watch->steps_seen;
    buf room = {0};
    for (size_t i = 0; i < fresh; i += 1 + fresh / STEPS_PER_POLL) {
        note_use(watch, run_step_command(r, (uint32_t)(watch->steps_seen + i), COMMAND_HEAD, &room));
    }
    watch->steps_seen += fresh;

    for (size_t i = 0; i < r->processes.count; i++) {
        note_use(watch, slice_of(r->processes.items[i].name));
    }

    /* Under make, a few quick hits leave no step or process that was seen. */
    if (r->state != RUN_RUNNING && (r->model.steps.count == 0 || model_is_approximate(&r->model))) {
        static const char *const files[] = {"Makefile", "makefile", "GNUmakefile", CMAKE_CACHE_FILE};
        const char *dir = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
        const log_source output = run_output(r);
        note_use(watch, source_read(&output, 0, OUTPUT_HEAD, &room));
        for (size_t i = 0; i < COUNT_OF(files) && !os_is_remote(dir); i++) {
            buf_clear(&room);
            if (build_folder_read(dir, files[i], &room)) {
                note_use(watch, buf_slice(&room));
            }
        }
    }
    buf_free(&room);
}

bool caches_follow(caches_watch *watch, const run *r)
{
    if (watch->due_ms == 0) {
        load_start_counts(watch, r);
    }
    if (!watch->caches[CACHE_CCACHE].has_start && !watch->caches[CACHE_SCCACHE].has_start) {
        return false;
    }

    find_use(watch, r);
    const int64_t now = run_elapsed_ms(r);
    const uint64_t progress = r->output_size + r->model.steps.count - r->model.running.count;
    if (r->state == RUN_RUNNING && (now < watch->due_ms || progress == watch->progress)) {
        return false;
    }
    watch->due_ms = now + MIN_OF(MAX_OF(now / 4, FIRST_QUERY_MS), RAREST_QUERY_MS);

    bool changed = false;
    for (cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        cache_watch *cache = &watch->caches[kind];
        cache_counts counts;
        if (cache->is_used && query(kind, false, &counts)) {
            changed |= memcmp(&counts, &cache->last, sizeof counts) != 0;
            cache_advance(&cache->sum, &cache->last, &counts);
            cache->last = counts;
            watch->progress = progress;
        }
    }
    return changed;
}

void caches_describe(const caches_watch *watch, cJSON *document)
{
    cJSON *list = cJSON_AddArrayToObject(document, "caches");
    for (cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        const cache_counts *sum = &watch->caches[kind].sum;
        const int64_t total = sum->hits + sum->misses;
        if (total > 0) {
            /* 100% means all, and 0% none. */
            const int64_t percent = (sum->hits * 100 + total / 2) / total;
            cJSON *entry = cJSON_CreateObject();
            json_add_text(entry, "name", readers[kind].name);
            json_add_count(entry, "hits", sum->hits);
            json_add_count(entry, "misses", sum->misses);
            json_add_count(entry, "hit_percent",
                           MIN_OF(MAX_OF(percent, sum->hits > 0), 100 - (sum->misses > 0)));
            cJSON_AddItemToArray(list, entry);
        }
    }
}
