#include "tui/widgets/list.h"

#include "core/base/mem.h"

int64_t list_distance(action a, int32_t height)
{
    const int64_t page = MAX_OF(height - 1, 1);
    const int64_t distances[ACTION_NONE + 1] = {
        [ACTION_UP] = -1,
        [ACTION_DOWN] = 1,
        [ACTION_PAGE_UP] = -page,
        [ACTION_PAGE_DOWN] = page,
        [ACTION_HALF_UP] = -(page + 1) / 2,
        [ACTION_HALF_DOWN] = (page + 1) / 2,
        [ACTION_TOP] = -INT32_MAX,
        [ACTION_BOTTOM] = INT32_MAX,
    };
    return distances[a];
}

bool list_move(list *l, action a)
{
    const int64_t distance = list_distance(a, l->height);
    if (distance == 0) {
        return false;
    }
    l->selected = (size_t)MAX_OF(MIN_OF((int64_t)l->selected + distance, (int64_t)l->count - 1), 0);
    l->has_choice = a != ACTION_TOP;
    return true;
}

bool list_click(list *l, size_t row)
{
    const bool was_selected = row == l->selected;
    l->selected = row;
    l->has_choice = true;
    return was_selected;
}

size_t list_fit(list *l, size_t count, int32_t height)
{
    const size_t rows = MIN_OF((size_t)MAX_OF(height, 0), count);
    l->count = count;
    l->height = height;
    l->selected = count ? MIN_OF(l->selected, count - 1) : 0;

    l->top = MIN_OF(MIN_OF(l->top, l->selected), count - rows);
    if (rows && l->selected >= l->top + rows) {
        l->top = l->selected + 1 - rows;
    }
    return l->top + rows;
}
