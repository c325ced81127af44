/* Notices when a build waits at its own terminal, and types the user's answer there. */
#ifndef CORE_RECORD_QUESTIONS_H
#define CORE_RECORD_QUESTIONS_H

#include "core/base/layout.h"
#include "core/platform/platform.h"

typedef struct {
    int32_t checks;         /* in a row, at which the build seemed to wait */
    uint64_t printed_bytes; /* by the last check */
    bool is_enter_pending;  /* after an answer of one key */
    uint64_t printed_at_answer;
} questions;

/* To be called a few times a second. `printed_bytes` counts all the build's output. */
keeper_input questions_check(questions *q, os_build *build, const char *run_dir, uint64_t printed_bytes);

#endif
