/* A redacted export is a new folder, which gets only the files whose form is known here, each of them masked.
 * An exact one is the run's own folder. Neither has the fingerprint of a secret that it does not hold. */
#include "core/report/handout.h"

#include "core/base/path.h"
#include "core/report/mask.h"
#include "core/report/writer.h"
#include "core/run/documents.h"
#include "core/run/export.h"
#include "core/run/fingerprints.h"
#include "core/run/journal.h"
#include "core/run/tapped.h"

#include <string.h>

/* A block is masked along with some text on both sides, so that no secret is cut in half and missed. */
enum { BLOCK = 1024 * 1024, MARGIN = 32 * 1024, SMALL_FILE_LIMIT = 64 * 1024 * 1024 };

typedef struct {
    const run *run;
    privacy hidden;
    char *dir;
    bool has_failed;
} handout;

static os_file create(handout *h, const char *name)
{
    const os_file file = run_open_file(h->dir, name, OS_UPDATE, NULL);
    h->has_failed |= file == OS_NO_FILE;
    return file;
}

static void save(handout *h, const char *name, slice content)
{
    const os_file file = create(h, name);
    h->has_failed |= content.size && !os_write_at(file, 0, content);
    os_close(file);
}

/* Puts bytes of a log back where its pieces are. `piece` moves along with the offset. */
static void write_pieces(handout *h, os_file file, const log_source *source, size_t *piece, uint64_t offset,
                         slice bytes)
{
    while (bytes.size && *piece < source->piece_count) {
        const log_piece *one = &source->pieces[*piece];
        const uint64_t start = *piece ? one[-1].end : 0;
        const slice part = slice_head(bytes, (size_t)MIN_OF(one->end - offset, bytes.size));
        h->has_failed |= part.size && !os_write_at(file, one->offset + (offset - start), part);
        bytes = slice_from(bytes, part.size);
        offset += part.size;
        *piece += offset == one->end;
    }
}

static void copy_log(handout *h, os_file file, const log_source *source)
{
    buf room = {0};
    size_t piece = 0;
    for (uint64_t at = 0; at < source->size && !h->has_failed; at += BLOCK) {
        const size_t before = (size_t)MIN_OF(at, MARGIN);
        if (source_read(source, at - before, before + BLOCK + MARGIN, &room).size <= before) {
            break;
        }
        mask_text(&h->hidden, room.data, room.size, source->charset);
        write_pieces(h, file, source, &piece, at, slice_head(slice_from(buf_slice(&room), before), BLOCK));
    }
    buf_free(&room);
}

static void copy_stretch(handout *h, os_file file, run_store store, log_piece stretch, charset *set)
{
    copy_log(h, file, &(log_source){h->run->stores[store], &stretch, 1, stretch.end, set});
}

/* Of the spool and the commands, only what the journal points to is copied. The rest reads as zeros. */
static void copy_stores(handout *h)
{
    const run *r = h->run;
    const os_file files[STORE_COUNT] = {create(h, RUN_FILE_OUTPUT), create(h, RUN_FILE_SPOOL),
                                        create(h, RUN_FILE_COMMANDS)};
    copy_stretch(h, files[STORE_OUTPUT], STORE_OUTPUT, (log_piece){0, r->output_size}, r->log_charset);
    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        const run_step *step = &r->model.steps.items[i];
        const log_source output = run_step_output(r, i);
        if (step->command_store != STORE_OUTPUT) {
            copy_stretch(h, files[step->command_store], step->command_store,
                         (log_piece){step->command_offset, step->command_size}, r->name_charset);
        }
        if (step->output_store != STORE_OUTPUT) {
            copy_log(h, files[step->output_store], &output);
        }
    }
    for (size_t i = 0; i < STORE_COUNT; i++) {
        os_close(files[i]);
    }
}

static void mask_part(const handout *h, buf *whole, slice part)
{
    if (part.size) {
        mask_text(&h->hidden, whole->data + (part.data - whole->data), part.size, h->run->name_charset);
    }
}

/* Copies the records from `offset` that start before `end`, each with a new checksum. */
static void copy_records(handout *h, os_file from, const char *name, uint64_t offset, uint64_t end)
{
    const os_file file = create(h, name);
    buf record = {0};
    h->has_failed |= offset && !os_write_at(file, 0,
                                            source_read(&(log_source){.file = from, .size = offset}, 0,
                                                        (size_t)offset, &record));
    for (uint64_t written = offset; offset < end && journal_read(from, &offset, &record);) {
        slice rest = buf_slice(&record);
        for (event e; event_decode(&rest, &e);) {
            /* An edge's text is a list of numbers. */
            e.text.size = e.type == EVENT_EDGE ? 0 : e.text.size;
#define X(tag, field) mask_part(h, &record, e.field);
            EVENT_TEXTS(X)
#undef X
        }
        h->has_failed |= !journal_write(file, &written, buf_slice(&record));
    }
    buf_free(&record);
    os_close(file);
}

static void copy_keeper(handout *h)
{
    keeper_state keeper = h->run->keeper;
    mask_text(&h->hidden, keeper.start_error, strlen(keeper.start_error), NULL);
    mask_text(&h->hidden, keeper.tap_error, strlen(keeper.tap_error), NULL);
    save(h, RUN_FILE_KEEPER, (slice){(const char *)&keeper, sizeof keeper});
}

