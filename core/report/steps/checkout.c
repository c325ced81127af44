/* The first steps of "How to reproduce": the commands that give the source as the build saw it. */
#include "core/report/writer.h"

#include "core/base/path.h"

#include <inttypes.h>
#include <string.h>

#define PATCH_FILE "changes.patch"

enum { MOST_MODULE_CAVEATS = 5, MOST_NAMED_COMMITS = 3, MOST_NAMED_FILES = 10 };

static const char *remote_word(script *s, const char *remote)
{
    /* An SSH address needs the reporter's key. */
    buf github = {0};
    if (slice_has(slice_of(remote), "git@github.com") && add_github_repository(remote, &github)) {
        remote = arena_printf(&s->doc->memory, "https://%s", document_keep(s->doc, &github).data);
    }
    const char *url = remote ? script_word(s, remote) : "REPOSITORY";
    return arena_printf(&s->doc->memory, "%s%s", slice_starts(slice_of(remote), "-") ? "-- " : "", url);
}

/* The start of a command in the module's repository, or with NULL in the project's. */
static const char *git_in(script *s, const pin_module *module)
{
    return module ? arena_printf(&s->doc->memory, "git -C %s", script_word(s, module->path)) : "git";
}

/* A clone brings no commit that is on none of the remote's branches, such as a pull request's. */
static void add_fetch(script *s, const pin_module *module, const char *remote, const char *commit)
{
    script_line(s, "%s fetch %s %s", git_in(s, module), remote ? remote_word(s, remote) : "origin",
                script_word(s, commit));
}

/* ---- Submodules and nested clones. Each is left as the reporter had it, since a missing or moved one may be
 * the very cause. ---- */

typedef struct {
    script *script;
    const source_pin *pin;
    const pin_module **parents; /* of each module; NULL for the project itself */
} module_steps;

static bool is_inside(const pin_module *module, const pin_module *other)
{
    return slice_starts(slice_of(module->path), other->path) && module->path[strlen(other->path)] == '/';
}

static const pin_module *parent_module(const source_pin *pin, const pin_module *module)
{
    const pin_module *parent = NULL;
    for (size_t i = 0; i < pin->modules.count; i++) {
        const pin_module *other = &pin->modules.items[i];
        if (is_inside(module, other) && (!parent || is_inside(other, parent))) {
            parent = other;
        }
    }
    return parent;
}

/* Whether `git submodule update` cannot bring it. */
static bool needs_clone(const pin_module *module)
{
    return module->is_clone || !module->named || module->is_named_missing;
}

static const char *path_in_parent(const pin_module *module, const pin_module *parent)
{
    return parent ? module->path + strlen(parent->path) + 1 : module->path;
}

/* The update stops at a commit that was never pushed, so it must not reach such a submodule. Returns whether
 * there is one to update. */
static bool add_update(const module_steps *m, const pin_module *parent, bool *is_recursive)
{
    script *s = m->script;
    bool has_any = false;
    buf excluded = {0};
    *is_recursive = true;
    for (size_t i = 0; i < m->pin->modules.count; i++) {
        const pin_module *module = &m->pin->modules.items[i];
        if (m->parents[i] != parent) {
            *is_recursive &= !module->is_named_missing || (parent && !is_inside(module, parent));
        } else if (module->is_named_missing) {
            const char *spec = arena_printf(&s->doc->memory, ":(exclude)%s", path_in_parent(module, parent));
            buf_printf(&excluded, "%s %s", excluded.size ? "" : " -- .", script_word(s, spec));
        } else {
            has_any |= !needs_clone(module) && module->state != MODULE_ABSENT;
        }
    }

    if (has_any) {
        script_line(s, "%s submodule update --init%s%s", git_in(s, parent),
                    *is_recursive ? " --recursive" : "", buf_text(&excluded));
    }
    buf_free(&excluded);
    return has_any;
}

static void add_deinit(script *s, const pin_module *parent, const char *path)
{
    script_line(s, "%s submodule deinit --force -- %s", git_in(s, parent), script_word(s, path));
}

