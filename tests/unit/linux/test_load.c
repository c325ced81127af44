#include "tests/unit/unit.h"

#include "core/base/path.h"
#include "core/platform/linux/load.h"

/* Each of `files` is a path, then its content. */
static os_memory read_tree(const char *const *files)
{
    char *root = os_make_temp_dir(NULL);
    for (; *files; files += 2) {
        char *path = path_join(root, files[0]);
        char *dir =
            slice_copy(slice_head(slice_of(path), slice_of(path).size - path_base(slice_of(path)).size - 1));
        assert_true(os_make_dirs(dir, NULL) && os_write_file(path, slice_of(files[1]), NULL));
        free(dir);
        free(path);
    }
    const os_memory memory = load_read_memory(root, 7);
    os_remove_tree(root);
    free(root);
    return memory;
}

#define MACHINE "proc/meminfo", "MemTotal: 1000 kB\nMemFree: 10 kB\nMemAvailable:   800 kB\n"

static void without_a_limit_it_is_the_machines(void **state)
{
    const os_memory memory = read_tree((const char *const[]){
        MACHINE, "proc/vmstat", "pgfault 9\noom_kill 2\n", "proc/7/cgroup", "4:memory:/a\n0::/a\n",
        "sys/fs/cgroup/memory/a/memory.limit_in_bytes", "9223372036854771712\n",
        "sys/fs/cgroup/memory/a/memory.usage_in_bytes", "5\n", "sys/fs/cgroup/a/memory.max", "max\n",
        "sys/fs/cgroup/a/memory.current", "5\n", NULL});
    (void)state;
    assert_int_equal(memory.total_bytes, 1000 * 1024);
    assert_int_equal(memory.available_bytes, 800 * 1024);
    assert_int_equal(memory.kills, 2);
    assert_null(memory.limit);
    assert_int_equal(read_tree((const char *const[]){NULL}).total_bytes, 0);
}

static void the_ancestor_that_leaves_least_binds(void **state)
{
    const os_memory memory = read_tree((const char *const[]){
        MACHINE, "proc/7/cgroup", "0::/a/b\n", "sys/fs/cgroup/a/memory.max", "9000\n",
        "sys/fs/cgroup/a/memory.high", "5000\n", "sys/fs/cgroup/a/memory.current", "4900\n",
        "sys/fs/cgroup/a/memory.stat", "anon 4000\ninactive_file 300\nactive_file 100\n",
        "sys/fs/cgroup/a/b/memory.max", "2000\n", "sys/fs/cgroup/a/b/memory.current", "1000\n", NULL});
    (void)state;
    assert_int_equal(memory.total_bytes, 5000);
    assert_int_equal(memory.available_bytes, 500);
    assert_non_null(memory.limit);
}

static void a_container_has_its_group_at_the_top(void **state)
{
    const os_memory memory = read_tree((const char *const[]){
        MACHINE, "proc/self/cgroup", "3:cpu:/x\n2:memory:/docker/abc\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n", "sys/fs/cgroup/memory/memory.usage_in_bytes",
        "4000\n", "sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n", NULL});
    (void)state;
    assert_int_equal(memory.total_bytes, 4096);
    assert_int_equal(memory.available_bytes, 1096);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_limit_it_is_the_machines),
        cmocka_unit_test(the_ancestor_that_leaves_least_binds),
        cmocka_unit_test(a_container_has_its_group_at_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
