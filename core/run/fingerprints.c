#include "core/run/fingerprints.h"

#include "core/base/path.h"

enum { FILE_LIMIT = 64 * 1024 * 1024 };

/* The file is one line, so that one which is cut short is not taken for a run without secrets. */
bool fingerprints_save(const char *dir, const known_secrets *known)
{
    char *path = path_join(dir, RUN_FILE_FINGERPRINTS);
    buf line = {0};
    known_write_digits(known, &line);
    buf_putc(&line, '\n');
    const bool is_saved = os_replace_file(path, buf_slice(&line));
    buf_free(&line);
    free(path);
    return is_saved;
}

static bool load_file(const char *dir, const char *name, known_secrets *known)
{
    buf line = {0};
    os_read_file_in(dir, name, FILE_LIMIT, &line);
    const bool is_whole = slice_is(known_add_digits(known, buf_slice(&line)), "\n");
    buf_free(&line);
    return is_whole;
}

bool fingerprints_load(const char *dir, known_secrets *known)
{
    return load_file(dir, RUN_FILE_FINGERPRINTS, known);
}

void fingerprints_load_received(const char *dir, map *seen, known_secrets *known)
{
    os_name_list names = os_list_dir(dir);
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        if (slice_ends(name, RUN_FILE_TAP_PRINTS) && map_get(seen, slice_hash(name)) == NO_INDEX &&
            load_file(dir, names.items[i], known)) {
            map_put(seen, slice_hash(name), 0);
        }
    }
    os_name_list_free(&names);
}

static void add_name(buf *out, slice name)
{
    if (name.size && !slice_has(name, " ")) {
        buf_add(out, name);
        buf_putc(out, ' ');
    }
}

void fingerprints_add_public_names(const run *r, const cJSON *source, buf *out)
{
    slice remote = slice_of(json_text(source, "remote"));
    if (slice_ends(remote, ".git")) {
        remote.size -= sizeof ".git" - 1;
    }
    const slice folder = path_folder(remote);
    const slice owner = path_base(slice_head(folder, folder.size - 1));

    add_name(out, path_base(remote));
    add_name(out, slice_from(owner, slice_find_last(owner, ':') + 1));
    add_name(out, path_base(slice_of(json_text(source, "root"))));
    add_name(out, path_base(slice_of(run_source_dir(r))));
}
