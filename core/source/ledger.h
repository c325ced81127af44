/* The tracked files of one working tree, and how each looked when it was last seen. libgit2's own status is
 * several times slower than git's, and needs the whole index in memory at each look. */
#ifndef CORE_SOURCE_LEDGER_H
#define CORE_SOURCE_LEDGER_H

#include "core/base/map.h"
#include "core/platform/platform.h"

#include <git2.h>

typedef struct {
    uint32_t name;   /* in the ledger's names */
    uint32_t folder; /* that holds it */
    uint32_t next;   /* in that folder, or NO_INDEX */
    uint32_t mode;   /* as git has it */
    bool is_watched; /* false once its change is on record, and for a submodule */
    git_oid content; /* zero if it is not known */
    os_entry seen;
} ledger_file;

typedef struct {
    uint32_t name;
    uint32_t parent;
    uint32_t first_file; /* or NO_INDEX */
} ledger_folder;

/* Empty when zeroed. */
typedef struct {
    VEC(ledger_file) files;
    VEC(ledger_folder) folders; /* the first is the top, and each follows its parent */
    buf names;                  /* paths from the top, each ending in NUL */
    map folder_of_path;
    bool ignores_case;
    bool is_shelved;
    bool has_place; /* on the shelf */
    uint64_t place;
} ledger;

/* A name that a tracked folder holds and the ledger does not. */
typedef struct {
    char *path;
    uint32_t folder;
    bool is_folder;
} ledger_stranger;

typedef VEC(ledger_stranger) stranger_list;

/* Starts zeroed, but for the first two. */
typedef struct {
    bool with_stray_files; /* untracked folders are always noted */
    bool is_urgent;        /* a large tree may then take several threads */
    VEC(os_entry) files;   /* by the ledger's numbers */
    VEC(os_entry) folders; /* the same */
    stranger_list strangers;
} ledger_sighting;

/* The path must be new. */
ledger_file *ledger_add(ledger *l, slice path);
const char *ledger_path(const ledger *l, size_t file);
bool ledger_has_folder(const ledger *l, slice path);
void ledger_free(ledger *l);

/* Lists each folder once. Called again, it lists those that the ledger has since added to. */
void ledger_look(const ledger *l, const char *root, ledger_sighting *sighting);
/* The last change to the file, or if it is absent to the nearest folder that is left. */
int64_t ledger_changed_ns(const ledger *l, const ledger_sighting *sighting, size_t file);
void ledger_sighting_free(ledger_sighting *sighting);

/* A scratch file for the ledgers of a large project, which wait there between looks. Empty when zeroed. */
typedef struct {
    bool is_open;
    os_file file;
    uint64_t size;
} ledger_shelf;

/* It stays in memory if the shelf cannot be written. */
void ledger_shelve(ledger *l, ledger_shelf *shelf, bool has_changed);
bool ledger_fetch(ledger *l, const ledger_shelf *shelf);
void ledger_shelf_close(ledger_shelf *shelf);

#endif
