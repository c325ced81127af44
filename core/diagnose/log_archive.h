/* Opens the log in a compressed file or an archive. Of several logs, it takes the one that failed. */
#ifndef CORE_DIAGNOSE_LOG_ARCHIVE_H
#define CORE_DIAGNOSE_LOG_ARCHIVE_H

#include "core/run/run.h"

/* Takes over `file`, which is a regular one. The run's `archive` says which log it is. */
run *log_archive_open(os_file file, const char *name, buf *error);

#endif
