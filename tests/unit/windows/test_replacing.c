/* The build replaces files while we read them. Wine, like Windows Server 2019, keeps a deleted name taken
 * until its last handle is closed. */
#include "core/graph/window.h"
#include "core/platform/windows/win32.h"
#include "core/source/repository.h"
#include "tests/unit/unit.h"

#include <string.h>

#define FOLDER "replacing"
#define LOG FOLDER "/log"

static int make_folder(void **state)
{
    (void)state;
    return !(os_make_dirs(FOLDER, NULL) && os_write_file(LOG, slice_of("first\nsecond\n"), NULL));
}

static int remove_folder(void **state)
{
    (void)state;
    os_remove_tree(FOLDER);
    return 0;
}

static bool replace_as_ninja_does(slice content)
{
    return os_write_file(LOG ".new", content, NULL) && DeleteFileA(LOG) && MoveFileA(LOG ".new", LOG);
}

static void a_file_is_replaced_while_it_is_parsed(void **state)
{
    (void)state;
    file_window window;
    assert_true(window_open(&window, LOG, NULL));
    assert_true(slice_is(window_line(&window), "first\n"));
    assert_true(replace_as_ninja_does(slice_of("something else, and longer\n")));
    assert_true(slice_is(window_line(&window), "second\n"));
    assert_int_equal(window_line(&window).size, 0);
    window_close(&window);
}

static size_t count_to_end(file_window *window, char letter)
{
    size_t count = 0;
    for (slice piece; (piece = window_bytes(window, 100000)).size; count += piece.size) {
        assert_true(piece.data[0] == letter && piece.data[piece.size - 1] == letter);
    }
    window_close(window);
    return count;
}

static void a_large_file_is_not_mixed_with_its_successor(void **state)
{
    (void)state;
    enum { SIZE = 20 * 1024 * 1024 };
    char *bytes = mem_alloc(SIZE, 1);
    file_window window;
    assert_true(replace_as_ninja_does((slice){memset(bytes, 'a', SIZE), SIZE}));
    assert_true(window_open(&window, LOG, NULL));
    assert_true(replace_as_ninja_does((slice){memset(bytes, 'b', SIZE), SIZE}));
    assert_in_range(count_to_end(&window, 'a'), 1, SIZE - 1);

    assert_true(window_open(&window, LOG, NULL));
    assert_int_equal(count_to_end(&window, 'b'), SIZE);
    free(bytes);
}

static void a_listed_folder_does_not_stay_open(void **state)
{
    (void)state;
    os_name_list names = os_list_dir(FOLDER);
    assert_true(DeleteFileA(LOG) && RemoveDirectoryA(FOLDER) && CreateDirectoryA(FOLDER, NULL));
    assert_int_equal(names.count, 1);
    assert_string_equal(names.items[0], "log");
    os_name_list_free(&names);
}

static DWORD WINAPI replace_often(void *unused)
{
    (void)unused;
    for (int i = 0; i < 300; i++) {
        if (!replace_as_ninja_does(slice_of("again"))) {
            return 1;
        }
    }
    return 0;
}

static DWORD result_of(HANDLE thread)
{
    DWORD result = 1;
    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &result);
    CloseHandle(thread);
    return result;
}

static void looking_at_a_file_never_opens_it(void **state)
{
    (void)state;
    HANDLE build = CreateThread(NULL, 0, replace_often, NULL, 0, NULL);
    while (WaitForSingleObject(build, 0) == WAIT_TIMEOUT) {
        os_file_info info;
        os_stat(LOG, &info);
        os_look(LOG);
    }
    assert_int_equal(result_of(build), 0);
}

/* Wine has no leases. There the file must only be left closed. */
static void a_lease_makes_the_build_wait(void **state)
{
    (void)state;
    os_lease *lease = NULL;
    os_lease_take(&lease, LOG);
    assert_true(lease || win32_is_wine());
    HANDLE build = CreateThread(NULL, 0, replace_often, NULL, 0, NULL);
    if (lease) {
        assert_int_not_equal(WaitForSingleObject(build, 200), WAIT_OBJECT_0);
    }
    os_lease_release(&lease);
    assert_int_equal(result_of(build), 0);
}

static git_oid make_packed_blob(void)
{
    git_repository *repo = NULL;
    git_packbuilder *pack = NULL;
    git_oid id;
    git_libgit2_init();
    assert_int_equal(git_repository_init(&repo, FOLDER, false), 0);
    assert_int_equal(git_blob_create_from_buffer(&id, repo, "text", 4), 0);
    assert_int_equal(git_packbuilder_new(&pack, repo), 0);
    assert_int_equal(git_packbuilder_insert(pack, &id, NULL), 0);
    assert_int_equal(git_packbuilder_write(pack, NULL, 0666, NULL, NULL), 0);
    git_packbuilder_free(pack);
    git_repository_free(repo);
    return id;
}

static DWORD WINAPI delete_packs(void *unused)
{
    (void)unused;
    DWORD deleted = 0;
    os_name_list names = os_list_dir(FOLDER "/.git/objects/pack");
    for (size_t i = 0; i < names.count; i++) {
        char *path = repository_path(FOLDER "/.git/objects/pack", names.items[i]);
        deleted += SetFileAttributesA(path, FILE_ATTRIBUTE_NORMAL) && DeleteFileA(path);
        free(path);
    }
    os_name_list_free(&names);
    return deleted;
}

static void git_deletes_a_pack_that_we_are_reading(void **state)
{
    (void)state;
    const git_oid id = make_packed_blob();
    git_blob *blob = NULL;
    repository repo = repository_open(FOLDER, true);
    assert_non_null(repo.git);
    assert_int_equal(git_blob_lookup(&blob, repo.git, &id), 0);

    HANDLE git = CreateThread(NULL, 0, delete_packs, NULL, 0, NULL);
    WaitForSingleObject(git, repo.leases ? 200 : INFINITE);
    git_blob_free(blob);
    repository_close(&repo);
    assert_int_equal(result_of(git), 2);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_file_is_replaced_while_it_is_parsed),
        IN_FOLDER(a_large_file_is_not_mixed_with_its_successor),
        IN_FOLDER(a_listed_folder_does_not_stay_open),
        IN_FOLDER(looking_at_a_file_never_opens_it),
        IN_FOLDER(a_lease_makes_the_build_wait),
        IN_FOLDER(git_deletes_a_pack_that_we_are_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
