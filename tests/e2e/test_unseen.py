"""A program sees nothing of the tap: under an old glibc, the loader's own tools, tight limits and odd names."""
import platform
import re
import shutil

import pytest
from harness import PYTHON, fetched, manifest, require_namespaces, until
from test_harm import HAS_TAP
from test_tapped import noted


def same(project, *command, **options):
    bare, watched = project.bare(*command, status=None, **options), project.watch(*command, status=None, **options)
    assert (watched.returncode, watched.stdout) == (bare.returncode, bare.stdout)
    return bare.stdout


def sysroot(version):
    if platform.machine() != "x86_64":
        pytest.skip("the old glibcs are for x86-64")
    return next(fetched(f"sysroot_linux-64-{version}").glob("x86_64-conda*/sysroot"))


def flags_for(version):
    root = sysroot(version or "2.17")
    return [f"--sysroot={root}", f"-B{root}/usr/lib64", f"-L{root}/lib64", f"-L{root}/usr/lib64",
            f"-Wl,--dynamic-linker={root}/lib64/ld-linux-x86-64.so.2,-rpath,{root}/lib64,--disable-new-dtags"] if version else []


SPAWNS = r"""#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef OLD
__asm__(".symver posix_spawn, posix_spawn@GLIBC_2.2.5\n.symver posix_spawnp, posix_spawnp@GLIBC_2.2.5");
#endif
extern char **environ;
int main(int argc, char **argv) {
    int search, status = 0;
    for (search = 0; search < 2; search++) {
        pid_t pid;
        int error = search ? posix_spawnp(&pid, argv[1], 0, 0, argv + 1, environ) : posix_spawn(&pid, argv[1], 0, 0, argv + 1, environ);
        if (!error) waitpid(pid, &status, 0);
        printf("%d %d\n", error, status);
        fflush(stdout);
    }
    return system("exit 3") != 3 << 8 || pclose(popen(":", "r")) || execvp(argv[1], argv + 1);
}
"""


@pytest.mark.parametrize("linked_to", ["-DNEW", "-DOLD"])
@pytest.mark.parametrize("glibc", ["2.12", "2.17", "2.28", None])
def test_a_program_gets_the_posix_spawn_that_it_was_linked_to(project, glibc, linked_to):
    driver = project.compile("make", SPAWNS, linked_to, "-pthread", *flags_for(glibc))
    project.write("no-first-line", "echo run by sh\n", executable=True)
    is_old = glibc == "2.12" or linked_to == "-DOLD"
    assert same(project, driver, "./no-first-line").count(b"run by sh") == (3 if is_old else 1)
    project.compile("ninja", HAS_TAP)
    assert project.watch(driver, "./ninja").stdout.count(b"tapped") == 3


@pytest.mark.parametrize("hash_style", ["gnu", "sysv"])
def test_a_library_that_stands_in_front_of_glibc_is_still_called(project, hash_style):
    project.compile("libown.so", "int posix_spawn(void) { return 99; }\nint puts(); int other(void) { return puts(); }", "-w", "-shared", "-fPIC",
                    f"-Wl,--hash-style={hash_style}")
    driver = project.compile("make", SPAWNS, "-L.", "-lown", "-Wl,-rpath,$ORIGIN")
    assert same(project, driver, "true") == b"99 0\n0 0\n"


def test_another_glibcs_libdl_on_the_path_does_no_harm(project):
    shutil.copy(sysroot("2.28") / "lib64/libdl.so.2", project.dir)
    project.write("build.ninja", manifest(("out", "echo built")))
    assert b"built" in same(project, "ninja", env={"LD_LIBRARY_PATH": str(project.dir)})
    assert not project.steps()["out"]["approximate"]


@pytest.mark.parametrize("setting", ["LD_TRACE_LOADED_OBJECTS=1", "LD_DEBUG=files", "LD_AUDIT=./audit.so"])
def test_the_loader_does_not_tell_of_the_tap(project, setting):
    project.compile("audit.so", "#define _GNU_SOURCE\n#include <link.h>\n#include <stdio.h>\nunsigned la_version(unsigned v) { return v; }\n"
                    'unsigned la_objopen(struct link_map *m, Lmid_t l, uintptr_t *c) { dprintf(1, "%s\\n", m->l_name); return 0; }', "-shared", "-fPIC")
    told = project.watch("sh", "-c", f"{setting} ninja --version 2>&1").stdout
    assert b"libc.so" in told and b"tap.so" not in told


def test_a_preload_that_is_missing_is_complained_of_as_often(project):
    assert b"missing.so" in same(project, "sh", "-c", f"LD_PRELOAD=missing.so {PYTHON} -c 'import os; os.system(\"env true\")' 2>&1")


@pytest.mark.parametrize("env", [{}, {"LD_PRELOAD": "libm.so.6"}])
def test_proc_shows_no_variable_of_ours(project, env):
    assert b"PATH=" in same(project, "sh", "-c", "tr '\\0' '\\n' < /proc/$$/environ | grep .", env=env)


