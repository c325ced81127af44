/* The input is a remote's URL or a reflog's message, GIT_CONFIG_PARAMETERS and GIT_CONFIG_COUNT, with a NUL
 * between each two. */
#include "core/source/published.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice rest = {(const char *)data, size};
    const slice url = slice_split(&rest, '\0');
    buf public_url = {0};
    remote_add_public_url(url, &public_url);
    if (public_url.size > url.size || slice_has(reflog_fetched_from(url), " ")) {
        abort();
    }
    buf_free(&public_url);

    static int is_started;
    if (!is_started) {
        is_started = git_libgit2_init();
    }
    const slice options = slice_split(&rest, '\0');
    variables env = {0};
    variables_set(&env, slice_of("GIT_CONFIG_NOSYSTEM"), slice_of("1"));
    variables_set(&env, slice_of("GIT_CONFIG_GLOBAL"), slice_of(""));
    variables_set(&env, slice_of("GIT_CONFIG_PARAMETERS"), options);
    variables_set(&env, slice_of("GIT_CONFIG_COUNT"), rest);
    variables_set(&env, slice_of("GIT_CONFIG_KEY_0"), slice_of("safe.directory"));
    if (safe_directory_allows(&env, fuzz_dir()) && !slice_has(options, "=")) {
        abort();
    }
    variables_free(&env);
    return 0;
}
