#include "core/formats/cmake_presets.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/formats/json.h"
#include "core/platform/platform.h"

/* These also end a circle of includes or of parents. */
enum { MOST_FILES = 32, MOST_ANCESTORS = 64 };
enum { MOST_VISITS = 200 };

typedef struct {
    arena *memory;
    const char *source_dir;
    const char *name;
    VEC(cJSON *) files;
    VEC(const cJSON *) family; /* a preset and those that it inherits from; the first to give a value wins */
} preset_reader;

static void load(preset_reader *r, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    buf text = {0};
    cJSON *file = NULL;
    if (r->files.count < MOST_FILES && !os_is_remote(path) && build_folder_read(dir, name, &text)) {
        file = cJSON_ParseWithLength(buf_text(&text), text.size);
        VEC_PUSH(&r->files, file);
    }
    buf_free(&text);

    for (const cJSON *other = json_first(json_get(file, "include")); other; other = other->next) {
        if (cJSON_IsString(other)) {
            load(r, arena_copy(r->memory, path_folder(slice_of(path))), other->valuestring);
        }
    }
    free(path);
}

static preset_reader open_reader(arena *memory, const char *source_dir, const char *name)
{
    preset_reader r = {.memory = memory, .source_dir = source_dir, .name = name};
    load(&r, source_dir, CMAKE_USER_PRESETS_FILE);
    load(&r, source_dir, CMAKE_PRESETS_FILE);
    return r;
}

static void close_reader(preset_reader *r)
{
    for (size_t i = 0; i < r->files.count; i++) {
        cJSON_Delete(r->files.items[i]);
    }
    VEC_FREE(&r->files);
    VEC_FREE(&r->family);
}

static const cJSON *find(const preset_reader *r, const char *kind, const char *name)
{
    for (size_t i = 0; name && i < r->files.count; i++) {
        for (const cJSON *one = json_first(json_get(r->files.items[i], kind)); one; one = one->next) {
            if (slice_is(slice_of(json_text(one, "name")), name)) {
                return one;
            }
        }
    }
    return NULL;
}

static void add_family(preset_reader *r, const char *kind, const char *name)
{
    const cJSON *preset = find(r, kind, name);
    if (!preset || r->family.count == MOST_ANCESTORS) {
        return;
    }

    VEC_PUSH(&r->family, preset);
    add_family(r, kind, json_text(preset, "inherits"));
    for (const cJSON *parent = json_first(json_get(preset, "inherits")); parent; parent = parent->next) {
        add_family(r, kind, cJSON_GetStringValue(parent));
    }
}

static const char *inherited(const preset_reader *r, const char *key)
{
    for (size_t i = 0; i < r->family.count; i++) {
        if (json_text(r->family.items[i], key)) {
            return arena_strdup(r->memory, json_text(r->family.items[i], key));
        }
    }
    return NULL;
}

static const char *expand(const preset_reader *r, const char *text)
{
    buf out = {0};
    for (slice rest = slice_of(text); rest.size;) {
        if (slice_take(&rest, "${sourceDir}")) {
            buf_puts(&out, r->source_dir);
        } else if (slice_take(&rest, "${sourceParentDir}")) {
            buf_printf(&out, "%s/..", r->source_dir);
        } else if (slice_take(&rest, "${sourceDirName}")) {
            buf_add(&out, path_base(slice_of(r->source_dir)));
        } else if (slice_take(&rest, "${presetName}")) {
            buf_puts(&out, r->name);
        } else if (slice_starts(rest, "$")) {
            buf_clear(&out);
            break;
        } else {
            buf_putc(&out, rest.data[0]);
            rest = slice_from(rest, 1);
        }
    }
    return arena_take_buf(r->memory, &out);
}

static const char *value_of(const preset_reader *r, const cJSON *variable)
{
    const cJSON *value = cJSON_IsObject(variable) ? json_get(variable, "value") : variable;
    if (cJSON_IsBool(value)) {
        return cJSON_IsTrue(value) ? "TRUE" : "FALSE";
    }
    return expand(r, cJSON_GetStringValue(value));
}

static void add_options(const preset_reader *r, variables *options)
{
    /* A null, too, hides what a parent gives. */
    variables seen = {0};
    for (size_t i = 0; i < r->family.count; i++) {
        const cJSON *all = json_get(r->family.items[i], "cacheVariables");
        for (const cJSON *one = cJSON_IsObject(all) ? all->child : NULL; one; one = one->next) {
            const char *value = variables_get(&seen, one->string) ? NULL : value_of(r, one);
            variables_set(&seen, slice_of(one->string), slice_of(""));
            if (value) {
                variables_set(options, slice_of(one->string), slice_of(value));
            }
        }
    }
    variables_free(&seen);
}

