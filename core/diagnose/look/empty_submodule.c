/* Whether what is missing lies in a submodule that is not checked out. */
#include "core/diagnose/look/changes.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/diagnose/look/file_search.h"
#include "core/diagnose/look/spelling.h"
#include "core/source/pin.h"
#include "core/source/repository.h"
#include "core/text/pattern.h"

typedef enum { LINK_NONE, LINK_BY_NAME, LINK_BY_PATH } error_link;

/* A relative path in the message may start from where the step ran, from the error's file, or from the top.
 */
static bool names_path_in(change_search *s, slice word, const char *folder)
{
    const char *file = step_find_named(s, slice_of(s->look->cause->file));
    const char *const dirs[] = {s->dir, run_source_dir(s->look->run),
                                file ? arena_copy(s->look->memory, path_folder(slice_of(file))) : s->dir};
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        /* The folders inside an empty submodule do not exist, so ".." before them must be resolved first. */
        for (slice start = word; start.size; start = folder_above(start)) {
            if (path_inside(step_path(s, dirs[i], start), folder)) {
                return true;
            }
            if (folder_above(start).size >= start.size) {
                break;
            }
        }
    }
    return false;
}

static bool searches_in(change_search *s, const char *folder)
{
    for (size_t i = 0; s->argv[i] && !look_is_late(s->look); i++) {
        slice word = slice_of(s->argv[i]);
        if ((slice_take(&word, "-I") || slice_take(&word, "/I") || slice_take(&word, "-isystem")) &&
            names_path_in(s, word.size ? word : slice_of(s->argv[i + 1]), folder)) {
            return true;
        }
    }
    return false;
}

static error_link link_to_error(change_search *s, const char *folder)
{
    static lazy_pattern absence = {
        .source =
            "(?i)no such file|not (?:be )?f[io]+u?nd|cannot (?:find|open)|(?:not|n't) (?:contain|exist)|"
            "non-?existent|missing|no rule to make|no targets specified|not an existing|failed to "
            "(?:read|load)|submodule"};
    static lazy_pattern path = {.source = "(?:[A-Za-z]:)?[\\w.+/\\\\-]*\\w"};
    const cause *c = s->look->cause;
    const slice message = slice_of(c->message ? c->message : c->evidence);
    const slice name = path_base(slice_of(folder));
    const bool lacks_header = slice_is(slice_of(c->missing_kind), "header");
    if (!lacks_header && !lazy_find(&absence, message, NULL)) {
        return LINK_NONE;
    }

    slice rest = message;
    for (pattern_match match; lazy_find(&path, rest, &match) && !look_is_late(s->look);
         rest = slice_from(rest, match.end)) {
        const slice word = slice_from(slice_head(rest, match.end), match.start);
        if (slice_find(word, name) != SLICE_NOT_FOUND && names_path_in(s, word, folder)) {
            return LINK_BY_PATH;
        }
    }
    if (!lacks_header) {
        return LINK_NONE;
    }

    slice header = slice_of(c->missing);
    slice first = slice_split(&header, '/');
    const bool is_named_alike = slice_equal_folded(slice_split(&first, '.'), name);
    if (searches_in(s, folder)) {
        return is_named_alike ? LINK_BY_PATH : LINK_BY_NAME;
    }
    return is_named_alike ? LINK_BY_NAME : LINK_NONE;
}

static void advise(look *l, const source_pin *pin, const pin_module *module, error_link link)
{
    const char *path = printable_name(l, slice_of(module->path));
    if (link == LINK_BY_PATH) {
        look_add_fact(l, "empty-submodule");
        l->reason = arena_printf(l->memory, "The submodule %s is not checked out", path);
        l->settles = true;
        look_state(l, "The submodule %s is empty. ", path);
    } else {
        look_state(l, "The submodule %s is empty, and the file may belong there. ", path);
    }

    buf_puts(&l->advice, "Check it out:\n  git -C ");
    shell_add_word(&l->advice, l->shell, slice_of(printable_name(l, slice_of(pin->root))));
    buf_puts(&l->advice, " submodule update --init --recursive\n");
}

/* An empty submodule that has nothing to do with the error gives neither fact. */
void empty_submodule_find(change_search *s)
{
    source_pin pin;
    pin_load(s->look->run, &pin);
    const pin_module *best = NULL;
    error_link best_link = LINK_NONE;
    bool has_empty = false;
    for (size_t i = 0; i < pin.modules.count && pin.root; i++) {
        const pin_module *module = &pin.modules.items[i];
        if (module->is_clone || module->state != MODULE_ABSENT) {
            continue;
        }

        has_empty = true;
        const char *folder = step_path(s, pin.root, slice_of(module->path));
        const error_link link = folder && !repository_is_root(folder) ? link_to_error(s, folder) : LINK_NONE;
        if (link > best_link) {
            best = module;
            best_link = link;
        }
    }

    if (best) {
        advise(s->look, &pin, best, best_link);
    } else if (!has_empty && pin_is_scanned(s->look->run) && pin.commit && pin.dirty != PIN_UNKNOWN) {
        look_add_fact(s->look, "no-empty-submodule");
    }
    pin_free(&pin);
}
