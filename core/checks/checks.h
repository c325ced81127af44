/* The kinds of check. `doctor` runs each once, and the inspector runs each beside a build. */
#ifndef CORE_CHECKS_CHECKS_H
#define CORE_CHECKS_CHECKS_H

#include "core/checks/toolchain/toolchain.h"

typedef struct {
    /* For `doctor`. False, with the reason, if what the user named cannot be read. */
    bool (*examine)(const check_request *request, toolchain_report *report, buf *error);
    const watcher *watcher;
    /* It runs other programs. So `doctor` runs it last, and the inspector gives it a thread of its own. */
    bool is_slow;
} check_kind;

enum { CHECK_KIND_COUNT = 3 };
extern const check_kind check_kinds[CHECK_KIND_COUNT];

/* Runs every kind. Bad input is refused before any slow one starts. */
bool checks_examine(const check_request *request, toolchain_report *report, buf *error);

#endif
