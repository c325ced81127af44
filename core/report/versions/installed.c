/* A failure may be in an installed package, and not in the tree whose commit the report gives. */
#include "core/report/writer.h"

bool is_in_failure(const writer *w, const char *package)
{
    const char *folder =
        arena_printf(&w->doc->memory, "(?:site|dist)-packages[\\\\/]++\\Q%s\\E[\\\\/]", package);
    return w->root && (text_matches(w->root->context, folder) || text_matches(w->root->command, folder) ||
                       (!w->root->step_name && text_matches(w->log_end, folder)));
}

static const char *installed_version(const writer *w, const char *package)
{
    for (size_t i = 0; i < w->versions.list.count; i++) {
        const slice name = slice_of(w->versions.list.items[i].name);
        /* Triton also goes by pytorch-triton-xpu and the like. */
        if (strcmp(package, "torch") == 0 ? slice_is(name, "pip:torch")
                                          : slice_starts(name, "pip:") && slice_has(name, package)) {
            return w->versions.list.items[i].value;
        }
    }
    return NULL;
}

static const char *relation_to_commit(slice version, const char *commit)
{
    enum { SHORTEST_HASH = 7 };
    const slice hash = slice_head(slice_of(commit), SHORTEST_HASH);
    if (hash.size == SHORTEST_HASH && slice_find(version, hash) != SLICE_NOT_FOUND) {
        return "That names the pinned commit, but it may lack later changes to the tree.";
    }
    if (slice_has(version, "+")) {
        return "It is not from the pinned tree, so the commit here does not describe it.";
    }
    return "It is probably not from the pinned tree, so the commit here may not describe it.";
}

void write_installed_package(writer *w)
{
    static const char *const packages[][2] = {{"torch", "torch"}, {"triton", "Triton"}};
    document *d = w->doc;
    for (size_t i = 0; i < COUNT_OF(packages) && w->root && w->pin.commit; i++) {
        const char *version = installed_version(w, packages[i][0]);
        if (is_in_failure(w, packages[i][0])) {
            document_paragraph(d, "Note:", "The %s in this failure is an installed package%s%s. %s",
                               packages[i][1], version ? ", version " : "", as_code(d, version),
                               relation_to_commit(slice_of(version), w->pin.commit));
        }
    }
}
