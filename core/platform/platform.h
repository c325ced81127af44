/* Everything that buildsitter asks of the operating system. The files beside this one hold what libuv does
 * alike everywhere; each OS has a folder for the rest. Paths and text are UTF-8. */
#ifndef CORE_PLATFORM_PLATFORM_H
#define CORE_PLATFORM_PLATFORM_H

#include "core/base/buf.h"
#include "core/base/mem.h"
#include "core/base/variables.h"

#include <time.h>

/* ---- Files ---- */

typedef int os_file;
enum { OS_NO_FILE = -1, OS_STDIN = 0, OS_STDOUT = 1, OS_STDERR = 2 };

typedef enum {
    OS_READ,     /* never a pipe or a device, which opening or reading would disturb */
    OS_READ_ANY, /* what the user named, which may be one */
    OS_UPDATE,   /* read and write at any offset; created for the user alone */
    OS_REPLACE,  /* a file that the user named: emptied, with the usual permissions */
    OS_APPEND,   /* the same, left as it is */
} os_open_mode;

typedef struct {
    uint64_t size;
    int64_t mtime_ns;
    uint64_t identity; /* differs once another file has taken its name; only os_identify is sure to set it */
    bool is_dir;
    bool is_stream; /* a pipe or a device */
} os_file_info;

typedef VEC(char *) os_name_list;

/* `error` may be NULL throughout this header. */
os_file os_open(const char *path, os_open_mode mode, buf *error);
void os_close(os_file file);
uint64_t os_file_size(os_file file);
/* Reads less than `size` only at the end of the file, or on an error. */
size_t os_read_at(os_file file, uint64_t offset, void *data, size_t size);
/* The same, but appends up to `most` bytes. */
size_t os_read_into(os_file file, uint64_t offset, size_t most, buf *out);
/* Waits for the next bytes of a stream. Zero at its end. */
size_t os_read(os_file file, void *data, size_t size);
bool os_write_at(os_file file, uint64_t offset, slice bytes);
bool os_truncate(os_file file, uint64_t size);

typedef enum { OS_WRITTEN, OS_NO_READER, OS_WRITE_FAILED } os_write_result;
/* Writes all of `bytes` to a stream, waiting for a slow reader. */
os_write_result os_write(os_file file, slice bytes);
/* The same for UTF-8 text of our own, which a console shows properly whatever its code page. */
os_write_result os_print(os_file file, slice text);

/* Whether the path names the regular file behind a standard stream. */
bool os_is_stream(const char *path, os_file stream);
bool os_stat(const char *path, os_file_info *info);
/* The same with the identity. Windows has to open the file for that, which is in the way of replacing it. */
bool os_identify(const char *path, os_file_info *info);
bool os_stat_in(const char *dir, const char *name, os_file_info *info);
/* Whether it is a regular file. The path may be NULL. */
bool os_is_file(const char *path);
/* Appends the whole file to `content`. Refuses one of more than `limit` bytes. */
bool os_read_file(const char *path, size_t limit, buf *content, buf *error);
/* The same for what the user named, which may be a pipe. */
bool os_read_any_file(const char *path, size_t limit, buf *content, buf *error);
bool os_read_file_in(const char *dir, const char *name, size_t limit, buf *content);
bool os_write_file(const char *path, slice content, buf *error);
/* The same, such that a reader sees the old content or the new, never a part. */
bool os_replace_file(const char *path, slice content);
/* Puts `draft` in the place of `path`, whose permissions it takes if that exists. A failure removes `draft`.
 */
bool os_replace_with(const char *path, const char *draft, buf *error);
/* Lets the user run a file of our own. */
bool os_make_executable(const char *path);
/* Creates the folder and its parents, for the user alone. */
bool os_make_dirs(const char *path, buf *error);
/* A file that is gone once it is closed. */
os_file os_open_scratch(void);
/* Removes a file or an empty folder. */
void os_remove(const char *path);
/* Removes a folder of our own with all that is in it. Links are not followed. */
void os_remove_tree(const char *path);
/* A new folder for the user alone, in the temporary one. The caller removes and frees it. */
char *os_make_temp_dir(buf *error);
/* The names in a folder, sorted. */
os_name_list os_list_dir(const char *path);
void os_name_list_free(os_name_list *names);
/* Absolute, with links resolved if the path exists. The caller frees it. */
char *os_full_path(const char *path);
uint64_t os_free_space(const char *path);
/* Whether the path is on another machine: UNC, or a mapped drive. Telling that touches neither. */
bool os_is_remote(const char *path);

