/* The wheel that `pip install .` builds is gone when the run ends, but its tag and files stay installed. */
#ifndef CORE_CHECKS_AUDIT_INSTALLED_H
#define CORE_CHECKS_AUDIT_INSTALLED_H

#include "core/base/map.h"
#include "core/platform/platform.h"

/* Zeroed but for the times. */
typedef struct {
    int64_t since_ns;
    int64_t until_ns;
    map seen;
    os_name_list found; /* the .dist-info folders of what was built from source and installed in that time */
} installations;

/* Looks in `folder` itself, and wherever a Python, pyenv or conda that is rooted there keeps packages. */
void installations_search(installations *all, const char *folder);
void installations_free(installations *all);

#endif
