"""Each way in which a naive tap was seen to harm a build."""
import os
import platform
import re
import shutil

import pytest
from harness import BUILD, PYTHON, fetched, gate, manifest, require_namespaces, until
from samples import write_cmake

HAS_TAP = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    char line[4096];
    int found = getenv("LD_PRELOAD") || getenv("BUILDSITTER_TAP");
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) found |= strstr(line, "tap.so") != NULL;
    fclose(maps);
    return puts(found ? "tapped" : "clean") < 0;
}
"""


def tree_of(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_configure_gives_the_same_cache_and_manifest(project):
    write_cmake(project, """include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
set(CMAKE_REQUIRED_LINK_OPTIONS -fsanitize=address)
check_c_source_runs("int main(void) { return 0; }" ASAN_WORKS)
execute_process(COMMAND env OUTPUT_VARIABLE environment)
string(MD5 digest "${environment}")
add_custom_target(forward ALL COMMAND ${CMAKE_COMMAND} -E env LD_PRELOAD=$ENV{LD_PRELOAD} echo ${digest})
""")
    command = ["sh", "-c", "cmake -S src -B build -G Ninja && cmake --build build"]
    results = []
    for run in project.bare, project.watch:
        shutil.rmtree(project.dir / "build", ignore_errors=True)
        run(*command)
        results.append((project.read("build/CMakeCache.txt"), project.read("build/build.ninja"), tree_of(project.dir)))
    assert results[0] == results[1]
    assert "ASAN_WORKS:INTERNAL=1" in results[1][0]
    assert project.status()["total"] == 7


@pytest.mark.parametrize("name, flags, verdict", [
    ("ninja", [], b"tapped"),
    ("compiler", [], b"clean"),
    ("ninja", ["-fsanitize=address"], b"clean"),
    ("ninja", ["-fsanitize=address", "-static-libasan", "-rdynamic"], b"clean"),
    ("ninja", ["-static"], b"clean"),
    ("ninja", ["-m32"], b"clean"),
    ("ninja", ["setuid"], b"clean"),
])
def test_only_a_driver_that_can_load_the_tap_gets_it(project, name, flags, verdict):
    if flags == ["-m32"] and platform.machine() != "x86_64":
        pytest.skip("32-bit x86 programs need an x86-64 machine")
    program = project.compile(name, HAS_TAP, *(flag for flag in flags if flag != "setuid"))
    if flags == ["setuid"]:
        program.chmod(0o4755)
    project.write("build.ninja", manifest(("out", str(program))))
    for command in [program], ["sh", "-c", f"{program}; true"], ["ninja"]:
        result = project.watch(*command)
        assert result.stdout.splitlines()[-1] == verdict
        assert b"ld.so" not in result.stdout + result.stderr


def test_a_step_that_starts_no_driver_never_meets_the_tap(project):
    project.write("build.ninja", manifest(("out", "cat /proc/$$/environ /proc/$$/maps; true")))
    project.watch("ninja")
    assert b"PATH=" in project.log("out")
    assert b"tap.so" not in project.log("out")


@pytest.mark.parametrize("preload", [None, "", "libm.so.6", "libm.so.6 libdl.so.2:libc.so.6"])
def test_drivers_see_the_users_own_environment(project, preload):
    env = {} if preload is None else {"LD_PRELOAD": preload}
    project.write("build.ninja", manifest(("out", "env")))
    for command in ["bash", "-c", "export -p"], [PYTHON, "-c", "import os; print(dict(os.environ))"], ["ninja"]:
        assert project.watch(*command, env=env).stdout == project.bare(*command, env=env).stdout
    # With libc itself ahead of the tap, ninja never reaches a hook.
    assert project.steps()["out"]["approximate"] == ("libc" in (preload or ""))


def test_the_users_preload_stays_first(project):
    library = project.compile("first.so", r"""#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
static int show(struct dl_phdr_info *info, size_t size, void *unused) { return puts(info->dlpi_name) < 0; }
__attribute__((constructor)) static void load(void) { dl_iterate_phdr(show, NULL); fflush(stdout); }
""", "-shared", "-fPIC")
    loaded = project.watch("env", f"LD_PRELOAD={library}", "sh", "-c", ":").stdout
    assert loaded.index(b"first.so") < loaded.index(b"tap.so")


def test_the_tap_goes_inert_when_its_run_ends(project):
    project.compile("ninja", HAS_TAP)
    project.write("build.ninja", manifest(("out", "echo late")))
    project.watch("sh", "-c", f"({gate('go')}; ./ninja > verdict 2>&1; ninja; touch over) &")
    spool = project.status()["run_dir"] + "/spool"
    project.write("go")
    until((project.dir / "over").exists)
    assert project.read("verdict") == "clean\n"
    assert os.path.getsize(spool) == 0


def test_errno_is_left_as_the_real_call_set_it(project):
    program = project.compile("ninja", r"""#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
