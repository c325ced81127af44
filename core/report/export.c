/* A redacted export is a new folder, which gets only the files whose form is known here, each of them masked.
 * An exact one is the run's own folder. Neither has the fingerprint of a secret that it does not hold. */
#include "core/report/report.h"

#include "core/base/path.h"
#include "core/report/steps/private_values.h"
#include "core/report/writer.h"
#include "core/run/environment.h"
#include "core/run/export.h"
#include "core/run/fingerprints.h"
#include "core/run/journal.h"
#include "core/run/run.h"
#include "core/run/tapped.h"
#include "core/secrets/privacy.h"

#include <string.h>

/* A block is masked along with some text on both sides, so that no secret is cut in half and missed. */
enum { BLOCK = 1024 * 1024, MARGIN = 32 * 1024, SMALL_FILE_LIMIT = 64 * 1024 * 1024 };

typedef struct {
    const run *run;
    privacy hidden;
    char *dir;
    bool has_failed;
} exporter;

static os_file create(exporter *out, const char *name)
{
    const os_file file = run_open_file(out->dir, name, OS_UPDATE, NULL);
    out->has_failed |= file == OS_NO_FILE;
    return file;
}

static void save(exporter *out, const char *name, slice content)
{
    out->has_failed |= !run_write_file(out->dir, name, content, NULL);
}

/* Puts bytes of a log back where its pieces are. `piece` moves along with the offset. */
static void write_pieces(exporter *out, os_file file, const log_source *source, size_t *piece,
                         uint64_t offset, slice bytes)
{
    while (bytes.size && *piece < source->piece_count) {
        const log_piece *one = &source->pieces[*piece];
        const uint64_t start = *piece ? one[-1].end : 0;
        const slice part = slice_head(bytes, (size_t)MIN_OF(one->end - offset, bytes.size));
        out->has_failed |= part.size && !os_write_at(file, one->offset + (offset - start), part);
        bytes = slice_from(bytes, part.size);
        offset += part.size;
        *piece += offset == one->end;
    }
}

static void copy_log(exporter *out, os_file file, const log_source *source)
{
    buf room = {0};
    size_t piece = 0;
    for (uint64_t at = 0; at < source->size && !out->has_failed; at += BLOCK) {
        const size_t before = (size_t)MIN_OF(at, MARGIN);
        if (source_read(source, at - before, before + BLOCK + MARGIN, &room).size <= before) {
            break;
        }
        mask_text(&out->hidden, room.data, room.size, source->charset);
        write_pieces(out, file, source, &piece, at, slice_head(slice_from(buf_slice(&room), before), BLOCK));
    }
    buf_free(&room);
}

/* Of the spool and the commands, only what the journal points to is copied. The rest reads as zeros. */
static void copy_stores(exporter *out)
{
    const run *r = out->run;
    const os_file files[STORE_COUNT] = {create(out, RUN_FILE_OUTPUT), create(out, RUN_FILE_SPOOL),
                                        create(out, RUN_FILE_COMMANDS)};
    const log_piece whole = {0, r->output_size};
    copy_log(out, files[STORE_OUTPUT],
             &(log_source){r->stores[STORE_OUTPUT], &whole, 1, whole.end, r->log_charset});

    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        const run_step *step = &r->model.steps.items[i];
        const log_source output = run_step_output(r, i);
        if (step->command_store != STORE_OUTPUT) {
            const log_piece command = {step->command_offset, step->command_size};
            copy_log(
                out, files[step->command_store],
                &(log_source){r->stores[step->command_store], &command, 1, command.end, r->name_charset});
        }
        if (step->output_store != STORE_OUTPUT) {
            copy_log(out, files[step->output_store], &output);
        }
    }

    for (size_t i = 0; i < STORE_COUNT; i++) {
        os_close(files[i]);
    }
}

static void mask_part(const exporter *out, buf *whole, slice part)
{
    if (part.size) {
        mask_text(&out->hidden, whole->data + (part.data - whole->data), part.size, out->run->name_charset);
    }
}

