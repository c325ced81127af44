/* Opens a saved or growing log as a run. Each function takes over the file that it is given, and `name` must
 * outlive the run. */
#ifndef CORE_RUN_LOG_FILE_H
#define CORE_RUN_LOG_FILE_H

#include "core/run/run.h"

/* Whether a file that starts with `head` is text. */
bool log_file_is_text(slice head);

/* Opens a regular file of text. */
run *log_file_open(os_file file, const char *name, buf *error);
/* Reads a stream to its end, and returns a temporary file with its bytes. It stops early, with OS_NO_FILE, at
 * what is neither text nor an archive. */
os_file log_file_store_stream(os_file stream, const char *name, buf *error);

/* Opens a regular file that is compressed or an archive. */
typedef run *(*log_unpacker)(os_file file, const char *name, buf *error);
/* Opens a file of text, or any stream, so that the run grows with it. That may take a thread which lasts as
 * long as the process, so call this once. */
run *log_file_follow(os_file file, bool is_stream, const char *name, log_unpacker unpack, buf *error);

#endif
