#include "core/platform/linux/logout.h"

#include "core/base/path.h"
#include "core/platform/platform.h"

#include <pwd.h>
#include <unistd.h>

enum { FILE_LIMIT = 1024 * 1024 };

/* The last value given. Failing that, the one in a comment, which is the distribution's default. */
static slice setting(slice settings, const char *name, const char *fallback)
{
    slice value = slice_of(fallback);
    bool given = false;
    while (settings.size) {
        slice line = slice_trim(slice_split(&settings, '\n'));
        const bool comment = slice_take(&line, "#");
        if (slice_is(slice_trim(slice_split(&line, '=')), name) && !(comment && given)) {
            value = slice_trim(line);
            given = !comment;
        }
    }
    return value;
}

static bool lists(slice names, slice user)
{
    for (slice name = slice_word(&names); name.size; name = slice_word(&names)) {
        if (slice_equal(name, user)) {
            return true;
        }
    }
    return false;
}

static bool kills_session(const logout_facts *facts)
{
    const slice only = setting(facts->settings, "KillOnlyUsers", "");
    if (lists(setting(facts->settings, "KillExcludeUsers", "root"), facts->user)) {
        return false;
    }
    if (only.size) {
        return lists(only, facts->user);
    }
    return words_include("yes true on 1", setting(facts->settings, "KillUserProcesses", "no"));
}

const char *logout_judge(const logout_facts *facts)
{
    const bool is_user_service = slice_has(facts->cgroup, "/user@");
    if (is_user_service && !facts->lingers) {
        return "logging out will end this build: run `loginctl enable-linger` to prevent that";
    }
    if (!is_user_service && slice_has(facts->cgroup, "/session-") && kills_session(facts)) {
        return "logging out will end this build (KillUserProcesses): run `loginctl enable-linger`, and "
               "start it with `systemd-run --user --scope buildsitter ...`";
    }
    return NULL;
}

static void read_settings(buf *settings)
{
    static const char *const roots[] = {"/usr/lib/systemd", "/run/systemd", "/etc/systemd"};
    if (!os_read_file("/etc/systemd/logind.conf", FILE_LIMIT, settings, NULL)) {
        os_read_file("/usr/lib/systemd/logind.conf", FILE_LIMIT, settings, NULL);
    }

    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        char *dir = path_join(roots[i], "logind.conf.d");
        os_name_list names = os_list_dir(dir);
        for (size_t j = 0; j < names.count; j++) {
            if (slice_ends(slice_of(names.items[j]), ".conf")) {
                buf_putc(settings, '\n');
                os_read_file_in(dir, names.items[j], FILE_LIMIT, settings);
            }
        }
        os_name_list_free(&names);
        free(dir);
    }
}

const char *os_logout_risk(void)
{
    const struct passwd *user = getpwuid(getuid());
    const char *name = user ? user->pw_name : "?";
    char *linger = path_join("/var/lib/systemd/linger", name);
    buf cgroup = {0};
    buf settings = {0};
    os_read_file("/proc/self/cgroup", FILE_LIMIT, &cgroup, NULL);
    read_settings(&settings);

    const logout_facts facts = {buf_slice(&cgroup), buf_slice(&settings), slice_of(name),
                                access(linger, F_OK) == 0};
    const char *risk = logout_judge(&facts);
    buf_free(&settings);
    buf_free(&cgroup);
    free(linger);
    return risk;
}
