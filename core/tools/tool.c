#include "core/tools/tool.h"

tool_command tool_command_of(const char *const *argv)
{
    if (tool_is(slice_of(argv[0]), TOOL_PYTHON) && tool_is(slice_of(argv[1]), TOOL_MESON)) {
        argv++;
    }

    const tool_info *tool = tool_find(slice_of(argv[0]));
    return (tool_command){tool, tool_action_of(tool, argv), argv};
}
