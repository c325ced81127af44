/* git's safe.directory setting. It is read from where git reads it, and in the same order, which never
 * includes the repository's own config. */
#include "core/base/path.h"
#include "core/source/repository.h"

#include <inttypes.h>

typedef struct {
    const char *root;
    bool is_allowed;
} trust;

static bool covers(const char *dir, bool with_subfolders, const char *root)
{
    /* Resolving a network path would connect to its server. */
    if (!path_is_absolute(slice_of(dir)) ||
        repository_is_network_path(dir) != repository_is_network_path(root)) {
        return false;
    }

    char *resolved = os_full_path(dir);
    slice rest = slice_of(root);
    const bool is_inside = slice_take(&rest, resolved);
    const bool is_below =
        rest.size && (path_is_slash(rest.data[0]) || path_base(slice_of(resolved)).size == 0);
    free(resolved);
    return is_inside && (with_subfolders ? is_below : rest.size == 0);
}

static void apply_value(trust *t, slice value)
{
    if (value.size == 0 || slice_is(value, "*")) {
        t->is_allowed = value.size > 0;
        return;
    }

    /* Git for Windows puts this before the path of a share. */
    slice_take(&value, "%(prefix)/");
    const bool with_subfolders = slice_ends(value, "/*");
    char *written = slice_copy(slice_head(value, value.size - with_subfolders));
    git_buf dir = {0};
    if (git_config_parse_path(&dir, written) == 0 && covers(dir.ptr, with_subfolders, t->root)) {
        t->is_allowed = true;
    }
    git_buf_dispose(&dir);
    free(written);
}

static int apply_entry(const git_config_entry *entry, void *context)
{
    apply_value(context, slice_of(entry->value));
    return 0;
}

static void read_file(trust *t, const char *path)
{
    os_file_info info;
    git_config *config = NULL;
    if (path && os_stat(path, &info) && !info.is_stream && git_config_open_ondisk(&config, path) == 0) {
        git_config_get_multivar_foreach(config, "safe.directory", NULL, apply_entry, t);
    }
    git_config_free(config);
}

/* `named` is the value of the variable that replaces the usual file, or NULL. */
static void read_level(trust *t, const char *named, int (*find)(git_buf *path))
{
    git_buf usual = {0};
    if (named || find(&usual) == 0) {
        read_file(t, named ? named : usual.ptr);
    }
    git_buf_dispose(&usual);
}

/* As `git -c KEY=VALUE` does. */
static void apply_option(trust *t, slice key, const char *value)
{
    git_buf path = {0};
    if (slice_equal_folded(key, slice_of("safe.directory"))) {
        apply_value(t, slice_of(value));
    } else if (slice_equal_folded(key, slice_of("include.path")) &&
               git_config_parse_path(&path, value) == 0) {
        read_file(t, path.ptr);
    }
    git_buf_dispose(&path);
}

static void read_numbered_options(trust *t, const variables *env)
{
    slice text = slice_of(variables_get(env, "GIT_CONFIG_COUNT"));
    int64_t count = 0;
    slice_take_number(&text, &count);

    arena names = {0};
    for (int64_t i = 0; i < count; i++) {
        const char *key = variables_get(env, arena_printf(&names, "GIT_CONFIG_KEY_%" PRId64, i));
        const char *value = variables_get(env, arena_printf(&names, "GIT_CONFIG_VALUE_%" PRId64, i));
        if (!key) {
            break;
        }
        apply_option(t, slice_of(key), value ? value : "");
    }
    arena_free(&names);
}

/* git passes its -c options to its children as 'KEY'='VALUE', or in old versions 'KEY=VALUE'. */
static void read_inherited_options(trust *t, slice text)
{
    buf word = {0};
    bool is_quoted = false;
    for (size_t i = 0; i <= text.size; i++) {
        if (i == text.size || (text.data[i] == ' ' && !is_quoted)) {
            slice value = buf_slice(&word);
            const slice key = slice_split(&value, '=');
            apply_option(t, key, value.size ? value.data : "");
            buf_clear(&word);
        } else if (text.data[i] == '\'') {
            is_quoted = !is_quoted;
        } else if (text.data[i] == '\\' && !is_quoted && i + 1 < text.size) {
            buf_putc(&word, text.data[++i]);
        } else {
            buf_putc(&word, text.data[i]);
        }
    }
    buf_free(&word);
}

bool safe_directory_allows(const variables *env, const char *root)
{
    char *resolved = os_full_path(root);
    trust t = {resolved, false};
    const char *no_system = variables_get(env, "GIT_CONFIG_NOSYSTEM");
    int skips_system = 0;
    if (!no_system || git_config_parse_bool(&skips_system, no_system) != 0 || !skips_system) {
        read_level(&t, variables_get(env, "GIT_CONFIG_SYSTEM"), git_config_find_system);
    }
    read_level(&t, variables_get(env, "GIT_CONFIG_GLOBAL"), git_config_find_xdg);
    read_level(&t, variables_get(env, "GIT_CONFIG_GLOBAL"), git_config_find_global);
    read_numbered_options(&t, env);
    read_inherited_options(&t, slice_of(variables_get(env, "GIT_CONFIG_PARAMETERS")));
    free(resolved);
    return t.is_allowed;
}