/* Waits for the file's exclusive lock, which ends with the process, however that ends. */
void os_lock(os_file file);
bool os_is_locked(os_file file);
bool os_try_lock(os_file file);
/* Any number of processes may share a lock, and then none can take it alone. It waits only a moment. */
enum { OS_SHARE_TRIES = 100 };
void os_share_lock(os_file file);

/* ---- Reading what the build may replace meanwhile. os_read_file is safe for that too. ---- */

/* On Windows, a program that would delete or replace a file fails while we have that open. Under a lease it
 * waits instead, so take one before opening and release it after closing, on the same thread. `leases` is a
 * list that starts as NULL. Nothing is added on Linux, nor where the file system has no leases. */
typedef struct os_lease os_lease;
void os_lease_take(os_lease **leases, const char *path);
void os_lease_release(os_lease **leases);

/* Appends up to `most` bytes. False if the file cannot be opened. */
bool os_read_part(const char *path, uint64_t offset, size_t most, buf *out);

/* ---- Looking at a file without following a link ---- */

typedef enum { OS_ABSENT, OS_PLAIN_FILE, OS_FOLDER, OS_LINK, OS_SPECIAL, OS_UNREADABLE } os_kind;

typedef struct {
    os_kind kind;
    bool is_executable;
    uint64_t size;
    int64_t mtime_ns;
    int64_t ctime_ns; /* of its last change of any kind */
} os_entry;

os_entry os_look(const char *path);
bool os_read_link(const char *path, buf *target);

/* ---- Time, the system and the environment ---- */

/* Called first, with main's arguments. Returns them in UTF-8, ending in NULL. */
const char *const *os_start(char **argv);
/* The arguments from `tail` on, as they were typed. NULL where a program gets only a list. The caller
 * frees it. */
char *os_command_line(const char *const *tail);
/* What main returns to pass on an exit code, which may come from another OS. */
int32_t os_exit_status(int64_t exit_code);

/* Those of the console and of file names, by their Windows numbers. Zero where all is UTF-8. */
typedef struct {
    int32_t console;
    int32_t ansi;
    int32_t input; /* the console's for what is typed, which some programs use for any stdin */
} os_code_pages;
os_code_pages os_current_code_pages(void);

/* A clock that never jumps, and that all processes of the machine share. */
int64_t os_now_ms(void);
int64_t os_wall_ms(void);
void os_sleep_ms(int32_t ms);
bool os_local_time(int64_t wall_ms, struct tm *local);
uint32_t os_random(void);
uint64_t os_total_memory(void);
/* Those that this process may run on. */
uint32_t os_usable_processors(void);

/* NULL when the variable is unset or empty. */
const char *os_env(const char *name);
/* Adds all of this process's variables. */
void os_environment(variables *env);
/* Adds "user", "home" and "host", as far as the OS knows them. */
void os_identity(variables *names);
bool os_is_windows(void);
/* Adds "OS", and where they are known "machine" (as the kernel spells it) and "Libc". */
void os_describe(variables *about);
/* Appends the processor's model, which takes a while to read where there are many. */
void os_add_processor_model(buf *out);
/* Such as 14393 for Server 2016. Zero if this is no Windows. */
uint32_t os_windows_build(void);
/* The caller frees these. The last two are NULL for a user with no home. */
char *os_current_dir(void);
char *os_state_dir(void);
char *os_config_dir(void);

/* Why logging out would end even a detached build, and the remedy; NULL if it would not. */
const char *os_logout_risk(void);

/* Runs `work` on a thread of its own until it returns or the process ends. */
bool os_start_thread(void (*work)(void *), void *context);
/* Runs `work` unless `done` says that some thread has, and returns once it is over. */
void os_once(bool *done, void (*work)(void));

/* Something that one thread tells others has happened. It lasts as long as the process. */
typedef struct os_event os_event;
os_event *os_event_new(void);
void os_event_set(os_event *event);
/* False if the time ran out first. */
bool os_event_await(os_event *event, int32_t timeout_ms);