/* Copies the records from `offset` that start before `end`, each with a new checksum. */
static void copy_records(exporter *out, os_file from, const char *name, uint64_t offset, uint64_t end)
{
    const os_file file = create(out, name);
    buf record = {0};
    const slice header = source_read(&(log_source){.file = from, .size = offset}, 0, (size_t)offset, &record);
    out->has_failed |= header.size && !os_write_at(file, 0, header);

    for (uint64_t written = offset; offset < end && journal_read(from, &offset, &record);) {
        slice rest = buf_slice(&record);
        for (event e; event_decode(&rest, &e);) {
            /* An edge's text is a list of numbers. */
            if (e.type == EVENT_EDGE) {
                e.text.size = 0;
            }
#define X(tag, field) mask_part(out, &record, e.field);
            EVENT_TEXTS(X)
#undef X
        }
        out->has_failed |= !journal_write(file, &written, buf_slice(&record));
    }
    buf_free(&record);
    os_close(file);
}

static void copy_text(exporter *out, const char *name)
{
    buf content = {0};
    if (os_read_file_in(out->run->dir, name, SMALL_FILE_LIMIT, &content)) {
        mask_text(&out->hidden, content.data, content.size, NULL);
        save(out, name, buf_slice(&content));
    }
    buf_free(&content);
}

static void mask_note(void *context, buf *body, size_t text_size)
{
    const exporter *out = context;
    mask_text(&out->hidden, body->data, text_size, NULL);
    mask_text(&out->hidden, body->data + text_size, body->size - text_size, out->run->log_charset);
}

/* Drops the variables that a report does not use, and the finding about the notifier. */
static void drop_private_items(const run *r, cJSON *list, bool has_variables)
{
    for (cJSON *item = list ? list->child : NULL, *next = NULL; item; item = next) {
        next = item->next;
        const char *name = item->string;
        const bool is_kept = has_variables
                                 ? name && (environment_concerns(r, name) || privacy_reads_variable(name))
                                 : !slice_is(slice_of(json_text(item, "id")), NOTIFY_CHECK_ID);
        if (!is_kept) {
            cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
        }
    }
}

static void hide_private_values(cJSON *checks)
{
    static const char *const keys[] = {"summary", "evidence", "fix"};
    arena memory = {0};
    for (cJSON *one = checks ? checks->child : NULL; one; one = one->next) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            const char *text = shared_text_of_finding(&memory, json_text(one, "id"), json_text(one, keys[i]));
            if (text != json_text(one, keys[i])) {
                cJSON_ReplaceItemInObject(one, keys[i], cJSON_CreateString(text));
            }
        }
    }
    arena_free(&memory);
}

/* Deletes `json`. Whichever document it is, it loses the keys that are not for others. */
static void save_json(exporter *out, const char *name, cJSON *json)
{
    if (!json) {
        return;
    }

    buf text = {0};
    drop_private_items(out->run, cJSON_GetObjectItem(json, "checks"), false);
    hide_private_values(cJSON_GetObjectItem(json, "checks"));
    cJSON_DeleteItemFromObject(json, "notify");
    leaks_remove_from_json(json);
    mask_json(&out->hidden, json);
    json_print(json, &text);
    save(out, name, buf_slice(&text));
    buf_free(&text);
}

/* False if the run has no such file. */
static cJSON *load_json(const run *r, const char *name)
{
    char *path = path_join(r->dir, name);
    cJSON *json = json_load(path);
    free(path);
    return json;
}

