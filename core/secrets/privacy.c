#include "core/secrets/privacy.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/text/text.h"

#include <string.h>

enum { MOST_NAMES = 32, LONGEST_NAME = 200, SHORTEST_WORD = 3 };
enum { SCAN_BLOCK = 1024 * 1024, SCAN_OVERLAP = 512, SCANNED_AT_EACH_END = 16 * SCAN_BLOCK };

/* The name in /home/NAME and in C:\Users\NAME, where it may have spaces. */
#define OWNER "[^\\s/\\\\:;,\"'`<>|()\\[\\]*?=$%&{}]++"
#define HOME_OWNERS                                                                                          \
    "(?:(?:(?<![\\w.~-])(?:[-/][A-Za-z]++)?|\\.dir)/home[0-9]?/|[/\\\\](?:Users|USERS)[/\\\\]++|"            \
    "[:_][/\\\\]++users[/\\\\]++|/(?:mnt/|cygdrive/)?[a-z]/users/)"                                          \
    "(?!(?:Public|Default|Shared|linuxbrew)\\b)\\K(?:" OWNER "(?: " OWNER "){1,2}(?=\\\\|/\\w)|" OWNER ")"
/* Names that a log states, in a list of variables or a prompt. */
#define STATED_USERS                                                                                         \
    "\\b(?:USER|USERNAME|LOGNAME)=\\K[\\w.-]++|^(?:\\(\\S++\\) )?\\[?\\K[\\w.-]++(?=@[\\w.-]++[: ][~/])"
#define STATED_HOSTS                                                                                         \
    "\\b(?:HOSTNAME|COMPUTERNAME|USERDOMAIN)=\\K[\\w.-]++|^(?:\\(\\S++\\) "                                  \
    ")?\\[?[\\w.-]++@\\K[\\w.-]++(?=[: ][~/])"

static bool is_name_byte(char c)
{
    return ascii_is_alphanumeric(c) || c == '_' || c == '-' || c == '.' || (uint8_t)c >= 0x80;
}

static bool is_same_path_byte(char a, char b, bool ignores_case)
{
    if (path_is_slash(a)) {
        return path_is_slash(b);
    }
    return ignores_case ? slice_equal_folded((slice){&a, 1}, (slice){&b, 1}) : a == b;
}

size_t privacy_match_folder(slice text, slice dir)
{
    const bool ignores_case = !slice_starts(dir, "/");
    while (dir.size && path_is_slash(dir.data[dir.size - 1])) {
        dir.size--;
    }

    size_t at = 0;
    for (size_t i = 0; i < dir.size; i++) {
        if (at == text.size || !is_same_path_byte(dir.data[i], text.data[at], ignores_case)) {
            return 0;
        }
        at++;
        /* Python and JSON double each backslash. */
        while (i > 1 && path_is_slash(dir.data[i]) && at < text.size && path_is_slash(text.data[at])) {
            at++;
        }
    }

    const size_t next = at + slice_starts(slice_from(text, at), ".");
    return next < text.size && is_name_byte(text.data[next]) ? 0 : at;
}

bool privacy_starts_path(slice text, size_t offset)
{
    size_t start = offset;
    while (start && ascii_is_alphanumeric(text.data[start - 1])) {
        start--;
    }

    const bool is_flag = start && start < offset &&
                         (text.data[start - 1] == '-' || text.data[start - 1] == '/') &&
                         (start == 1 || strchr(" '\"=,;", text.data[start - 2]));
    return offset == 0 || !is_name_byte(text.data[offset - 1]) ||
           (is_flag && (text.data[start - 1] == '-' || text.data[offset] != '/'));
}

static void add_name(variables *set, slice name)
{
    buf clean = {0};
    text_add_printable(&clean, slice_trim(name), NULL);
    if (clean.size && clean.size <= LONGEST_NAME && set->list.count < MOST_NAMES) {
        variables_set(set, buf_slice(&clean), slice_of(""));
    }
    buf_free(&clean);
}

static void add_home(privacy *p, const char *home)
{
    if (path_is_absolute(slice_of(home)) && strlen(home) > 3) {
        add_name(&p->homes, slice_of(home));
    }
}

static void add_host(privacy *p, const char *host)
{
    slice rest = slice_of(host);
    add_name(&p->hosts, rest);
    add_name(&p->hosts, slice_split(&rest, '.'));
}

