#include "core/report/steps/needed_files.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/checks/toolchain/compare.h"
#include "core/source/pin.h"
#include "core/source/repository.h"
#include "core/text/comments.h"
#include "core/text/text_file.h"

enum { LARGEST_READ = 16 * 1024, LARGEST_SHOWN = 3000 };

static bool index_has(const char *root, const char *path)
{
    repository repo = repository_reopen(root);
    git_index *index = NULL;
    const slice name = slice_from(slice_of(path), privacy_match_folder(slice_of(path), slice_of(root)) + 1);
    const bool has = repo.git && git_repository_index(&index, repo.git) == 0 &&
                     git_index_find(NULL, index, repository_git_path(&repo.memory, name)) == 0;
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

/* These files can give a value in more ways than redaction knows. */
static bool names_secret(slice text)
{
    for (size_t start = 0, i = 0; i <= text.size; i++) {
        if (i < text.size && (ascii_is_alphanumeric(text.data[i]) || text.data[i] == '_')) {
            continue;
        }
        if (secret_is_name(slice_from(slice_head(text, i), start))) {
            return true;
        }
        start = i + 1;
    }
    return false;
}

/* Nothing for a file that is part of an SDK: that is long, or uses the files beside it. */
static void add_text(const char *path, const secret_context *secrets, buf *out)
{
    buf bytes = {0};
    buf text = {0};
    buf code = {0};
    os_read_file(path, LARGEST_READ, &bytes, NULL);
    text_file_add(&text, buf_slice(&bytes));
    comments_remove(buf_slice(&text), COMMENTS_OF_SCRIPT, &code);

    const slice lines = buf_slice(&code);
    if (lines.size <= LARGEST_SHOWN && !names_secret(lines) &&
        !text_has_any(lines, "CMAKE_CURRENT_LIST_|@DIRNAME@|#[")) {
        redact_text(secrets, out, lines);
    }
    buf_free(&code);
    buf_free(&text);
    buf_free(&bytes);
}

void needed_files_to_json(const run *r, const char *const *paths, size_t count, const secret_context *secrets,
                          cJSON *document_json)
{
    cJSON *files = NULL;
    for (size_t i = 0; i < count; i++) {
        if (clone_has_file(r, paths[i])) {
            continue;
        }

        buf text = {0};
        add_text(paths[i], secrets, &text);
        cJSON *file = cJSON_CreateObject();
        json_add_text(file, "path", paths[i]);
        json_add_text(file, "text", text.size ? buf_text(&text) : NULL);
        files = files ? files : cJSON_AddArrayToObject(document_json, "files");
        cJSON_AddItemToArray(files, file);
        buf_free(&text);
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