/* ---- Processes ---- */

typedef int64_t os_pid;

/* On Windows every process seems asleep. */
typedef enum { OS_ASLEEP, OS_RUNNABLE, OS_ON_DISK, OS_STOPPED } os_process_state;

typedef struct {
    os_pid pid;
    os_pid parent;
    uint64_t birth; /* tells apart processes that had the same pid */
    uint64_t rss_bytes;
    int64_t cpu_ms;
    int64_t children_cpu_ms; /* of those that have ended */
    bool is_daemon;          /* known to have left the session of the process that asks */
    char name[32];
    os_process_state state;
    int64_t page_faults; /* that needed the disk; Windows counts the others too */
} os_process;

typedef VEC(os_process) os_process_list;

os_pid os_own_pid(void);
/* A pid and a birth name one process only where this is the same: in one container, since one boot. Zero if
 * it is not known. */
uint64_t os_process_space(void);
bool os_process_find(os_pid pid, os_process *process);
/* Whether this very process still runs, and not another with its pid. */
bool os_process_is_alive(const os_process *process);
/* Replaces `list` with the living descendants of `root`, each followed by its own. */
void os_process_tree(os_pid root, os_process_list *list);
/* Appends the arguments, each ending in NUL. */
void os_process_arguments(os_pid pid, buf *arguments);
/* Appends the command as its parent gave it, as nearly as that can be told. */
void os_process_command(os_pid pid, buf *command);
void os_process_dir(os_pid pid, buf *dir);

typedef enum { OS_INTERRUPT, OS_TERMINATE, OS_KILL } os_force;
void os_process_end(const os_process *process, os_force force);
/* Ends a keeper's build as a whole, as far as the OS can. */
void os_build_end(os_pid keeper, os_force force);

typedef enum {
    OS_DETACHED,            /* outlives this process and its terminal, and has no standard streams */
    OS_DETACHED_WITH_INPUT, /* the same, but for our stdin */
    OS_ATTACHED,            /* shares them; signals sent to this process reach the build that it keeps */
} os_attachment;

/* Starts buildsitter again as `buildsitter COMMAND ARGUMENT`. Zero on failure. */
os_pid os_start_helper(const char *command, const char *argument, os_attachment attachment, buf *error);
/* Whether a helper has ended. `status` is its exit code, or -1 if it was killed. */
bool os_helper_ended(os_pid helper, bool wait, int32_t *status);
/* From here on, signals go to this keeper and not to the attached helper; with zero, nowhere. */
void os_relay_signals(os_pid keeper);
/* Which of the signals that we relay are blocked, with one bit for each number. */
uint32_t os_blocked_signals(void);
/* Called by a helper, so that killing "buildsitter" by name does not kill it. */
void os_name_process(const char *name);
/* Closes every file that came from the parent, the standard streams aside. */
void os_close_inherited(void);
/* From here on, a write past a file size limit fails instead of ending the process. */
void os_survive_file_limits(void);
/* Whether the limit on open files leaves us enough. libuv aborts when it has none. */
bool os_has_spare_files(void);
/* Becomes the command. Returns only if it cannot start, with the shell's status for that. */
int32_t os_become(const char *const *argv, const char *line, buf *error);

/* ---- Short commands of our own, such as a compiler's probe ---- */

typedef struct os_group os_group;

typedef struct {
    const char *const *argv; /* the program is looked for on the PATH of `env` */
    const char *dir;         /* NULL for ours */
    const variables *env;    /* NULL for ours */
    int32_t timeout_ms;
    bool verbatim; /* on Windows, join the arguments without quoting them */
    /* Asked many times a second, if it is given. True ends the command as its time limit would. */
    bool (*gives_up)(void *context);
    void *context;
    os_group *group; /* of group.h, to hold all that it starts; may be NULL */
} os_command;

enum { OS_NOT_STARTED = -1, OS_TIMED_OUT = -2 };

/* Returns the exit code, or one of the above, and appends stdout and stderr up to 1 MiB, or else
 * why it did not start. It reads no input. Past its time it is killed, with what it started. */
int64_t os_run(const os_command *command, buf *output);
/* As os_run, but keeps this process's signal settings, which a build will inherit. */
int64_t os_run_before_build(const os_command *command, buf *output);