/* Brings it to its upstream base, or else to its commit. Returns whether that took a command. */
static bool add_module(script *s, const pin_module *module, const pin_module *parent)
{
    const pin_upstream *upstream = &module->upstream;
    const char *commit = upstream->base ? upstream->base : module->commit;
    const char *remote = upstream->remote ? upstream->remote : module->remote;
    if (module->replaces_files) {
        script_line(s, "%s rm -r -q -- %s", git_in(s, parent),
                    script_word(s, path_in_parent(module, parent)));
    }
    if (!commit || (needs_clone(module) ? !remote : strcmp(commit, module->named) == 0)) {
        return false;
    }

    if (needs_clone(module)) {
        /* Or git would take it for an option. */
        const char *path =
            arena_printf(&s->doc->memory, "%s%s", module->path[0] == '-' ? "./" : "", module->path);
        script_line(s, "git clone %s %s", remote_word(s, remote), script_word(s, path));
    }
    /* A submodule's origin is what .gitmodules says, which need not be the reporter's. */
    if (!needs_clone(module) || !upstream->trunk) {
        add_fetch(s, module, needs_clone(module) ? NULL : upstream->remote, commit);
    }
    script_line(s, "%s checkout %s", git_in(s, module), script_word(s, commit));
    return true;
}

/* `is_updated` if a command for a repository further out has brought the parent's submodules. */
static void add_modules(const module_steps *m, const pin_module *parent, bool is_updated)
{
    script *s = m->script;
    bool is_recursive = true;
    const bool updates = !is_updated && add_update(m, parent, &is_recursive);
    const bool may_have_any = updates || (parent && !needs_clone(parent));

    const pin_upstream *upstream = parent ? &parent->upstream : &m->pin->upstream;
    for (const cJSON *item = json_first(upstream->dropped); item && may_have_any; item = item->next) {
        add_deinit(s, parent, slice_of(cJSON_GetStringValue(item)).data);
    }

    for (size_t i = 0; i < m->pin->modules.count; i++) {
        const pin_module *module = &m->pin->modules.items[i];
        if (m->parents[i] != parent) {
            continue;
        }
        const bool is_moved = add_module(s, module, parent);
        if (module->state != MODULE_ABSENT && (is_moved || !needs_clone(module))) {
            add_modules(m, module, !is_moved && is_recursive);
        } else if (may_have_any && !needs_clone(module)) {
            add_deinit(s, parent, path_in_parent(module, parent));
        }
    }
}

/* ---- The project itself ---- */

typedef enum { PATCH_NONE, PATCH_EXACT, PATCH_ALTERED } patch_kind;

static patch_kind kind_of_patch(const writer *w)
{
    if (!w->patch.size || !w->pin.commit || !w->pin.root) {
        return PATCH_NONE;
    }
    const slice patch = buf_slice(&w->patch);
    return slice_equal(patch, document_cleaned(w->doc, slice_head(patch, REPORT_LIMIT))) ? PATCH_EXACT
                                                                                         : PATCH_ALTERED;
}

static void add_project(script *s, const source_pin *pin)
{
    const pin_upstream *upstream = &pin->upstream;
    const char *commit = upstream->base ? upstream->base : pin->commit;
    const char *remote = upstream->remote ? upstream->remote : pin->remote;

    /* A submodule's address may be relative to the project's, and so would be wrong in a clone of a fork. */
    const char *cloned = remote;
    for (size_t i = 0; i < pin->modules.count; i++) {
        if (!pin->modules.items[i].is_clone) {
            cloned = pin->remote;
        }
    }
    script_line(s, "git clone %s %s", remote_word(s, cloned), script_folder(s, pin->root));
    script_cd(s, pin->root);

    if (upstream->base ? !upstream->trunk : !words_include("main master", slice_of(pin->branch))) {
        add_fetch(s, NULL, slice_equal(slice_of(cloned), slice_of(remote)) ? NULL : remote, commit);
    }
    script_line(s, "git checkout %s", script_word(s, commit));
}

void add_checkout(script *s, const writer *w)
{
    const source_pin *pin = &w->pin;
    const patch_kind kind = kind_of_patch(w);
    const module_steps modules = {s, pin,
                                  arena_alloc(&s->doc->memory, pin->modules.count + 1, sizeof(void *))};
    for (size_t i = 0; i < pin->modules.count; i++) {
        modules.parents[i] = parent_module(pin, &pin->modules.items[i]);
    }
    add_project(s, pin);
    add_modules(&modules, NULL, false);

    if (kind != PATCH_NONE) {
        char *patch = path_join(arena_copy(&s->doc->memory, s->top), PATCH_FILE);
        /* With -C0, the lines around a change need not match. */
        script_line(s, "git apply --ignore-whitespace %s%s", kind == PATCH_ALTERED ? "-C0 " : "",
                    script_folder(s, patch));
        free(patch);
    }
}

/* ---- What the commands lack ---- */

/* "a, b and 3 more" */
static void write_some(document *d, const cJSON *texts, int64_t count, int64_t most)
{
    int64_t shown = 0;
    for (const cJSON *item = json_first(texts); item && shown < most; item = item->next) {
        document_text(d, "%s%s", shown++ ? ", " : "", as_code(d, cJSON_GetStringValue(item)));
    }
    if (count > shown) {
        document_text(d, " and %" PRId64 " more", count - shown);
    }
}

