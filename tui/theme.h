/* A theme gives each role a style. Drawing names roles, never colours. */
#ifndef TUI_THEME_H
#define TUI_THEME_H

#include "core/text/text.h"

/* clang-format off */
#define THEME_ROLES(X) \
    X(TEXT, "text") X(FAINT, "faint") X(TITLE, "title") X(BORDER, "border") X(BRAND, "brand") X(TAB, "tab") \
    X(ACTIVE_TAB, "active-tab") X(SELECTION, "selection") X(KEY, "key") X(RUNNING, "running") \
    X(SUCCEEDED, "succeeded") X(FAILED, "failed") X(WAITING, "waiting") X(WARNING, "warning") \
    X(NOTICE, "notice") X(MATCH, "match")

typedef enum {
#define X(id, name) ROLE_##id,
    THEME_ROLES(X)
#undef X
    ROLE_COUNT,
} theme_role;
/* clang-format on */

typedef struct {
    text_style roles[ROLE_COUNT];
    bool colour; /* false hides the log's own colours too */
    /* Not from the file, but for a terminal that lacks Unicode, or only its lines and shapes. */
    bool ascii;
    bool ascii_glyphs;
} theme;

/* `name` is a file, a theme in the user's config folder, or a built-in one. NULL stands for the
 * choice that the environment makes. An error gives the file, the line and the reason. */
bool theme_load(theme *t, const char *name, buf *error);

#endif
