#include "core/checks/toolchain/compiler_files.h"

#include "core/base/path.h"
#include "core/platform/platform.h"

#include <inttypes.h>

/* Of "PATH (VERSION)", or of a path alone. */
static slice path_of_row(const char *row)
{
    const slice text = slice_of(row);
    const size_t bracket = slice_find_last(text, '(');
    return slice_ends(text, ")") && bracket != SLICE_NOT_FOUND ? slice_trim(slice_head(text, bracket)) : text;
}

void compiler_files_add(cJSON *facts)
{
    cJSON *files = cJSON_AddObjectToObject(facts, "compiler_files");
    const cJSON *versions = json_get(facts, "versions");
    for (const cJSON *row = versions ? versions->child : NULL; row; row = row->next) {
        char *path = slice_copy(path_of_row(cJSON_GetStringValue(row)));
        os_file_info info;
        if (slice_ends(slice_of(row->string), " compiler") && path_is_absolute(slice_of(path)) &&
            !os_is_remote(path) && os_stat(path, &info)) {
            const uint64_t parts[] = {info.size, (uint64_t)info.mtime_ns};
            char *real = os_full_path(path);
            buf text = {0};
            buf_printf(&text, "%s (file %08" PRIx32 ")", real,
                       (uint32_t)(slice_hash((slice){(const char *)parts, sizeof parts}) >> 32));
            json_add_text(files, row->string, buf_text(&text));
            buf_free(&text);
            free(real);
        }
        free(path);
    }
}

bool compiler_files_differ(const run *const runs[2], const char *label, const char *files[2])
{
    slice paths[2];
    bool has_versions = true;
    for (size_t side = 0; side < 2; side++) {
        const cJSON *document = runs[side]->documents[DOCUMENT_TOOLCHAIN].json;
        const char *row = json_text(json_get(document, "versions"), label);
        paths[side] = path_of_row(row);
        has_versions &= !slice_is(paths[side], row);
        files[side] = json_text(json_get(document, "compiler_files"), label);
    }
    return files[0] && files[1] && !has_versions && slice_equal(paths[0], paths[1]) &&
           strcmp(files[0], files[1]) != 0;
}