static void learn_matches(variables *set, pattern *finder, slice text)
{
    for (pattern_match match = {0}; pattern_find(finder, text, match.end, &match);) {
        /* A name that touches the end of a block may be half of one. */
        if (match.end < text.size) {
            add_name(set, (slice){text.data + match.start, match.end - match.start});
        }
    }
}

static const char *const user_variables[] = {"USER", "USERNAME", "LOGNAME", "SUDO_USER"};
static const char *const host_variables[] = {"HOSTNAME", "COMPUTERNAME", "HOST", "USERDNSDOMAIN",
                                             "USERDOMAIN"};

bool privacy_reads_variable(const char *name)
{
    const slice given = slice_of(name);
    return words_include("HOME USERPROFILE", given) ||
           slice_is_any(given, user_variables, COUNT_OF(user_variables)) ||
           slice_is_any(given, host_variables, COUNT_OF(host_variables));
}

/* Such a name identifies nobody, and replacing each use of the word would garble the error. */
static bool is_common_word(slice name)
{
    static const char words[] =
        "root user users admin administrator guest dev developer build builder runner test tests tester "
        "ubuntu debian fedora centos arch alpine linux windows localhost docker jenkins conda python intel "
        "git app src home work default system server host main master node max min code data lib bin temp "
        "tmp cmake ninja torch pytorch triton xpu cuda gpu cpu vscode workgroup redacted";
    return name.size < SHORTEST_WORD || words_include(words, name);
}

static int longest_first(const void *a, const void *b)
{
    const size_t first = strlen(((const named_value *)a)->name);
    const size_t second = strlen(((const named_value *)b)->name);
    return (first < second) - (first > second);
}

/* A common word counts only after `before`, or ahead of `after`. */
static pattern *names_pattern(variables *set, const char *before, const char *after)
{
    buf expression = {0};
    buf name = {0};
    variables_sort(set, longest_first);
    buf_puts(&expression, "(?i)(?!)");

    for (size_t i = 0; i < set->list.count; i++) {
        buf_clear(&name);
        for (const char *c = set->list.items[i].name; *c; c++) {
            buf_printf(&name, ascii_is_alphanumeric(*c) || (uint8_t)*c >= 0x80 ? "%c" : "\\%c", *c);
        }
        if (is_common_word(slice_of(set->list.items[i].name))) {
            buf_printf(&expression, "|(?:%s)\\K%s(?![\\w-]|\\.\\w)|(?<![\\w.-])%s(?=%s)", before, name.data,
                       name.data, after);
        } else {
            buf_printf(&expression, "|(?<![a-z0-9])%s(?![a-z0-9])", name.data);
        }
    }

    pattern *names = pattern_new_search(buf_slice(&expression), NULL);
    buf_free(&name);
    buf_free(&expression);
    return names;
}

static void finish_learning(privacy *p)
{
    p->is_on = true;
    variables_sort(&p->homes, longest_first);
    p->user_names =
        names_pattern(&p->users, "\\b(?:user(?:name)?|logname)(?:=|: ?| )|-of-|torchinductor_", "@[\\w\\[]");
    p->host_names = names_pattern(&p->hosts, "@|\\b(?:host(?:name)?|computername)(?:=|: ?| )|\\bon ", "(?!)");
}

void privacy_learn_machine(privacy *p, const variables *env, const cJSON *identity, const char *cwd)
{
    add_home(p, variables_get(env, env->ignores_case ? "USERPROFILE" : "HOME"));
    add_home(p, variables_get(env, "HOME"));
    add_home(p, json_text(identity, "home"));
    add_name(&p->users, slice_of(json_text(identity, "user")));
    add_host(p, json_text(identity, "host"));

    for (size_t i = 0; i < COUNT_OF(user_variables); i++) {
        add_name(&p->users, slice_of(variables_get(env, user_variables[i])));
    }
    for (size_t i = 0; i < COUNT_OF(host_variables); i++) {
        /* conda's compilers set HOST to their target. */
        const char *host = variables_get(env, host_variables[i]);
        if (!slice_has(slice_of(host), "-linux-")) {
            add_host(p, host);
        }
    }

    p->home_owners = pattern_new_search(slice_of(HOME_OWNERS), NULL);
    learn_matches(&p->users, p->home_owners, slice_of(arena_printf(&p->users.memory, "%s/", cwd)));
    finish_learning(p);
}