static void copy_text(handout *h, const char *name)
{
    buf content = {0};
    if (os_read_file_in(h->run->dir, name, SMALL_FILE_LIMIT, &content)) {
        mask_text(&h->hidden, content.data, content.size, NULL);
        save(h, name, buf_slice(&content));
    }
    buf_free(&content);
}

static void mask_note(void *context, buf *body, size_t text_size)
{
    const handout *h = context;
    mask_text(&h->hidden, body->data, text_size, NULL);
    mask_text(&h->hidden, body->data + text_size, body->size - text_size, h->run->log_charset);
}

static void copy_discarded(handout *h)
{
    buf notes = {0};
    tapped_add_edited_discarded(h->run, mask_note, h, &notes);
    if (notes.size) {
        save(h, RUN_FILE_DISCARDED, buf_slice(&notes));
    }
    buf_free(&notes);
}

static bool is_unrelated_variable(const run *r, const cJSON *item)
{
    return !item->string ||
           !(reproduction_shows_variable(&r->meta, item->string) || privacy_reads_variable(item->string));
}

static bool is_about_notifier(const run *r, const cJSON *item)
{
    (void)r;
    return slice_is(slice_of(json_text(item, "id")), NOTIFY_CHECK_ID);
}

static void drop_items(const run *r, cJSON *list, bool (*is_dropped)(const run *r, const cJSON *item))
{
    for (cJSON *item = list ? list->child : NULL, *next = NULL; item; item = next) {
        next = item->next;
        if (is_dropped(r, item)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
        }
    }
}

/* Deletes `json`. Whichever document it is, it loses the keys that are not for others. */
static void save_json(handout *h, const char *name, cJSON *json)
{
    if (!json) {
        return;
    }
    buf text = {0};
    drop_items(h->run, cJSON_GetObjectItem(json, "checks"), is_about_notifier);
    cJSON_DeleteItemFromObject(json, "notify");
    leaks_remove_from_json(json);
    mask_json(&h->hidden, json);
    json_print(json, &text);
    save(h, name, buf_slice(&text));
    buf_free(&text);
}

/* False if the run has no such file. */
static bool copy_json(handout *h, const char *name)
{
    char *path = path_join(h->run->dir, name);
    cJSON *json = json_load(path);
    const bool exists = json != NULL;
    save_json(h, name, json);
    free(path);
    return exists;
}

static void copy_documents(handout *h)
{
    if (!copy_json(h, RUN_FILE_META)) {
        h->has_failed = true;
    }
    copy_json(h, RUN_FILE_PROJECT);
    for (document_id id = 0; id < DOCUMENT_COUNT; id++) {
        cJSON *json = cJSON_Duplicate(h->run->documents[id].json, true);
        if (id == DOCUMENT_VARIABLES) {
            drop_items(h->run, cJSON_GetObjectItem(json, "variables"), is_unrelated_variable);
        }
        save_json(h, run_document_name(id), json);
    }
}

static void make_redacted(handout *h, const leak_search *search, bool with_patch)
{
    const run *r = h->run;
    privacy_learn(&h->hidden, r, slice_of(NULL));
    h->hidden.secrets = leaks_context(search);
    copy_documents(h);
    copy_keeper(h);
    copy_stores(h);
    copy_records(h, r->journal_file, RUN_FILE_JOURNAL, journal_first_record(r->journal_file),
                 r->journal_offset);
    copy_records(h, r->processes_file, RUN_FILE_PROCESSES, 0, 1);
    copy_discarded(h);
    copy_text(h, RUN_FILE_INSPECTOR);
    copy_text(h, RUN_FILE_CANCEL);
    if (with_patch) {
        copy_text(h, RUN_FILE_PATCH);
    }
    /* An old run's report claims more than was done. */
    if (search->is_complete) {
        copy_text(h, RUN_FILE_REPORT);
        h->has_failed |= !fingerprints_save(h->dir, &(known_secrets){0});
    }
}

/* The run's own fingerprints stay here, so the zip gets those of the secrets that its record holds. */
static void make_exact(handout *h, const leak_search *search)
{
    known_secrets held = {0};
    for (size_t i = 0; i < search->values.list.count; i++) {
        redact_learn_value(&held, slice_of(search->values.list.items[i].name));
    }
    h->has_failed |= search->is_complete && !fingerprints_save(h->dir, &held);
    known_free(&held);
}

bool handout_write(const run *r, report_options options, const char *path, bool *is_searched, buf *error)
{
    handout h = {.run = r, .dir = os_make_temp_dir(error)};
    if (!h.dir) {
        return false;
    }
    leak_search search = {0};
    leaks_look_outside(&search, r);
    /* The inspector may have passed a secret before it learnt of it. */
    search.searched_output = search.next_step = 0;
    leaks_conclude(&search, r);
    *is_searched = search.is_complete;
    export_plan plan = {.id = r->meta.id, .made_dir = h.dir};
    if (options.is_unredacted) {
        make_exact(&h, &search);
        plan.run_dir = r->dir;
        plan.leaves_out_patch = !options.includes_patch;
    } else {
        make_redacted(&h, &search, options.includes_patch);
    }
    if (h.has_failed) {
        buf_printf(error, "cannot write a copy of the run in %s; is that disk full?", h.dir);
    }
    const bool is_written = !h.has_failed && export_write(&plan, path, error);
    os_remove_tree(h.dir);
    free(h.dir);
    privacy_free(&h.hidden);
    leaks_free(&search);
    return is_written;
}
