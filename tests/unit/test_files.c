#include "core/base/path.h"
#include "core/platform/platform.h"
#include "tests/unit/unit.h"

#include <uv.h>

static void a_scratch_file_keeps_what_is_written(void **state)
{
    (void)state;
    char text[8] = "";
    const os_file file = os_open_scratch();
    assert_true(os_write_at(file, 0, slice_of("one\ntwo")));
    assert_int_equal(os_read_at(file, 0, text, sizeof text), 7);
    assert_string_equal(text, "one\ntwo");
    os_close(file);
}

static void a_draft_takes_the_place_and_the_permissions_of_a_file(void **state)
{
    (void)state;
    char *dir = os_make_temp_dir(NULL);
    char *path = path_join(dir, "file");
    char *draft = path_join(dir, "draft");
    assert_true(os_write_file(path, slice_of("old"), NULL) && os_make_executable(path));
    assert_true(os_write_file(draft, slice_of("new"), NULL));
    const bool was_executable = os_look(path).is_executable;

    buf content = {0};
    assert_true(os_replace_with(path, draft, NULL));
    assert_true(os_read_file(path, 10, &content, NULL));
    assert_string_equal(buf_text(&content), "new");
    assert_int_equal(os_look(path).is_executable, was_executable);
    assert_int_equal(os_look(draft).kind, OS_ABSENT);

    /* A file cannot replace a folder that has something in it. */
    buf error = {0};
    assert_true(os_write_file(draft, slice_of("new"), NULL));
    assert_false(os_replace_with(dir, draft, &error));
    assert_true(slice_starts(buf_slice(&error), dir));
    assert_int_equal(os_look(draft).kind, OS_ABSENT);

    os_remove_tree(dir);
    buf_free(&error);
    buf_free(&content);
    free(draft);
    free(path);
    free(dir);
}

static void an_empty_tmpdir_is_not_the_current_folder(void **state)
{
    (void)state;
    assert_int_equal(uv_os_setenv("TMPDIR", ""), 0);
    char *dir = os_make_temp_dir(NULL);
    os_remove(dir);
    assert_true(path_is_absolute(slice_of(dir)));
    free(dir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scratch_file_keeps_what_is_written),
        cmocka_unit_test(a_draft_takes_the_place_and_the_permissions_of_a_file),
        cmocka_unit_test(an_empty_tmpdir_is_not_the_current_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