static void copy_documents(exporter *out)
{
    cJSON *meta = load_json(out->run, RUN_FILE_META);
    out->has_failed |= !meta;
    save_json(out, RUN_FILE_META, meta);
    save_json(out, RUN_FILE_PROJECT, load_json(out->run, RUN_FILE_PROJECT));

    for (document_id id = 0; id < DOCUMENT_COUNT; id++) {
        cJSON *json = cJSON_Duplicate(out->run->documents[id].json, true);
        if (id == DOCUMENT_VARIABLES) {
            drop_private_items(out->run, cJSON_GetObjectItem(json, "variables"), true);
        }
        if (id == DOCUMENT_REPORT) {
            cJSON_DeleteItemFromObject(json, REPORT_FOLDER_KEY);
        }
        if (id == DOCUMENT_TOOLCHAIN) {
            drop_private_items(out->run, cJSON_GetObjectItem(json, ENVIRONMENT_READ_KEY), true);
        }
        /* The hash of an uncommitted file would let its reader test a guess at a password in it. */
        if (id == DOCUMENT_SOURCE) {
            cJSON_DeleteItemFromObject(json, "file_ids");
        }
        save_json(out, run_document_name(id), json);
    }
}

static void make_redacted(exporter *out, const leak_search *search, bool with_patch)
{
    const run *r = out->run;
    leaks_make_privacy(search, r, slice_of(NULL), &out->hidden);
    copy_documents(out);
    copy_stores(out);
    copy_records(out, r->journal_file, RUN_FILE_JOURNAL, journal_first_record(r->journal_file),
                 r->journal_offset);
    copy_records(out, r->processes_file, RUN_FILE_PROCESSES, 0, 1);

    keeper_state keeper = r->keeper;
    mask_text(&out->hidden, keeper.start_error, strlen(keeper.start_error), NULL);
    mask_text(&out->hidden, keeper.tap_error, strlen(keeper.tap_error), NULL);
    save(out, RUN_FILE_KEEPER, (slice){(const char *)&keeper, sizeof keeper});

    buf notes = {0};
    tapped_add_edited_discarded(r, mask_note, out, &notes);
    if (notes.size) {
        save(out, RUN_FILE_DISCARDED, buf_slice(&notes));
    }
    buf_free(&notes);

    copy_text(out, RUN_FILE_INSPECTOR);
    copy_text(out, RUN_FILE_CANCEL);
    if (with_patch) {
        copy_text(out, RUN_FILE_PATCH);
        copy_text(out, RUN_FILE_UNPUSHED_PATCH);
    }

    /* The report of a run without fingerprints may claim that more was hidden than really was. */
    if (leaks_is_complete(search)) {
        copy_text(out, RUN_FILE_REPORT);
        out->has_failed |= !fingerprints_save(out->dir, &(known_secrets){0});
    }
}

bool report_export_run(const run *r, report_options options, const char *path, bool *is_searched, buf *error)
{
    exporter out = {.run = r, .dir = os_make_temp_dir(error)};
    if (!out.dir) {
        return false;
    }

    leak_search search = {0};
    leaks_load_given(&search, r);
    /* The inspector may have passed a secret before it learnt of it. */
    search.searched_output = search.next_step = 0;
    leaks_conclude(&search, r);
    *is_searched = leaks_is_complete(&search);

    export_plan plan = {.id = r->meta.id, .made_dir = out.dir};
    if (options.is_unredacted) {
        /* The run's own fingerprints stay here, so the zip gets those of the secrets that its record holds.
         */
        known_secrets held = {0};
        for (size_t i = 0; i < search.secrets.values.list.count; i++) {
            redact_learn_value(&held, slice_of(search.secrets.values.list.items[i].name));
        }
        out.has_failed |= *is_searched && !fingerprints_save(out.dir, &held);
        known_free(&held);
        plan.run_dir = r->dir;
        plan.leaves_out_patch = !options.includes_patch;
    } else {
        make_redacted(&out, &search, options.includes_patch);
    }

    if (out.has_failed) {
        buf_printf(error, "cannot write a copy of the run in %s; is that disk full?", out.dir);
    }
    const bool is_written = !out.has_failed && export_write(&plan, path, error);

    os_remove_tree(out.dir);
    free(out.dir);
    privacy_free(&out.hidden);
    leaks_free(&search);
    return is_written;
}
