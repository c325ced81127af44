/* The tap: a library preloaded into the drivers of a build. In ninja it notes each step's start,
 * output and end; elsewhere it passes itself on, and writes the notes of notes.h. Every hook calls the real
 * function and leaves errno as that set it. */
#ifndef CORE_TAP_LINUX_TAP_H
#define CORE_TAP_LINUX_TAP_H

#include "core/tap/linux/handover.h"
#include "core/tap/linux/note_writer.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/types.h>
#include <sys/wait.h>

#define TAP_HOOK __attribute__((visibility("default")))

/* glibc has two posix_spawns where it was ported before 2.15. A program gets the one it was linked to. */
#ifdef __x86_64__
#define TAP_OLD_SPAWN "GLIBC_2.2.5"
#define TAP_NEW_SPAWN "GLIBC_2.15"
#else
#define TAP_OLD_SPAWN NULL
#define TAP_NEW_SPAWN NULL
#endif

typedef int spawn_function(pid_t *, const char *, const posix_spawn_file_actions_t *,
                           const posix_spawnattr_t *, char *const[], char *const[]);
typedef int exec_function(const char *, char *const[], char *const[]);

typedef struct {
    exec_function *execve;
    exec_function *execvpe;
    spawn_function *posix_spawn;
    spawn_function *posix_spawnp;
    spawn_function *old_posix_spawn; /* these run a file without "#!" through the shell */
    spawn_function *old_posix_spawnp;
    int (*system)(const char *);
    FILE *(*popen)(const char *, const char *);
    int (*pipe)(int[2]);
    ssize_t (*read)(int, void *, size_t);
    pid_t (*wait)(int *);
    pid_t (*wait3)(int *, int, struct rusage *);
    pid_t (*wait4)(pid_t, int *, int, struct rusage *);
    int (*waitid)(idtype_t, id_t, siginfo_t *, int);
    pid_t (*waitpid)(pid_t, int *, int);
} tap_functions;

/* tap.c */
const tap_functions *tap_real(void);
/* NULL if this process is not part of a run, or the run has ended. */
const tap_context *tap_active_context(void);
/* NULL if this process is not part of a run. */
const char *tap_run_dir(void);
bool tap_read_state(keeper_state *state);

/* spool_writer.c */
void *tap_alloc(size_t size);
void tap_free(void *memory);

/* silenced.c */
typedef struct {
    int former[2]; /* what stdout and stderr were, or -1 */
    bool has_file;
} silenced_streams;
/* Before an exec, and after one that failed. The first may change errno. */
silenced_streams silenced_divert(const char *file, bool search, char *const argv[]);
void silenced_restore(const silenced_streams *streams);

typedef struct {
    spawn_function *real;
    pid_t *pid;
    const char *file;
    bool search;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
    char *const *argv;
    char *const *environment;
} spawn_call;
/* Makes the call, and returns its result. */
int silenced_spawn(const spawn_call *call);
/* Returns `pid`, and reads `status` only if that is positive. */
pid_t silenced_reaped(pid_t pid, const int *status);

/* stream_names.c */
/* Whether an argument may name stdout, stderr or a file of more arguments. The command starts in the open
 * folder `dir`, which may be AT_FDCWD. */
bool stream_may_be_named(int dir, char *const argv[]);

/* symbols.c */
/* The address of the function that the loader would have chosen without the tap, or zero. `version` is NULL
 * for the default one. */
uintptr_t symbols_find_next(const char *name, const char *version);

/* ninja.c */
void ninja_watch(int argc, char **argv);
/* Notes a step that is about to start and returns its serial, or zero if this spawn is no step. It may change
 * errno. */
uint32_t ninja_step_starting(const posix_spawnattr_t *attributes, char *const argv[]);
void ninja_step_spawned(pid_t pid);

#endif
