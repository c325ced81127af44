#include "tui/keys.h"

#include "core/base/mem.h"
#include "tui/screen.h"

const action_info actions[ACTION_NONE] = {
#define X(id, table, keys, help) {IN_ALL, keys, help, NULL},
    VIEWS(X)
#undef X
#define X(name, views, keys, help, hint) {views, keys, help, hint},
        ACTIONS(X)
#undef X
};

static uint32_t key_named(slice name)
{
    static const struct {
        const char *name;
        uint32_t key;
    } named[] = {
        {"Tab", INPUT_TAB},      {"Shift-Tab", INPUT_BACK_TAB},
        {"Esc", INPUT_ESCAPE},   {"Backspace", INPUT_BACKSPACE},
        {"Up", INPUT_UP},        {"Down", INPUT_DOWN},
        {"Left", INPUT_LEFT},    {"Right", INPUT_RIGHT},
        {"PgUp", INPUT_PAGE_UP}, {"PgDn", INPUT_PAGE_DOWN},
        {"Home", INPUT_HOME},    {"End", INPUT_END},
        {"Enter", INPUT_ENTER},  {"Space", ' '},
        {"F1", INPUT_F1},
    };

    for (size_t i = 0; name.size > 1 && i < COUNT_OF(named); i++) {
        if (slice_is(name, named[i].name)) {
            return named[i].key;
        }
    }
    return slice_take(&name, "Ctrl-") ? INPUT_CONTROL(name.data[0]) : (uint8_t)name.data[0];
}

slice keys_first(action a)
{
    slice names = slice_of(actions[a].keys);
    return slice_split(&names, ' ');
}

action keys_find(uint32_t key, view_id view)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        for (slice names = slice_of(actions[i].keys); names.size && (actions[i].views & 1U << view);) {
            if (key_named(slice_split(&names, ' ')) == key) {
                return (action)i;
            }
        }
    }
    return ACTION_NONE;
}

bool keys_is_active(action a, view_id view)
{
    return keys_find(key_named(keys_first(a)), view) == a;
}