/* ---- The load on the machine ---- */

/* Of the machine, or of the limit that leaves least. Zero if it is not known. */
typedef struct {
    int64_t total_bytes;
    int64_t available_bytes; /* caches that can be dropped count as available */
    int64_t limit_bytes;     /* a further limit whose use is not known, or zero */
    const char *limit;       /* whose the total is, such as "the cgroup's limit"; NULL for the machine's */
    int64_t kills;           /* by the kernel for lack of memory, since it started */
} os_memory;

os_memory os_memory_of(os_pid pid);
/* Bytes that the process has read and written. Zero if that is not known. */
int64_t os_process_traffic(os_pid pid);
/* Whether something listens on a TCP port, or else at a local socket's path. It connects to neither. */
bool os_has_listener(int32_t port, const char *path);
/* Keeps the machine from sleeping for as long as this thread wants. False where that is not done. */
bool os_keep_awake(bool wanted);
/* The processor time that the calling thread has used. */
int64_t os_thread_cpu_us(void);
/* Hands freed memory back to the system. */
void os_trim_memory(void);

/* ---- The build, as its keeper holds it ---- */

typedef struct os_build os_build;

typedef struct {
    const char *const *argv;
    bool attached;       /* keep the terminal, and stdout apart from stderr */
    bool gives_terminal; /* as stdin, in place of ours */
    uint32_t blocked_signals;
    const char *tap_library; /* NULL for no tap */
    const char *run_dir;
    const char *command_line;   /* from os_command_line */
    os_code_pages code_pages;   /* of the user's console */
    const char *keeper_command; /* starts buildsitter as a keeper of `run_dir` */
    /* Told, before the command starts, how its processes can recognise our stdout and stderr pipes. */
    void (*note_streams)(void *context, uint64_t out, uint64_t err);
    void *context;
} os_build_spec;

typedef enum {
    OS_BUILD_IDLE,
    OS_BUILD_OUTPUT,     /* `stream` can be read */
    OS_BUILD_EXITED,     /* the command, with `status` */
    OS_BUILD_CHILD_GONE, /* another child, `pid`, with `status` */
} os_build_event_kind;

typedef struct {
    os_build_event_kind kind;
    os_file stream; /* OS_STDOUT or OS_STDERR */
    os_pid pid;
    int64_t status;
    int32_t signal; /* that ended it, or zero */
} os_build_event;

/* On failure `status` is 127 (not found), 126 (not runnable) or 125 (our own).
 *
 * It also starts a standby, which gets the build if the keeper is killed. Where the OS can fork, this call
 * then returns in the standby too, and os_build_lost_keeper says so. Elsewhere the standby is started as a
 * keeper, and calls os_build_stand_by. */
os_build *os_build_start(const os_build_spec *spec, int32_t *status, buf *error);
bool os_build_lost_keeper(const os_build *build);
/* Keeps `locked` locked, and waits for the keeper to be killed. NULL if this process is no standby. */
os_build *os_build_stand_by(const os_build_spec *spec, os_file locked);
/* The standby takes the killed keeper's command and helper as its own. Either may be zero. */
void os_build_adopt(os_build *build, os_pid command, os_pid helper);

os_pid os_build_pid(const os_build *build);
/* A negative timeout waits for ever. */
os_build_event os_build_wait(os_build *build, int32_t timeout_ms);
size_t os_build_read(os_build *build, os_file stream, void *data, size_t size);
/* Bytes that the build has written and that were not read yet. */
uint64_t os_build_unread(const os_build *build, os_file stream);
bool os_build_has_writers(const os_build *build);
/* Closes a stream, so that the build learns that its reader has gone. */
void os_build_close_stream(os_build *build, os_file stream);
/* Whether the build was sent a signal that asks it to end, by a process that is not its own. `status` is the
 * command's, or zero while it runs. */
bool os_build_was_interrupted(const os_build *build, int64_t status);

/* Processes that the command has left, and that read a pipe as `tee` does. */
typedef struct {
    bool exist;
    bool are_working;
    uint64_t unread_bytes;
    int64_t feeder_traffic; /* of the other processes that can still write to them */
} os_filters;
os_filters os_build_filters(const os_build *build);

