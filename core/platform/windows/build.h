/* What the files that hold a build share. */
#ifndef CORE_PLATFORM_WINDOWS_BUILD_H
#define CORE_PLATFORM_WINDOWS_BUILD_H

#include "core/platform/windows/win32.h"

enum { STREAMS = 2 };

/* A read of no bytes tells when there is something to read, and takes nothing out of the pipe. */
typedef struct {
    HANDLE pipe; /* NULL when closed, and for stderr when it shares stdout's */
    uint64_t id;
    OVERLAPPED request;
    bool waiting;
} build_stream;

struct os_build {
    HANDLE process; /* NULL once it has ended */
    os_pid pid;
    HANDLE job;
    build_stream streams[STREAMS];
    size_t turn;
    HANDLE console;      /* the input of its own console, or NULL */
    bool has_sent_probe; /* to that console */
    HANDLE standby;      /* these two are NULL if there is none */
    HANDLE to_standby;
};

/* standby.c */
void standby_start(os_build *build, const os_build_spec *spec);
void standby_close_stream(const os_build *build, size_t slot);
void standby_dismiss(os_build *build);

#endif
