#include "core/run/environment.h"

#include "core/base/secret_names.h"

void environment_publish(run *r)
{
    variables env = {0};
    buf safe = {0};
    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "windows", os_is_windows());

    cJSON *stored = cJSON_AddObjectToObject(document, "variables");
    os_environment(&env);
    for (size_t i = 0; i < env.list.count; i++) {
        const slice name = slice_of(env.list.items[i].name);
        const slice value = slice_of(env.list.items[i].value);
        buf_clear(&safe);
        if (secret_is_name(name) && !secret_is_switch(value)) {
            buf_puts(&safe, SECRET_MARK);
        } else {
            redact_secrets(&safe, value);
        }
        json_add_text(stored, name.data, buf_text(&safe));
    }

    /* A report that is made elsewhere must know which names to hide. */
    variables_free(&env);
    os_identity(&env);
    cJSON *identity = cJSON_AddObjectToObject(document, "identity");
    for (size_t i = 0; i < env.list.count; i++) {
        json_add_text(identity, env.list.items[i].name, env.list.items[i].value);
    }

    run_publish(r, DOCUMENT_VARIABLES, document);
    buf_free(&safe);
    variables_free(&env);
}

bool environment_of_run(const run *r, variables *env)
{
    const cJSON *document = r->documents[DOCUMENT_VARIABLES].json;
    const cJSON *stored = json_get(document, "variables");
    env->ignores_case = json_flag(document, "windows");
    for (const cJSON *item = stored ? stored->child : NULL; item; item = item->next) {
        variables_set(env, slice_of(item->string), slice_of(cJSON_GetStringValue(item)));
    }
    return stored != NULL;
}

/* `patterns` are names with spaces between them. A star at either end of one matches any text. */
static bool is_among(const char *patterns, const char *name)
{
    const slice given = slice_of(name);
    for (slice rest = slice_of(patterns); rest.size;) {
        slice wanted = slice_split(&rest, ' ');
        slice part = given;
        if (slice_take(&wanted, "*")) {
            part = slice_from(given, given.size - MIN_OF(given.size, wanted.size));
        } else if (slice_ends(wanted, "*")) {
            part = slice_head(given, --wanted.size);
        }
        if (slice_equal_folded(part, wanted)) {
            return true;
        }
    }
    return false;
}

bool environment_is_of_terminal(const char *name)
{
    return is_among("_ PWD OLDPWD SHLVL LINES COLUMNS WINDOWID GPG_TTY STY WT_SESSION INVOCATION_ID "
                    "JOURNAL_STREAM =* TERM TERM_* TERMINFO* TERMCAP TERMINAL* COLORTERM SSH_* TMUX* "
                    "XDG_SESSION_* DBUS_* VSCODE_*",
                    name);
}

bool environment_is_everyday(const char *name)
{
    static const char of_session[] =
        "HOME USER LOGNAME NAME HOSTNAME HOSTTYPE OSTYPE MACHTYPE MAIL UID EUID SHELL LANG LANGUAGE LC_* "
        "TZ DISPLAY WAYLAND_* XAUTHORITY XDG_* EDITOR VISUAL PAGER BROWSER LESS* LS_COLORS PS1 PS2 PS4 "
        "PROMPT PROMPT_COMMAND HISTFILE HISTSIZE IFS BASH* ZSH* CDPATH MANPATH INFOPATH TMPDIR TMP TEMP "
        "SUDO_* WSL* GNUPGHOME HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY NO_PROXY BUILDSITTER_*";
    static const char of_windows[] =
        "CD USERPROFILE USERNAME USERDOMAIN* USERDNSDOMAIN COMPUTERNAME LOGONSERVER SESSIONNAME CLIENTNAME "
        "HOMEDRIVE HOMEPATH HOMESHARE APPDATA LOCALAPPDATA ALLUSERSPROFILE PUBLIC OneDrive* ProgramData "
        "ProgramFiles* ProgramW6432 CommonProgram* SystemDrive SystemRoot windir ComSpec PATHEXT "
        "PSModulePath PROCESSOR_* NUMBER_OF_PROCESSORS";
    static const char of_people[] =
        "EMAIL *_EMAIL *_USER *_USERNAME *_LOGIN *_AUTHOR *_ACTOR DEBEMAIL DEBFULLNAME GIT_AUTHOR_* "
        "GIT_COMMITTER_* GITHUB_* GITLAB_* CI_* RUNNER_* ACTIONS_* CIRCLE_* TRAVIS_* APPVEYOR_* "
        "BUILDKITE_* JENKINS_* CHANGE_AUTHOR* GERRIT_* AGENT_* SYSTEM_TEAM* SYSTEM_PULLREQUEST* JOB_URL "
        "NODE_NAME BUILD_REQUESTED* BUILD_QUEUED* BUILD_SOURCEVERSION* BUILD_USER* BUILD_URL* "
        "BUILD_REPOSITORY* BUILD_BUILD*";
    /* The reader's own vcvars or conda sets these. */
    static const char of_set_ups[] =
        "VCINSTALLDIR VSINSTALLDIR VCTools* VisualStudioVersion *COMNTOOLS WindowsSdk* UniversalCRTSdkDir "
        "UCRTVersion CONDA_EXE CONDA_PYTHON_EXE CONDA_DEFAULT_ENV CONDA_SHLVL SETVARS_*";
    return environment_is_of_terminal(name) || is_among(of_session, name) || is_among(of_windows, name) ||
           is_among(of_people, name) || is_among(of_set_ups, name) ||
           (os_is_windows() && is_among("OS", name));
}