/* The terminal of `gives_terminal`. */
typedef struct {
    bool exists;
    bool has_reader;  /* or may have one, if it passes keys */
    bool passes_keys; /* one at a time, instead of lines */
    bool echoes;
} os_terminal_state;
os_terminal_state os_build_terminal(os_build *build);
/* Types a line with its line break, or with no text the end of input. */
void os_build_type(os_build *build, slice line);

/* Frees the build. Output from daemons that it left is discarded for as long as they write. */
void os_build_release(os_build *build);

/* Puts the tap's library where the loader accepts it, and tries it in a throwaway child.
 * Returns its path, which os_tap_remove frees, or NULL. */
char *os_tap_install(const char *run_dir, buf *error);
void os_tap_remove(char *library, const char *run_dir);

/* ---- The terminal ---- */

bool os_is_terminal(os_file file);
/* False for a job in the background. */
bool os_has_foreground(os_file terminal);
/* The title must be printable. The first call keeps the old one, and NULL puts that back. */
void os_set_title(os_file terminal, const char *title, bool is_first);
void os_ring_bell(os_file terminal);
/* Numbered as the terminals' own sequence numbers them. */
typedef enum {
    OS_NO_PROGRESS,
    OS_PROGRESS,
    OS_PROGRESS_FAILED,
    OS_PROGRESS_UNKNOWN,
    OS_PROGRESS_WARNING
} os_progress;
void os_set_progress(os_file terminal, os_progress kind, int32_t percent);
/* Whether closing the terminal would end a command started from this process. */
bool os_ends_with_terminal(void);
/* Points stdin at the terminal, and returns the stream that it was. */
os_file os_take_stdin(void);
/* Remembers the terminal's modes and the bytes that leave full-screen mode, for a crash to
 * restore; a second call keeps the first one's modes. Signals that ask the process to end then only set
 * os_quit_signal. */
void os_guard_terminal(const char *leave);
void os_unguard_terminal(void);
/* The signal that asked the process to end, or that its terminal's loss stands for; else zero. */
int32_t os_quit_signal(void);
/* Ends the process by the signal that ended its command, where the calling shell goes by that. */
void os_end_like(int32_t number);
/* On a crash, the process becomes `buildsitter COMMAND ARGUMENT`. */
void os_on_crash(const char *command, const char *argument);
/* Stops the process, as Ctrl-Z does in a shell. */
bool os_can_suspend(void);
void os_suspend(void);
/* Lends the terminal to a program until it ends; one with a window of its own is not waited for. Returns its
 * exit code, or OS_NOT_STARTED. */
int64_t os_run_in_terminal(const char *const *argv, buf *error);
/* False where there is no clipboard but the terminal's. */
bool os_set_clipboard(slice text);

/* ---- Who owns a file. ---- */

/* By git's rule: under sudo the caller's files count as our own, and so do the Administrators' for one of
 * them. False if the path does not exist. */
bool os_has_other_owner(const char *path);

/* ---- All the processes that our commands have started, also servers that outlive them. ---- */

/* One at a time. Linux knows them among our descendants by `mark`, a text that must be in each command's
 * environment. One that works in a folder of that name counts too. */
os_group *os_group_new(const char *mark);
/* Called by os_run. */
void os_group_add(os_group *group, os_pid pid);
bool os_group_is_empty(const os_group *group);
/* Ends them, waits a moment for that, and frees the group. */
void os_group_end(os_group *group);

/* ---- Waiting for another process without polling. ---- */

/* Closing a watch takes the kernel a moment, so a build shorter than this gets none. */
enum { OS_WATCH_AFTER_MS = 500 };

/* It costs nothing until it is first awaited. */
typedef struct {
    const char *dir;
    const char *names[2]; /* of the files in it that are watched; the second may be NULL */
    bool is_tried;
    os_file file;
} os_changes;

/* Returns once one of the files has been written since the last call, `input` can be read, a signal comes,
 * or the time is up; and sometimes sooner. Writes come in bursts, so after the first it waits `gather_ms`
 * for the rest, or for input. False at once where the OS cannot tell. */
bool os_changes_await(os_changes *changes, os_file input, int32_t timeout_ms, int32_t gather_ms);
void os_changes_close(os_changes *changes);

/* Returns once nobody holds the file's exclusive lock. */
void os_await_unlocked(os_file file);

#endif