extern char **environ;
int main(void) {
    int ends[2], status;
    char byte, *argv[] = {"/bin/sh", "-c", "./missing 2>/dev/null; printf x >&4", NULL};
    pid_t pid;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    errno = EDOM; pipe(ends); printf("%d %d\n", errno, ends[1]);
    errno = EDOM; posix_spawn(&pid, argv[0], NULL, &attributes, argv, environ); printf("%d\n", errno);
    errno = EDOM; read(ends[0], &byte, 1); printf("%d\n", errno);
    errno = EDOM; waitpid(pid, &status, 0); printf("%d\n", errno);
    read(-1, &byte, 1); printf("%d\n", errno);
    execl("/no/such/sh", "sh", (char *)NULL); printf("%d\n", errno);
}
""", "-w")
    assert project.watch(program).stdout == project.bare(program).stdout
    assert len(project.json("steps")) == 1


def test_the_tap_needs_only_an_old_glibc(project):
    library = BUILD / "core/tap/libtap.so"
    needed = re.findall(r"NEEDED +(\S+)", project.bare("objdump", "-p", library).stdout.decode())
    assert "PATH" not in project.bare("objdump", "-p", library).stdout.decode()
    assert needed == ["libc.so.6"]
    symbols = project.bare("objdump", "-T", library).stdout.decode()
    assert max(int(minor) for minor in re.findall(r"UND.*GLIBC_2\.(\d+)", symbols)) <= 12
    assert "san_" not in symbols


def test_a_driver_under_a_real_old_glibc_is_tapped_and_unharmed(project):
    if platform.machine() != "x86_64":
        pytest.skip("the old glibc is for x86-64")
    root = next(fetched("sysroot_linux-64-2.17").glob("x86_64-conda-*/sysroot"))
    source = HAS_TAP.replace("    return puts", '    fflush(stdout); system("ninja");\n    return puts')
    program = project.compile("make", source, "-w", f"--sysroot={root}", f"-B{root}/usr/lib64", f"-L{root}/lib64", f"-L{root}/usr/lib64",
                              f"-Wl,--dynamic-linker={root}/lib64/ld-2.17.so,-rpath,{root}/lib64,--disable-new-dtags")
    project.write("build.ninja", manifest(("out", "true")))
    assert project.watch(program).stdout == b"[1/1] make out\ntapped\n"
    assert not project.steps()["out"]["approximate"]


def test_a_space_or_colon_in_our_paths_does_no_harm(project):
    project.env["BUILDSITTER_HOME"] = str(project.base / "my home: $LIB")
    project.env["TMPDIR"] = str(project.write("tmp/keep").parent)
    project.program = [shutil.copy(project.program[0], project.base / "build sitter")]
    project.write("build.ninja", manifest(("out", "echo hello")))
    assert b"ld.so" not in project.watch("ninja").stderr
    assert not project.steps()["out"]["approximate"]
    assert tree_of(project.dir / "tmp") == ["keep"]


def test_a_tap_that_cannot_load_gives_way_to_the_fallback(project):
    require_namespaces()
    project.write("build.ninja", manifest(("out", "echo hello")))
    # With the program already open, every place for the tap becomes one that cannot hold code.
    script = """exec 9<"$0"; for dir in /tmp /var/tmp /dev/shm "$BUILDSITTER_HOME"; do
        mkdir -p "$dir" && mount --rbind "$dir" "$dir" && mount -o remount,bind,noexec "$dir" || exit; done
        exec /proc/self/fd/9 -- ninja"""
    result = project.bare("unshare", "-rm", "sh", "-c", script, *project.program, env={"TMPDIR": ""})
    assert result.stdout == b"[1/1] make out\nhello\n"
    assert b"the tap did not load" in result.stderr and b"ld.so" not in result.stderr
    assert project.log("out") == b"hello\n"


def test_a_thread_with_the_smallest_stack_can_start_programs(project):
    script = "import os, subprocess, threading\nthreading.stack_size(32768)\n" \
             "threading.Thread(target=lambda: print(os.system('env true'), subprocess.call(['sh', '-c', ':']))).start()"
    assert project.watch(PYTHON, "-c", script).stdout == b"0 0\n"