void privacy_learn_log(privacy *p, log_source log, slice quoted)
{
    pattern *users = pattern_new_search(slice_of(STATED_USERS), NULL);
    pattern *hosts = pattern_new_search(slice_of(STATED_HOSTS), NULL);
    p->home_owners = pattern_new_search(slice_of(HOME_OWNERS), NULL);
    learn_matches(&p->users, p->home_owners, quoted);

    buf room = {0};
    buf plain = {0};
    for (uint64_t at = 0; at < log.size; at += SCAN_BLOCK) {
        if (at < SCANNED_AT_EACH_END || log.size - at <= SCANNED_AT_EACH_END) {
            const slice text =
                text_strip(source_read(&log, at, SCAN_BLOCK + SCAN_OVERLAP, &room), log.charset, &plain);
            learn_matches(&p->users, p->home_owners, text);
            learn_matches(&p->users, users, text);
            learn_matches(&p->hosts, hosts, text);
        }
    }
    finish_learning(p);

    buf_free(&plain);
    buf_free(&room);
    pattern_free(hosts);
    pattern_free(users);
}

/* The size of the home folder that starts at `at`, or zero. */
static size_t home_size(const privacy *p, slice text, size_t at)
{
    for (size_t i = 0; i < p->homes.list.count; i++) {
        const char *home = p->homes.list.items[i].name;
        const bool may_start = (text.data[at] | 0x20) == (home[0] | 0x20) || path_is_slash(text.data[at]);
        const size_t size = may_start ? privacy_match_folder(slice_from(text, at), slice_of(home)) : 0;
        /* CMake puts a source's whole path in its object's. A lone "/root" there is another folder. */
        if (size && (privacy_starts_path(text, at) || strpbrk(home + 1, "/\\"))) {
            return size;
        }
    }
    return 0;
}

static void replace_homes(const privacy *p, buf *out, slice text)
{
    for (size_t at = 0; at < text.size;) {
        const size_t size = home_size(p, text, at);
        if (size && path_is_slash(text.data[at]) && !privacy_starts_path(text, at)) {
            buf_putc(out, '/');
        }
        buf_putc(out, (char)(size ? '~' : text.data[at]));
        at += MAX_OF(size, 1);
    }
}

static void add_unless_common(span_list *found, slice text, slice name)
{
    if (!is_common_word(name)) {
        spans_add(found, text, name, false);
    }
}

/* Adds each component of each home folder. */
static void find_homes(const privacy *p, slice text, span_list *found)
{
    for (size_t at = 0; at < text.size; at++) {
        const size_t end = at + home_size(p, text, at);
        for (size_t start = at; at < end; at++) {
            if (at + 1 == end || path_is_slash(text.data[at + 1])) {
                const slice part = {text.data + start, at + 1 - start};
                add_unless_common(found, text, slice_from(part, path_is_slash(part.data[0])));
                start = at + 1;
            }
        }
    }
}

void privacy_find(const privacy *p, privacy_kind kind, slice text, span_list *found)
{
    pattern *const finders[PRIVACY_KIND_COUNT] = {[PRIVACY_USER] = p->user_names,
                                                  [PRIVACY_HOST] = p->host_names,
                                                  [PRIVACY_HOME_OWNER] = p->home_owners};
    found->count = 0;
    if (kind == PRIVACY_HOME) {
        find_homes(p, text, found);
    }
    for (pattern_match match = {0}; finders[kind] && pattern_find(finders[kind], text, match.end, &match);) {
        add_unless_common(found, text, (slice){text.data + match.start, match.end - match.start});
    }
}

static void replace_matches(buf *text, pattern *finder, const char *mark)
{
    span_list found = {0};
    buf out = {0};
    spans_add_matches(&found, finder, buf_slice(text));
    spans_replace(&out, buf_slice(text), &found, mark);
    VEC_FREE(&found);
    buf_free(text);
    *text = out;
}

void privacy_apply(const privacy *p, buf *out, slice text)
{
    if (!p->is_on) {
        buf_add(out, text);
        return;
    }

    buf redacted = {0};
    buf safe = {0};
    redact_text(&p->secrets, &redacted, text);
    replace_homes(p, &safe, buf_slice(&redacted));
    replace_matches(&safe, p->home_owners, USER_MARK);
    /* A host is often named after its user, so it goes first. */
    replace_matches(&safe, p->host_names, HOST_MARK);
    replace_matches(&safe, p->user_names, USER_MARK);

    buf_add(out, buf_slice(&safe));
    buf_free(&safe);
    buf_free(&redacted);
}

void privacy_free(privacy *p)
{
    variables_free(&p->homes);
    variables_free(&p->users);
    variables_free(&p->hosts);
    pattern_free(p->home_owners);
    pattern_free(p->user_names);
    pattern_free(p->host_names);
}
