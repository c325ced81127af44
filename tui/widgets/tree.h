/* The rows of the tree of targets, with the steps of those that are expanded. */
#ifndef TUI_WIDGETS_TREE_H
#define TUI_WIDGETS_TREE_H

#include "tui/widgets/pen.h"

typedef enum { SHOW_TARGETS, SHOW_STEPS, SHOW_NOTHING } tree_expansion;

typedef struct {
    uint32_t group;
    uint32_t edge; /* NO_INDEX in the target's own row */
    uint32_t depth;
    uint64_t last_at; /* bit N: the row's ancestor at depth N, or the row itself, is a last child */
    bool has_targets;
    bool is_open;
    bool hides_steps;
    /* The target's own steps; with those beneath it if it hides them or has none. */
    uint32_t counts[STEP_STATE_COUNT];
} tree_row;

/* Starts zeroed. */
typedef struct {
    VEC(tree_row) rows;
    VEC(uint8_t) expansions; /* by group */
    bool shows_up_to_date;
} tree;

void tree_build(tree *t, const run_model *model);
void tree_free(tree *t);

/* The branches that lead to the row. */
void tree_draw_branches(pen *p, const tree_row *row);
/* A bar of its finished steps, at the pen's right end. */
void tree_draw_bar(pen *p, const tree_row *row, int32_t width);

/* The states in order of importance. A target has the first that any of its steps has. */
extern const step_state tree_state_order[STEP_STATE_COUNT];
step_state tree_state(const tree_row *row);
uint32_t tree_finished(const tree_row *row);
uint32_t tree_total(const tree_row *row);

#endif
