"""The record takes at most a twentieth of what was free, and keeps what explains a failure."""
import pytest
from harness import both, manifest, require_namespaces
from windows import WINESERVER, WindowsProject, windows_path

MIB = 1 << 20
WARNINGS = "yes 'a.h:1:1: warning: unused [-Wunused]' | head -n {}"


def on_disk(project, free_mib, *command, status=0):
    """Runs the build with its record on a disk of its own, and brings the record back."""
    require_namespaces()
    disk = project.base / "disk"
    disk.mkdir()
    env = {"BUILDSITTER_HOME": str(disk), "BUILDSITTER_MIN_FREE_MB": ""}
    end_wine = ""
    if isinstance(project, WindowsProject):
        env.update(project.own_server(), BUILDSITTER_HOME=windows_path(disk))
        end_wine = f"{WINESERVER} -w;"
    script = f'mount -t tmpfs -o size={int(free_mib * 1024)}k none {disk} || exit 99; "$@"; status=$?; {end_wine}' \
             f'cp -r {disk} {project.base}/home; exit $status'
    return project.bare("unshare", "-rm", "sh", "-c", script, "sh", *project.program, "--", *command, status=status, env=env)


def record_size(project):
    return sum(path.stat().st_size for path in (project.base / "home").rglob("*") if path.is_file())


@both
def test_the_start_the_end_and_the_failed_step_are_kept(project, system):
    step = " ".join(project.script("step.py", "first, last, status = sys.argv[1:]\n"
                                   "text = first.replace('_', ' ') + '\\n' + 'a.h:1:1: warning: unused [-Wunused]\\n' * 200_000 + last + '\\n'\n"
                                   "put(text.encode()); sys.exit(int(status))"))
    project.write("build.ninja", manifest(("early", f"{step} the-start . 0"),
                                          ("bad", f"{step} x.c:3:1:_error:_the_first_error the-steps-end 1", "early"),
                                          ("late", f"{step} . . 0", "early"), ("later", f"{step} . . 0", "late")))
    build = project.script("build.py", "subprocess.call(['ninja', '-j1', '-k0']); print(end='the-end'); sys.exit(3)")
    result = on_disk(project, 100, *build, status=3)
    status = project.status()
    assert record_size(project) <= 100 * MIB // 20
    assert status["output_bytes"] + status["dropped_bytes"] == len(result.stdout) > 25 * MIB
    log = project.log()
    assert b"the-start" in log[:200] and b"FAILED: bad" in log and log.endswith(b"the-end")
    assert project.log("bad").startswith(b"x.c:3:1: error: the first error\n") and project.log("bad").endswith(b"the-steps-end\n")
    assert {name: step["state"] for name, step in project.steps().items()} == \
        {"early": "succeeded", "bad": "failed", "late": "succeeded", "later": "succeeded"}
    assert b"x.c:3:1" in project.call("explain").stdout


def test_a_failure_of_make_in_the_middle_is_kept(project):
    noise = WARNINGS.format(200_000)
    project.write("Makefile", f"all: a b c\na c:\n\t@{noise}\nb:\n\t@echo 'x.c:3:1: error: the error'; exit 1\n")
    on_disk(project, 60, "sh", "-c", "make -k 2>&1", status=2)
    assert record_size(project) <= 60 * MIB // 20
    assert b"x.c:3:1: error: the error\nmake: *** [Makefile:5: b] Error 1\n" in project.log()


def test_an_error_far_above_the_failure_is_kept(project):
    noise = WARNINGS.format(100_000)
    project.write("Makefile", f"all: a b c\na c:\n\t@{noise}; seq -f 'test %g FAILED: 0' 20000\n"
                              "b:\n\t@echo 'x.c:3:1: error: the error'; seq -f 'x.c:%g:1: note: candidate' 2000; exit 1\n")
    on_disk(project, 20, "sh", "-c", "make -k 2>&1", status=2)
    assert b"x.c:3:1: error: the error" in project.call("explain").stdout


def test_a_step_is_counted_once_when_its_line_is_stored_late(project):
    names = [f"step{n}" for n in range(500)]
    project.write("build.ninja", manifest(*((name, WARNINGS.format(30)) for name in names), ("bad", "false", " ".join(names))))
    on_disk(project, 20, "ninja", status=1)
    status = project.status()
    assert status["dropped_bytes"] and (status["finished"], status["total"], status["failed"]) == (501, 501, 1)


def test_a_build_keeps_nearly_all_of_a_tiny_disk(project):
    on_disk(project, 0.6, "sh", "-c", 'head -c 500000 /dev/zero > "$BUILDSITTER_HOME/product"')
    assert (project.base / "home/product").stat().st_size == 500000


def test_many_steps_and_a_large_graph_stay_inside_too(project):
    names = [f"some/long/folder/name/step{n:05}.o" for n in range(4000)]
    project.write("build.ninja", manifest(*((name, f": {'x' * 200}") for name in names),
                                          ("bad", "echo 'x.c:3:1: error: the error'; exit 1", " ".join(names))))
    on_disk(project, 20, "ninja", status=1)
    assert record_size(project) <= 20 * MIB // 20
    status = project.status()
    assert (status["state"], status["finished"], status["total"], status["failed"]) == ("failed", 4001, 4001, 1)
    assert project.log("bad") == b"x.c:3:1: error: the error\n"


def test_a_large_patch_stays_inside_too(project):
    project.write("a.c", "int a;\n")
    for command in "init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm a":
        project.bare("git", *command.split())
    project.write("a.c", "".join(f"int a{n};\n" for n in range(80_000)))
    on_disk(project, 10, "false", status=1)
    assert record_size(project) <= 10 * MIB // 20
    assert project.status()["source"]["statement"] == "Some changes are missing from the patch."


@pytest.mark.parametrize("free_mib", [150, 0.5])
def test_a_small_log_is_stored_on_a_nearly_full_disk(project, free_mib):
    project.write("a.c", "int x = y;\n")
    project.write("build.ninja", manifest(("a.o", "cc -c a.c")))
    result = on_disk(project, free_mib, "ninja", status=1)
    assert project.log() == result.stdout and b"undeclared" in project.log("a.o")
    assert project.status()["dropped_bytes"] == 0


def test_the_last_words_of_a_build_that_fills_the_disk_are_stored(project):
    on_disk(project, 8, "sh", "-c", 'exec 2>&1; cat /dev/zero > "$BUILDSITTER_HOME/ballast"; seq 3000; echo the-end; exit 1', status=1)
    assert project.log().endswith(b"3000\nthe-end\n")