bool environment_is_idle(const char *name)
{
    return is_among(
        "CI BUILD_SOURCE* BUILD_ID BUILD_NUMBER BUILD_TAG BUILD_DISPLAY* BUILD_DATE BUILD_TIME* "
        "CCACHE_* SCCACHE_* DISTCC_* CUDA_VISIBLE* CMAKE_COLOR* MFLAGS MAKEFLAGS MAKELEVEL V VERBOSE "
        "NO_COLOR CLICOLOR* FORCE_COLOR NINJA_STATUS",
        name);
}

bool environment_matters(const char *name)
{
    static const char names[] =
        "PATH CC CXX FC LD AR CL _CL_ LINK LIB LIBPATH INCLUDE CPATH DEBUG MAX_JOBS Platform "
        "LD_LIBRARY_PATH LIBRARY_PATH PKG_CONFIG_PATH PYTHONPATH VIRTUAL_ENV CONDA_PREFIX "
        "DISTUTILS_USE_SDK BLAS ATEN_THREADING INSTALL_TEST PIP_NO_BUILD_ISOLATION "
        "PIP_CONSTRAINT CONFIG_SITE MKLROOT REL_WITH_DEB_INFO VCToolsVersion WindowsSDKVersion";
    static const char *const starts[] = {
        "USE_",    "BUILD_",      "CMAKE_",  "TORCH_",   "PYTORCH_",  "TRITON_", "XPU_",
        "SYCL_",   "LEVEL_ZERO_", "ONEAPI_", "CMPLR_",   "CCL_",      "CUDA",    "VSCMD_ARG_",
        "CCACHE_", "SCCACHE_",    "DISTCC_", "SKBUILD_", "_GLIBCXX_", "ZE_",     "IGC_",
        "LLVM_",   "CUDNN_",      "ROCM_",   "MKL_",     "ONNX_"};

    const slice given = slice_of(name);
    bool matters =
        words_include(names, given) || slice_ends(given, "FLAGS") || slice_ends(given, "INCLUDE_PATH");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        matters |= slice_starts(given, starts[i]);
    }
    return matters;
}

const char *environment_reader(const run *r, const char *name)
{
    return json_text(json_get(r->documents[DOCUMENT_TOOLCHAIN].json, ENVIRONMENT_READ_KEY), name);
}

bool environment_looks_secret(const char *value)
{
    return slice_has(slice_of(value), SECRET_MARK) || secret_is_token(slice_of(value));
}

const char *environment_in_capitals(arena *memory, const char *name)
{
    char *copy = (char *)arena_strdup(memory, name);
    for (char *c = copy; *c; c++) {
        if (*c >= 'a' && *c <= 'z') {
            *c = (char)(*c - 'a' + 'A');
        }
    }
    return copy;
}

bool environment_concerns(const run *r, const char *name)
{
    arena memory = {0};
    const bool is_windows = json_flag(r->documents[DOCUMENT_VARIABLES].json, "windows");
    const bool matters = environment_matters(is_windows ? environment_in_capitals(&memory, name) : name);
    arena_free(&memory);
    if (matters) {
        /* CI services use this prefix too. */
        return !(is_among("BUILD_*", name) && environment_is_everyday(name));
    }
    return environment_reader(r, name) &&
           !environment_looks_secret(
               json_text(json_get(r->documents[DOCUMENT_VARIABLES].json, "variables"), name));
}
