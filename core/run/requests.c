#include "core/run/requests.h"

#include "core/base/path.h"
#include "core/run/run.h"

enum { LONGEST_ANSWER = 64 * 1024 };

/* Growing a file needs no room on the disk, as writing to it would. */
void request_cancel(const char *dir, bool by_keeper)
{
    const os_file file = run_open_file(dir, RUN_FILE_CANCEL, OS_UPDATE, NULL);
    if (by_keeper) {
        os_truncate(file, 1);
    }
    os_close(file);
}

bool request_asks_keeper_to_cancel(const char *dir)
{
    os_file_info info;
    return os_stat_in(dir, RUN_FILE_CANCEL, &info) && info.size > 0;
}

bool request_answer(const char *dir, slice text)
{
    char *path = path_join(dir, RUN_FILE_ANSWER);
    const bool is_sent = os_replace_file(path, text);
    free(path);
    return is_sent;
}

/* One that cannot be removed would be typed again and again. */
bool request_take_answer(const char *dir, buf *text)
{
    char *path = path_join(dir, RUN_FILE_ANSWER);
    bool is_taken = os_read_file(path, LONGEST_ANSWER, text, NULL);
    if (is_taken) {
        os_remove(path);
        is_taken = os_look(path).kind == OS_ABSENT;
    }
    free(path);
    return is_taken;
}
