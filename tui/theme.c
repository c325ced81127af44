#include "tui/theme.h"

#include "core/base/embedded.h"
#include "core/base/path.h"
#include "core/formats/settings.h"
#include "core/platform/platform.h"

#include <ctype.h>
#include <string.h>

enum { MOST_BASES = 8 };

static const char *const role_names[] = {
#define X(id, name) name,
    THEME_ROLES(X)
#undef X
};

/* `count` if the word is none of the names. */
static size_t index_of(slice word, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && !slice_is(word, names[i])) {
        i++;
    }
    return i;
}

static bool parse_colour(slice word, uint16_t *colour)
{
    static const char *const names[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    if (slice_is(word, "default")) {
        *colour = 0;
        return true;
    }
    if (word.size == 7 && word.data[0] == '#' && strspn(word.data + 1, "0123456789abcdefABCDEF") == 6) {
        const int32_t rgb = (int32_t)strtol(word.data + 1, NULL, 16);
        *colour = text_colour_from_rgb(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff);
        return true;
    }

    int64_t number = 0;
    if (slice_take_number(&word, &number)) {
        *colour = (uint16_t)(number + 1);
        return word.size == 0 && number < 256;
    }

    const size_t first = slice_take(&word, "bright-") ? 8 : 0;
    const size_t index = index_of(word, names, COUNT_OF(names));
    *colour = (uint16_t)(first + index + 1);
    return index < COUNT_OF(names);
}

/* "bold red on black": attributes and a colour in any order, and a background after "on". */
static bool parse_style(const settings *file, const yaml_node_t *node, text_style *style)
{
    static const char *const attributes[] = {"bold", "dim", "italic", "underline", "reverse"};
    for (size_t i = 0; i < settings_text(node).size; i++) {
        node->data.scalar.value[i] = (yaml_char_t)tolower(node->data.scalar.value[i]);
    }
    slice rest = settings_text(node);
    if (rest.size == 0) {
        return settings_fail(file, node,
                             "expected a style such as 'bold red on black' (put \"#rrggbb\" in quotes)");
    }

    *style = (text_style){0};
    for (slice word = slice_word(&rest); word.size; word = slice_word(&rest)) {
        const size_t attribute = index_of(word, attributes, COUNT_OF(attributes));
        if (attribute < COUNT_OF(attributes)) {
            style->attributes |= (uint8_t)(1U << attribute);
            continue;
        }

        uint16_t *colour = &style->foreground;
        if (slice_is(word, "on")) {
            colour = &style->background;
            word = slice_word(&rest);
        }
        if (!parse_colour(word, colour)) {
            return settings_fail(
                file, node,
                "'%.*s' is not a colour or an attribute; use a name such as red or bright-red, 0 to 255, "
                "\"#rrggbb\", default, bold, dim, italic, underline or reverse",
                (int)word.size, word.data);
        }
    }
    return true;
}

static bool read_roles(settings *file, const yaml_node_t *roles, theme *t)
{
    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    if (roles->type != YAML_MAPPING_NODE) {
        return settings_fail(file, roles, "expected indented 'role: style' lines under 'roles'");
    }

    for (size_t i = 0; settings_pair(file, roles, i, &key, &value); i++) {
        const size_t role = index_of(settings_text(key), role_names, ROLE_COUNT);
        if (role == ROLE_COUNT) {
#define X(id, name) " " name
            return settings_fail(file, key, "unknown role '%s'; the roles are:" THEME_ROLES(X),
                                 settings_text(key).data);
#undef X
        }
        if (!parse_style(file, value, &t->roles[role])) {
            return false;
        }
    }
    return true;
}

typedef enum { THEME_LOADED, THEME_NOT_FOUND, THEME_FAULTY } load_result;

static load_result load(theme *t, const char *name, bool built_in, int depth, buf *error);

/* A user's theme may start from the built-in one of the same name. */
static bool load_base(settings *file, const yaml_node_t *root, theme *t, const char *name, int depth)
{
    const yaml_node_t *base = settings_get(file, root, "base");
    const char *base_name = base ? settings_text(base).data : "dark";
    if (depth == MOST_BASES) {
        return settings_fail(file, base ? base : root,
                             "the chain of base themes is longer than %d, or is a loop", MOST_BASES);
    }

    buf reason = {0};
    const load_result result = load(t, base_name, !base || strcmp(base_name, name) == 0, depth + 1, &reason);
    if (result == THEME_NOT_FOUND) {
        settings_fail(file, base ? base : root, "%s", buf_text(&reason));
    } else {
        buf_add(file->error, buf_slice(&reason));
    }
    buf_free(&reason);
    return result == THEME_LOADED;
}

static bool read_theme(settings *file, const yaml_node_t *root, theme *t)
{
    const yaml_node_t *key = NULL;
    const yaml_node_t *value = NULL;
    for (size_t i = 0; settings_pair(file, root, i, &key, &value); i++) {
        const slice name = settings_text(key);
        bool is_valid = true;
        if (slice_is(name, "roles")) {
            is_valid = read_roles(file, value, t);
        } else if (slice_is(name, "colour") || slice_is(name, "color")) {
            is_valid = settings_bool(file, value, &t->colour);
        } else if (!slice_is(name, "base")) {
            is_valid =
                settings_fail(file, key, "unknown key '%s'; a theme has base, colour and roles", name.data);
        }
        if (!is_valid) {
            return false;
        }
    }
    return true;
}

/* The file that a name stands for, or NULL. */
static char *find_file(const char *name)
{
    const slice text = slice_of(name);
    if (path_base(text).size != text.size || slice_ends(text, ".yaml") || slice_ends(text, ".yml")) {
        return mem_strdup(name);
    }

    buf path = {0};
    os_file_info info;
    char *config = os_config_dir();
    buf_printf(&path, "%s/themes/%s.yaml", config ? config : "", name);
    if (!config || !os_stat(buf_text(&path), &info)) {
        buf_free(&path);
    }
    free(config);
    return path.data;
}

static bool open_built_in(settings *file, const char *name, buf *error)
{
    for (const embedded_file *known = embedded_themes; known->name; known++) {
        if (strcmp(known->name, name) == 0) {
            return settings_parse(file, name, known->content, error);
        }
    }

    buf_printf(error,
               "there is no theme '%s'; give a .yaml file, a theme in your config folder, or one of:", name);
    for (const embedded_file *known = embedded_themes; known->name; known++) {
        buf_printf(error, " %s", known->name);
    }
    return false;
}

static load_result load(theme *t, const char *name, bool built_in, int depth, buf *error)
{
    settings file;
    char *path = built_in ? NULL : find_file(name);
    const bool is_file = path != NULL;
    const bool opened = is_file ? settings_read(&file, path, error) : open_built_in(&file, name, error);
    if (!opened) {
        free(path);
        return is_file ? THEME_FAULTY : THEME_NOT_FOUND;
    }

    const yaml_node_t *root = settings_root(&file);
    const bool is_first = !is_file && strcmp(name, "dark") == 0;
    const bool loaded = (is_first || load_base(&file, root, t, name, depth)) && read_theme(&file, root, t);
    settings_free(&file);
    free(path);
    return loaded ? THEME_LOADED : THEME_FAULTY;
}

bool theme_load(theme *t, const char *name, buf *error)
{
    const bool is_monochrome = !name && os_env("NO_COLOR");
    if (!name) {
        name = is_monochrome ? "monochrome" : os_env("BUILDSITTER_THEME");
    }

    *t = (theme){.colour = true};
    if (load(t, name ? name : "dark", is_monochrome, 0, error) != THEME_LOADED) {
        return false;
    }
    for (size_t i = 0; !t->colour && i < ROLE_COUNT; i++) {
        t->roles[i].foreground = t->roles[i].background = 0;
    }
    return true;
}
