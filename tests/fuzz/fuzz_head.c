/* The input is a HEAD, a loose ref, packed-refs and a remote's URL, with a NUL between each two. */
#include "core/source/repository.h"
#include "tests/fuzz/fuzz.h"

static void put(const char *name, slice content)
{
    const char *path = fuzz_file(name, (const uint8_t *)content.data, content.size);
    if (content.size == 0) {
        os_remove(path);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice rest = {(const char *)data, size};
    char *refs = head_path(fuzz_dir(), ".git/refs/heads");
    os_make_dirs(refs, NULL);
    put(".git/HEAD", slice_split(&rest, '\0'));
    put(".git/refs/heads/main", slice_split(&rest, '\0'));
    put(".git/packed-refs", slice_split(&rest, '\0'));
    arena memory = {0};
    buf url = {0};
    const head found = head_read(fuzz_dir(), &memory);
    repository_add_public_url(rest, &url);
    if (found.is_known != (found.commit || found.branch) || url.size > rest.size) {
        abort();
    }
    buf_free(&url);
    arena_free(&memory);
    free(refs);
    return 0;
}