@pytest.mark.parametrize("limit", ["-v", "-d"])
def test_the_least_memory_that_suffices_bare_suffices_watched(project, limit):
    project.compile("make", 'int puts(const char *); int main(void) { return puts("ran") < 0; }')
    command = f"for size in $(seq 50 50 9000); do sh -c 'ulimit {limit} $0 && exec ./make' $size && break; done 2>/dev/null; echo $size"
    bare, watched = (int(run("sh", "-c", command).stdout.split()[1]) for run in (project.bare, project.watch))
    # The stack starts at random, which may cost a page.
    assert abs(watched - bare) <= 50


@pytest.mark.parametrize("limit, verdict", [("-s 128", b"clean"), ("-s 512", b"tapped"), ("-v 100000", b"clean"), ("-v 4000000", b"tapped")])
def test_only_a_tight_limit_keeps_the_tap_out(project, limit, verdict):
    project.compile("ninja", HAS_TAP)
    assert project.watch("sh", "-c", f"ulimit {limit}; ./ninja").stdout.strip() == verdict


def test_a_thread_that_has_almost_used_its_stack_can_start_programs(project):
    driver = project.compile("make", r"""#define _GNU_SOURCE
#include <alloca.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static void *work(void *unused) {
    pthread_attr_t own; void *end; size_t size; int status;
    pthread_getattr_np(pthread_self(), &own);
    pthread_attr_getstack(&own, &end, &size);
    volatile char *used = alloca((char *)&status - (char *)end - 2048);
    used[0] = 0;
    if (vfork() == 0) _exit(execl("/bin/sh", "sh", "-c", "exit 5", NULL));
    wait(&status);
    return (void *)(long)status;
}
int main(void) { pthread_t thread; void *status; pthread_create(&thread, 0, work, 0); pthread_join(thread, &status); printf("%ld", (long)status >> 8); }
""", "-pthread", "-Wl,-z,now")
    assert same(project, driver) == b"5"


@pytest.mark.parametrize("limit", range(4, 9))
def test_a_driver_with_few_descriptors_runs_as_it_would(project, limit):
    project.write("bad.c", "wrong")
    project.write("gcc", "#!/bin/sh\nexit 3\n", executable=True)
    driver = project.compile("make", SPAWNS)
    same(project, "sh", "-c", f"exec 2>/dev/null; prlimit --nofile={limit} {driver} ./gcc; prlimit --nofile={limit} {driver} env true")


@pytest.mark.parametrize("name", ["a b", "a:b", "$ORIGIN", "it's\n\"é\""])
def test_odd_names_of_our_folders_do_no_harm(project, name):
    """The toolchain's probes have a folder in TMPDIR for a while. The tap must not be put there."""
    project.env.update(BUILDSITTER_HOME=str(project.base / name), TMPDIR=str(project.write(f"{name}/keep").parent))
    project.write("build.ninja", manifest(("out", 'cd "$TMPDIR"; ls -A | grep -v ^buildsitter-; echo */tap.so')))
    assert same(project, PYTHON, "-c", "import os; os.system('ninja 2>&1')") == b"[1/1] make out\nkeep\n*/tap.so\n"
    assert not project.steps()["out"]["approximate"]
    until(lambda: [path.name for path in (project.dir / name).iterdir()] == ["keep"])


SPAWN = "import os, sys; os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)"


@pytest.mark.parametrize("start", ["", f"{PYTHON} -c '{SPAWN}'"], ids=["exec", "spawn"])
def test_a_compiler_that_is_given_its_own_stream_as_a_file_keeps_the_null_device(project, start):
    """A failed gcc deletes its output if that seems an ordinary file. The names here are links of our own, in a private /dev."""
    require_namespaces()
    project.write("bad.c", "int main(void) { return x; }\n")
    project.write("ok.c", "int main(void) { return 0; }\n")
    project.write("options", "-o /dev/stderr")
    project.write("bin/cc", '#!/bin/sh\ngcc "$@" -o /dev/stdout\n', executable=True)
    commands = ["gcc -S -o /dev/stderr bad.c", "gcc -c -o/dev//stdout ok.c", "gcc -S --output=/dev/./stdout bad.c", "gcc -S @options bad.c",
                "gcc -S -o link bad.c", "gcc -S -olink bad.c", "gcc -c -Wa,-o,/dev/stderr ok.c", "bin/cc -S bad.c"]
    script = "mkdir -p d; mount -t tmpfs x d && touch d/null && mount --bind /dev/null d/null && mount --rbind d /dev || exit\n"
    for command in commands:
        script += "rm -f /dev/std* link; ln -s /proc/self/fd/1 /dev/stdout; ln -s /proc/self/fd/2 /dev/stderr; ln -s /proc/thread-self/fd/2 link\n" \
                  f"{start} {command} >/dev/null 2>&1; echo $? $(find /dev/std* link -type l)\n"
    bare = project.bare("unshare", "-rm", "sh", "-c", script).stdout
    assert len(bare.splitlines()) == len(commands)
    assert project.bare("unshare", "-rm", *project.program, "--", "sh", "-c", script).stdout == bare


def test_other_links_and_the_null_device_do_not_stop_the_keeping_of_discarded_output(project):
    project.write("bad.c", "int main(void) { return x; }\n")
    (project.dir / "link.c").symlink_to("bad.c")
    project.watch("sh", "-c", "cc -c link.c -o /dev/null -DN=1 2>/dev/null; true")
    assert re.search("x.* undeclared", noted(project)["discarded"][0]["output"])
