/* Opens a saved or growing log as a run. */
#ifndef CORE_RUN_LOG_FILE_H
#define CORE_RUN_LOG_FILE_H

#include "core/run/run.h"

/* Takes over `file`. One that is a stream, or needs transcoding, is copied to a scratch file as it
 * comes, by a thread that lasts as long as the process: so call this once. */
run *log_file_open(os_file file, bool is_stream, const char *name, buf *error);
/* The same, but it reads a stream to its end first, and does not follow a file. */
run *log_file_read(os_file file, bool is_stream, const char *name, buf *error);

#endif