/* `module` is NULL for the project itself. */
static void write_unpushed(writer *w, const pin_module *module, bool has_patch)
{
    document *d = w->doc;
    const pin_upstream *upstream = module ? &module->upstream : &w->pin.upstream;
    const char *commit = module ? module->commit : w->pin.commit;
    const char *them = upstream->unpushed == 1 ? "it" : "them";
    buf text = {0};
    pin_add_unpushed(upstream, &text);
    document_item(d, NULL, "%s", document_keep(d, &text).data);
    if (module) {
        document_text(d, " in %s", as_code(d, module->path));
    }
    document_text(d, " (");
    write_some(d, upstream->commits, upstream->unpushed, MOST_NAMED_COMMITS);
    document_text(d, "). So these commands start from the upstream base, %s, and ",
                  as_code(d, arena_printf(&d->memory, "%.7s", upstream->base)));

    if (has_patch) {
        document_text(d, "the patch adds %s.", them);
    } else {
        document_text(d, "do not include %s. To add %s, ", them, them);
        if (!w->options.includes_patch) {
            document_text(d, "ask for a report made with %s, or ", as_code(d, "--include-patch"));
        }
        document_text(d, "fetch and check out %s once the remote has it.", as_code(d, commit));
    }
    if (upstream->left_out && w->options.includes_patch) {
        document_text(d, " The patch lacks the change to ");
        write_some(d, upstream->left_out_files, upstream->left_out, MOST_NAMED_FILES);
        document_text(d, " (binary, filtered, too large or not readable).");
    }
    if (module && module->is_clone && slice_is(slice_of(module->expected), slice_of(commit).data)) {
        document_text(d, " The file that pins this clone names a commit that you do not have: put the base "
                         "there before you build.");
    }
}

static void write_commit_caveats(writer *w, bool has_patch)
{
    document *d = w->doc;
    const source_pin *pin = &w->pin;
    if (pin->commit && !pin->remote) {
        document_item(d, NULL, "The repository has no remote: put the address of a copy in place of %s.",
                      as_code(d, "REPOSITORY"));
    } else if (pin->upstream.unpushed) {
        write_unpushed(w, NULL, has_patch);
    } else if (pin->commit && pin->upstream.is_sought && !pin->upstream.base) {
        document_item(d, NULL, "It is not known whether the remote has this commit.");
    }

    for (size_t i = 0, listed = 0; i < pin->modules.count && listed < MOST_MODULE_CAVEATS; i++) {
        const pin_module *module = &pin->modules.items[i];
        if (needs_clone(module) && module->commit && !module->remote) {
            document_item(d, NULL, "These commands lack the %s %s, which has no remote.",
                          module->is_clone ? "nested clone" : "submodule", as_code(d, module->path));
            listed++;
        } else if (module->upstream.unpushed) {
            write_unpushed(w, module, has_patch);
            listed++;
        }
    }
}

static void write_patch_caveat(writer *w, patch_kind patch)
{
    /* The rest of a report may need the other half. */
    const bool may_be_cut = w->patch.size > REPORT_LIMIT / 2;
    document *d = w->doc;
    document_item(d, NULL,
                  "First save the patch, which is under Source, as %s in that folder. It has no "
                  "untracked, binary or very large file.",
                  as_code(d, PATCH_FILE));
    if (may_be_cut || patch == PATCH_ALTERED) {
        document_text(d, " %s, ask for the run's %s.",
                      may_be_cut ? "It is long. If it is cut or does not apply"
                                 : "It is not shown byte for byte. If it does not apply",
                      as_code(d, pin_steps_patch_name(w->run)));
    }
}

void write_checkout_caveats(writer *w)
{
    document *d = w->doc;
    const patch_kind patch = kind_of_patch(w);
    /* Commits that cancel each other out leave an empty one. */
    write_commit_caveats(w, w->options.includes_patch &&
                                run_has_file(w->run->dir, pin_steps_patch_name(w->run)));

    if (patch != PATCH_NONE) {
        write_patch_caveat(w, patch);
    } else if (w->pin.dirty == PIN_YES) {
        document_item(d, NULL,
                      "The tree had local changes, which are listed under Source. These commands do not "
                      "include them.");
    }
    if (w->pin.dirty != PIN_YES && w->pin.files.count) {
        document_item(
            d, NULL,
            "The tree had untracked files, which are listed under Source. A clone does not have them.");
    }
    if (w->pin.changed_during_build == PIN_YES) {
        document_item(d, NULL,
                      "The source changed during the build. These commands give it as it was at the start.");
    }
}
