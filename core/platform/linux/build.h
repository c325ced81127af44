/* What the files that hold a build share. */
#ifndef CORE_PLATFORM_LINUX_BUILD_H
#define CORE_PLATFORM_LINUX_BUILD_H

#include "core/platform/platform.h"

#include <sys/types.h>

enum { STREAMS = 2 };

struct os_build {
    pid_t pid;
    int children; /* readable when a child has ended */
    bool reaping;
    int pipes[STREAMS]; /* -1 when closed, and for stderr when it shares stdout's */
    uint64_t ids[STREAMS];
    uint64_t input_id; /* of the stdin that it got from the user */
    size_t turn;
    const char *run_dir;
    int keyboard; /* the two ends of its own terminal, or -1 */
    int terminal;
    int standby; /* the pipe to it, or -1 */
    bool lost_keeper;
};

/* build.c */
void point_at_null(int file);
void close_writers(const int writers[STREAMS]);

/* standby.c */
/* Splits the process in two. The child returns at once as the keeper. The parent is the standby, and returns
 * only if the keeper is killed, with `lost_keeper` set. */
void standby_split(os_build *build, const int writers[STREAMS]);
void standby_close_stream(const os_build *build, size_t slot);
void standby_dismiss(os_build *build);

/* build_terminal.c */
bool build_terminal_open(os_build *build);
/* In the child, before the exec. */
void build_terminal_become_stdin(const os_build *build);
/* Discards the echo, which would fill the terminal. */
void build_terminal_discard(const os_build *build);

#endif