/* Of the configure preset `r->name`. */
static cmake_preset read_configure_preset(preset_reader *r, variables *options)
{
    cmake_preset preset = {0};
    r->family.count = 0;
    add_family(r, "configurePresets", r->name);
    preset.name = r->family.count ? r->name : NULL;
    preset.build_dir = expand(r, inherited(r, "binaryDir"));
    preset.generator = inherited(r, "generator");
    for (size_t i = 0; i < r->family.count; i++) {
        preset.sets_variables |= json_get(r->family.items[i], "environment") != NULL;
    }
    add_options(r, options);
    const char *toolchain = expand(r, inherited(r, "toolchainFile"));
    if (toolchain) {
        variables_set(options, slice_of("CMAKE_TOOLCHAIN_FILE"), slice_of(toolchain));
    }
    return preset;
}

cmake_preset cmake_preset_read(arena *memory, const char *source_dir, const char *name, bool builds,
                               variables *options)
{
    preset_reader r = open_reader(memory, source_dir, name);
    const char *configuration = NULL;
    if (builds) {
        add_family(&r, "buildPresets", name);
        configuration = inherited(&r, "configuration");
        r.name = inherited(&r, "configurePreset");
    }

    cmake_preset preset = read_configure_preset(&r, options);
    preset.configuration = configuration;
    close_reader(&r);
    return preset;
}

void cmake_presets_visit(arena *memory, const char *source_dir, preset_visitor *visit, void *context)
{
    preset_reader r = open_reader(memory, source_dir, NULL);
    for (size_t count = 0, i = 0; i < r.files.count; i++) {
        const cJSON *one = json_first(json_get(r.files.items[i], "configurePresets"));
        for (; one && count < MOST_VISITS; one = one->next) {
            if (json_text(one, "name") && !json_flag(one, "hidden")) {
                variables options = {0};
                r.name = arena_strdup(memory, json_text(one, "name"));
                visit(context, read_configure_preset(&r, &options), &options);
                variables_free(&options);
                count++;
            }
        }
    }
    close_reader(&r);
}

static void add_name(variables *used, const cJSON *name)
{
    if (cJSON_IsString(name)) {
        variables_set(used, slice_of(name->valuestring), slice_of(""));
    }
}

/* Adds those that the presets of this name need. `list` holds the presets of one kind. */
static void add_needed(variables *used, const cJSON *list, const char *name)
{
    for (const cJSON *one = json_first(list); one; one = one->next) {
        if (!slice_is(slice_of(json_text(one, "name")), name)) {
            continue;
        }

        add_name(used, json_get(one, "configurePreset"));
        add_name(used, json_get(one, "inherits"));
        for (const cJSON *parent = json_first(json_get(one, "inherits")); parent; parent = parent->next) {
            add_name(used, parent);
        }
        for (const cJSON *step = json_first(json_get(one, "steps")); step; step = step->next) {
            add_name(used, json_get(step, "name"));
        }
    }
}

static void drop_unused(const variables *used, cJSON *list)
{
    for (cJSON *one = list->child, *next = NULL; one; one = next) {
        next = one->next;
        cJSON_DeleteItemFromObject(one, "vendor");
        cJSON_DeleteItemFromObject(one, "description");
        cJSON_DeleteItemFromObject(one, "displayName");
        if (!json_text(one, "name") || !variables_get(used, json_text(one, "name"))) {
            cJSON_Delete(cJSON_DetachItemViaPointer(list, one));
        }
    }
}

void cmake_presets_add_used(slice text, variables *used, buf *out)
{
    cJSON *file = cJSON_ParseWithLength(text.data, text.size);
    if (!cJSON_IsObject(file)) {
        cJSON_Delete(file);
        return;
    }

    for (size_t i = 0; i < MIN_OF(used->list.count, MOST_ANCESTORS); i++) {
        for (const cJSON *list = file->child; list; list = list->next) {
            add_needed(used, list, used->list.items[i].name);
        }
    }
    cJSON_DeleteItemFromObject(file, "vendor");
    for (cJSON *list = file->child; list; list = list->next) {
        if (slice_ends(slice_of(list->string), "Presets")) {
            drop_unused(used, list);
        }
    }
    json_print(file, out);
}
