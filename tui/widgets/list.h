/* The selection and scrolling of a list. */
#ifndef TUI_WIDGETS_LIST_H
#define TUI_WIDGETS_LIST_H

#include "tui/keys.h"

typedef struct {
    size_t count;
    size_t selected;
    size_t top;
    int32_t height;
    bool has_choice; /* the user chose the selected row; going to the top undoes that */
} list;

/* How many rows a movement goes, in a pane of this height. Zero for any other action. */
int64_t list_distance(action a, int32_t height);
/* False if the action is not a movement. */
bool list_move(list *l, action a);
/* Selects the row. True if it was selected already. */
bool list_click(list *l, size_t row);
/* Scrolls so that the selection shows, and returns the end of the rows that do. */
size_t list_fit(list *l, size_t count, int32_t height);

#endif
