#include "core/report/steps/needed_files.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/build_folder.h"
#include "core/formats/cmake_presets.h"
#include "core/report/steps/private_values.h"
#include "core/report/writer.h"
#include "core/source/pin.h"
#include "core/source/repository.h"
#include "core/text/comments.h"
#include "core/text/text_file.h"

enum { LARGEST_SHOWN = 3000 };

static bool index_has(const char *root, const char *path)
{
    repository repo = repository_reopen(root);
    git_index *index = NULL;
    const slice name = slice_from(slice_of(path), privacy_match_folder(slice_of(path), slice_of(root)) + 1);
    os_lease *lease = NULL;
    if (repo.git) {
        os_lease_take(&lease, arena_printf(&repo.memory, "%sindex", git_repository_path(repo.git)));
        git_repository_index(&index, repo.git);
    }
    os_lease_release(&lease);

    const bool has = index && git_index_find(NULL, index, repository_git_path(&repo.memory, name)) == 0;
    git_index_free(index);
    repository_close(&repo);
    return has;
}

bool clone_has_file(const run *r, const char *path)
{
    source_pin pin;
    pin_load(r, &pin);
    char *full = os_full_path(path);
    char *folder = slice_copy(path_folder(slice_of(full)));
    /* It may be a submodule's. */
    char *root = repository_find_root(folder);
    const bool has =
        !pin.root || !pin.commit ||
        (root && privacy_match_folder(slice_of(root), slice_of(pin.root)) && index_has(root, full));
    free(root);
    free(folder);
    free(full);
    pin_free(&pin);
    return has;
}

/* A toolchain file or a machine file without its comments. Nothing for a file that is neither, and was named
 * by mistake, or for one that is part of an SDK and uses the files beside it. */
static void add_code(slice text, buf *out)
{
    pattern *comments = pattern_new(
        slice_of("(?m)(?:\"(?:\\\\.|[^\"\\\\])*+\"|'[^'\\n]*+'|\\\\.)(*SKIP)(*FAIL)|#.*|^[ \\t]*+;.*"), NULL);
    span_list found = {0};
    buf bare = {0};
    spans_add_matches(&found, comments, text);
    spans_replace(&bare, text, &found, "");
    comments_remove(buf_slice(&bare), COMMENTS_OF_SCRIPT, out);

    if (!text_matches(buf_text(out), "\\A\\s*(?:\\w+\\s*\\(|\\[[\\w :-]+\\]\\n)") ||
        text_has_any(buf_slice(out), "CMAKE_CURRENT_LIST_|@DIRNAME@") || slice_has(text, "#[")) {
        buf_clear(out);
    }
    buf_free(&bare);
    VEC_FREE(&found);
    pattern_free(comments);
}

static void add_presets(const configuration *c, slice text, buf *out)
{
    variables used = {0};
    for (size_t i = 1; i < c->typed.count; i++) {
        slice word = slice_of(c->typed.items[i]);
        if (slice_take(&word, "--preset=") || slice_is(slice_of(c->typed.items[i - 1]), "--preset")) {
            variables_set(&used, word, slice_of(""));
        }
    }
    cmake_presets_add_used(text, &used, out);
    variables_free(&used);
}

/* NULL if it is not fit to show. */
static const char *text_of_file(configuration *c, const char *path, const secret_context *secrets)
{
    buf bytes = {0};
    buf text = {0};
    buf code = {0};
    build_folder_read(c->dir, path, &bytes);
    text_file_add(&text, buf_slice(&bytes));
    if (slice_ends(slice_of(path), CMAKE_USER_PRESETS_FILE)) {
        add_presets(c, buf_slice(&text), &code);
    } else {
        add_code(buf_slice(&text), &code);
    }

    /* These files can give a named value in more ways than redaction knows. */
    buf_clear(&text);
    if (code.size <= LARGEST_SHOWN && !has_secret_name(buf_slice(&code))) {
        redact_text(secrets, &text, buf_slice(&code));
    }
    const char *shown = text.size ? without_private_values(&c->memory, buf_slice(&text)) : NULL;
    buf_free(&code);
    buf_free(&text);
    buf_free(&bytes);
    return shown;
}

void needed_files_to_json(configuration *c, const secret_context *secrets, cJSON *document_json)
{
    cJSON *files = NULL;
    for (size_t i = 0; i < c->files.count; i++) {
        const char *path = c->files.items[i];
        const bool is_far = os_is_remote(path) && !os_is_remote(c->dir);
        if (!is_far && clone_has_file(c->run, path)) {
            continue;
        }

        cJSON *file = cJSON_CreateObject();
        json_add_text(file, "path", path);
        json_add_text(file, "text", is_far ? NULL : text_of_file(c, path, secrets));
        files = files ? files : cJSON_AddArrayToObject(document_json, "files");
        cJSON_AddItemToArray(files, file);
    }
}

void needed_files_add(script *s, const cJSON *document_json)
{
    for (const cJSON *file = json_first(json_get(document_json, "files")); file; file = file->next) {
        if (s->tree && json_text(file, "path") && json_text(file, "text")) {
            script_write_file(s, json_text(file, "path"), slice_of(json_text(file, "text")));
        }
    }
}

void needed_files_write_caveats(document *d, const cJSON *document_json)
{
    enum { MOST_NAMED = 5 };
    const cJSON *file = json_first(json_get(document_json, "files"));
    for (size_t named = 0; file && named < MOST_NAMED; file = file->next) {
        if (!json_text(file, "text")) {
            document_item(d, NULL, "The build was configured with %s, which is not in the repository.",
                          as_code(d, json_text(file, "path")));
            named++;
        }
    }
}
