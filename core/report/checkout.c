/* The first steps of "How to reproduce": the commands that give the source as the build saw it. */
#include "core/report/writer.h"

#include "core/base/path.h"

#include <string.h>

#define PATCH_FILE "changes.patch"

enum { MOST_UNCLONED = 5 };

static void add_clone(script *s, const char *remote, const char *quoted_folder)
{
    /* An SSH address needs the reporter's key. */
    buf github = {0};
    if (slice_has(slice_of(remote), "git@github.com") && add_github_repository(remote, &github)) {
        remote = arena_printf(&s->doc->memory, "https://%s", document_keep(s->doc, &github).data);
    }
    const char *url = remote ? script_word(s, remote) : "REPOSITORY";
    script_line(s, "git clone %s%s %s", slice_starts(slice_of(remote), "-") ? "-- " : "", url, quoted_folder);
}

/* The start of a command in the repository at `path`, or with NULL in the current one. */
static const char *git_in(script *s, const char *path)
{
    return path ? arena_printf(&s->doc->memory, "git -C %s", script_word(s, path)) : "git";
}

/* A clone brings no commit that is on none of the remote's branches, such as a pull request's. */
static void add_commit(script *s, const char *path, const char *commit, const char *branch)
{
    if (!words_include("main master", slice_of(branch))) {
        script_line(s, "%s fetch origin %s", git_in(s, path), script_word(s, commit));
    }
    script_line(s, "%s checkout %s", git_in(s, path), script_word(s, commit));
}

static const pin_module *parent_module(const source_pin *pin, const pin_module *module)
{
    const pin_module *parent = NULL;
    for (size_t i = 0; i < pin->modules.count; i++) {
        const pin_module *other = &pin->modules.items[i];
        const size_t size = strlen(other->path);
        if (slice_starts(slice_of(module->path), other->path) && module->path[size] == '/' &&
            (!parent || size > strlen(parent->path))) {
            parent = other;
        }
    }
    return parent;
}

/* Leaves each as the reporter had it, since a missing or moved one may be the very cause. */
static void add_modules(script *s, const source_pin *pin)
{
    bool has_any = false;
    for (size_t i = 0; i < pin->modules.count; i++) {
        has_any |= !pin->modules.items[i].is_clone && pin->modules.items[i].state != MODULE_ABSENT;
    }
    if (has_any) {
        script_line(s, "git submodule update --init --recursive");
    }

    for (size_t i = 0; i < pin->modules.count; i++) {
        const pin_module *module = &pin->modules.items[i];
        const pin_module *parent = parent_module(pin, module);
        const bool is_cloned = module->is_clone && module->remote && module->commit;
        if (is_cloned) {
            add_clone(s, module->remote, script_word(s, module->path));
        }
        if (is_cloned || (!module->is_clone && module->commit && module->expected &&
                          strcmp(module->commit, module->expected) != 0)) {
            add_commit(s, module->path, module->commit, NULL);
            for (size_t j = 0; j < pin->modules.count; j++) {
                if (parent_module(pin, &pin->modules.items[j]) == module) {
                    script_line(s, "%s submodule update --init --recursive", git_in(s, module->path));
                    break;
                }
            }
        } else if (has_any && !module->is_clone && module->state == MODULE_ABSENT) {
            const char *inside = parent ? module->path + strlen(parent->path) + 1 : module->path;
            script_line(s, "%s submodule deinit --force -- %s", git_in(s, parent ? parent->path : NULL),
                        script_word(s, inside));
        }
    }
}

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

void add_checkout(script *s, const writer *w)
{
    const source_pin *pin = &w->pin;
    const patch_kind kind = kind_of_patch(w);
    add_clone(s, pin->remote, script_folder(s, pin->root));
    script_cd(s, pin->root);
    add_commit(s, NULL, pin->commit, pin->branch);
    add_modules(s, pin);

    if (kind != PATCH_NONE) {
        char *patch = path_join(arena_copy(&s->doc->memory, s->top), PATCH_FILE);
        /* With -C0, the lines around a change need not match. */
        script_line(s, "git apply --ignore-whitespace %s%s", kind == PATCH_ALTERED ? "-C0 " : "",
                    script_folder(s, patch));
        free(patch);
    }
}

void write_checkout_caveats(writer *w)
{
    document *d = w->doc;
    const patch_kind patch = kind_of_patch(w);
    if (w->pin.commit && !w->pin.remote) {
        document_item(d, NULL, "The repository has no remote: put the address of a copy in place of %s.",
                      as_code(d, "REPOSITORY"));
    }
    for (size_t i = 0, listed = 0; i < w->pin.modules.count && listed < MOST_UNCLONED; i++) {
        const pin_module *module = &w->pin.modules.items[i];
        if (module->is_clone && module->commit && !module->remote) {
            document_item(d, NULL, "These commands lack the nested clone %s, which has no remote.",
                          as_code(d, module->path));
            listed++;
        }
    }

    if (patch != PATCH_NONE) {
        document_item(d, NULL,
                      "First save the patch, which is under Source, as %s in that folder. It has no "
                      "untracked, binary or very large file.",
                      as_code(d, PATCH_FILE));
        if (patch == PATCH_ALTERED) {
            document_text(d, " It is not shown byte for byte. If it does not apply, ask for the run's %s.",
                          as_code(d, RUN_FILE_PATCH));
        }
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
